//! The links that the HMM finds plausible. Trying no others makes a sweep linear in the length of a pair.

use ssmt_base::Ragged;

use super::factor::NULL;
use crate::matrix::Matrix;

/// A link is tried if it has this share of the posterior of the word's best link; weaker ones hardly win.
const MIN_SHARE: f32 = 1e-3;
/// A word tries at most this many links, which bounds the time of a sweep.
const MAX_CANDIDATES: usize = 8;

#[derive(Default)]
pub struct Candidates {
    /// The cepts that each emitted word may join, the likeliest first. No row is empty.
    pub cepts: Ragged<usize>,
    ranked: Vec<(f32, usize)>,
}

impl Candidates {
    pub fn fill(&mut self, posteriors: &Matrix) {
        self.cepts.clear();
        for row in (0..posteriors.rows()).map(|word| posteriors.row(word)) {
            let null = (1.0 - row.iter().sum::<f32>()).max(0.0);
            let floor = MIN_SHARE * row.iter().fold(null, |best, &posterior| best.max(posterior));
            self.ranked.clear();
            self.ranked.extend(row.iter().copied().zip(1..).filter(|&(posterior, _)| posterior > floor));
            if null > floor || self.ranked.is_empty() {
                self.ranked.push((null, NULL));
            }
            self.ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            self.cepts.push(self.ranked.iter().take(MAX_CANDIDATES).map(|&(_, cept)| cept));
        }
    }
}
