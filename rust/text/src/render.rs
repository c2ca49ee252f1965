//! From the decoder's words to a line of text.

use std::borrow::Cow;

use ssmt_base::Link;

use crate::casing::{Piece, restore_case};
use crate::characters::{is_double_quote, is_separator};
use crate::scanned_line::ScannedLine;
use crate::scanner::Kind;
use crate::spacing::{self, Gap, Sides};
use crate::{Recaser, Token, Tokenizer, model_word};

/// How far a tag looks past other tags for a word.
const MAX_JOINED_TAGS: usize = 8;
/// Enough for most lines, which then need no second allocation.
const BYTES_PER_TOKEN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output<'a> {
    /// A target model word.
    Word(&'a str),
    /// A target model word whose capitals are given.
    Spelled { word: &'a str, spelling: &'a str },
    /// The index of a source token.
    Copy(usize),
    /// The index of one of a pair of source tags. The words are spaced as if it were not there.
    Tag(usize),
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
            Output::Word(word) | Output::Spelled { word, .. } => (Gap::Space, word),
            Output::Copy(index) | Output::Tag(index) => {
                (Gap::Space, source_tokens.get(index).map_or("", |t| t.text(source_line)))
            }
        })),
        Tokenizer::Unicode => {
            let spans = source_tokens.iter().map(|token| token.span(source_line)).collect();
            let source = ScannedLine { line: source_line, spans };
            let pieces = source.arrange(output);
            let source_pieces: Vec<_> = (0..source_tokens.len()).map(|index| source.piece(index)).collect();
            let cased = restore_case(recaser, &source_pieces, &pieces, links);
            join(pieces.iter().zip(&cased).map(|(piece, text)| (piece.gap, text.as_str())))
        }
    };
    // Checking bytes is many times quicker, and an n-best list renders every entry.
    let may_have_separator =
        text.bytes().fold(false, |found, byte| found | matches!(byte, ..0x20 | 0xC2 | 0xE2));
    if may_have_separator { text.replace(is_separator, " ") } else { text }
}

fn join<'a>(pieces: impl Iterator<Item = (Gap, &'a str)>) -> String {
    let mut line = String::with_capacity(BYTES_PER_TOKEN * pieces.size_hint().0);
    for (gap, text) in pieces.filter(|(_, text)| !text.is_empty()) {
        if !line.is_empty() {
            line.push_str(gap.text());
        }
        line.push_str(text);
    }
    line
}

impl<'a> ScannedLine<'a> {
    fn piece(&self, index: usize) -> Piece<'a> {
        let span = self.spans.get(index);
        Piece {
            text: Cow::Borrowed(self.token(index)),
            kind: span.map_or(Kind::Mark, |span| span.kind),
            gap: self.gap_before(index).map_or(Gap::Space, Gap::of),
            copy_of: span.map(|_| index),
            has_case: span.is_some(),
        }
    }

    /// The output's tokens, each with the gap before it.
    fn arrange(&self, output: &[Output<'a>]) -> Vec<Piece<'a>> {
        let mut pieces: Vec<Piece> = Vec::with_capacity(output.len());
        // The last piece that is not an `Output::Tag`, and the gap that it asks for.
        let mut previous: Option<(usize, Option<Gap>)> = None;
        for item in output {
            let (piece, [left, right]) = match *item {
                Output::Word(word) => target_piece(word, None),
                Output::Spelled { word, spelling } => target_piece(word, Some(spelling)),
                Output::Copy(index) => (self.piece(index), self.copy_sides(index)),
                Output::Tag(index) => {
                    pieces.push(Piece { gap: Gap::Glue, ..self.piece(index) });
                    continue;
                }
            };
            let at = pieces.len();
            pieces.push(piece);
            if let Some((before, asked)) = previous.replace((at, right)) {
                let (last, piece) = (&pieces[before], &pieces[at]);
                let gap = if last.copy_of.is_some_and(|index| piece.copy_of == Some(index + 1)) {
                    piece.gap
                } else if pieces[before + 1..at]
                    .iter()
                    .any(|tag| tag.copy_of.is_some_and(|tag| self.joins_words(tag)))
                {
                    Gap::Glue
                } else {
                    left.or(asked).unwrap_or_else(|| usual_gap(last, piece))
                };
                pieces[at].gap = Gap::Glue;
                // The gap stands outside the elements.
                let outside = (before + 1..at).find(|&tag| pieces[tag].kind != Kind::ClosingTag);
                pieces[outside.unwrap_or(at)].gap = gap;
            } else {
                pieces[at].gap = Gap::Glue;
            }
        }
        pieces
    }

    /// Whether a tag lies inside a word, as in `H<sub>2</sub>O`.
    fn joins_words(&self, tag: usize) -> bool {
        let is_word = |index: usize| matches!(self.spans[index].kind, Kind::Word | Kind::Verbatim);
        let is_text = |&index: &usize| !self.spans[index].kind.is_tag();
        let before =
            (0..tag).rev().take(MAX_JOINED_TAGS).take_while(|&index| self.is_glued(index + 1)).find(is_text);
        let after = (tag + 1..).take(MAX_JOINED_TAGS).take_while(|&index| self.is_glued(index)).find(is_text);
        before.is_some_and(is_word) && after.is_some_and(is_word)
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

fn target_piece<'a>(word: &'a str, spelling: Option<&'a str>) -> (Piece<'a>, Sides) {
    let (text, sides) = model_word::read_target(word);
    let (text, has_case) = (spelling.map_or(text, Cow::Borrowed), spelling.is_some());
    (Piece { kind: Kind::of(&text), text, gap: Gap::Space, copy_of: None, has_case }, sides)
}

/// A copy from a script without spaces stands in another script's text as a word does.
fn usual_gap(left: &Piece, right: &Piece) -> Gap {
    let kind = |piece: &Piece, other: &Piece| match piece.kind {
        Kind::Unspaced if piece.copy_of.is_some() && !other.kind.is_unspaced() => Kind::Word,
        kind => kind,
    };
    Gap::usual(kind(left, right), kind(right, left))
}
