//! The pieces of a line that are not prose, as the rules find them.

use std::ops::Range;

use crate::Tokenizer;
use crate::characters::is_in_word;
use crate::scanned_line::ScannedLine;
use crate::scanner::Kind;

/// In [`Pieces::rest`], each byte of a placeholder, an entity or an address is this.
pub const VERBATIM: char = '\x01';
/// Each byte of a tag is this.
pub const TAG: char = '\x02';
/// Each byte of a piece that has been found is this.
pub const TAKEN: char = '\x03';
/// No rule looks further than this for the end of a piece, which keeps the time linear in the line.
const MAX_PIECE_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Stays at the start or the end of the line.
    Margin,
    /// Moves as a word does.
    Value,
    /// A value that may not pass another of its kind.
    Ordered,
    /// With its closing piece, it goes around the translation of the words between them.
    Opening,
    Closing,
    /// No word is reordered across it.
    Wall,
    /// Divides the line into parts that are translated separately.
    Break,
    /// An opening tag that the tokeniser does not recognise.
    Tag,
    /// Is read as this character, which the translation then spells in the same way.
    Character(char),
}

pub struct Piece {
    pub bytes: Range<usize>,
    pub role: Role,
}

pub struct Pieces<'a> {
    pub text: ScannedLine<'a>,
    /// The line, with its protected spans and its pieces blanked out, so that a search finds nothing in them.
    pub rest: String,
    found: Vec<Piece>,
}

impl<'a> Pieces<'a> {
    pub fn new(tokenizer: Tokenizer, line: &'a str) -> Self {
        let (text, mut rest) =
            (ScannedLine::new(tokenizer, line), line.replace([VERBATIM, TAG, TAKEN], "\0"));
        for span in text.spans.iter().filter(|span| span.kind.is_protected()) {
            blank(&mut rest, span.bytes.clone(), if span.kind == Kind::Verbatim { VERBATIM } else { TAG });
        }
        Self { text, rest, found: Vec::new() }
    }

    pub fn line(&self) -> &'a str {
        self.text.line
    }

    /// The text from this byte on, as far as a rule may look.
    pub fn ahead(&self, at: usize) -> &'a str {
        let end = (at + MAX_PIECE_BYTES).min(self.line().len());
        &self.line()[at..(at..=end).rfind(|&end| self.line().is_char_boundary(end)).unwrap_or(at)]
    }

    /// The characters on either side of some bytes. An end of the line counts as a space.
    pub fn around(&self, bytes: &Range<usize>) -> (char, char) {
        let (before, after) = (&self.line()[..bytes.start], &self.line()[bytes.end..]);
        (before.chars().next_back().unwrap_or(' '), after.chars().next().unwrap_or(' '))
    }

    /// Each run of one of these ASCII characters in [`Self::rest`].
    pub fn repeats(&self, signs: &[u8]) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        let bytes = self.rest.as_bytes();
        for at in (0..bytes.len()).filter(|&at| signs.contains(&bytes[at])) {
            match runs.last_mut() {
                Some(run) if run.end == at && bytes[run.start] == bytes[at] => run.end += 1,
                _ => runs.push(at..at + 1),
            }
        }
        runs
    }

    /// The stretches of [`Self::rest`] between the characters that `ends_run` accepts.
    pub fn runs(&self, ends_run: impl Fn(char) -> bool) -> Vec<Range<usize>> {
        let offset = |run: &str| run.as_ptr().addr() - self.rest.as_ptr().addr();
        let runs =
            self.rest.split(ends_run).filter(|run| !run.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        runs.map(|run| offset(run)..offset(run) + run.len()).collect()
    }

    /// The placeholders, entities and addresses that no piece has taken.
    pub fn verbatim(&self) -> Vec<(Range<usize>, &'a str)> {
        let spans =
            self.text.spans.iter().filter(|span| span.kind == Kind::Verbatim && self.is_free(&span.bytes));
        spans.map(|span| (span.bytes.clone(), &self.line()[span.bytes.clone()])).collect()
    }

    pub fn is_free(&self, bytes: &Range<usize>) -> bool {
        !self.rest[bytes.clone()].contains(TAKEN)
    }

    /// Does nothing if an earlier piece has any of the bytes.
    pub fn take(&mut self, bytes: Range<usize>, role: Role) {
        if !bytes.is_empty() && self.is_free(&bytes) {
            blank(&mut self.rest, bytes.clone(), TAKEN);
            self.found.push(Piece { bytes, role });
        }
    }

    pub fn take_pair(&mut self, opening: Range<usize>, closing: Range<usize>) {
        if opening.end >= closing.start {
            self.take(opening.start..closing.end, Role::Value);
        } else if self.is_free(&opening) && self.is_free(&closing) {
            self.take(opening, Role::Opening);
            self.take(closing, Role::Closing);
        }
    }

    pub fn finish(mut self) -> Vec<Piece> {
        self.found.sort_unstable_by_key(|piece| piece.bytes.start);
        self.found
    }
}

fn blank(text: &mut String, bytes: Range<usize>, filler: char) {
    text.replace_range(bytes.clone(), &filler.to_string().repeat(bytes.len()));
}

/// A letter, a digit or a combining mark of a script with spaces. Unlike in a token, `_` is none.
pub fn is_wordlike(c: char) -> bool {
    c != '_' && is_in_word(c)
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
