//! The passes of training. Early ones learn the frequent words and the jumps, for which a sample is enough.

use crate::parameters::WordOrder;
use crate::settings::Method;

/// Cells, a source word by a target word, in the first pass's sample; each later sample grows by a factor.
const FIRST_CELLS: f64 = 3e6;
const GROWTH: f64 = 1.4;
/// A pass with the jump model reads at least this share of what the next pass reads.
const LEAST_STEP: f64 = 0.3;
const OPENING_PASSES: usize = 3;
const MAIN_PASSES: usize = 3;
const IBM4_PASSES: usize = 3;

#[derive(Clone, Copy)]
pub struct Pass {
    pub order: WordOrder,
    /// Of the corpus.
    pub share: f64,
    /// Of the counts that the pass starts from.
    pub discount: f32,
}

/// A finished model has no later pass to keep flexible for.
pub const FINAL_DISCOUNT: f32 = 1.0;

/// A warm start skips the opening passes.
pub fn passes(method: Method, cells: f64, is_warm: bool) -> Vec<Pass> {
    let (opening, main) = match method {
        Method::Ibm1 => (WordOrder::Anywhere, WordOrder::Anywhere),
        Method::Ibm2 => (WordOrder::Diagonal, WordOrder::Diagonal),
        _ => (WordOrder::Diagonal, WordOrder::Jumps),
    };
    let count = OPENING_PASSES + MAIN_PASSES + if method == Method::Ibm4 { IBM4_PASSES } else { 0 };
    let pass = |index: usize| {
        let sample = FIRST_CELLS * GROWTH.powi(index as i32) / cells;
        if index < OPENING_PASSES {
            Pass { order: opening, share: sample.min(1.0), discount: 0.82 }
        } else {
            Pass {
                order: if index < OPENING_PASSES + MAIN_PASSES { main } else { WordOrder::Cepts },
                share: sample.clamp(LEAST_STEP.powi((count - 1 - index) as i32), 1.0),
                discount: 0.88,
            }
        }
    };
    (if is_warm { OPENING_PASSES } else { 0 }..count).map(pass).collect()
}

impl Pass {
    /// Multiples of the golden ratio spread a sample evenly, whatever period the corpus has.
    pub fn reads(&self, pair: usize) -> bool {
        (pair as f64 * 0.618_033_988_749_895).fract() < self.share
    }
}
