use std::ops::Range;

use ssmt_base::{Error, Result, WordId};

const LARGEST_SCORE: f32 = 1e6;

/// A sentence to translate.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub words: Vec<WordId>,
    /// For each word, the target id that it has when it is copied through.
    pub copies: Vec<WordId>,
    /// Everything before a wall is translated before anything after it.
    pub walls: Vec<usize>,
    pub extras: Vec<ExtraOption>,
}

impl Input {
    pub(crate) fn check(&self) -> Result<()> {
        let (words, copies) = (self.words.len(), self.copies.len());
        if words != copies {
            return Err(Error::Input(format!("{copies} copy ids for {words} words; give one a word")));
        }
        if !self.extras.iter().all(|extra| extra.score.abs() <= LARGEST_SCORE) {
            return Err(Error::Input(format!(
                "an extra option's score must be a number from -{LARGEST_SCORE} to {LARGEST_SCORE}"
            )));
        }
        Ok(())
    }
}

/// A translation of one span that the caller supplies.
#[derive(Clone, Debug)]
pub struct ExtraOption {
    pub span: Range<usize>,
    /// `None` copies the span.
    pub words: Option<Vec<WordId>>,
    /// The value of the feature `extra`.
    pub score: f32,
    /// Rules out every other option that overlaps the span, except other forced ones of the same span.
    /// Of forced spans that overlap, the first wins.
    pub forced: bool,
}
