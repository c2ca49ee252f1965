//! The fertility of the empty word.

use super::factor::SURPLUS;

/// The null count is multiplied by this, since one direction alone leaves too few words unlinked.
const NULL_BOOST: f32 = 2.0;

/// Estimates p1, the probability of a NULL insertion after a linked word, from counts of emitted words.
pub fn p1(nulls: f32, all: f32) -> f32 {
    (NULL_BOOST * (nulls + 1.0) / ((all - nulls).max(0.0) + 10.0)).min(0.5)
}

/// What one more word from the empty word multiplies the probability by, in a sentence of `length` words.
///
/// With n of them, that is C(length - n, n) p0^(length - 2n) p1^n, times n! / length^n: each is put anywhere,
/// taken or not, so that the empty word is as deficient as the others (Och and Ney 2003).
pub fn factor(p1: f32, length: usize, earlier: usize) -> f32 {
    let free = length.saturating_sub(2 * earlier) as f32;
    let room = if free < 2.0 { SURPLUS } else { free * (free - 1.0) };
    p1 / (1.0 - p1).powi(2) * room / ((length - earlier) as f32 * length as f32)
}
