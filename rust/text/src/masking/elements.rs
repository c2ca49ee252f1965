//! HTML elements that hold no prose, and tags whose attributes have no values.

use rustc_hash::FxHashSet;

use super::pieces::{Pieces, Role};
use crate::characters::prefix;
use crate::markup::{self, is_block_tag, is_code_tag};
use crate::scanner::Kind;

/// The attributes that HTML allows without a value.
const BOOLEAN_ATTRIBUTES: &str = "allowfullscreen alt async autofocus autoplay checked compact contenteditable controls \
    crossorigin default defer disabled download formnovalidate hidden inert ismap itemscope loop multiple muted \
    nomodule noshade novalidate nowrap open playsinline popover readonly required reversed selected";

pub fn find(pieces: &mut Pieces) {
    // Outer elements come last in the list of pairs, and must be taken first.
    for [open, close] in markup::pairs(&pieces.text).into_iter().rev() {
        let (tag, spans) = (pieces.text.token(open), &pieces.text.spans);
        if is_code_tag(tag) || forbids_translation(tag) {
            let role = if is_block_tag(tag) { Role::Break } else { Role::Value };
            pieces.take(spans[open].bytes.start..spans[close].bytes.end, role);
        }
    }
    let closing_tags = pieces.text.spans.iter().filter(|span| span.kind == Kind::ClosingTag);
    let closed: FxHashSet<_> =
        closing_tags.map(|span| markup::name(&pieces.line()[span.bytes.clone()])).collect();
    for start in pieces.repeats(b"<").into_iter().map(|run| run.end - 1) {
        if let Some(length) = bare_tag(pieces.ahead(start), &closed) {
            pieces.take(start..start + length, Role::Tag);
        }
    }
}

fn forbids_translation(tag: &str) -> bool {
    let plain = tag.replace(['"', '\''], "").replace(" =", "=").replace("= ", "=").to_ascii_lowercase();
    plain.split([' ', '>']).any(|part| {
        matches!(part.trim_start_matches("its:"), "translate=no" | "notranslate" | "class=notranslate")
    })
}

/// The length of a tag such as `<button disabled>`. Something must set it apart from the prose `a <b and c> d`.
fn bare_tag(text: &str, closed: &FxHashSet<&str>) -> Option<usize> {
    let content = &text[1..1 + prefix(&text[1..], |c| c.is_ascii_alphanumeric() || " -_:.@#/".contains(c))];
    let (name, attributes) = content.split_once(' ')?;
    let is_attribute = |word: &str| {
        word.contains(['-', ':', '@', '#'])
            || BOOLEAN_ATTRIBUTES.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    };
    let is_evident =
        closed.contains(name) || content.ends_with('/') || attributes.split_whitespace().all(is_attribute);
    let is_tag =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && text[1 + content.len()..].starts_with('>');
    (is_tag && is_evident).then_some(content.len() + 2)
}
