//! The distinct candidates of one sentence.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use ssmt_base::WordId;

use crate::bleu::Statistics;
use crate::references::{Overlap, References};

/// Candidates in a block. Their values of one feature lie together, so that scoring vectorises.
const LANES: usize = 16;

pub struct Candidate<'a> {
    pub words: &'a [WordId],
    pub features: &'a [f32],
}

pub struct Candidates {
    pub references: References,
    feature_count: usize,
    /// By block, then by feature.
    features: Vec<[f32; LANES]>,
    overlaps: Vec<Overlap>,
    longest: u32,
    fingerprints: FxHashSet<u64>,
}

impl Candidates {
    pub fn new(references: &[Vec<WordId>], feature_count: usize) -> Self {
        Self {
            references: References::new(references),
            feature_count,
            features: Vec::new(),
            overlaps: Vec::new(),
            longest: 0,
            fingerprints: FxHashSet::default(),
        }
    }

    /// Whether the candidate is usable and new.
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

    pub fn overlaps(&self) -> &[Overlap] {
        &self.overlaps
    }

    /// The most words in any candidate.
    pub fn longest(&self) -> u32 {
        self.longest
    }

    pub fn feature(&self, candidate: usize, feature: usize) -> f32 {
        self.block(candidate / LANES)[feature][candidate % LANES]
    }

    /// Those of an empty hypothesis if there are no candidates.
    pub fn statistics(&self, candidate: usize) -> Statistics {
        self.references.statistics(self.overlaps.get(candidate).copied().unwrap_or_default())
    }

    /// Replaces `scores` by the weighted sum of each candidate's features.
    pub fn score(&self, weights: &[f32], scores: &mut Vec<f32>) {
        scores.clear();
        for block in 0..self.overlaps.len().div_ceil(LANES) {
            let mut sums = [0.0; LANES];
            // A search along an axis then reads one feature only.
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
