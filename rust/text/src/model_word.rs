//! How a token is spelled in a model: in lower case and NFC, between the marks of its spacing.
//!
//! White space and the marks themselves are escaped within the token, so that every character is text and
//! every model word fits in a format that splits at spaces.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::characters::{is_apostrophe, is_space, properties};
use crate::scanner::Kind;
use crate::spacing::{Gap, Sides};

const GAPS: [Gap; 4] = [Gap::Glue, Gap::Space, Gap::NoBreak, Gap::NarrowNoBreak];
const GAP_MARKS: [char; 4] = ['￭', '␣', '⍽', '␠'];
/// Followed by a code point in four hexadecimal digits.
const ESCAPE: char = '␛';

pub fn is_escaped(c: char) -> bool {
    is_space(c) || c == ESCAPE || GAP_MARKS.contains(&c)
}

/// Lower case and NFC. `İ` becomes `i`, without the combining dot that would make it another word.
pub fn normalize(token: &str) -> String {
    let compose = |text: String| if is_nfc(&text) { text } else { text.nfc().collect() };
    compose(compose(token.into()).replace('İ', "i").to_lowercase())
}

/// Writes a token; `respell` normalises those that need more than ASCII lower case.
#[inline]
pub fn write_token(token: &str, kind: Kind, respell: impl FnOnce(&str) -> String, out: &mut String) {
    if kind.is_protected() {
        write_escaped(token, out);
    } else if token.is_ascii() || token.chars().all(|c| properties(c).plain) {
        let start = out.len();
        out.push_str(token);
        out[start..].make_ascii_lowercase();
    } else {
        write_escaped(&respell(token), out);
    }
}

#[inline]
pub fn write_target(token: &str, kind: Kind, [left, right]: Sides, out: &mut String) {
    let write_mark = |gap: Option<Gap>, out: &mut String| {
        if let Some(gap) = gap {
            out.push(GAP_MARKS[gap as usize]);
        }
    };
    write_mark(left, out);
    write_token(token, kind, normalize, out);
    write_mark(right, out);
}

fn write_escaped(text: &str, out: &mut String) {
    for c in text.chars() {
        if is_escaped(c) {
            write!(out, "{ESCAPE}{:04x}", c as u32).expect("a string takes any text");
        } else {
            out.push(c);
        }
    }
}

/// The token and the spacing of a target word.
pub fn read_target(word: &str) -> (Cow<'_, str>, Sides) {
    let gap = |c: Option<char>| GAP_MARKS.iter().position(|&mark| Some(mark) == c).map(|index| GAPS[index]);
    let sides = [gap(word.chars().next()), gap(word.chars().next_back())];
    let mut parts = word.trim_matches(GAP_MARKS).split(ESCAPE);
    let mut token = Cow::Borrowed(parts.next().unwrap_or_default());
    for part in parts {
        let (code, rest) = part.split_at_checked(4).unwrap_or(("", part));
        token.to_mut().extend(u32::from_str_radix(code, 16).ok().and_then(char::from_u32));
        token.to_mut().push_str(rest);
    }
    (token, sides)
}

/// Whether a target word is written without a space before it, as a comma is.
pub fn is_glued_to_previous(word: &str) -> bool {
    word.starts_with(GAP_MARKS[Gap::Glue as usize])
}

/// A model word's letters without diacritics, tone marks and apostrophes, which writers often vary or leave out.
pub fn folded(word: &str) -> Vec<char> {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.bytes().map(char::from).collect();
    }
    let (token, _) = read_target(word);
    let is_kept = |&c: &char| !('\u{300}'..='\u{36f}').contains(&c) && !is_apostrophe(c);
    token.nfd().flat_map(char::to_lowercase).filter(is_kept).collect()
}
