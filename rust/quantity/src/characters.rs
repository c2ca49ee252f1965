//! Digits, signs and words, in any script.

use std::ops::Range;

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

#[inline]
pub fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || c > 'ٟ' && c.is_numeric() && c.general_category() == GeneralCategory::DecimalNumber
}

/// Unicode encodes each script's digits in order, in runs of ten.
pub fn digit_value(digit: char) -> u32 {
    let earlier = ('\0'..digit).rev().take_while(|&c| is_digit(c));
    earlier.count() as u32 % 10
}

pub fn zero_of(digit: char) -> char {
    char::from_u32(digit as u32 - digit_value(digit)).unwrap_or('0')
}

/// The text with its digits in the script whose zero is given.
pub fn with_digits(text: &str, zero: char) -> String {
    let converted = |c| char::from_u32(zero as u32 + digit_value(c)).unwrap_or(c);
    text.chars().map(|c| if is_digit(c) { converted(c) } else { c }).collect()
}

/// A letter, or a mark that belongs to one.
#[inline]
pub fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c > '˿' && c.general_category_group() == GeneralCategoryGroup::Mark
}

#[inline]
pub fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

/// Whether a letter's script puts no space after a number's magnitude or unit: Han, kana, Hangul, and the scripts of
/// South-East Asia.
pub fn is_unspaced(c: char) -> bool {
    matches!(c as u32, 0x0E00..=0x109F | 0x1780..=0x17FF | 0x3005..=0xA4CF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0x20000..)
        && is_letter(c)
}

/// A letter that continues a word.
pub fn is_spaced_letter(c: char) -> bool {
    is_letter(c) && !is_unspaced(c)
}

pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}')
}

pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’')
}

pub fn is_sign(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑' | '–' | '−' | '+' | '±' | '－')
}

pub fn is_currency_sign(c: char) -> bool {
    c.general_category() == GeneralCategory::CurrencySymbol
}

pub fn is_operator(c: char) -> bool {
    c != '|' && c.general_category() == GeneralCategory::MathSymbol
}

/// The length in bytes of the longest prefix whose characters are all accepted.
pub fn prefix(text: &str, accept: impl FnMut(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(accept).len()
}

/// The length of the word that starts a text, with inner full stops as in `a.m`. Without spaces, it is one character.
pub fn word_length(text: &str) -> usize {
    if let Some(first) = text.chars().next().filter(|&c| is_unspaced(c)) {
        return first.len_utf8();
    }
    let mut length = prefix(text, is_spaced_letter);
    while length > 0
        && let Some(rest) = text[length..].strip_prefix('.').filter(|rest| rest.starts_with(is_cased))
    {
        length += 1 + prefix(rest, is_spaced_letter).max(rest.chars().next().map_or(0, char::len_utf8));
    }
    length
}

/// The words of a text, but for those that touch a digit.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = end + text[end..].find(is_letter)?;
        end = start + word_length(&text[start..]);
        Some(start..end)
    });
    runs.filter(|word| {
        let touches = text[..word.start].ends_with(is_digit) || text[word.end..].starts_with(is_digit);
        !touches || text[word.start..].starts_with(is_unspaced)
    })
}

/// The word that ends a text, if only spaces follow it.
pub fn last_word(text: &str) -> &str {
    let text = text.trim_end_matches(is_space);
    match text.chars().next_back() {
        Some(last) if is_unspaced(last) => &text[text.len() - last.len_utf8()..],
        _ => &text[text.trim_end_matches(is_spaced_letter).len()..],
    }
}

/// The word that starts a text, if only spaces precede it.
pub fn first_word(text: &str) -> &str {
    let text = text.trim_start_matches(is_space);
    &text[..word_length(text)]
}
