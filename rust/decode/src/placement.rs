//! What a context model adds to an option at one place in a sentence.
//!
//! The model scores the jumps between source words, so a phrase is entered at the word that it translates first and
//! left after the word that it translates last. Neither need be at the edge of its span.

use std::ops::Range;

use ssmt_base::WordId;
use ssmt_context::{ContextModel, Reading, Steps};

use crate::option_store::Origin;

/// Where the last phrase was left.
#[derive(Clone, Copy, Default)]
pub struct Exit {
    /// One past the word that was translated last.
    pub from: u32,
    /// What leaving from there, and not from the end of the span, is expected to add. The option's score includes
    /// it, so that hypotheses compare fairly, and the next jump takes it back.
    pub advance: f32,
}

#[derive(Clone, Copy)]
pub struct Placement {
    /// The option that was placed.
    pub original: u32,
    pub entry: u32,
    pub exit: Exit,
}

/// The features of a phrase pair in itself.
pub struct Passage {
    pub choices: f32,
    pub jumps: f32,
    pub entry: u32,
    pub exit: u32,
}

#[derive(Default)]
pub struct Sentence {
    pub reading: Reading,
    pub jump_weight: f32,
}

impl Sentence {
    /// The weighted score of a jump.
    #[inline(always)]
    pub fn jump(&self, from: u32, to: u32) -> f32 {
        self.jump_weight * self.reading.jump(from, to)
    }

    /// How much more the jump to `to` scores from `from` than from right before it.
    #[inline(always)]
    pub fn detour(&self, from: u32, to: u32) -> f32 {
        self.jump(from, to) - self.jump(to, to)
    }

    /// A pair without links is taken to keep its order, and the model has no view of its words.
    #[inline]
    pub fn passage(
        &self,
        model: &ContextModel,
        span: Range<u32>,
        (origin, words): (&Origin, &[WordId]),
        steps: &mut Steps,
    ) -> Passage {
        if origin.links().is_empty() {
            return self.along(span, 0.0);
        }
        steps.trace(span, words, origin.links().iter().map(|link| link.map(u32::from)));
        self.along(steps.path(), model.choices(&self.reading, steps.all()))
    }

    #[inline(always)]
    fn along(&self, mut path: impl Iterator<Item = u32>, choices: f32) -> Passage {
        let entry = path.next().unwrap_or_default();
        let (jumps, exit) =
            path.fold((0.0, entry + 1), |(sum, from), to| (sum + self.reading.jump(from, to), to + 1));
        Passage { choices, jumps, entry, exit }
    }
}
