//! The events that the networks score, as they follow from word links. Training and decoding both find them here.

use ssmt_base::{Link, WordId};

/// Longer jumps share the class of the longest.
const REACH: i64 = 6;
pub const JUMP_CLASSES: usize = 2 * REACH as usize + 1;

/// Of the jump to the source word `to`, when the word translated last lies just before `from`.
#[inline(always)]
pub fn jump_class(from: u32, to: u32) -> usize {
    ((i64::from(to) - i64::from(from)).clamp(-REACH, REACH) + REACH) as usize
}

/// What became of one source word.
#[derive(Clone, Copy)]
pub struct Step {
    pub position: u32,
    /// The place of the first target word that it is linked to.
    first_output: u32,
    rarest: WordId,
}

impl Step {
    /// Of several words, the one with the highest id, which is the rarest and says the most.
    #[inline(always)]
    pub fn translation(self) -> Option<WordId> {
        (self.first_output != u32::MAX).then_some(self.rarest)
    }
}

/// The source words of a pair in the order in which they are translated, and then those without links.
#[derive(Default)]
pub struct Steps(Vec<Step>);

impl Steps {
    /// Links count from `span`'s start, and must lie within it and within `target`.
    #[inline(always)]
    pub fn trace(
        &mut self,
        span: std::ops::Range<u32>,
        target: &[WordId],
        links: impl Iterator<Item = Link>,
    ) {
        self.0.clear();
        self.0.extend(span.map(|position| Step { position, first_output: u32::MAX, rarest: 0 }));
        for [i, j] in links {
            let step = &mut self.0[i as usize];
            (step.first_output, step.rarest) =
                (step.first_output.min(j), step.rarest.max(target[j as usize]));
        }
        if !self.0.is_sorted_by_key(|step| step.first_output) {
            self.0.sort_by_key(|step| step.first_output);
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Step] {
        &self.0
    }

    /// The positions of the words that have links.
    #[inline(always)]
    pub fn path(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map_while(|step| step.translation().map(|_| step.position))
    }
}
