//! The inline markup of Markdown, reStructuredText and BBCode.

use std::ops::Range;

use super::pieces::{Pieces, Role, is_identifier, is_wordlike};
use crate::characters::{is_space, prefix};

/// A closing mark is sought among this many open ones, which keeps the time linear in the line.
const MAX_OPEN: usize = 32;
/// A name in capitals between square brackets is a placeholder if it is this long, and else an acronym.
const MIN_NAME_LETTERS: usize = 4;

/// Code between backticks, and reStructuredText's roles and references.
pub fn find_code(pieces: &mut Pieces) {
    for ticks in pieces.repeats(b"`") {
        let (before, after) = pieces.around(&ticks);
        if is_wordlike(before) || is_space(after) && ticks.len() == 1 || !pieces.is_free(&ticks) {
            continue;
        }
        let (line, mark) = (pieces.line(), &pieces.line()[ticks.clone()]);
        let Some((content, rest)) = pieces.ahead(ticks.end).split_once(mark) else { continue };
        // TeX opens each quotation with backticks, so these would be the start of the next one.
        if content.ends_with(is_space) && !is_space(after) {
            continue;
        }
        let name = &line[line[..ticks.start]
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || ":-_".contains(c))
            .len()..ticks.start];
        let role =
            if name.len() > 2 && name.starts_with(':') && name.ends_with(':') { name.len() } else { 0 };
        let reference = if before == '_' { 0 } else { prefix(rest, |c| c == '_') };
        let (start, end) = (ticks.start - role, ticks.end + content.len() + mark.len() + reference);
        match content.rsplit_once(" <") {
            Some((title, _)) if role + reference > 0 && content.ends_with('>') => {
                pieces.take_pair(start..ticks.end, ticks.end + title.len()..end);
            }
            _ => pieces.take(start..end, Role::Value),
        }
    }
}

/// Links, images, footnotes, BBCode's tags, and names such as `[USER]`.
pub fn find_brackets(pieces: &mut Pieces) {
    let line = pieces.line();
    let (mut open, mut tags) = (Vec::new(), Vec::<(&str, Range<usize>)>::new());
    for at in pieces.repeats(b"[]").into_iter().flatten() {
        match pieces.rest.as_bytes()[at] {
            b'[' => open.push(at),
            b']' => {
                let Some(start) = open.pop().filter(|&start| pieces.ahead(start).len() > at - start) else {
                    // The link may have started on another line.
                    if let Some(length) = destination(pieces.ahead(at + 1), "") {
                        pieces.take(at..at + 1 + length, Role::Wall);
                    }
                    continue;
                };
                let (label, whole) = (&line[start + 1..at], start..at + 1);
                let (before, after) = pieces.around(&whole);
                let first = start - usize::from(before == '!');
                if let Some(length) =
                    destination(pieces.ahead(at + 1), label).filter(|_| !is_wordlike(before) || after == '(')
                {
                    pieces.take_pair(first..start + 1, at..at + 1 + length);
                } else if let Some(name) = label.strip_prefix('/') {
                    if let Some(depth) = tags.iter().rev().take(MAX_OPEN).position(|tag| tag.0 == name) {
                        let opening = tags.remove(tags.len() - 1 - depth).1;
                        pieces.take_pair(opening, whole);
                    }
                } else if after == '_' && !label.contains(is_space) {
                    pieces.take(start..at + 2, Role::Value);
                } else if is_name(label)
                    && !pieces.ahead(at).contains(&format!("[/{label}]"))
                    && (!is_wordlike(before) || label.starts_with('^'))
                {
                    pieces.take(start - usize::from("$@#%".contains(before))..at + 1, Role::Value);
                } else {
                    tags.push((&label[..prefix(label, |c| c.is_ascii_alphanumeric())], whole));
                }
            }
            _ => {}
        }
    }
}

fn is_name(label: &str) -> bool {
    let is_capitals = label.len() >= MIN_NAME_LETTERS && !label.contains(char::is_lowercase);
    label.len() > 1 && label.starts_with(['^', '!']) && !label.contains(is_space)
        || is_identifier(label) && (is_capitals || label.contains('_'))
}

