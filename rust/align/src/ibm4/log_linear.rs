//! EMD: IBM model 4's sub-models, and a few others, in a log-linear model (Fraser and Marcu 2006).

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};
use ssmt_base::Link;

use super::factor::{Factor, NULL};
use super::{Ibm4, Model};
use crate::hmm::Evidence;
use crate::inference::Inference;
use crate::matrix::Matrix;
use crate::parameters::Parameters;
use crate::profile::Profile;

/// This is added to a posterior before its logarithm is taken, so that no feature can rule out a link.
const POSTERIOR_FLOOR: f32 = 0.05;
/// This bounds the logarithm of a factor, so that the products of a change stay finite at any weights.
const WIDEST_SCORE: f32 = 30.0;

/// The weight of each feature. The first six features are the log probabilities of IBM model 4's sub-models.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Weights {
    translation: f32,
    null: f32,
    fertility: f32,
    insertion: f32,
    head: f32,
    non_head: f32,
    /// The number of links.
    links: f32,
    /// The number of given words without a link.
    unlinked: f32,
    /// The other direction's translation table.
    reverse_translation: f32,
    /// The other direction's HMM posterior of each link.
    reverse_hmm: f32,
    /// That HMM's higher posterior for linking the same given word to an adjacent emitted word.
    reverse_neighbour: f32,
}

impl Weights {
    /// With these weights, the log-linear model is IBM model 4.
    pub const IBM4: Self = Self {
        translation: 1.0,
        null: 1.0,
        fertility: 1.0,
        insertion: 1.0,
        head: 1.0,
        non_head: 1.0,
        links: 0.0,
        unlinked: 0.0,
        reverse_translation: 0.0,
        reverse_hmm: 0.0,
        reverse_neighbour: 0.0,
    };
}

pub struct LogLinear {
    weights: Weights,
    /// The other direction's HMM.
    reverse: Parameters,
}

impl LogLinear {
    pub fn new(weights: Weights, reverse: &Parameters) -> Self {
        let mut reverse = Parameters { supervision: None, ..reverse.clone() };
        (reverse.ibm4, reverse.counts.ibm4) = (None, None);
        Self { weights, reverse }
    }

    /// The evidence and posteriors of the direction that does not emit `side`.
    pub fn run_reverse<'a>(
        &self,
        level: Level,
        side: usize,
        (words, forced): ([&[&Profile]; 2], &[Link]),
        inference: &'a mut Inference,
    ) -> (&'a Evidence, &'a Matrix) {
        let profiles: [Vec<_>; 2] = [0, 1].map(|side| {
            words[side].iter().map(|word| Profile::new(&self.reverse.lexicon, side, word.form)).collect()
        });
        let [source, target]: [Vec<_>; 2] = profiles.each_ref().map(|profiles| profiles.iter().collect());
        let sides = if side == 0 { &[1] } else { &[0] };
        dispatch!(level, simd => inference.run(simd, &self.reverse, sides, [&source, &target], forced));
        (&inference.emissions.evidence[1 - side], &inference.posteriors[1 - side])
    }
}

impl Ibm4 {
    /// [`Self::climb`] with weighted factors.
    pub fn climb_weighted(
        &mut self,
        (model, log_linear): (&Model, &LogLinear),
        evidence: &Evidence,
        (reverse, reverse_posteriors): (&Evidence, &Matrix),
        posteriors: &mut Matrix,
    ) {
        let weights = &log_linear.weights;
        let ln = |value: f32| value.max(f32::MIN_POSITIVE).ln();
        let log = |factor| ln(model.probability(&self.words, evidence, factor));
        let floored = |posterior: f32| (posterior + POSTERIOR_FLOOR).ln();
        let score_link = |word: usize, cept: usize| {
            let translation = log(Factor::Translation { word, cept });
            if cept == NULL {
                return weights.null * translation;
            }
            let reverse_hmm =
                |word: usize| reverse_posteriors.row(cept - 1).get(word).copied().unwrap_or(0.0);
            let neighbour = reverse_hmm(word.wrapping_sub(1)).max(reverse_hmm(word + 1));
            weights.translation * translation
                + weights.links
                + weights.reverse_translation * ln(reverse.links.row(cept - 1)[word])
                + weights.reverse_hmm * floored(reverse_hmm(word))
                + weights.reverse_neighbour * floored(neighbour)
        };
        let bounded = |score: f32| score.clamp(-WIDEST_SCORE, WIDEST_SCORE).exp();

        // Hill climbing tries only the candidate links, and each many times, so they are scored once here.
        let mut links = Matrix::default();
        links.reset(posteriors.rows(), posteriors.columns() + 1);
        for (word, cepts) in self.candidates.cepts.iter().enumerate() {
            cepts.iter().for_each(|&cept| links.row_mut(word)[cept] = bounded(score_link(word, cept)));
        }
        self.search.climb(&self.candidates.cepts, &|factor| match factor {
            Factor::Translation { word, cept } => links.row(word)[cept],
            Factor::Fertility { size: 0, .. } => bounded(weights.fertility * log(factor) + weights.unlinked),
            Factor::Fertility { .. } | Factor::Surplus => bounded(weights.fertility * log(factor)),
            Factor::Insertion { .. } => bounded(weights.insertion * log(factor)),
            Factor::Head { .. } => bounded(weights.head * log(factor)),
            Factor::NonHead { .. } => bounded(weights.non_head * log(factor)),
        });
        self.search.fill_posteriors(posteriors);
    }
}
