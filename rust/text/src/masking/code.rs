//! Code in no particular syntax. It is known by its symbols, which touch letters where those of prose do not.

use std::ops::Range;

use super::pieces::{Pieces, Role, TAG, TAKEN, VERBATIM, is_identifier, is_wordlike};
use crate::characters::{Class, class, is_apostrophe, is_double_quote, is_space, prefix};

/// The marks around the expressions of template languages and formulas, which may hold spaces.
const DELIMITERS: [(&str, &str); 15] = [
    ("<%", "%>"),
    ("[%", "%]"),
    ("{#", "#}"),
    ("<?", "?>"),
    ("<!--", "-->"),
    ("[[", "]]"),
    ("((", "))"),
    ("<<", ">>"),
    ("\\(", ")"),
    ("\\[", "\\]"),
    ("$$", "$$"),
    ("${", "}"),
    ("#{", "}"),
    ("$(", ")"),
    ("$t(", ")"),
];
/// Braces around more words than this hold prose, unless they also hold an operator.
const MAX_BRACED_WORDS: usize = 2;
/// At most this many marks of prose are stripped from either end of a run.
const MAX_OUTER_MARKS: usize = 6;
/// An elided word is at most as long as French `lorsqu'`.
const MAX_ELIDED_BYTES: usize = 6;
/// In a script without spaces, a longer run after `#` or `@` is a sentence and no name.
const MAX_HASHTAG_CHARS: usize = 20;
/// The address of a site, `https://a.org/`, has this many slashes. The text after it is more probably prose.
const MAX_HOST_SLASHES: usize = 3;

/// Pieces that may hold spaces, or letters of a script without spaces.
pub fn find_statements(pieces: &mut Pieces) {
    for (start, _) in pieces.line().match_indices(['<', '[', '{', '(', '\\', '$', '#', '@']) {
        let (before, sign) = (pieces.around(&(start..start)).0, pieces.rest.as_bytes()[start]);
        // The tokeniser takes the `$t` of `$t(key)` for a name.
        let is_open =
            !sign.is_ascii_control() || sign == VERBATIM as u8 && pieces.ahead(start).starts_with("$t(");
        if is_open && let Some(length) = statement(pieces.ahead(start), before) {
            pieces.take(start..start + length, Role::Value);
        }
    }
    for (bytes, token) in pieces.verbatim() {
        let rest = pieces.ahead(bytes.end);
        if let Some(length) = formula(pieces.ahead(bytes.start)) {
            pieces.take(bytes.start..bytes.start + length, Role::Value);
        } else if token.matches('/').count() > MAX_HOST_SLASHES
            && token.ends_with(['/', '=', '#'])
            && rest.starts_with(|c| class(c) == Class::Unspaced)
        {
            // The token ends before a script without spaces, but an address such as `…/wiki/東京` goes on.
            let name = &rest[..prefix(rest, |c| c.is_alphanumeric() || is_wordlike(c) || "/_-%".contains(c))];
            pieces.take(bytes.start..bytes.end + name.len(), Role::Value);
        }
    }
}

fn statement(text: &str, before: char) -> Option<usize> {
    if let Some((open, close)) = DELIMITERS.iter().find(|(open, _)| text.starts_with(open)) {
        let content = text[open.len()..].split_once(close)?.0;
        // `((a) or (b))` is prose, and `[[1]](address)` a link.
        let is_nested = matches!(*open, "((" | "[[")
            && (content.contains([')', ']']) || content.starts_with(char::is_numeric));
        let is_quotation = *open == "<<" && content.contains(is_space);
        return (!is_nested && !is_quotation).then_some(open.len() + content.len() + close.len());
    }
    let rest = text.get(1..).filter(|_| !is_wordlike(before))?;
    match text.as_bytes()[0] {
        b'{' => {
            let content = rest.split_once('}')?.0;
            let is_code = content.split_whitespace().count() <= MAX_BRACED_WORDS
                || content.contains(['|', '=', '_', '$', '+']);
            (is_code && !content.contains('{')).then_some(content.len() + 2)
        }
        b'#' | b'@' if rest.starts_with(|c| class(c) == Class::Unspaced) => {
            let name = &rest[..prefix(rest, |c| c.is_alphanumeric() || is_wordlike(c))];
            let closing = usize::from(rest[name.len()..].starts_with('#'));
            (name.chars().count() <= MAX_HASHTAG_CHARS).then_some(1 + name.len() + closing)
        }
        _ => formula(text),
    }
}

/// TeX's `$a + b$`. Two prices have a space before the second sign, or a digit after it.
fn formula(text: &str) -> Option<usize> {
    let (content, rest) = text.strip_prefix('$')?.split_once('$')?;
    let is_formula = content.trim() == content && content.contains(['\\', '^', '_', '=', '+']);
    (is_formula && !rest.starts_with(|c| is_wordlike(c) || c == '{')).then_some(content.len() + 2)
}

