//! Features that depend on what was translated before.

use ssmt_base::WordId;
use ssmt_lm::{Extension, LanguageModel, State};

/// A model has at most this many stateful features, since each hypothesis holds their states in a fixed array.
pub const MAX_STATEFUL: usize = 8;

/// One state for each stateful feature. Unused entries are zero.
pub type States = [u32; MAX_STATEFUL];

/// Equal states must score every continuation alike, since hypotheses are recombined on them.
pub trait StatefulFeature: Send + Sync {
    fn start(&self) -> u32;
    /// The state without a history, in which an option is scored for ranking and for future costs.
    fn no_context(&self) -> u32;
    fn extend(&self, state: u32, words: &[WordId]) -> (f32, u32);
    fn finish(&self, state: u32) -> f32;

    /// The first state for a muted input. A feature that does not suit every sentence gives one in which all scores are 0.
    fn muted(&self) -> u32 {
        self.start()
    }

    /// Sets each extension's score and state, as [`Self::extend`] would. The search spends most of its time here.
    fn extend_all(&self, extensions: &mut [Extension], words: &[WordId]) {
        for Extension { state, start, end, score } in extensions {
            (*score, state.0) = self.extend(state.0, &words[*start as usize..*end as usize]);
        }
    }
}

#[derive(Clone, Copy)]
pub struct PhrasePair<'a> {
    pub source: &'a [WordId],
    pub target: &'a [WordId],
    /// The word alignment, sorted. Only pairs from a phrase table have one.
    pub links: &'a [[u8; 2]],
}

/// Maps target words to other symbols, such as word classes, for a stateful feature to score.
pub trait Factor: Send + Sync {
    /// Appends one symbol for each target word.
    fn symbols(&self, pair: PhrasePair, symbols: &mut Vec<WordId>);
}

impl StatefulFeature for LanguageModel {
    fn start(&self) -> u32 {
        self.start().0
    }

    fn no_context(&self) -> u32 {
        self.empty().0
    }

    fn extend(&self, state: u32, words: &[WordId]) -> (f32, u32) {
        words.iter().fold((0.0, state), |(sum, state), &word| {
            let (score, next) = self.score(State(state), word);
            (sum + score, next.0)
        })
    }

    fn finish(&self, state: u32) -> f32 {
        self.end(State(state))
    }

    fn extend_all(&self, extensions: &mut [Extension], words: &[WordId]) {
        self.extend_all(extensions, |at| words[at as usize]);
    }
}
