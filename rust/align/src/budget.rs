//! The memory budget of training, and the estimate of how much more a model needs if it does not fit.

use ssmt_base::{Error, Result};

// These are the most that a word pair or a word takes at any point of a pass.
const BYTES_PER_WORD_PAIR: f64 = 150.0;
const BYTES_PER_WORD: f64 = 700.0;
/// Distinct word pairs grow with at most about this power of the text.
const GROWTH_POWER: f64 = 0.8;
/// An estimate is multiplied by this, to allow for its error and for the corpus's share of a larger budget.
const MARGIN: f64 = 1.25;

pub struct Budget {
    allowed: f64,
    for_words: f64,
    /// The most bytes that an opening pass took.
    opening: f64,
}

impl Budget {
    pub fn new(bytes: usize, words: usize) -> Self {
        Self { allowed: bytes as f64, for_words: words as f64 * BYTES_PER_WORD, opening: 0.0 }
    }

    fn bytes(&self, word_pairs: f64) -> f64 {
        self.for_words + word_pairs * BYTES_PER_WORD_PAIR
    }

    /// An opening pass is never stopped. Its sample is small whatever the corpus, and it links everything a
    /// little, so it says nothing of how the model will grow.
    pub fn note_opening(&mut self, word_pairs: usize) {
        self.opening = self.opening.max(self.bytes(word_pairs as f64));
    }

    /// `read` is the share of the corpus in which a main pass has found these word pairs. An opening that
    /// did not fit is reported once that pass `is_finished`, since the estimate is then closer.
    pub fn check(&self, word_pairs: usize, read: f64, is_finished: bool) -> Result<()> {
        if self.bytes(word_pairs as f64) <= self.allowed && (self.opening <= self.allowed || !is_finished) {
            return Ok(());
        }
        let needed = self.bytes(word_pairs as f64 / read.powf(GROWTH_POWER)).max(self.opening);
        Err(Error::Input(format!(
            "the model has outgrown the memory budget, and needs up to {} MB more; \
             raise --memory by that much, or train on a --sample",
            ((MARGIN * needed - self.allowed) / 1e6).ceil()
        )))
    }
}