/// The length of what follows a link's text: `(address "title")` or `[reference]`.
fn destination(text: &str, label: &str) -> Option<usize> {
    // translate-toolkit puts a numbered placeholder for the address.
    if let [b'{', b'0'..=b'9', ..] = text.as_bytes() {
        return text.find('}').map(|at| at + 1);
    }
    if let Some(rest) = text.strip_prefix('[') {
        let reference = rest.split_once(']')?.0;
        // BBCode's tags and the numbers of footnotes also stand side by side.
        let is_tag =
            |name: &str| name.contains(['=', '/']) || name.len() == 1 && !name.starts_with(char::is_numeric);
        let is_link = label.contains(char::is_alphabetic) && !is_tag(label) && !reference.starts_with('/');
        return is_link.then_some(reference.len() + 2);
    }
    let mut depth = 0;
    let length = prefix(text.strip_prefix('(')?, |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth >= 0
    });
    let content = text[1..1 + length].trim();
    let is_address = content.starts_with('<')
        || content.split_once(' ').is_none_or(|(_, title)| title.starts_with(['"', '\'', '=']));
    (depth < 0 && (is_address || content.starts_with('{'))).then_some(length + 2)
}

/// `*emphasis*`, `_emphasis_`, their doubled forms, `~~struck~~` and `==marked==`.
pub fn find_emphasis(pieces: &mut Pieces) {
    let line = pieces.line();
    let (mut open, runs) = (Vec::<Range<usize>>::new(), pieces.repeats(b"*_~="));
    for run in &runs {
        let (mark, (before, after)) = (&line[run.clone()], pieces.around(run));
        if run.len() > 3 || mark.starts_with(['~', '=']) && run.len() != 2 || matches!(before, '\\' | '/') {
            continue;
        }
        let closes = !is_space(before) && (!is_wordlike(after) || mark == "**");
        let depth = open.iter().rev().take(MAX_OPEN).position(|opening| &line[opening.clone()] == mark);
        if let Some(index) = depth.filter(|_| closes).map(|depth| open.len() - 1 - depth) {
            let opening = open.split_off(index).swap_remove(0);
            let content = &line[opening.end..run.start];
            // `__init__` and `_NAME_` are names.
            let is_name = is_identifier(content)
                && (mark == "__"
                    || mark == "_" && content.len() > 1 && !content.contains(char::is_lowercase));
            if !is_name {
                pieces.take_pair(opening, run.clone());
            }
        } else if !is_space(after) && !is_wordlike(before) && !matches!(after, '.' | ',' | ')' | '/' | ']') {
            open.push(run.clone());
        }
    }
    // Emphasis may go on from another line, or open with three marks and close them separately.
    for run in runs.into_iter().filter(|run| line[run.clone()].starts_with("**")) {
        let (before, after) = pieces.around(&run);
        if before != '/' && after != '/' {
            pieces.take(run, Role::Wall);
        }
    }
}

/// The bars of a table's row, and the one between the singular and the plural of `one file|many files`.
pub fn find_bars(pieces: &mut Pieces) {
    let content = pieces.line().trim();
    if content.starts_with('|')
        && (content.ends_with('|') || content.starts_with("| "))
        && content.contains(" |")
    {
        for bar in pieces.repeats(b"|") {
            if pieces.around(&bar).0 != '\\' {
                pieces.take(bar, Role::Break);
            }
        }
    }
    for run in pieces.runs(is_space) {
        // `[yes|no]` and `--colour=auto|never` list what to type.
        if let Some((before, after)) = pieces.rest[run.clone()].split_once('|')
            && !before.is_empty()
            && !before.contains(['[', '(', '<', '{', '=', '\\'])
            && after.starts_with(|c: char| c.is_alphanumeric() || c.is_control() || matches!(c, '[' | ']'))
            && !after.contains('|')
        {
            let at = run.start + before.len();
            pieces.take(at..at + 1, Role::Break);
        }
    }
}
