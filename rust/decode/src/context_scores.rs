//! The context model's scores for a translation option at one position in a sentence.
//!
//! The model scores the jumps between source words, so a phrase is entered at the word that it translates first and
//! left after the word that it translates last. Neither need be at the edge of its span.

use std::ops::Range;

use ssmt_base::WordId;
use ssmt_context::{AlignedWords, ContextModel, EncodedSentence};

use crate::option_store::Origin;

/// The point in the source from which the next jump starts.
#[derive(Clone, Copy, Default)]
pub struct Exit {
    /// One past the word that was translated last.
    pub from: u32,
    /// The expected effect on the next jump of starting at `from` and not at the end of the span. The option's score
    /// includes it so that hypotheses compare fairly, and the next jump subtracts it again.
    pub expected_jump: f32,
}

#[derive(Clone, Copy)]
pub struct Placement {
    /// The index of the cached option that this one is a copy of.
    pub original: u32,
    pub entry: u32,
    pub exit: Exit,
}

/// The context model's feature values within a phrase pair, and where the pair is entered and left.
pub struct PairScores {
    pub choices: f32,
    pub jumps: f32,
    pub entry: u32,
    pub exit: u32,
}

#[derive(Default)]
pub struct SentenceScores {
    pub encoded: EncodedSentence,
    pub jump_weight: f32,
}

impl SentenceScores {
    /// The weighted score of a jump.
    #[inline(always)]
    pub fn jump(&self, from: u32, to: u32) -> f32 {
        self.jump_weight * self.encoded.jump(from, to)
    }

    /// The score of the jump from `from` to `to`, minus the score of reaching `to` monotonically.
    #[inline(always)]
    pub fn relative_jump(&self, from: u32, to: u32) -> f32 {
        self.jump(from, to) - self.jump(to, to)
    }

    /// A pair without links is taken to be monotone, and gets no score for word choice.
    #[inline]
    pub fn score_pair(
        &self,
        model: &ContextModel,
        span: Range<u32>,
        (origin, words): (&Origin, &[WordId]),
        aligned: &mut AlignedWords,
    ) -> PairScores {
        if origin.links().is_empty() {
            return self.score_path(span, 0.0);
        }
        aligned.fill(span, words, origin.links().iter().map(|link| link.map(u32::from)));
        self.score_path(aligned.path(), model.choices(&self.encoded, aligned.all()))
    }

    #[inline(always)]
    fn score_path(&self, mut path: impl Iterator<Item = u32>, choices: f32) -> PairScores {
        let entry = path.next().unwrap_or_default();
        let (jumps, exit) =
            path.fold((0.0, entry + 1), |(sum, from), to| (sum + self.encoded.jump(from, to), to + 1));
        PairScores { choices, jumps, entry, exit }
    }
}