/// Runs without spaces.
pub fn find_runs(pieces: &mut Pieces) {
    let ends_run = |c| {
        matches!(c, TAG | TAKEN | '—') || matches!(class(c), Class::Space | Class::Unspaced | Class::WideMark)
    };
    for run in pieces.runs(ends_run) {
        let (line, text) = (pieces.line(), &pieces.rest[run.clone()]);
        let bare = text.trim_end_matches(['.', ',']);
        let (before, after) = pieces.around(&run);
        let is_alone = is_space(before) && is_space(after);
        let precedes_number =
            || line[run.end..].trim_start().trim_start_matches(['-', '.']).starts_with(char::is_numeric);
        if is_alone && (is_emoticon(bare) || is_operator(bare) && !precedes_number()) {
            pieces.take(run.start..run.start + bare.len(), Role::Value);
            continue;
        }
        let inner = without_punctuation(text);
        let bytes = run.start + inner.start..run.start + inner.end;
        let is_list = text.starts_with(['[', '(']) && text.contains('|');
        let is_attached = !is_space(before) && inner.start == 0;
        if is_list
            || is_code(&text[inner.clone()], &line[bytes.clone()])
            || !is_attached && is_led(&text[inner])
        {
            pieces.take(bytes, Role::Value);
        }
    }
}

fn is_emoticon(run: &str) -> bool {
    let mouth = run.strip_prefix([':', ';']).map(|rest| rest.trim_start_matches(['-', '\'']));
    mouth.is_some_and(|mouth| !mouth.is_empty() && mouth.chars().all(|c| "()DPp/|*".contains(c)))
}

fn is_operator(run: &str) -> bool {
    run.chars().all(|c| c.is_ascii_punctuation())
        && (run.matches(|c| "=<>|&*#~^/@".contains(c)).count() >= 2
            || run.ends_with("->")
            || run.starts_with("<-"))
}

/// The bytes of a run without the quotation marks, brackets, stops and elided word that prose puts around it.
fn without_punctuation(run: &str) -> Range<usize> {
    let is_quote = |c| is_double_quote(c) || is_apostrophe(c) || matches!(c, '‘' | '‚' | '‹' | '›');
    let (word, rest) = run.split_at(prefix(run, char::is_alphabetic));
    let mut text = rest.strip_prefix(is_apostrophe).filter(|_| word.len() <= MAX_ELIDED_BYTES).unwrap_or(run);
    for _ in 0..MAX_OUTER_MARKS {
        // The brackets of `[1,*]` and `[]` are their own.
        let is_own = text.starts_with('[') && !text.contains(char::is_alphabetic);
        text = text.strip_prefix(|c| is_quote(c) || "([¿¡".contains(c) && !is_own).unwrap_or(text);
    }
    let start = run.len() - text.len();
    for _ in 0..MAX_OUTER_MARKS {
        let count = |c| text.matches(c).count();
        let is_outer = |c| match c {
            ')' => count('(') < count(')'),
            ']' => count('[') < count(']'),
            '"' | '\'' => count(c) % 2 == 1,
            _ => is_quote(c) || ".,;:!?…،؛؟।".contains(c),
        };
        text = text.strip_suffix(is_outer).unwrap_or(text);
    }
    start..start + text.len()
}

/// `run` has its placeholders blanked out, and `original` does not.
fn is_code(run: &str, original: &str) -> bool {
    let is_variable = matches!(original.as_bytes(), [b'@', ..] | [b'$', b'A'..=b'Z' | b'{' | b'(', ..]);
    if run.contains('\\') || run.contains("*]") || run.starts_with('<') && run.ends_with('>') && run.len() > 2
    {
        return true;
    }
    run.contains(|c: char| c.is_alphabetic() || c == VERBATIM)
        && (run
            .match_indices(|c: char| c.is_ascii_punctuation())
            .any(|(at, _)| is_misplaced(&run[..at], &run[at..]))
            || is_file(run)
            || is_enclosed(original)
            || is_variable && run.starts_with(VERBATIM) && run.contains('/'))
}

