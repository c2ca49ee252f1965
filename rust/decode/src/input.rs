use std::ops::Range;

use serde::{Deserialize, Serialize};
use ssmt_base::{Error, Result, WordId};
use ssmt_phrase::ORIENTATIONS;

/// An extra option's score is limited to this size, so that it stays finite when weighted.
const LARGEST_SCORE: f32 = 1e6;

/// An extra option has at most this many links, since they are stored inline.
pub const MOST_LINKS: usize = 31;

/// A sentence to translate.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    pub words: Vec<WordId>,
    /// For each word, the target id that it has when it is copied through.
    pub copies: Vec<WordId>,
    /// Reordering walls, as in Moses: all words before a wall are translated before any word after it.
    pub walls: Vec<usize>,
    pub extras: Vec<ExtraOption>,
    /// Sorted by position. They are ignored unless the model has their features.
    pub related: Vec<RelatedForm>,
    /// The target words that the translation follows, if it is not a sentence's start.
    pub history: Vec<WordId>,
    /// Switches off the stateful features that allow it. See [`crate::StatefulFeature::muted`].
    pub is_muted: bool,
}

/// A word that may stand in for the word at a position, as in a confusion network. A phrase holds at most one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelatedForm {
    pub position: usize,
    pub word: WordId,
    /// The probability that the two words mean the same, above 0.
    pub probability: f32,
    /// How often the corpus had the word that is replaced.
    pub replaced_count: f32,
    /// Whether that word has a capital inside a sentence, and so may be a name.
    pub is_capitalised: bool,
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
        let has_valid_links = |ExtraOption { span, words, links, .. }: &ExtraOption| {
            let fits = |&[i, j]: &[u8; 2]| {
                usize::from(i) < span.len() && usize::from(j) < words.as_ref().map_or(0, Vec::len)
            };
            links.len() <= MOST_LINKS && links.iter().all(fits)
        };
        if !self.extras.iter().all(has_valid_links) {
            return Err(Error::Input(format!(
                "an extra option has at most {MOST_LINKS} links, all inside it"
            )));
        }
        let is_valid = |form: &RelatedForm| {
            form.position < words && form.probability > 0.0 && form.replaced_count >= 0.0
        };
        if !self.related.iter().all(is_valid) || !self.related.is_sorted_by_key(|form| form.position) {
            return Err(Error::Input(
                "related forms must lie in the sentence, in order, and be probable".into(),
            ));
        }
        Ok(())
    }
}

/// A translation option that the caller supplies for one span, as with Moses' XML markup.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExtraOption {
    pub span: Range<usize>,
    /// The target words. With `None`, the source words are copied through.
    pub words: Option<Vec<WordId>>,
    /// The value of the feature `extra`.
    pub score: f32,
    /// A forced option excludes all options that overlap its span, except other forced ones for the same span.
    /// If two forced spans overlap, the first one wins.
    pub forced: bool,
    /// Sorted, and counted from the start of the span and of the words. Without any, each word is linked to the whole span.
    pub links: Vec<[u8; 2]>,
    /// As in [`ssmt_phrase::Reordering`]. By default, the monotone orientation is favoured.
    pub reordering: Option<[[f32; ORIENTATIONS]; 2]>,
}
