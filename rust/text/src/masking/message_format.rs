//! The syntax of ICU's MessageFormat: `{n, plural, one {# file} other {# files}}`.

use std::ops::Range;

use super::pieces::{Pieces, Role, is_wordlike};
use crate::characters::prefix;

const ARGUMENT_TYPES: [&str; 8] =
    ["number", "date", "time", "spellout", "ordinal", "duration", "choice", "list"];
/// Quoted text and an argument's style are at most this long, which keeps the time linear in the message.
const MAX_PART_BYTES: usize = 500;

pub struct Part {
    pub bytes: Range<usize>,
    /// Whether it stands in a sentence, as `#` and quoted text do, and not between the cases of a selection.
    pub is_value: bool,
}

/// The parts of a message that are not prose, in order. Plain arguments such as `{name}` are not listed.
pub fn parts(text: &str) -> Vec<Part> {
    // For each selection that is open, whether `#` stands for its number or for that of one around it.
    let (mut parts, mut open, mut at) = (Vec::new(), Vec::<bool>::new(), 0);
    while let Some(offset) = text[at..].find(['{', '}', '#', '\'']) {
        let (start, rest) = (at + offset, &text[at + offset..]);
        let in_plural = open.last() == Some(&true);
        // The length, and whether it is a value, if it is a part.
        let (length, is_value) = match rest.as_bytes() {
            [b'{', ..] => match (after_selection(rest), argument(rest)) {
                (Some((is_plural, after)), _) => {
                    open.push(is_plural || in_plural);
                    (rest.len() - after.len(), Some(false))
                }
                (None, Some(length)) => (length, is_typed(&rest[..length]).then_some(true)),
                (None, None) => (1, None),
            },
            [b'}', ..] if !open.is_empty() => {
                let after = after_case(&rest[1..]).unwrap_or_else(|| {
                    open.pop();
                    rest[1..].trim_start().strip_prefix('}').unwrap_or(&rest[1..])
                });
                (rest.len() - after.len(), Some(false))
            }
            [b'#', ..] if in_plural => (1, Some(true)),
            [b'\'', b'\'', ..] => (2, None),
            [b'\'', next @ (b'{' | b'}' | b'#'), ..] if *next != b'#' || in_plural => {
                let in_word = text[..start].ends_with(is_wordlike);
                quotation(rest, in_word, !open.is_empty()).map_or((1, None), |length| (length, Some(true)))
            }
            _ => (1, None),
        };
        at = start + length;
        parts.extend(is_value.map(|is_value| Part { bytes: start..at, is_value }));
    }
    parts
}

/// The type of an argument, and what follows it.
fn typed(text: &str) -> Option<(&str, &str)> {
    let name = text.strip_prefix('{')?.trim_start();
    let rest = name[prefix(name, |c| !c.is_whitespace() && !"{},".contains(c))..]
        .trim_start()
        .strip_prefix(',')?
        .trim_start();
    Some(rest.split_at(prefix(rest, |c| c.is_ascii_alphabetic())))
}

fn is_typed(argument: &str) -> bool {
    typed(argument).is_some_and(|(name, _)| ARGUMENT_TYPES.contains(&name))
}

/// Whether a selection is by number, and the text from its first case on.
fn after_selection(text: &str) -> Option<(bool, &str)> {
    let (name, rest) =
        typed(text).filter(|(name, _)| matches!(*name, "plural" | "selectordinal" | "select"))?;
    let rest = rest.trim_start().strip_prefix(',')?.trim_start();
    let offset =
        rest.strip_prefix("offset:").map(|rest| rest.trim_start().trim_start_matches(char::is_numeric));
    Some((name != "select", after_case(offset.unwrap_or(rest))?))
}

/// The text after a case's keyword and its opening brace.
fn after_case(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let length = prefix(text, |c| !c.is_whitespace() && c != '{' && c != '}');
    text[length..].trim_start().strip_prefix('{').filter(|_| length > 0)
}

/// The length of the text up to the brace that closes its first one.
fn argument(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes().take(MAX_PART_BYTES).position(closes).map(|at| at + 1)
}

/// Not every dialect has quoting, so `l'{name} d'abord` and `'{a} and {b}'` are taken for prose.
fn quotation(text: &str, in_word: bool, in_selection: bool) -> Option<usize> {
    let content = &text[1..=text.bytes().skip(1).take(MAX_PART_BYTES).position(|byte| byte == b'\'')?];
    let is_syntax = content.chars().all(|c| matches!(c, '{' | '}' | '#'));
    (is_syntax || !in_word && (in_selection || !content.contains(' '))).then_some(content.len() + 2)
}

pub(super) fn find(pieces: &mut Pieces) {
    if !pieces.line().contains(['{', '}']) {
        return;
    }
    for Part { bytes, is_value } in parts(pieces.line()) {
        pieces.take(bytes, if is_value { Role::Value } else { Role::Break });
    }
    for apostrophes in pieces.repeats(b"'") {
        let (before, after) = pieces.around(&apostrophes);
        if apostrophes.len() == 2 && is_wordlike(before) && (is_wordlike(after) || after == '{') {
            pieces.take(apostrophes, Role::Character('\''));
        }
    }
}

/// An apostrophe before a brace, as in `l'{name}`, would start quoted text. The typographic one never does.
pub(super) fn avoid_quoting(source: &str, translation: &mut String) {
    if !source.contains('{') {
        return;
    }
    for (quoting, plain) in [("'{", "’{"), ("'}", "’}"), ("'#", "’#")] {
        if translation.contains(quoting) && !source.contains(quoting) {
            let mended = |part: &str| match part.strip_suffix(quoting) {
                Some(word) if word.ends_with(is_wordlike) => [word, plain].concat(),
                _ => part.into(),
            };
            *translation = translation.split_inclusive(quoting).map(mended).collect();
        }
    }
}
