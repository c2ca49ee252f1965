//! Hill climbing, and posteriors over the alignments that are one move or swap from where it ends.

use ssmt_base::Ragged;

use super::cepts::{Cepts, Change};
use super::factor::{Effect, Factor, NULL};
use crate::matrix::Matrix;

/// A change must gain this ratio, which is above rounding errors, so that the climb cannot go in circles.
pub const MIN_GAIN: f64 = 1.000_001;
/// This limit on sweeps bounds the time that any pair can take. Real text needs only a few.
const MAX_SWEEPS: usize = 50;
/// Larger cepts take no part in swaps, whose number would grow with the square of their size.
const LARGEST_SWAPPED: usize = 12;

#[derive(Default)]
pub struct Search {
    pub best: Cepts,
    /// Each change, with the ratio of its probability to that of the best alignment.
    neighbours: Vec<(Change, f64)>,
    totals: Vec<f64>,
}

/// The probability of the changed alignment over that of `cepts`.
#[inline]
pub fn ratio(cepts: &Cepts, change: Change, probability: &impl Fn(Factor) -> f32) -> f64 {
    let (mut gained, mut lost) = (1.0, 1.0);
    cepts.differences(change, &mut |factor, effect| match effect {
        Effect::Gained => gained *= f64::from(probability(factor)),
        Effect::Lost => lost *= f64::from(probability(factor)),
    });
    gained / lost
}

impl Search {
    /// Takes each word's first candidate.
    pub fn start(&mut self, given: usize, candidates: &Ragged<usize>) {
        self.best.reset(given, candidates.iter().map(|cepts| cepts[0]));
        self.neighbours.clear();
    }

    /// Makes the best change for each word in turn. The sweep that finds none has scored the neighbourhood.
    pub fn climb(&mut self, candidates: &Ragged<usize>, probability: &impl Fn(Factor) -> f32) {
        for sweep in 1..=MAX_SWEEPS {
            self.neighbours.clear();
            let mut has_changed = false;
            for word in 0..candidates.len() {
                let first = self.neighbours.len();
                self.score_changes(word, candidates, probability);
                let better = self.neighbours[first..].iter().filter(|(_, ratio)| *ratio > MIN_GAIN);
                if let Some(&(change, _)) = better.max_by(|a, b| a.1.total_cmp(&b.1))
                    && sweep < MAX_SWEEPS
                {
                    self.best.apply(change);
                    has_changed = true;
                }
            }
            if !has_changed {
                break;
            }
        }
    }

    /// Scores a word's moves and swaps. A swap is scored once, for the word whose cept is the lower.
    fn score_changes(
        &mut self,
        word: usize,
        candidates: &Ragged<usize>,
        probability: &impl Fn(Factor) -> f32,
    ) {
        let (best, own) = (&self.best, self.best.links()[word]);
        let mut score = |change| self.neighbours.push((change, ratio(best, change, probability)));
        let can_swap = |cept| cept == NULL || best.words(cept).len() <= LARGEST_SWAPPED;
        for &cept in candidates[word].iter().filter(|&&cept| cept != own) {
            score(Change::Move { word, cept });
            if own < cept && can_swap(own) && can_swap(cept) {
                for &other in best.words(cept).iter().filter(|&&other| candidates[other].contains(&own)) {
                    score(Change::Swap([word, other]));
                }
            }
        }
    }

    /// Visits factors with terms that add up to their expected counts in the neighbourhood: those of the best
    /// alignment, and then how each neighbour with more than `least_share` of the probability differs.
    pub fn count(&self, least_share: f64, mut visit: impl FnMut(Factor, f32)) {
        self.best.placements(|factor| visit(factor, 1.0));
        let total = 1.0 + self.neighbours.iter().map(|(_, ratio)| ratio).sum::<f64>();
        for &(change, ratio) in self.neighbours.iter().filter(|(_, ratio)| *ratio > least_share * total) {
            let share = (ratio / total) as f32;
            self.best.differences(change, &mut |factor, effect| {
                visit(factor, if effect == Effect::Gained { share } else { -share });
            });
        }
    }

    /// Normalises each word's links over the best alignment and the neighbours that change that word. The
    /// other neighbours would all count for its best link, and so inflate its posterior in a long pair.
    pub fn fill_posteriors(&mut self, posteriors: &mut Matrix) {
        let links = self.best.links();
        let each_link = |visit: &mut dyn FnMut(usize, usize, f64)| {
            links.iter().enumerate().for_each(|(word, &cept)| visit(word, cept, 1.0));
            for &(change, ratio) in &self.neighbours {
                match change {
                    Change::Move { word, cept } => visit(word, cept, ratio),
                    Change::Swap([word, other]) => {
                        visit(word, links[other], ratio);
                        visit(other, links[word], ratio);
                    }
                }
            }
        };
        self.totals.clear();
        self.totals.resize(links.len(), 0.0);
        each_link(&mut |word, _, ratio| self.totals[word] += ratio);
        posteriors.reset(posteriors.rows(), posteriors.columns());
        each_link(&mut |word, cept, ratio| {
            if cept != NULL {
                posteriors.row_mut(word)[cept - 1] += (ratio / self.totals[word]) as f32;
            }
        });
    }
}
