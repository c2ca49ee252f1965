//! The two tokenisers, which turn a line into tokens and into model words.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use ssmt_base::Words;

use crate::scanner::{Kind, Scanner, Span};
use crate::{model_word, source_words, spacing, whitespace};

/// How far a copied token looks for its neighbours, which keeps copying a whole line linear.
const NEIGHBOUR_CHARS: usize = 128;

/// How lines become words. Models store it, and the stored name is its version.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tokenizer {
    /// Splits where Python's `str.split()` does, and changes nothing.
    #[serde(rename = "whitespace")]
    Whitespace,
    /// For raw text in any script.
    #[serde(rename = "unicode-1")]
    Unicode,
}

/// Writes the name that models store.
impl Display for Tokenizer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub bytes: Range<usize>,
    /// In code points, as Python indexes.
    pub chars: Range<usize>,
    /// A placeholder, tag, entity, URL or e-mail address. It may hold spaces.
    pub protected: bool,
}

impl Token {
    pub(crate) fn text<'a>(&self, line: &'a str) -> &'a str {
        line.get(self.bytes.clone()).unwrap_or_default()
    }

    pub(crate) fn span(&self, line: &str) -> Span {
        Span { bytes: self.bytes.clone(), kind: Kind::of(self.text(line)) }
    }
}

/// The methods that write words append one for each token.
impl Tokenizer {
    /// The tokeniser that a new model gets, for tokenised text or for raw text.
    pub fn new(tokenized: bool) -> Self {
        if tokenized { Self::Whitespace } else { Self::Unicode }
    }

    pub fn tokens(self, line: &str) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        self.split(line, |bytes, protected| {
            let (byte, char) = tokens.last().map_or((0, 0), |last| (last.bytes.end, last.chars.end));
            let start = char + line[byte..bytes.start].chars().count();
            let chars = start..start + line[bytes.clone()].chars().count();
            tokens.push(Token { bytes, chars, protected });
        });
        tokens
    }

    /// The tokens as the line spells them.
    pub fn surface_words(self, line: &str, out: &mut Words) {
        self.split(line, |bytes, _| out.push(&line[bytes]));
    }

    /// Model words without case, spacing or typographic variants.
    pub fn source_words(self, line: &str, out: &mut Words) {
        match self {
            Self::Whitespace => self.surface_words(line, out),
            Self::Unicode => source_words::source_words(line, out),
        }
    }

    /// Model words without case, but with the spacing that [`crate::render`] needs.
    pub fn target_words(self, line: &str, out: &mut Words) {
        if self == Self::Whitespace {
            return self.surface_words(line, out);
        }
        let mut spans = Scanner::new(line);
        let (mut current, mut left) = (spans.next(), None);
        while let Some(span) = current {
            current = spans.next();
            let [right, next_left] =
                current.as_ref().map_or([None; 2], |next| spacing::carried(line, &span, next));
            out.push_with(|text| model_word::write_target(&line[span.bytes], span.kind, [left, right], text));
            left = next_left;
        }
    }

    /// The target word that a token of this source line is when it is copied through.
    pub fn copied_word(self, line: &str, token: &Token) -> String {
        let text = token.text(line);
        if self == Self::Whitespace || text.is_empty() {
            return text.into();
        }
        let span = token.span(line);
        let sides = if span.kind == Kind::Word { [None; 2] } else { sides_in_line(line, &span) };
        let mut word = String::new();
        model_word::write_target(text, span.kind, sides, &mut word);
        word
    }

    #[inline]
    fn split(self, line: &str, mut visit: impl FnMut(Range<usize>, bool)) {
        match self {
            Self::Whitespace => whitespace::split(line).for_each(|bytes| visit(bytes, false)),
            Self::Unicode => Scanner::new(line).for_each(|span| visit(span.bytes, span.kind.is_protected())),
        }
    }
}

fn sides_in_line(line: &str, span: &Span) -> spacing::Sides {
    let Range { start, end } = span.bytes;
    let from = line[..start].char_indices().nth_back(NEIGHBOUR_CHARS).map_or(0, |(at, _)| at);
    let to = line[end..].char_indices().nth(NEIGHBOUR_CHARS).map_or(line.len(), |(at, _)| end + at);
    let shift = |span: Span| Span { bytes: from + span.bytes.start..from + span.bytes.end, ..span };
    let mut spans = Scanner::new(&line[from..to]).map(shift);
    let before = spans.by_ref().take_while(|span| span.bytes.end <= start).last();
    let after = spans.find(|span| span.bytes.start >= end);
    spacing::sides(line, before.as_ref(), span, after.as_ref())
}
