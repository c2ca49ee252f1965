//! Characters that are written as entities, or with a backslash.

use std::ops::Range;

use html_escape::decode_html_entities;

use super::pieces::{Pieces, Role};
use crate::characters::{is_apostrophe, is_double_quote, is_space};

/// The escapes of a string in a program. Other backslashes belong to paths and commands.
pub fn find_backslashes(pieces: &mut Pieces) {
    for run in pieces.runs(is_space) {
        let text = &pieces.rest[run.clone()];
        let are_escapes = text.split('\\').skip(1).all(|rest| rest.starts_with(['n', 'r', 't', '\'', '"']));
        let is_path_or_command = matches!(
            text.as_bytes(),
            [b'\\', b'n' | b'r' | b't', b'a'..=b'z', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\', ..]
        );
        if are_escapes && !is_path_or_command {
            for at in Vec::from_iter(text.match_indices('\\').map(|(at, _)| run.start + at)) {
                let c = char::from(pieces.rest.as_bytes()[at + 1]);
                pieces.take(at..at + 2, if c.is_alphabetic() { Role::Break } else { Role::Character(c) });
            }
        }
    }
}

/// Entities that are parts of words are read as characters, and quotation marks are paired.
pub fn find_entities(pieces: &mut Pieces) {
    let mut opening: Option<Range<usize>> = None;
    for (bytes, token) in pieces.verbatim() {
        let Some(Ok(c)) = token.starts_with('&').then(|| decode_html_entities(token).parse::<char>()) else {
            continue;
        };
        if c.is_alphabetic() || is_apostrophe(c) || matches!(c, '‘' | '\u{ad}') {
            pieces.take(bytes, Role::Character(c));
        } else if matches!(c, '…' | '–' | '—')
            || is_space(c) && pieces.ahead(bytes.end).starts_with([':', ';', '!', '?'])
        {
            // As a placeholder, punctuation could move away from its place.
            pieces.take(bytes, Role::Wall);
        } else if is_double_quote(c) {
            let Some(first) = opening.take() else {
                opening = Some(bytes);
                continue;
            };
            // The spaces inside French quotation marks stay with the marks.
            let content = &pieces.line()[first.end..bytes.start];
            let start = bytes.start - content.trim_start_matches("&nbsp;").trim_start().len();
            let end = first.end + content.trim_end_matches("&nbsp;").trim_end().len();
            pieces.take_pair(first.start..start, end..bytes.end);
        }
    }
}
