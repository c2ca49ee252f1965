//! The schedule of EM passes. Early ones learn the frequent words and the jumps, so they read only a sample.

use crate::parameters::WordOrder;
use crate::settings::Method;

/// The opening passes sample about this many cells (source words times target words), whatever the corpus.
/// They learn words with no jump model, and all but the last are tentative.
const JOINT_OPENING_CELLS: &[f64] = &[1.5e6, 1.5e6, 2e6, 5e6];
/// The other methods start from the diagonal, and need fewer passes.
const OPENING_CELLS: &[f64] = &[3e6, 4.2e6, 5.9e6];
/// A tiny corpus repeats the first pass while that takes at most this many cells in all, since its words are slow to
/// tell themselves apart.
const REPEATED_CELLS: f64 = 3e5;
const MOST_REPEATS: usize = 3;
/// The first main pass samples at least this many cells.
const MAIN_CELLS: f64 = 8.2e6;
/// Each main pass's sample is this many times as large as the one before.
const GROWTH: f64 = 1.4;
/// A main pass reads at least this share of what the next reads, and the last reads everything.
const MIN_STEP: f64 = 0.3;
// The main passes have the method's own model of word order, and IBM model 4 adds more of them.
const MAIN_PASSES: usize = 3;
const IBM4_PASSES: usize = 3;

#[derive(Clone, Copy)]
pub struct Pass {
    pub order: WordOrder,
    /// The share of the corpus that the pass reads.
    pub share: f64,
    /// The discount of the counts that the pass starts from; see `Lexicon::estimate`.
    pub discount: f32,
    /// Whether a joint count is the geometric mean of the two posteriors. While they are still flat, their
    /// product would commit to early guesses, and be too small to count for most other links.
    pub is_tentative: bool,
    pub is_opening: bool,
}

/// The final model gets the full discount. Passes get less, so that weak word pairs can still grow.
pub const FINAL_DISCOUNT: f32 = 1.0;

/// An update (`is_warm`) starts from a trained model, and so skips the opening passes.
pub fn passes(method: Method, cells: f64, is_warm: bool) -> Vec<Pass> {
    let (opening, main) = match method {
        Method::Ibm1 => (WordOrder::Anywhere, WordOrder::Anywhere),
        Method::Ibm2 => (WordOrder::Diagonal, WordOrder::Diagonal),
        Method::Joint => (WordOrder::Loose, WordOrder::Jumps),
        _ => (WordOrder::Diagonal, WordOrder::Jumps),
    };
    let opening_cells = if method == Method::Joint { JOINT_OPENING_CELLS } else { OPENING_CELLS };
    let opening_pass = |index: usize| Pass {
        order: opening,
        share: (opening_cells[index] / cells).min(1.0),
        discount: 0.82,
        is_tentative: index + 1 < opening_cells.len(),
        is_opening: true,
    };
    let count = MAIN_PASSES + if method == Method::Ibm4 { IBM4_PASSES } else { 0 };
    let main_pass = |index: usize| {
        let sample = MAIN_CELLS * GROWTH.powi(index as i32) / cells;
        let share = sample.clamp(MIN_STEP.powi((count - 1 - index) as i32), 1.0);
        Pass::main(if index < MAIN_PASSES { main } else { WordOrder::Cepts }, share, 0.88)
    };
    let repeats =
        if method == Method::Joint { MOST_REPEATS.min((REPEATED_CELLS / cells) as usize) } else { 0 };
    let opening_passes = std::iter::repeat_n(0, repeats).chain(0..opening_cells.len()).filter(|_| !is_warm);
    opening_passes.map(opening_pass).chain((0..count).map(main_pass)).collect()
}

impl Pass {
    pub fn main(order: WordOrder, share: f64, discount: f32) -> Self {
        Self { order, share, discount, is_tentative: false, is_opening: false }
    }

    /// Multiples of the golden ratio spread a sample evenly, whatever period the corpus has.
    pub fn reads(&self, pair: usize) -> bool {
        (pair as f64 * 0.618_033_988_749_895).fract() < self.share
    }
}
