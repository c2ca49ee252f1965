//! A network with one hidden layer over a window of source words.
//!
//! Each word of the window adds a row for its class and, if it is frequent, one for itself. The upper half of the
//! sum is rectified, and also gates the lower half, which lets two words act together. An outcome's score is the
//! product of that with the outcome's row.

use fearless_simd::{f32x16, prelude::*};
use ssmt_base::{ModelFile, ModelWriter, Result, WordId};

use crate::embeddings::{Embeddings, Rows};
use crate::symbols::Symbols;
use crate::vector::{BLOCKS, Loaded, by_block, plus_scaled};

/// The window holds this many words on each side of the word that is scored.
pub const RADIUS: usize = 3;
pub const SLOTS: usize = 2 * RADIUS + 1;
const HALF: usize = BLOCKS / 2;
/// This is added to each gate, so that a gate whose input is zero is half open and lets gradients through.
const GATE_BIAS: f32 = 0.5;
/// Scores are clamped to this size. No trained network reaches it, but it keeps a damaged one's scores finite.
const LARGEST_SCORE: f32 = 20.0;

#[derive(Clone)]
pub struct Network {
    /// The input embeddings, indexed by position in the window and then by symbol. They are most of the network,
    /// and four bits a value cost no BLEU.
    pub inputs: Embeddings<1>,
    /// These have eight bits a value.
    pub outcomes: Embeddings<2>,
}

impl Network {
    pub fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        self.inputs.store(&format!("{name}.inputs"), writer);
        self.outcomes.store(&format!("{name}.outcomes"), writer);
    }

    pub fn restore(name: &str, file: &ModelFile, symbols: &Symbols, outcomes: usize) -> Result<Self> {
        let network = Self {
            inputs: Embeddings::restore(&format!("{name}.inputs"), file)?,
            outcomes: Embeddings::restore(&format!("{name}.outcomes"), file)?,
        };
        let fits = network.inputs.len() == SLOTS * symbols.len() && network.outcomes.len() == outcomes;
        ssmt_base::consistent(name, fits).map(|()| network)
    }
}

/// The indices of the input embeddings for the window around one word.
#[derive(Clone, Copy)]
pub struct Window {
    rows: [u32; 2 * SLOTS],
    len: usize,
}

impl Window {
    #[inline(always)]
    pub fn around(symbols: &Symbols, words: &[WordId], position: usize) -> Self {
        let mut window = Self { rows: [0; 2 * SLOTS], len: SLOTS };
        for slot in 0..SLOTS {
            let first = slot * symbols.len();
            let Some(&word) = words.get((position + slot).wrapping_sub(RADIUS)) else {
                window.rows[slot] = (first + usize::from(slot > RADIUS)) as u32;
                continue;
            };
            let own = symbols.own(word);
            window.rows[slot] = (first + symbols.class(word)) as u32;
            window.rows[window.len] = (first + own.unwrap_or(0)) as u32;
            window.len += usize::from(own.is_some());
        }
        window
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u32] {
        &self.rows[..self.len]
    }

    /// Prefetches only the words' own rows, since the few rows of classes stay in the cache.
    #[inline(always)]
    pub fn prefetch(&self, inputs: &(impl Rows + ?Sized)) {
        for &row in &self.rows()[SLOTS..] {
            inputs.prefetch(row as usize);
        }
    }

    #[inline(always)]
    pub fn sum<S: Simd>(&self, simd: S, inputs: &(impl Rows + ?Sized)) -> Loaded<S> {
        let mut sum = [f32x16::splat(simd, 0.0); BLOCKS];
        for &row in self.rows() {
            sum = plus_scaled(simd, sum, 1.0, inputs.load(simd, row as usize));
        }
        sum
    }
}

#[inline(always)]
pub fn activate<S: Simd>(simd: S, sum: Loaded<S>) -> Loaded<S> {
    by_block(
        simd,
        #[inline(always)]
        |at| if at < HALF { sum[at] * (sum[at + HALF] + GATE_BIAS) } else { sum[at].max(0.0) },
    )
}

/// Backpropagation: the gradient with respect to `sum`, given that with respect to its activation.
#[inline(always)]
pub fn propagate<S: Simd>(simd: S, sum: Loaded<S>, gradient: Loaded<S>) -> Loaded<S> {
    by_block(
        simd,
        #[inline(always)]
        |at| {
            if at < HALF {
                gradient[at] * (sum[at + HALF] + GATE_BIAS)
            } else {
                let rectified = sum[at].simd_gt(0.0).select(gradient[at], f32x16::splat(simd, 0.0));
                gradient[at - HALF].mul_add(sum[at - HALF], rectified)
            }
        },
    )
}

#[inline(always)]
#[expect(clippy::manual_clamp, reason = "`clamp` would let NaN through")]
pub fn bounded(score: f32) -> f32 {
    score.max(-LARGEST_SCORE).min(LARGEST_SCORE)
}
