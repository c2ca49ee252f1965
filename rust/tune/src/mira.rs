//! Batch k-best MIRA (Cherry and Foster 2012).

use std::array;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use ssmt_base::{Progress, Result};

use crate::candidates::{Candidates, NgramMatches, first_best};
use crate::metric::{CharacterNgrams, ORDERS, Statistics, fourth_root};
use crate::pool::Pool;

/// MIRA's C caps the step of one update, as a multiple of the feature difference. Moses' `kbmira` has the same
/// default.
const C: f64 = 0.01;
/// MIRA makes this many passes over the pool. The weights of the best pass are kept.
const EPOCHS: usize = 30;
/// The background corpus decays by this factor after each sentence, so it reflects about the last thousand.
const DECAY: f64 = 0.999;
/// These are the statistics of a perfect four-word translation. They are added to the background so that no count is
/// zero.
const PRIOR: Statistics = Statistics {
    matches: [4.0, 3.0, 2.0, 1.0],
    ngrams: [4.0, 3.0, 2.0, 1.0],
    reference_length: 4.0,
    characters: CharacterNgrams { matches: 0.0, hypothesis: 0.0, reference: 0.0 },
};

/// Gives the averaged weights of the epoch with the highest score on the pool, at the scale that MIRA found.
pub fn mira(pool: &Pool, weights: &[f32], seed: u64, progress: &Progress) -> Result<Vec<f32>> {
    pool.check_weights(weights)?;
    let mut sentences: Vec<_> =
        pool.sentences.iter().filter(|sentence| !sentence.overlaps.is_empty()).collect();
    let mut best = (f64::NEG_INFINITY, weights.to_vec());
    if sentences.is_empty() {
        return Ok(best.1);
    }
    progress.begin("tuning", EPOCHS * sentences.len());
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut learner =
        Learner { weights: weights.to_vec(), sums: vec![0.0; weights.len()], ..Default::default() };
    let mut evaluate = |average: Vec<f32>| {
        let score = pool.score(&average);
        if score > best.0 {
            best = (score, average);
        }
    };
    let mut previous = None;
    for _ in 0..EPOCHS {
        sentences.shuffle(&mut rng);
        // Learning is serial, so the other threads meanwhile compute the score of the previous epoch's weights.
        let epoch = || {
            sentences.iter().try_for_each(|sentence| {
                learner.learn(sentence);
                progress.advance(1)
            })
        };
        rayon::join(epoch, || previous.map(&mut evaluate)).0?;
        previous = Some(learner.average());
    }
    previous.map(evaluate);
    Ok(best.1)
}

#[derive(Default)]
struct Learner {
    weights: Vec<f32>,
    /// The sums of the weights after each step, for averaging.
    sums: Vec<f64>,
    steps: usize,
    /// The decayed statistics of earlier hope candidates.
    background: Statistics,
    gains: Gains,
    hopes: Vec<f32>,
    fears: Vec<f32>,
}

impl Learner {
    fn learn(&mut self, sentence: &Candidates) {
        let gains = self.gains.of(sentence, self.background + PRIOR);
        sentence.score(&self.weights, &mut self.hopes);
        self.fears.clone_from(&self.hopes);
        for ((hope, fear), gain) in self.hopes.iter_mut().zip(&mut self.fears).zip(gains) {
            *hope += gain;
            *fear -= gain;
        }
        let (hope, fear) = (first_best(&self.hopes), first_best(&self.fears));
        let differences = (0..self.weights.len()).map(|feature| {
            f64::from(sentence.feature(hope, feature)) - f64::from(sentence.feature(fear, feature))
        });
        let margin: f64 =
            differences.clone().zip(&self.weights).map(|(by, &weight)| by * f64::from(weight)).sum();
        let loss = f64::from(gains[hope] - gains[fear]) - margin;
        if loss > 0.0 {
            let step = C.min(loss / differences.clone().map(|by| by * by).sum::<f64>());
            self.weights.iter_mut().zip(differences).for_each(|(weight, by)| *weight += (step * by) as f32);
        }
        self.background = self.background.combine(sentence.statistics(hope), |old, new| old * DECAY + new);
        self.sums.iter_mut().zip(&self.weights).for_each(|(sum, &weight)| *sum += f64::from(weight));
        self.steps += 1;
    }

    fn average(&self) -> Vec<f32> {
        self.sums.iter().map(|sum| (sum / self.steps as f64) as f32).collect()
    }
}

/// A candidate's gain is the score of the background with it added, times their reference length, which keeps
/// differences in gain independent of the background's size.
///
/// Its BLEU is a product of one factor for the length and one for each order's matches. Candidates share few
/// values of these, so the roots and exponentials are taken once a value.
#[derive(Default)]
struct Gains {
    /// For each length, the factor of the whole gain and that of its BLEU.
    length_factors: Vec<[f64; 2]>,
    match_factors: Vec<[f64; ORDERS]>,
    gains: Vec<f32>,
}

impl Gains {
    /// Returns the gains relative to the first candidate's, so that single precision is enough.
    fn of(&mut self, sentence: &Candidates, background: Statistics) -> &[f32] {
        self.length_factors.clear();
        self.match_factors.clear();
        for count in 0..=sentence.longest {
            let total = background
                + sentence.statistics_of(NgramMatches {
                    matches: [count; ORDERS],
                    length: count,
                    ..Default::default()
                });
            self.length_factors
                .push([total.reference_length * total.verbosity_penalty(), total.length_factor()]);
            self.match_factors.push(array::from_fn(|order| fourth_root(total.matches[order])));
        }
        let gain = |overlap: &NgramMatches| {
            let factors = (0..ORDERS).map(|order| self.match_factors[overlap.matches[order] as usize][order]);
            let [scale, of_length] = self.length_factors[overlap.length as usize];
            let characters = background.characters.combine(overlap.characters, |a, b| a + b);
            scale * (of_length * factors.product::<f64>() + characters.weighted_chrf())
        };
        let first = gain(&sentence.overlaps[0]);
        self.gains.clear();
        self.gains.extend(sentence.overlaps.iter().map(|overlap| (gain(overlap) - first) as f32));
        &self.gains
    }
}
