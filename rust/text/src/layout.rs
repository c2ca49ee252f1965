//! Finds the constraints that a line's markup, placeholders and numbers put on reordering and copying.

use std::ops::Range;

use crate::literals::is_digit;
use crate::scanned_line::ScannedLine;
use crate::scanner::Kind;
use crate::{Tokenizer, markup, protected};

/// Indexes are those of [`Tokenizer::tokens`].
#[derive(Clone, Default)]
pub struct Layout {
    /// Opening and closing tags that move with the words between them.
    pub pairs: Vec<[usize; 2]>,
    /// Tokens that are copied as one piece, in order of their starts.
    pub kept: Vec<Range<usize>>,
    /// Tokens that no word may cross: tags without a partner, and a template's statements.
    pub fixed: Vec<usize>,
    /// Tokens that may move but not pass each other, since only their order tells them apart.
    pub ordered: Vec<usize>,
}

impl Tokenizer {
    pub fn layout(self, line: &str) -> Layout {
        if self == Self::Whitespace {
            return Layout::default();
        }
        let text = ScannedLine::new(self, line);
        let mut layout = Layout { pairs: markup::pairs(&text), ..Layout::default() };
        let mut partners = vec![None; text.spans.len()];
        for &[open, close] in &layout.pairs {
            (partners[open], partners[close]) = (Some(close), Some(open));
        }
        for (index, span) in text.spans.iter().enumerate() {
            let token = text.token(index);
            let is_lone_tag = span.kind.is_tag() && partners[index].is_none();
            let is_empty_element = is_lone_tag && token.ends_with("/>");
            if is_empty_element || span.kind.is_protected() && protected::holds_positional(token) {
                layout.ordered.push(index);
            }
            if is_lone_tag && !is_empty_element || token.starts_with("{%") {
                layout.fixed.push(index);
            }
            if layout.kept.last().is_none_or(|kept| kept.end <= index) {
                let end = match partners[index] {
                    Some(_) => None,
                    None if is_lone_tag => Some(index + 1),
                    None => text.kept_from(index),
                };
                layout.kept.extend(end.map(|end| index..end));
            }
        }
        layout
    }
}

impl ScannedLine<'_> {
    fn is_value(&self, index: usize) -> bool {
        let kind = self.spans.get(index).map(|span| span.kind);
        kind == Some(Kind::Verbatim) || kind == Some(Kind::Word) && self.token(index).contains(is_digit)
    }

    /// The end of the piece to copy that starts at this token, if one does.
    fn kept_from(&self, index: usize) -> Option<usize> {
        let kind = &self.spans[index].kind;
        if let Some(end) = self.quoted_from(index) {
            return Some(end);
        }
        // A numbered argument, or a small price.
        if self.token(index) == "$"
            && self.is_glued(index + 1)
            && matches!(self.token(index + 1).as_bytes(), [b'0'..=b'9'])
        {
            return Some(index + 2);
        }
        let is_sign = matches!(self.token(index), "-" | "−" | "+" | "±")
            && self.is_glued(index + 1)
            && (!self.is_glued(index) || self.spans[index - 1].kind == Kind::Opener);
        let first = index + usize::from(is_sign);
        if !self.is_value(first) {
            return None;
        }
        let mut end = first + 1;
        while let Some(next) = self.next_value(end) {
            end = next + 1;
        }
        // No phrase would keep the spacing of `%dpx` or `file%s`.
        let touches = |gap: usize, word: usize| self.is_glued(gap) && self.spans[word].kind == Kind::Word;
        let is_affix =
            *kind == Kind::Verbatim && (touches(index, index.wrapping_sub(1)) || touches(end, end));
        (end > index + 1 || is_affix).then_some(end)
    }

    /// A placeholder between marks that a model takes for other things: `'%s'`.
    fn quoted_from(&self, index: usize) -> Option<usize> {
        let (mark, inner) = (self.token(index), self.spans.get(index + 1)?);
        let close = match mark {
            "'" | "*" if inner.kind == Kind::Verbatim && self.token(index + 2) == mark => index + 2,
            "[" if inner.kind == Kind::Verbatim && self.token(index + 2) == "]" => index + 2,
            _ => return None,
        };
        let in_word = self.is_glued(index) && self.spans[index - 1].kind == Kind::Word;
        (!in_word && self.is_glued(index + 1) && self.is_glued(close)).then_some(close + 1)
    }

    /// The value that continues the one before this token: `2024-01-15`, `%H:%M`, `%s.txt`, `10 000`.
    fn next_value(&self, index: usize) -> Option<usize> {
        let token = self.token(index);
        let is_thousands = self.gap_before(index) == Some(" ")
            && token.bytes().take_while(u8::is_ascii_digit).count() == 3
            && self.token(index - 1).len() <= 3
            && self.token(index - 1).bytes().all(|byte| byte.is_ascii_digit());
        let connects = matches!(token, "-" | "–" | "/" | ":" | "." | "," | "×" | "=" | "+");
        let is_suffix = token == "."
            && self.spans[index - 1].kind == Kind::Verbatim
            && self.token(index + 1).starts_with(|c: char| c.is_ascii_lowercase());
        if is_thousands || self.is_glued(index) && self.is_value(index) {
            return Some(index);
        }
        let joins = is_suffix || connects && self.is_value(index + 1);
        (joins && self.is_glued(index) && self.is_glued(index + 1)).then_some(index + 1)
    }
}
