//! A raw line and its tokens, for rules that look at a token's neighbours.

use crate::Tokenizer;
use crate::scanner::{Scanner, Span};

pub struct ScannedLine<'a> {
    pub tokenizer: Tokenizer,
    pub line: &'a str,
    pub spans: Vec<Span>,
}

impl<'a> ScannedLine<'a> {
    pub fn new(tokenizer: Tokenizer, line: &'a str) -> Self {
        Self { tokenizer, line, spans: Scanner::new(tokenizer, line).collect() }
    }

    /// Empty outside the line.
    pub fn token(&self, index: usize) -> &'a str {
        self.spans.get(index).and_then(|span| self.line.get(span.bytes.clone())).unwrap_or_default()
    }

    /// The white space between a token and the one before, if both exist.
    pub fn gap_before(&self, index: usize) -> Option<&'a str> {
        self.line.get(self.spans.get(index.checked_sub(1)?)?.bytes.end..self.spans.get(index)?.bytes.start)
    }

    pub fn is_glued(&self, index: usize) -> bool {
        self.gap_before(index) == Some("")
    }
}
