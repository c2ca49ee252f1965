//! The schedule of EM passes. Early ones learn the frequent words and the jumps, so they read only a sample.

use crate::parameters::WordOrder;
use crate::settings::Method;

/// The first pass samples about this many cells (source words times target words), whatever the corpus.
const FIRST_CELLS: f64 = 3e6;
/// Each pass's sample is this many times as large as the one before.
const GROWTH: f64 = 1.4;
/// After the opening, a pass reads at least this share of what the next reads, and the last reads everything.
const MIN_STEP: f64 = 0.3;
// The opening passes have no jump model, the main ones have the method's own, and IBM model 4 adds more.
const OPENING_PASSES: usize = 3;
const MAIN_PASSES: usize = 3;
const IBM4_PASSES: usize = 3;

#[derive(Clone, Copy)]
pub struct Pass {
    pub order: WordOrder,
    /// The share of the corpus that the pass reads.
    pub share: f64,
    /// The discount of the counts that the pass starts from; see `Lexicon::estimate`.
    pub discount: f32,
}

/// The final model gets the full discount. Passes get less, so that weak word pairs can still grow.
pub const FINAL_DISCOUNT: f32 = 1.0;

/// An update (`is_warm`) starts from a trained model, and so skips the opening passes.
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
                share: sample.clamp(MIN_STEP.powi((count - 1 - index) as i32), 1.0),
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
