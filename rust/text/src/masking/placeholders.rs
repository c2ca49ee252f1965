//! Placeholders that come in pairs, and those that a tokeniser would cut up.

use std::ops::Range;

use super::pieces::{Pieces, Role, is_wordlike};
use crate::Tokenizer;
use crate::characters::{Class, class, is_space, prefix};
use crate::scanner::Scanner;

/// A closing placeholder's partner is sought among this many, which keeps the time linear in the line.
const MAX_OPEN: usize = 32;

struct Placeholder {
    bytes: Range<usize>,
    /// The name in lower case, without the words that tell the two ends apart.
    stem: String,
    /// Whether it stands right before a word, as an opening tag does.
    leads_word: bool,
}

/// Placeholders that stand for tags. Their names show it (`{link}`, `{end_link}`), or their spacing does:
/// `%1$ssign up%2$s`.
pub fn find_pairs(pieces: &mut Pieces) {
    let (line, mut open) = (pieces.line(), Vec::<Placeholder>::new());
    for (bytes, token) in pieces.verbatim() {
        // A number is no tag, and neither is a template's statement.
        let is_number = token.starts_with('%') && token.ends_with(['d', 'i', 'f', 'u']);
        if !token.starts_with(['%', '{', '$', ':']) || token == "%%" || token.starts_with("{%") || is_number {
            continue;
        }
        let (before, after) = pieces.around(&bytes);
        let (stem, is_named_end) = stem(token);
        let latest = |accept: &dyn Fn(&Placeholder) -> bool| {
            open.iter().rev().take(MAX_OPEN).position(accept).map(|depth| open.len() - 1 - depth)
        };
        let by_name = latest(&|other| is_named_end && other.stem == stem);
        let ends_word =
            (is_wordlike(before) || matches!(before, '.' | '!' | '?')) && class(after) != Class::Letter;
        let Some(index) = by_name.or_else(|| latest(&|other| ends_word && other.leads_word)) else {
            let mut word = line[bytes.end..].chars().take(2).map(class);
            let leads_word =
                !is_wordlike(before) && word.all(|class| class == Class::Letter) && !is_space(after);
            open.push(Placeholder { bytes, stem, leads_word });
            continue;
        };
        let first = open.split_off(index).swap_remove(0);
        let content = &line[first.bytes.end..bytes.start];
        if token.contains('/') || first.leads_word && !is_space(before) {
            let [left, right] =
                [content.trim_start(), content.trim_end()].map(|text| content.len() - text.len());
            pieces.take_pair(first.bytes.start..first.bytes.end + left, bytes.start - right..bytes.end);
        } else {
            // These may be values, as in `{start} to {end}`.
            pieces.take(first.bytes, Role::Ordered);
            pieces.take(bytes, Role::Ordered);
        }
    }
}

/// A placeholder's stem, and whether its name is that of an end.
fn stem(token: &str) -> (String, bool) {
    let name = token.split([')', ' ']).find(|part| part.contains(char::is_alphanumeric)).unwrap_or_default();
    let name = name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let without = |name: &str, words: [&str; 3]| {
        words.iter().fold(name.to_owned(), |name, word| name.replace(word, ""))
    };
    let stem = without(&name, ["end", "close", "stop"]);
    (without(&stem, ["start", "begin", "open"]), stem != name || token.contains('/'))
}

/// Directives that go on after the token (`%1$tY`, `%0:s`, `%1!d!`, `%name`), and tokens that an earlier tokeniser lacks.
pub fn find_cut(pieces: &mut Pieces, tokenizer: Tokenizer) {
    for (bytes, token) in pieces.verbatim() {
        let rest = pieces.ahead(bytes.end);
        let letters = |text: &str| prefix(text, |c| c.is_ascii_alphabetic());
        let more = match (token.as_bytes(), rest.as_bytes()) {
            ([b'%', .., b't' | b'T' | b'q' | b'E' | b'O'], _) if letters(rest) == 1 => 1,
            ([b'%', b'0'..=b'9'], [b':', ..]) if letters(&rest[1..]) == 1 => 2,
            ([b'%', b'0'..=b'9'], [b'!', b'a'..=b'z', b'!', ..]) => 3,
            // As far as can be told, `%date` is a name, and not `%d` before a word.
            ([b'%', b'a'..=b'z', ..], [b'a'..=b'z' | b'_', ..])
            | ([b'%', b'A'..=b'Z'], [b'A'..=b'Z', ..]) => {
                prefix(rest, |c| c.is_ascii_alphanumeric() || c == '_')
            }
            _ => 0,
        };
        if more > 0 || Scanner::new(tokenizer, token).nth(1).is_some() {
            pieces.take(bytes.start..bytes.end + more, Role::Value);
        }
    }
}
