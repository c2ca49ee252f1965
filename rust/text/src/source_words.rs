//! Normalises source tokens, so that typographic variants become one model word.

use std::borrow::Cow;

use ssmt_base::Words;

use crate::Tokenizer;
use crate::apostrophes::is_variant;
use crate::characters::{Class, class, is_apostrophe, is_double_quote, is_space};
use crate::model_word::{normalize, write_token};
use crate::punctuation::{ScriptMark, is_inside_words};
use crate::scanner::{Kind, Scanner};

pub fn source_words(tokenizer: Tokenizer, line: &str, out: &mut Words) {
    let mut in_quotation = false;
    let is_unicode_2 = tokenizer.is_unicode_2();
    let has_backtick = is_unicode_2 && line.contains('`');
    // The Armenian mark inside a word of this sentence, which says how the sentence ends.
    let mut mood = None;
    for span in Scanner::new(tokenizer, line) {
        let token = &line[span.bytes.clone()];
        if is_unicode_2
            && !span.kind.is_word()
            && let Some(mark) = latin_mark(token, &mut mood)
        {
            out.push(mark);
            continue;
        }
        let neighbours =
            || (line[..span.bytes.start].chars().next_back(), line[span.bytes.end..].chars().next());
        let mut chars = token.chars();
        // These marks are told apart by their role, which decides how their translations are spaced.
        match (chars.next(), chars.next()) {
            (Some(quote), None) if is_double_quote(quote) => {
                in_quotation = opens_quotation(quote, neighbours()).unwrap_or(!in_quotation);
                out.push(if in_quotation { "“" } else { "”" });
            }
            (Some('-' | '‐' | '‑' | '–'), None) => {
                let (before, after) = neighbours();
                let is_dash = before.is_none_or(is_space) && !after.is_some_and(char::is_alphanumeric);
                out.push(if is_dash { "—" } else { "-" });
            }
            (Some('-'), Some('-')) if token.len() == 2 => out.push("—"),
            _ if !is_unicode_2 || span.kind != Kind::Word => {
                out.push_with(|text| write_token(token, span.kind, normalize_source, text));
            }
            _ => {
                let token: Cow<_> = if has_backtick { token.replace('`', "'").into() } else { token.into() };
                out.push_with(|text| write_token(&token, span.kind, |word| respell(word, &mut mood), text));
            }
        }
    }
}

/// The Latin mark for another script's, so that a model knows both if its corpus has either.
#[inline]
fn latin_mark(token: &str, mood: &mut Option<ScriptMark>) -> Option<&'static str> {
    // Armenian text often types its full stop as a colon.
    if mood.is_some() && matches!(token, "։" | ":") {
        return mood.take().map(ScriptMark::latin);
    }
    // Chinese keeps this comma for lists, where it may be translated as "and".
    ScriptMark::of(token).map(ScriptMark::latin).filter(|mark| !mark.is_empty() && token != "、")
}

pub fn is_respelled(c: char) -> bool {
    !c.is_ascii() && is_variant(c) || is_inside_words(c)
}

/// A word with one spelling of the apostrophe, and without the marks that belong to its sentence.
fn respell(word: &str, mood: &mut Option<ScriptMark>) -> String {
    if !word.contains(is_respelled) {
        return normalize_source(word);
    }
    *mood = word.matches(is_inside_words).find_map(ScriptMark::of).or(*mood);
    normalize_source(&word.replace(is_inside_words, "").replace(is_variant, "'"))
}

/// Whether a quotation mark opens, or `None` if neither its neighbours nor its shape decide.
fn opens_quotation(quote: char, (before, after): (Option<char>, Option<char>)) -> Option<bool> {
    let ends_text =
        before.is_some_and(|c| !matches!(class(c), Class::Space | Class::Opener) && !is_apostrophe(c));
    let starts_text = after.is_some_and(|c| c.is_alphanumeric() || class(c) == Class::Opener);
    match quote {
        _ if ends_text != starts_text => Some(starts_text),
        '«' | '“' | '„' | '‟' => Some(true),
        '»' | '”' => Some(false),
        _ => None,
    }
}

pub fn changes(c: char) -> bool {
    replacement(c).is_some() || narrow(c) != c
}

fn replacement(c: char) -> Option<&'static str> {
    Some(match c {
        '’' | 'ʼ' | '´' | '‘' | '‚' | '‛' => "'",
        '…' => "...",
        '―' => "—",
        'œ' => "oe",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        '\u{202f}' => "\u{a0}",
        // Soft hyphen, tatweel, zero-width spaces, direction controls and emoji presentation selectors.
        '\u{ad}' | '\u{640}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => "",
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => "",
        '\u{fe0e}' | '\u{fe0f}' => "",
        _ => return None,
    })
}

/// The ASCII character of a full-width one.
fn narrow(c: char) -> char {
    if matches!(c, '！'..='～') { char::from((c as u32 - '！' as u32) as u8 + b'!') } else { c }
}

/// A token without case or typographic variants.
pub fn normalize_source(token: &str) -> String {
    let word = normalize(token);
    if !word.contains(changes) {
        return word;
    }
    let mut normal = String::with_capacity(word.len());
    for c in word.chars() {
        match replacement(c) {
            Some(text) => normal.push_str(text),
            None => normal.push(narrow(c)),
        }
    }
    if normal.is_empty() { word } else { normalize(&normal) }
}
