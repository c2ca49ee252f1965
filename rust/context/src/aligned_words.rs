//! Derives the networks' outcomes from a word alignment, in the same way for training and for decoding.

use std::ops::Range;

use ssmt_base::{Link, WordId};

/// Longer jumps share one class with jumps of this length, which is the default distortion limit.
const LONGEST_JUMP: i64 = 6;
pub const JUMP_CLASSES: usize = 2 * LONGEST_JUMP as usize + 1;

/// The class of the jump to the source word `to`, when the word translated last lies just before `from`.
#[inline(always)]
pub fn jump_class(from: u32, to: u32) -> usize {
    ((i64::from(to) - i64::from(from)).clamp(-LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP) as usize
}

/// A source word with the target words that it is aligned to.
#[derive(Clone, Copy)]
pub struct AlignedWord {
    pub position: u32,
    /// The position of the first target word that it is linked to, or `u32::MAX` if it is unaligned.
    first_output: u32,
    rarest: WordId,
}

impl AlignedWord {
    /// The aligned target word. Of several, it is the rarest (the highest id), which is the most informative.
    #[inline(always)]
    pub fn translation(self) -> Option<WordId> {
        (self.first_output != u32::MAX).then_some(self.rarest)
    }
}

/// The source words of a pair in the order in which they are translated, and then those without links.
#[derive(Default)]
pub struct AlignedWords(Vec<AlignedWord>);

impl AlignedWords {
    /// Links count from `span`'s start, and must lie within it and within `target`.
    #[inline(always)]
    pub fn fill(&mut self, span: Range<u32>, target: &[WordId], links: impl Iterator<Item = Link>) {
        self.0.clear();
        self.0.extend(span.map(|position| AlignedWord { position, first_output: u32::MAX, rarest: 0 }));
        for [i, j] in links {
            let word = &mut self.0[i as usize];
            (word.first_output, word.rarest) =
                (word.first_output.min(j), word.rarest.max(target[j as usize]));
        }
        if !self.0.is_sorted_by_key(|word| word.first_output) {
            self.0.sort_by_key(|word| word.first_output);
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[AlignedWord] {
        &self.0
    }

    /// The positions of the words that have links.
    #[inline(always)]
    pub fn path(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map_while(|word| word.translation().map(|_| word.position))
    }
}
