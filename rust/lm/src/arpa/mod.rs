//! The ARPA text format, which KenLM, SRILM and IRSTLM share. Its numbers are logarithms to base 10.

mod lines;
mod reading;
mod writing;

use std::borrow::Cow;

use crate::ngrams::{END, START, Symbol, UNK};

/// The spellings of the marker symbols, indexed by symbol.
const MARKERS: [&str; 3] = ["<s>", "</s>", "<unk>"];
const SEPARATORS: [char; 4] = [' ', '\t', '\r', '\n'];
const ESCAPE: char = '\\';
/// What the format writes for the logarithm of zero.
const LOG_ZERO: f32 = -99.0;

fn marker(spelling: &str) -> Option<Symbol> {
    match spelling {
        "<s>" => Some(START),
        "</s>" => Some(END),
        "<unk>" | "<UNK>" => Some(UNK),
        _ => None,
    }
}

fn looks_like_marker(word: &str) -> bool {
    marker(word.trim_start_matches(ESCAPE)).is_some()
}

/// How a word is written in an ARPA file: one that looks like a marker gets a backslash in front.
pub fn arpa_spelling(word: &str) -> Cow<'_, str> {
    if looks_like_marker(word) { format!("{ESCAPE}{word}").into() } else { word.into() }
}

/// The inverse of [`arpa_spelling`].
pub fn arpa_word(spelling: &str) -> &str {
    spelling.strip_prefix(ESCAPE).filter(|word| looks_like_marker(word)).unwrap_or(spelling)
}
