//! From the decoder's words to a line of text.

use std::borrow::Cow;

use ssmt_base::Link;

use crate::casing::{Piece, restore_case};
use crate::characters::{is_double_quote, is_separator};
use crate::scanner::{Kind, Span};
use crate::spacing::{self, Gap, Sides};
use crate::{Recaser, Token, Tokenizer, model_word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output<'a> {
    /// A target model word.
    Word(&'a str),
    /// The index of a source token.
    Copy(usize),
}

/// Spaces and cases a translation. A link is a source token and an index into `output`; copies need none.
/// Copies and links that point outside the line are ignored.
pub fn render(
    tokenizer: Tokenizer,
    recaser: &Recaser,
    source_line: &str,
    source_tokens: &[Token],
    output: &[Output],
    links: &[Link],
) -> String {
    let text = match tokenizer {
        Tokenizer::Whitespace => join(output.iter().map(|item| match *item {
            Output::Word(word) => (Gap::Space, word),
            Output::Copy(index) => (Gap::Space, source_tokens.get(index).map_or("", |t| t.text(source_line))),
        })),
        Tokenizer::Unicode => {
            let spans = source_tokens.iter().map(|token| token.span(source_line)).collect();
            let source = Source { line: source_line, spans };
            let pieces = source.arrange(output);
            let source_pieces: Vec<_> = (0..source_tokens.len()).map(|index| source.piece(index)).collect();
            let cased = restore_case(recaser, &source_pieces, &pieces, links);
            join(pieces.iter().zip(&cased).map(|(piece, text)| (piece.gap, text.as_str())))
        }
    };
    if text.contains(is_separator) { text.replace(is_separator, " ") } else { text }
}

fn join<'a>(pieces: impl Iterator<Item = (Gap, &'a str)>) -> String {
    let mut line = String::new();
    for (gap, text) in pieces.filter(|(_, text)| !text.is_empty()) {
        if !line.is_empty() {
            line.push_str(gap.text());
        }
        line.push_str(text);
    }
    line
}

struct Source<'a> {
    line: &'a str,
    spans: Vec<Span>,
}

impl<'a> Source<'a> {
    fn piece(&self, index: usize) -> Piece<'a> {
        let span = self.spans.get(index);
        let before = index.checked_sub(1).and_then(|index| self.spans.get(index));
        let spaces =
            before.zip(span).and_then(|(left, right)| self.line.get(left.bytes.end..right.bytes.start));
        Piece {
            text: Cow::Borrowed(span.and_then(|span| self.line.get(span.bytes.clone())).unwrap_or_default()),
            kind: span.map_or(Kind::Mark, |span| span.kind),
            gap: spaces.map_or(Gap::Space, Gap::of),
            copy_of: span.map(|_| index),
        }
    }

    /// The output's tokens, each with the gap before it.
    fn arrange(&self, output: &[Output<'a>]) -> Vec<Piece<'a>> {
        let mut pieces: Vec<Piece> = Vec::with_capacity(output.len());
        let mut asked = None;
        for item in output {
            let (mut piece, [left, right]) = match *item {
                Output::Word(word) => {
                    let (text, sides) = model_word::read_target(word);
                    (Piece { kind: Kind::of(&text), text, gap: Gap::Space, copy_of: None }, sides)
                }
                Output::Copy(index) => (self.piece(index), self.copy_sides(index)),
            };
            if let Some(last) = pieces.last() {
                let continues_copy = last.copy_of.is_some_and(|index| piece.copy_of == Some(index + 1));
                if !continues_copy {
                    piece.gap = left.or(asked).unwrap_or_else(|| usual_gap(last, &piece));
                }
            }
            pieces.push(piece);
            asked = right;
        }
        pieces
    }

    /// The source's spacing, less what it owes to the script of the source's words.
    fn copy_sides(&self, index: usize) -> Sides {
        let Some(span) = self.spans.get(index) else { return [None; 2] };
        let before = index.checked_sub(1).map(|index| &self.spans[index]);
        let sides = spacing::sides(self.line, before, span, self.spans.get(index + 1));
        let [left, right] = sides.map(|side| side.filter(|&gap| gap != Gap::Space));
        let (piece, next) = (self.piece(index), self.piece(index + 1));
        let closes = span.kind == Kind::ClosingTag
            || span.kind == Kind::Mark
                && before.is_some_and(|before| before.kind.is_unspaced())
                && !piece.text.starts_with(is_double_quote);
        let glued = |leans: bool, gap: Gap| (leans && gap == Gap::Glue).then_some(gap);
        [left.or(glued(closes, piece.gap)), right.or(glued(span.kind.opens(), next.gap))]
    }
}

/// A copy from a script without spaces stands in another script's text as a word does.
fn usual_gap(left: &Piece, right: &Piece) -> Gap {
    let kind = |piece: &Piece, other: &Piece| match piece.kind {
        Kind::Unspaced if piece.copy_of.is_some() && !other.kind.is_unspaced() => Kind::Word,
        kind => kind,
    };
    Gap::usual(kind(left, right), kind(right, left))
}
