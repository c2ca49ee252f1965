//! Minimum risk training: gradient ascent on the metric of the expected statistics.
//!
//! The objective is smooth and has a prior, so it fits the noise of a small dev set less than MIRA and MERT do.

use rayon::prelude::*;
use ssmt_base::{Progress, Result};

use crate::candidates::Candidates;
use crate::metric::Statistics;
use crate::pool::Pool;

/// Scores are multiplied by this before the softmax, which brings the expected translation near the best one.
const SHARPNESS: f32 = 2.0;
/// A candidate with lower log odds against the best one is ignored.
const LEAST_LOG_ODDS: f32 = -12.0;
const STEPS: usize = 40;
/// The learning rate falls linearly from this to zero.
const RATE: f64 = 0.06;
/// The decay of Adam's two moments. They are short, since there are few steps.
const DECAYS: [f64; 2] = [0.7, 0.95];
/// Adam's step is damped for slopes below this, so that a feature without evidence stays where it is.
const FLAT_SLOPE: f64 = 1e-3;
/// The precision of the Gaussian prior, which is divided by the references' words.
const PRIOR_PRECISION: f64 = 1_000.0;
/// The lists show only what lies near the weights that made them, so a pull of this strength keeps a round near its start.
const START_PRECISION: f64 = 0.3;
/// A feature that seldom varies is treated as if it had this spread.
const LEAST_SPREAD: f64 = 0.5;

/// Each candidate's probability, in place of its score.
fn softmax(scores: &mut [f32]) {
    let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let odds = |score: f32| {
        Some(SHARPNESS * (score - highest))
            .filter(|&log_odds| log_odds > LEAST_LOG_ODDS)
            .map_or(0.0, f32::exp)
    };
    scores.iter_mut().for_each(|score| *score = odds(*score));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

fn likely(probabilities: &[f32]) -> impl Iterator<Item = (usize, f64)> + Clone {
    probabilities
        .iter()
        .map(|&probability| f64::from(probability))
        .enumerate()
        .filter(|candidate| candidate.1 > 0.0)
}

/// The metric of the expected statistics, and its gradient with respect to the weights.
pub fn expected_score(pool: &Pool, weights: &[f32]) -> (f64, Vec<f64>) {
    let distribution = |sentence: &Candidates| {
        let mut probabilities = Vec::new();
        sentence.score(weights, &mut probabilities);
        softmax(&mut probabilities);
        let shares =
            likely(&probabilities).map(|(at, probability)| sentence.statistics(at).scaled(probability));
        (shares.sum::<Statistics>(), probabilities)
    };
    let distributions: Vec<_> = pool.sentences.par_iter().map(distribution).collect();
    let total: Statistics = distributions.iter().map(|(expected, _)| *expected).sum();
    let slopes = total.slopes();
    let gradient = |(sentence, (expected, probabilities)): (&Candidates, &(Statistics, Vec<f32>))| {
        let (mean, mut shares) = (expected.dot(&slopes), vec![0.0; probabilities.len()]);
        for (at, probability) in likely(probabilities) {
            shares[at] = (probability * (sentence.statistics(at).dot(&slopes) - mean)) as f32 * SHARPNESS;
        }
        sentence.feature_sums(&shares)
    };
    // The sentences are summed in order, so that the result does not depend on the threads.
    let parts: Vec<_> = pool.sentences.par_iter().zip(&distributions).map(gradient).collect();
    let sum = |feature: usize| parts.iter().map(|part| f64::from(part[feature])).sum();
    (total.score(), (0..weights.len()).map(sum).collect())
}

/// Each feature's standard deviation within the lists.
fn spreads(pool: &Pool, features: usize) -> Vec<f64> {
    let of_sentence = |sentence: &Candidates| {
        let count = sentence.overlaps.len();
        let variance = |feature| {
            let values = (0..count).map(|at| f64::from(sentence.feature(at, feature)));
            let mean = values.clone().sum::<f64>() / count.max(1) as f64;
            values.map(|value| (value - mean).powi(2)).sum::<f64>() / count.max(1) as f64
        };
        Vec::from_iter((0..features).map(variance))
    };
    let parts: Vec<_> = pool.sentences.par_iter().map(of_sentence).collect();
    (0..features)
        .map(|feature| (parts.iter().map(|part| part[feature]).sum::<f64>() / parts.len() as f64).sqrt())
        .collect()
}

/// Starts from `weights`, and keeps near `prior`. The steps are Adam's, and smaller for a feature with a wider spread.
pub fn minimum_risk(pool: &Pool, weights: &[f32], prior: &[f32], progress: &Progress) -> Result<Vec<f32>> {
    pool.check_weights(weights)?;
    pool.check_weights(prior)?;
    progress.begin("tuning", STEPS);
    let spreads = spreads(pool, weights.len());
    let words: f64 = pool.sentences.iter().map(|sentence| sentence.statistics(0).reference_length).sum();
    let (start, mut weights, mut moments) = (weights, weights.to_vec(), vec![[0.0; 2]; weights.len()]);
    for step in 0..STEPS {
        let (_, gradient) = expected_score(pool, &weights);
        let rate = RATE * (1.0 - step as f64 / STEPS as f64);
        for (at, weight) in weights.iter_mut().enumerate() {
            let spread = spreads[at].max(LEAST_SPREAD);
            let slope = gradient[at]
                - PRIOR_PRECISION / words.max(1.0) * f64::from(*weight - prior[at])
                - START_PRECISION * spread * f64::from(*weight - start[at]);
            let [mean, square] = [0, 1].map(|moment| {
                let (value, decay) = (&mut moments[at][moment], DECAYS[moment]);
                *value = decay * *value + (1.0 - decay) * slope.powi(moment as i32 + 1);
                *value / (1.0 - decay.powi(step as i32 + 1))
            });
            *weight += (rate * mean / (square.sqrt() + FLAT_SLOPE) / spread.sqrt()) as f32;
        }
        progress.advance(1)?;
    }
    Ok(weights)
}
