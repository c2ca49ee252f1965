//! The apostrophe as a letter: whether a text has it, and where it then belongs to a word.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::characters::{Class, bases, class, is_apostrophe, is_in_word, is_space};
use crate::elision::{is_elided, is_latin, is_vowel};
use crate::orthography::Orthography;

/// The clitics of French and English count as such even in a text too small to show it.
const COMMON_ELISIONS: [&str; 9] = ["c", "d", "j", "l", "m", "n", "qu", "s", "t"];
const COMMON_SUFFIXES: [&str; 7] = ["d", "ll", "m", "re", "s", "t", "ve"];
/// The search for a closing quotation mark passes at most this many characters, which keeps the time linear.
const LONGEST_QUOTATION: usize = 400;

/// The ways in which people type the letter.
#[inline]
pub fn is_variant(c: char) -> bool {
    is_apostrophe(c) || matches!(c, '`' | '‘' | 'ʻ' | 'ʽ' | 'ʹ' | '′' | 'ꞌ' | 'Ꞌ')
}

fn is_letter(c: char) -> bool {
    class(c) == Class::Letter
}

/// A clitic leans on a word that also stands alone, as `homme` does. What is left of a word that is cut at one
/// of its letters seldom does. Each distinct word with an apostrophe has one vote.
pub fn is_letter_in(lines: &[&str]) -> bool {
    let marked = lines.iter().filter(|line| line.contains(is_variant));
    let words: FxHashSet<String> = (marked.flat_map(|line| words_with_apostrophes(line)))
        .map(|word| word.trim_matches(is_variant))
        .filter(|word| word.contains(is_variant) && word.starts_with(is_latin))
        .map(|word| word.to_lowercase().replace(is_variant, "'"))
        .collect();
    let (mut clitics, mut hosts) = (0, FxHashMap::<&str, usize>::default());
    for (left, right) in words.iter().filter_map(|word| word.split_once('\'')) {
        let (host, is_common) = match is_elided(left, right) {
            true => (right, COMMON_ELISIONS.contains(&left)),
            false => (left, COMMON_SUFFIXES.contains(&right)),
        };
        if is_common {
            clitics += 1;
        } else if !is_between_vowels(left, right) && !right.contains('\'') {
            *hosts.entry(host).or_default() += 1;
        }
    }
    // The letter must lead by two votes, so that one stray name decides nothing.
    let letter_wins = |clitics: usize| words.len() > 2 * clitics + 1;
    for line in lines {
        if !letter_wins(clitics) {
            break;
        }
        // Another tool may have left a space at each apostrophe, and the pieces beside it are no words.
        let mut follows_apostrophe = false;
        for word in words_with_apostrophes(line) {
            if !std::mem::replace(&mut follows_apostrophe, word.ends_with(is_variant)) {
                clitics += hosts.remove(word.to_lowercase().as_str()).unwrap_or(0);
            }
        }
    }
    letter_wins(clitics)
}

fn words_with_apostrophes(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| !is_in_word(c) && !is_variant(c)).filter(|word| !word.is_empty())
}

/// No clitic is written so, and the apostrophe is a glottal stop: `la'en`, `Hawai'i`.
fn is_between_vowels(left: &str, right: &str) -> bool {
    let mut before = bases(left).rev().map(|c| c.to_ascii_lowercase());
    let (last, second_last) = (before.next(), before.next());
    right.starts_with(is_vowel) && last.is_some_and(is_vowel) && (second_last, last) != (Some('q'), Some('u'))
}

/// Whether the apostrophe between `word` and `rest` is part of the word, unless it closes a quotation.
pub fn continues(orthography: Orthography, word: &str, rest: &str) -> bool {
    let Some(last) = bases(word).next_back().filter(|&last| is_letter(last)) else { return false };
    // Cyrillic has no clitics with apostrophes, and two apostrophes in a row are a quotation mark.
    let is_cyrillic = matches!(last, '\u{400}'..='\u{52f}');
    orthography.apostrophe_is_letter && !rest.starts_with(is_apostrophe)
        || rest.starts_with(is_letter) && (is_cyrillic || is_between_vowels(word, rest))
}

/// Where the mark that would close a quotation stands in the `rest` of a line. It has no letter after it.
pub fn closing_quote(rest: &str) -> Option<usize> {
    let closes = |&(at, c): &(usize, char)| {
        is_variant(c)
            && !c.is_alphabetic()
            && !rest[..at].ends_with(is_space)
            && !rest[at + c.len_utf8()..].starts_with(|next| is_letter(next) || is_variant(next))
    };
    rest.char_indices().take(LONGEST_QUOTATION).find(closes).map(|(at, _)| at)
}

impl Orthography {
    /// A word without the apostrophe that starts it, which leaves the capital to the next letter: `'Oku`.
    #[inline]
    pub(crate) fn cased_part(self, word: &str) -> &str {
        if self.apostrophe_is_letter { word.strip_prefix(is_variant).unwrap_or(word) } else { word }
    }
}
