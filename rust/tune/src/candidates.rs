//! The merged n-best lists of one sentence, without duplicates.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use ssmt_base::WordId;

use crate::bleu::Statistics;
use crate::references::{NgramMatches, References};

/// Candidates are stored in blocks of this size, with each feature's values together, so that scoring vectorises.
const LANES: usize = 16;

pub struct Candidate<'a> {
    pub words: &'a [WordId],
    pub features: &'a [f32],
}

#[derive(Default)]
pub struct Candidates {
    pub references: References,
    feature_count: usize,
    /// The feature values, indexed by block and then by feature.
    features: Vec<[f32; LANES]>,
    pub overlaps: Vec<NgramMatches>,
    pub longest: u32,
    fingerprints: FxHashSet<u64>,
}

impl Candidates {
    pub fn new(references: &[Vec<WordId>], feature_count: usize) -> Self {
        Self { references: References::new(references), feature_count, ..Self::default() }
    }

    /// Adds a candidate if it is new and its features are valid. Returns whether it was added.
    pub fn insert(&mut self, &Candidate { words, features }: &Candidate) -> bool {
        let usable = features.len() == self.feature_count && features.iter().all(|value| value.is_finite());
        let bits: &[u32] = bytemuck::cast_slice(features);
        if !usable || !self.fingerprints.insert(FxBuildHasher.hash_one((words, bits))) {
            return false;
        }
        let (block, lane) = (self.overlaps.len() / LANES, self.overlaps.len() % LANES);
        self.features.resize((block + 1) * self.feature_count, [0.0; LANES]);
        for (lanes, &value) in self.features[block * self.feature_count..].iter_mut().zip(features) {
            lanes[lane] = value;
        }
        let overlap = self.references.overlap(words);
        self.longest = self.longest.max(overlap.length);
        self.overlaps.push(overlap);
        true
    }

    pub fn feature(&self, candidate: usize, feature: usize) -> f32 {
        self.block(candidate / LANES)[feature][candidate % LANES]
    }

    /// A candidate's BLEU statistics, or those of an empty hypothesis if there are no candidates.
    pub fn statistics(&self, candidate: usize) -> Statistics {
        self.references.statistics(self.overlaps.get(candidate).copied().unwrap_or_default())
    }

    /// Replaces `scores` by the weighted sum of each candidate's features.
    pub fn score(&self, weights: &[f32], scores: &mut Vec<f32>) {
        scores.clear();
        for block in 0..self.overlaps.len().div_ceil(LANES) {
            let mut sums = [0.0; LANES];
            // Skipping zero weights lets a line search along an axis read only one feature.
            for (values, weight) in
                self.block(block).iter().zip(weights).filter(|(_, weight)| **weight != 0.0)
            {
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
            }
            scores.extend_from_slice(&sums);
        }
        scores.truncate(self.overlaps.len());
    }

    /// Scores the candidates, and gives the statistics of the best.
    pub fn best(&self, weights: &[f32], scores: &mut Vec<f32>) -> Statistics {
        self.score(weights, scores);
        self.statistics(first_best(scores))
    }

    fn block(&self, block: usize) -> &[[f32; LANES]] {
        &self.features[block * self.feature_count..][..self.feature_count]
    }
}

/// The index of the first highest score, or zero if there is none.
pub fn first_best(scores: &[f32]) -> usize {
    // Unlike `f32::max`, this is one vector instruction.
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    let (blocks, rest) = scores.as_chunks::<LANES>();
    let mut lanes = [f32::NEG_INFINITY; LANES];
    for block in blocks {
        lanes.iter_mut().zip(block).for_each(|(lane, &score)| *lane = higher(score, *lane));
    }
    let highest = lanes.iter().chain(rest).fold(f32::NEG_INFINITY, |highest, &score| higher(score, highest));
    scores.iter().position(|&score| score == highest).unwrap_or(0)
}
