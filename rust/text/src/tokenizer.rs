//! The tokenisers, which turn a line into tokens and into model words.

use std::ops::Range;

use ssmt_base::Words;

use crate::scanner::{Kind, Scanner, Span};
use crate::{Orthography, model_word, source_words, spacing, whitespace};

/// How far a copied token looks for its neighbours, which keeps copying a whole line linear.
const NEIGHBOUR_CHARS: usize = 128;

/// How lines become words. Models store its name, and the tokens of a released name never change.
///
/// Its methods read a source line, except [`Self::target_words`]. [`Self::reversed`] reads a target line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tokenizer {
    /// Splits where Python's `str.split()` does, and changes nothing.
    Whitespace,
    /// For raw text, in the models of releases up to 0.3.
    Unicode1,
    /// For raw text in any script, with the orthographies of the source and the target.
    Unicode2([Orthography; 2]),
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

    pub(crate) fn span(&self, tokenizer: Tokenizer, line: &str) -> Span {
        Span { bytes: self.bytes.clone(), kind: Kind::of(tokenizer, self.text(line)) }
    }
}

/// The methods that write words append one for each token.
impl Tokenizer {
    /// The tokeniser that a new model gets, for tokenised text or for raw text.
    pub fn new(tokenized: bool) -> Self {
        if tokenized { Self::Whitespace } else { Self::Unicode2(Default::default()) }
    }

    /// A rule that changes tokens must hold only where this is true.
    #[inline]
    pub fn is_unicode_2(self) -> bool {
        matches!(self, Self::Unicode2(_))
    }

    /// The tokeniser for the other direction of translation.
    pub fn reversed(self) -> Self {
        match self {
            Self::Unicode2([source, target]) => Self::Unicode2([target, source]),
            _ => self,
        }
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
            _ => source_words::source_words(self, line, out),
        }
    }

    /// Model words without case, but with the spacing that [`crate::render`] needs.
    pub fn target_words(self, line: &str, out: &mut Words) {
        if self == Self::Whitespace {
            return self.surface_words(line, out);
        }
        let mut spans = Scanner::new(self.reversed(), line);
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
        let span = token.span(self, line);
        let sides = if span.kind == Kind::Word { [None; 2] } else { sides_in_line(self, line, &span) };
        let mut word = String::new();
        model_word::write_target(text, span.kind, sides, &mut word);
        word
    }

    #[inline]
    fn split(self, line: &str, mut visit: impl FnMut(Range<usize>, bool)) {
        match self {
            Self::Whitespace => whitespace::split(line).for_each(|bytes| visit(bytes, false)),
            _ => Scanner::new(self, line).for_each(|span| visit(span.bytes, span.kind.is_protected())),
        }
    }
}

fn sides_in_line(tokenizer: Tokenizer, line: &str, span: &Span) -> spacing::Sides {
    let Range { start, end } = span.bytes;
    let from = line[..start].char_indices().nth_back(NEIGHBOUR_CHARS).map_or(0, |(at, _)| at);
    let to = line[end..].char_indices().nth(NEIGHBOUR_CHARS).map_or(line.len(), |(at, _)| end + at);
    let shift = |span: Span| Span { bytes: from + span.bytes.start..from + span.bytes.end, ..span };
    let mut spans = Scanner::new(tokenizer, &line[from..to]).map(shift);
    let before = spans.by_ref().take_while(|span| span.bytes.end <= start).last();
    let after = spans.find(|span| span.bytes.start >= end);
    spacing::sides(line, before.as_ref(), span, after.as_ref())
}