/// Whether the symbol that starts `rest` stands where prose never has it. Some orthographies use `:` and `+`
/// as letters, and `=`, `%` and `$` go with numbers.
fn is_misplaced(before: &str, rest: &str) -> bool {
    let (last, next) = (before.chars().next_back().unwrap_or(' '), rest[1..].chars().next().unwrap_or(' '));
    let is_name = |c: char| c.is_alphabetic() || matches!(c, VERBATIM | '_');
    let word =
        || &before[before.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.')).len()..];
    match rest.as_bytes() {
        // Braces that only enclose words were judged as a statement.
        [b'{', ..] => is_name(last) || is_name(next) && rest.contains('}'),
        [b'}', ..] => is_name(next) || is_name(last) && before.contains('{'),
        [b'=' | b'-', b'>', ..] | [b'=', b'=', ..] => is_name(last) && rest[2..].starts_with(is_name),
        [b'=', b'0'..=b'9', ..] => {
            word().len() > 2
                && word().chars().all(|c| c.is_ascii_lowercase() || c == '_')
                && rest[1..].bytes().all(|byte| byte.is_ascii_digit())
        }
        [b'=', ..] => (is_name(last) || last == ']') && (is_name(next) || "\"'[{/<".contains(next)),
        [b':', b':', ..] => rest[2..].starts_with(is_name),
        [b'(', b')', ..] | [b'[', b']', ..] | [b'+', b'+', ..] => is_name(last),
        [b'(' | b'[', ..] => {
            is_name(last)
                && word().is_ascii()
                && word().contains(['_', '.'])
                && !word().contains(char::is_numeric)
        }
        [b'$' | b'@' | b'#' | b'%', b'[' | b'(' | b':', after, ..] if before.is_empty() => {
            after.is_ascii_alphabetic()
        }
        [b':', b'/', ..] => is_name(last) && rest[2..].starts_with(is_name),
        [b'@', ..] => is_name(next) || before.is_empty() && next.is_numeric(),
        [b'#', ..] => is_name(next) || last.is_uppercase() && before.len() == 1,
        [b'$', ..] => {
            is_name(next) && !last.is_numeric() && !last.is_uppercase() || last.is_lowercase() && next == ' '
        }
        [b'%', ..] => !last.is_numeric() && "'*#<[$!_".contains(next),
        [b'~', ..] => before.is_empty() && (is_name(next) || next == '/'),
        [b'^', ..] => {
            before.is_empty() && is_name(next) || is_name(last) && (next.is_numeric() || next == VERBATIM)
        }
        [b'*', ..] => last == '/' || next == '/' || next == '.' && rest[2..].starts_with(is_name),
        [b'+', ..] => {
            next.is_ascii_uppercase() && last.is_ascii_lowercase() && word().starts_with(char::is_uppercase)
        }
        [b'&', ..] => last.is_ascii_uppercase() && next.is_ascii_uppercase(),
        [b'-' | b'/' | b':', ..] => is_name(next) && word().is_ascii() && word().contains('_'),
        _ => false,
    }
}

/// A path that ends in a slash or an extension or starts with a host, or a hyphenated name with an extension.
fn is_file(run: &str) -> bool {
    let has_extension = |name: &str| {
        name.rsplit_once('.').is_some_and(|(stem, extension)| {
            let is_short = (2..=5).contains(&extension.len()) && extension.starts_with(char::is_lowercase);
            is_short
                && extension.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
                && stem.chars().rev().take(2).filter(|&c| c.is_alphanumeric() || c == VERBATIM).count() == 2
        })
    };
    run.is_ascii() && run.ends_with('/') && run.matches('/').count() > 1
        || run.contains(['/', '-']) && has_extension(run)
        || run.split_once('/').is_some_and(|(host, _)| has_extension(host))
}

/// A name between two of the same symbol, or between unusual brackets: `|name|`, `%%name%%`, `⟦name⟧`.
fn is_enclosed(run: &str) -> bool {
    let Some((first, last)) = run.chars().next().zip(run.chars().next_back()) else { return false };
    let are_marks = match class(first) {
        Class::Mark => first == last && !"-–‐.,*…".contains(first),
        Class::Opener => !first.is_ascii() && class(last) == Class::Mark,
        _ => false,
    };
    are_marks && is_identifier(run.trim_matches([first, last]))
}

/// Whether a run starts with a mark that prose puts only after a word: `/etc`, `../a`, `.profile`, `-v`.
fn is_led(run: &str) -> bool {
    let is_one_case = |name: &str| !name.contains(char::is_lowercase) || !name.contains(char::is_uppercase);
    match run.as_bytes() {
        [b'.', b'/', ..] | [b'.', b'.', b'/', ..] => true,
        [b'/', b'a'..=b'z' | b'A'..=b'Z' | b'.' | b'_', _, ..] => run.len() > 3 || run[1..].contains('/'),
        [b'.', b'a'..=b'z' | b'A'..=b'Z', _, ..] => run.is_ascii() && is_one_case(run),
        [b'-', b'a'..=b'z' | b'A'..=b'Z'] | [b'&' | b'^' | b'@', b'0'..=b'9'] => true,
        [b'!', b'a'..=b'z', _, _, ..] => is_identifier(&run[1..]),
        [b'-', rest @ ..] => {
            (2..=3).contains(&rest.len())
                && rest.iter().all(|byte| byte.is_ascii_lowercase() && !b"aeiouy".contains(byte))
        }
        _ => false,
    }
}
