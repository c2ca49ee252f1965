//! The merged n-best lists of one sentence, without duplicates.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use ssmt_base::{Ragged, WordId};

use crate::metric::{CHARACTER_ORDERS, CharacterNgrams, ORDERS, Statistics};
use crate::references::References;

/// Candidates are stored in blocks of this size, with each feature's values together, so that scoring vectorises.
const LANES: usize = 16;

pub struct Candidate<'a> {
    pub words: &'a [WordId],
    pub features: &'a [f32],
}

/// The characters of each word, by its id. A word without a row has none.
pub type Spellings = Ragged<u32>;

fn characters(words: &[WordId], spellings: &Spellings) -> Vec<u32> {
    let mut characters = Vec::with_capacity(8 * words.len());
    words
        .iter()
        .filter_map(|&word| spellings.get(word as usize))
        .for_each(|word| characters.extend_from_slice(word));
    characters
}

/// All that the metric needs to know of a hypothesis.
#[derive(Clone, Copy, Default)]
pub struct NgramMatches {
    pub matches: [u32; ORDERS],
    pub length: u32,
    pub characters: CharacterNgrams,
}

#[derive(Default)]
pub struct Candidates {
    words: References<ORDERS>,
    characters: References<CHARACTER_ORDERS>,
    feature_count: usize,
    /// The feature values, indexed by block and then by feature.
    features: Vec<[f32; LANES]>,
    pub overlaps: Vec<NgramMatches>,
    pub longest: u32,
    fingerprints: FxHashSet<u64>,
}

impl Candidates {
    pub fn new(references: &[Vec<WordId>], spellings: &Spellings, feature_count: usize) -> Self {
        let spelled: Vec<_> = references.iter().map(|words| characters(words, spellings)).collect();
        Self {
            words: References::new(references),
            characters: References::new(&spelled),
            feature_count,
            ..Self::default()
        }
    }

    pub fn overlap(&self, words: &[WordId], spellings: &Spellings) -> NgramMatches {
        let spelled = characters(words, spellings);
        let characters = CharacterNgrams {
            matches: self.characters.matches(&spelled).iter().sum::<u32>().into(),
            hypothesis: CharacterNgrams::count(spelled.len() as u32),
            reference: CharacterNgrams::count(self.characters.closest_length(spelled.len() as u32)),
        };
        NgramMatches { matches: self.words.matches(words), length: words.len() as u32, characters }
    }

    pub fn statistics_of(&self, NgramMatches { matches, length, characters }: NgramMatches) -> Statistics {
        Statistics {
            matches: matches.map(f64::from),
            ngrams: std::array::from_fn(|order| length.saturating_sub(order as u32).into()),
            reference_length: self.words.closest_length(length).into(),
            characters,
        }
    }

    /// Adds a candidate if it is new and its features are valid. Returns whether it was added.
    pub fn insert(&mut self, &Candidate { words, features }: &Candidate, spellings: &Spellings) -> bool {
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
        let overlap = self.overlap(words, spellings);
        self.longest = self.longest.max(overlap.length);
        self.overlaps.push(overlap);
        true
    }

    pub fn feature(&self, candidate: usize, feature: usize) -> f32 {
        self.block(candidate / LANES)[feature][candidate % LANES]
    }

    /// A candidate's statistics, or those of an empty hypothesis if there are no candidates.
    pub fn statistics(&self, candidate: usize) -> Statistics {
        let empty = || self.overlap(&[], &Spellings::default());
        self.statistics_of(self.overlaps.get(candidate).copied().unwrap_or_else(empty))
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

    /// For each feature, the sum of its values times the candidates' `shares`.
    pub fn feature_sums(&self, shares: &[f32]) -> Vec<f32> {
        let mut sums = vec![[0.0; LANES]; self.feature_count];
        for (block, shares) in
            shares.chunks(LANES).enumerate().filter(|(_, shares)| shares.iter().any(|&share| share != 0.0))
        {
            let shares: [f32; LANES] = std::array::from_fn(|lane| shares.get(lane).copied().unwrap_or(0.0));
            for (sum, values) in sums.iter_mut().zip(self.block(block)) {
                *sum = std::array::from_fn(|lane| sum[lane] + shares[lane] * values[lane]);
            }
        }
        sums.iter().map(|lanes| lanes.iter().sum()).collect()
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
