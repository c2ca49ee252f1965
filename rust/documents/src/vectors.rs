//! What a pretrained encoder's sentence vectors say of a bead.
//!
//! A group's vector is the sum of its sentences', so each sentence is encoded once. How far the cosine can be
//! trusted is learned from the documents, since an encoder may not know their languages.

use std::hash::BuildHasher;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use ssmt_base::{Progress, Ragged, Result, WordId};

use crate::bead::Bead;
use crate::documents::{Document, Documents};
use crate::retrieval::{Index, Query};

/// A sentence is indexed by the nearest few of this many target sentences, the pivots.
const MOST_PIVOTS: usize = 1024;
const NEAREST_PIVOTS: usize = 24;
/// Before any pairs are found, translations are taken to stand this many deviations above unrelated sentences.
const ASSUMED_SEPARATION: f32 = 4.0;
/// That assumption counts as this many pairs.
const ASSUMED_PAIRS: f32 = 3.0;
/// This many pairs, which hashes pick, show the cosines of unrelated sentences.
const UNRELATED_PAIRS: usize = 4096;
const USUAL_UNRELATED: Spread = Spread { mean: 0.0, variance: 0.01 };
/// A cosine is no evidence at this share of the way from unrelated sentences to translations. That is past the
/// middle, because neighbouring sentences are more alike than unrelated ones.
const BREAK_EVEN: f32 = 0.6;

/// The mean and the variance of some cosines.
#[derive(Clone, Copy, Default, Debug)]
struct Spread {
    mean: f32,
    variance: f32,
}

pub struct Vectors {
    dimensions: usize,
    /// By side. They are centred, and longer for longer sentences.
    values: [Vec<f32>; 2],
    /// By source sentence, its nearest pivots.
    queries: Ragged<(WordId, f32)>,
    index: Index,
    unrelated: Spread,
    related: Spread,
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Separate sums let the compiler use vector instructions.
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    a.iter().zip(b).for_each(|(a, b)| (0..16).for_each(|lane| sums[lane] += a[lane] * b[lane]));
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

fn norm(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt().max(1e-20)
}

fn sum<'a>(vectors: impl Iterator<Item = &'a [f32]>, dimensions: usize) -> Vec<f32> {
    let mut sum = vec![0.0; dimensions];
    vectors.for_each(|vector| sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value));
    sum
}

impl Spread {
    /// `prior` counts as `ASSUMED_PAIRS` of the weighted cosines.
    fn of(cosines: &[(f32, f32)], prior: Self) -> Self {
        let total = ASSUMED_PAIRS + cosines.iter().map(|&(_, weight)| weight).sum::<f32>();
        let average = |prior: f32, value: &dyn Fn(f32) -> f32| {
            (ASSUMED_PAIRS * prior
                + cosines.iter().map(|&(cosine, weight)| weight * value(cosine)).sum::<f32>())
                / total
        };
        let mean = average(prior.mean, &|cosine| cosine);
        Self { mean, variance: average(prior.variance, &|cosine| (cosine - mean).powi(2)) }
    }
}

impl Vectors {
    /// `values` has a vector for each sentence of each side. Gives `None` unless those are all of one size.
    pub fn new(documents: &Documents, mut values: [Vec<f32>; 2]) -> Option<Self> {
        let sizes = documents.whole().map(|side| side.len());
        let dimensions = values[0].len().checked_div(sizes[0])?;
        if (0..2).any(|side| values[side].is_empty() || values[side].len() != dimensions * sizes[side]) {
            return None;
        }
        for (values, side) in values.iter_mut().zip(&documents.sides) {
            // The mean vector stands for the language. It is damped in a tiny text, where it is mostly content.
            let (total, count) =
                (sum(values.chunks(dimensions), dimensions), side.sentences.len() as f32 + ASSUMED_PAIRS);
            for (sentence, vector) in values.chunks_mut(dimensions).enumerate() {
                vector.iter_mut().zip(&total).for_each(|(value, total)| *value -= total / count);
                let scale = (side.characters(sentence..sentence + 1) as f32).sqrt() / norm(vector);
                vector.iter_mut().for_each(|value| *value *= scale);
            }
        }
        let step = sizes[1].div_ceil(MOST_PIVOTS);
        let pivots: Vec<_> =
            values[1].chunks(dimensions).step_by(step).map(|pivot| (pivot, norm(pivot))).collect();
        let nearest = |vector: &[f32]| {
            let length = norm(vector);
            let mut near: Query = (0..)
                .zip(&pivots)
                .map(|(key, (pivot, size))| (key, dot(vector, pivot) / (size * length)))
                .collect();
            near.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            near.into_iter().take(NEAREST_PIVOTS).filter(|&(_, cosine)| cosine > 0.0).collect()
        };
        let [sources, targets]: [Vec<Query>; 2] =
            values.each_ref().map(|side| side.par_chunks(dimensions).map(nearest).collect());
        let index =
            Index::new(&targets.iter().map(|near| near.iter().map(|&(key, _)| key)).collect(), pivots.len());
        let (unrelated, related) = Default::default();
        let mut vectors =
            Self { dimensions, values, queries: sources.into_iter().collect(), index, unrelated, related };
        let scattered = (0..UNRELATED_PAIRS)
            .map(|index| [0, 1].map(|side| FxBuildHasher.hash_one([index, side]) as usize % sizes[side]));
        let cosines: Vec<_> = scattered.map(|pair| (vectors.cosine(&Bead::of_pair(pair)), 1.0)).collect();
        vectors.unrelated = Spread::of(&cosines, USUAL_UNRELATED);
        vectors.calibrate(&[]);
        Some(vectors)
    }

    fn of_group(&self, side: usize, sentences: &Range<usize>) -> Vec<f32> {
        let values = &self.values[side][sentences.start * self.dimensions..sentences.end * self.dimensions];
        sum(values.chunks(self.dimensions), self.dimensions)
    }

    fn cosine(&self, bead: &Bead) -> f32 {
        let [source, target] = [0, 1].map(|side| self.of_group(side, &bead.0[side]));
        dot(&source, &target) / (norm(&source) * norm(&target))
    }

    /// Learns what cosines translations have, from weighted pairs.
    pub(crate) fn calibrate(&mut self, pairs: &[(Bead, f32)]) {
        let Spread { mean, variance } = self.unrelated;
        let cosines: Vec<_> = pairs.par_iter().map(|(bead, weight)| (self.cosine(bead), *weight)).collect();
        self.related =
            Spread::of(&cosines, Spread { mean: mean + ASSUMED_SEPARATION * variance.sqrt(), variance });
    }

    /// The log likelihood ratio of two normal distributions with a common variance, scaled up for larger beads.
    pub(crate) fn evidence(&self, bead: &Bead) -> f32 {
        let (low, high) = (self.unrelated, self.related);
        let slope = (high.mean - low.mean).max(0.0) / (0.5 * (low.variance + high.variance));
        let size = (0.5 * (bead.0[0].len() + bead.0[1].len()) as f32).sqrt();
        size * slope * (self.cosine(bead) - low.mean - BREAK_EVEN * (high.mean - low.mean))
    }

    pub(crate) fn search(
        &self,
        document: &Document,
        count: usize,
        budget: usize,
        progress: &Progress,
    ) -> Result<Vec<[usize; 2]>> {
        self.index.search(document, |source| self.queries[source].to_vec(), count, budget, progress)
    }
}
