//! Indentation, and the markers of list items, headings and quotations.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::pieces::{Pieces, Role};
use crate::characters::{Class, class, is_space, prefix};

/// A longer number at the start of a line is more probably a year than the number of an item.
const MAX_LABEL_LENGTH: usize = 3;

pub fn find(pieces: &mut Pieces) {
    let line = pieces.line();
    let content = line.trim_end_matches(is_space);
    // A horizontal rule, the underline of a heading, or the line under a table's header.
    if content.len() >= 3 && content.chars().all(|c| "-=*_#~^+|: ".contains(c)) {
        return pieces.take(0..line.len(), Role::Margin);
    }
    let mut rest = content.trim_start_matches(is_space);
    while let Some(after) = after_marker(rest).filter(|after| !after.is_empty()) {
        rest = after.trim_start_matches(is_space);
    }
    pieces.take(0..content.len() - rest.len(), Role::Margin);
    // Markdown breaks a line that ends in two spaces. A single one is an accident.
    if !content.is_empty() && line[content.len()..].starts_with("  ") {
        pieces.take(content.len()..line.len(), Role::Margin);
    }
}

fn after_marker(text: &str) -> Option<&str> {
    let first = text.chars().next()?;
    if "•◦‣⁃▪●■□・".contains(first) {
        return Some(&text[first.len_utf8()..]);
    }
    let (marker, rest) = text.split_at(prefix(text, |c| !is_space(c)));
    let next = rest.trim_start_matches(is_space);
    let is_number = |label: &str| {
        (1..=MAX_LABEL_LENGTH).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_label = |label: &str| {
        let is_roman =
            (1..=MAX_LABEL_LENGTH).contains(&label.len()) && label.chars().all(|c| "ivx".contains(c));
        is_number(label) || is_roman || matches!(label.as_bytes(), [b'a'..=b'z'])
    };
    let is_picture = |c: char| {
        matches!(c.general_category(), GeneralCategory::OtherSymbol | GeneralCategory::PrivateUse)
            || class(c) == Class::Extend
    };
    let is_marker = match marker {
        "-" | "*" | "+" | "–" | "—" | "·" | "→" | "//" | "#." | "[x]" | "[X]" => true,
        "[" => return rest.strip_prefix(" ]").filter(|rest| rest.starts_with(is_space)),
        _ if marker.chars().all(|c| c == '#' || c == '>') => {
            marker != ">" || !next.starts_with(char::is_numeric)
        }
        // Addressees come before a message, and not in its first sentence.
        _ if first == '@' => {
            marker[1..].chars().all(|c| c.is_alphanumeric() || c == '_')
                && next.starts_with(char::is_uppercase)
        }
        // An ordinal, as in Czech `1. ledna`, goes on in lower case.
        _ if marker.strip_suffix('.').is_some_and(is_number) => {
            !next.starts_with(|c: char| c.is_lowercase() || c.is_numeric())
        }
        _ => {
            marker.strip_suffix(')').is_some_and(|label| is_label(label.trim_start_matches('(')))
                || marker.chars().all(is_picture)
        }
    };
    is_marker.then_some(rest)
}
