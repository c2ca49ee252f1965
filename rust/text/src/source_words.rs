//! Normalises source tokens, so that typographic variants become one model word.

use ssmt_base::Words;

use crate::Tokenizer;
use crate::characters::{Class, class, is_apostrophe, is_double_quote, is_space};
use crate::model_word::{normalize, write_token};
use crate::scanner::Scanner;

pub fn source_words(tokenizer: Tokenizer, line: &str, out: &mut Words) {
    let mut in_quotation = false;
    for span in Scanner::new(tokenizer, line) {
        let token = &line[span.bytes.clone()];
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
            _ => out.push_with(|text| write_token(token, span.kind, normalize_source, text)),
        }
    }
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
