//! The coverage vector. It is a window that slides with the first gap, so a sentence may have any length.

use ssmt_phrase::{Orientation, extend_hash};

/// The largest distortion limit. No word further than that past the first gap is covered, so 32 bits suffice.
pub const WINDOW: usize = u32::BITS as usize - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coverage {
    first_gap: u32,
    /// Bit `i` stands for word `first_gap + i`.
    bits: u32,
}

impl Coverage {
    #[inline]
    pub fn first_gap(self) -> usize {
        self.first_gap as usize
    }

    /// Extends `hash` with this coverage.
    #[inline]
    pub fn key(self, hash: u64) -> u64 {
        extend_hash(extend_hash(hash, self.first_gap), self.bits)
    }

    /// The number of covered words after the first gap.
    #[inline]
    pub fn ahead(self) -> usize {
        self.bits.count_ones() as usize
    }

    #[inline]
    pub fn is_free(self, position: usize) -> bool {
        position >= self.first_gap() && self.from(position) & 1 == 0
    }

    /// The first uncovered word from `position` on.
    #[inline]
    pub fn next_free(self, position: usize) -> usize {
        let position = position.max(self.first_gap());
        position + self.from(position).trailing_ones() as usize
    }

    /// The first covered word from `position` on. `position` must not lie before the first gap.
    #[inline]
    pub fn next_covered(self, position: usize) -> Option<usize> {
        let bits = self.from(position);
        (bits != 0).then(|| position + bits.trailing_zeros() as usize)
    }

    #[inline]
    fn from(self, position: usize) -> u32 {
        self.bits.unbounded_shr(position as u32 - self.first_gap)
    }

    /// Covers a span, which must be uncovered and either start at the first gap or end inside the window.
    #[inline]
    pub fn with(self, start: usize, end: usize) -> Self {
        if start == self.first_gap() {
            let first_gap = self.next_free(end);
            Self { first_gap: first_gap as u32, bits: self.from(first_gap) }
        } else {
            Self { bits: self.bits | ((1 << (end - start)) - 1) << (start - self.first_gap()), ..self }
        }
    }

    /// The orientation of a span after a phrase that ended at `last_end`. Covered words in between are taken to
    /// form one block with that phrase (Cherry, Moore and Quirk 2012).
    #[inline]
    pub fn orientation(self, last_end: usize, start: usize, end: usize) -> Orientation {
        if start >= last_end {
            if self.next_free(last_end) == start { Orientation::Monotone } else { Orientation::JumpForward }
        } else if self.next_free(end) >= last_end {
            Orientation::Swap
        } else {
            Orientation::JumpBack
        }
    }
}
