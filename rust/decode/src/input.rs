use std::ops::Range;

use serde::{Deserialize, Serialize};
use ssmt_base::{Error, Result, WordId};

/// An extra option's score is limited to this size, so that it stays finite when weighted.
const LARGEST_SCORE: f32 = 1e6;

/// A sentence to translate.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    pub words: Vec<WordId>,
    /// For each word, the target id that it has when it is copied through.
    pub copies: Vec<WordId>,
    /// Reordering walls, as in Moses: all words before a wall are translated before any word after it.
    pub walls: Vec<usize>,
    pub extras: Vec<ExtraOption>,
}

impl Input {
    pub(crate) fn check(&self) -> Result<()> {
        let (words, copies) = (self.words.len(), self.copies.len());
        if words != copies {
            return Err(Error::Input(format!("{copies} copy ids for {words} words; give one for each word")));
        }
        if !self.extras.iter().all(|extra| extra.score.abs() <= LARGEST_SCORE) {
            return Err(Error::Input(format!(
                "an extra option's score must be a number from -{LARGEST_SCORE} to {LARGEST_SCORE}"
            )));
        }
        Ok(())
    }
}

/// A translation option that the caller supplies for one span, as with Moses' XML markup.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExtraOption {
    pub span: Range<usize>,
    /// The target words. With `None`, the source words are copied through.
    pub words: Option<Vec<WordId>>,
    /// The value of the feature `extra`.
    pub score: f32,
    /// A forced option excludes all options that overlap its span, except other forced ones for the same span.
    /// If two forced spans overlap, the first one wins.
    pub forced: bool,
}
