//! The exact search for the highest corpus score along a line of weights (Och 2003).

use rayon::prelude::*;

use crate::envelope::upper_envelope;
use crate::metric::Statistics;
use crate::pool::Pool;

/// If the best interval is unbounded, the step goes this share past its one end, to stay near the known weights.
const OVERSHOOT: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The length of the step, as a multiple of the direction.
    pub size: f64,
    /// The metric's score after the step.
    pub score: f64,
}

/// The step from the weights along the direction, forwards or backwards, that gives the pool's highest score.
/// It ends in the middle of the best interval, or of the nearest among equally good ones.
pub fn line_search(pool: &Pool, weights: &[f32], direction: &[f32]) -> Step {
    Point::new(pool, weights.to_vec()).search(direction)
}

/// Weights with the candidates' scores under them, which all line searches from this point share.
pub struct Point<'a> {
    pub weights: Vec<f32>,
    pub score: f64,
    pool: &'a Pool,
    scores: Vec<Vec<f32>>,
}

impl<'a> Point<'a> {
    pub fn new(pool: &'a Pool, weights: Vec<f32>) -> Self {
        let mut scores = vec![Vec::new(); pool.sentences.len()];
        let sentences = pool.sentences.par_iter().zip(&mut scores);
        let best = sentences.map(|(sentence, scores)| sentence.best(&weights, scores));
        Self { score: best.sum::<Statistics>().score(), weights, pool, scores }
    }

    pub fn search(&self, direction: &[f32]) -> Step {
        let sentences = self.pool.sentences.par_iter().zip(&self.scores);
        let envelopes: Vec<_> = sentences
            .map_init(Vec::new, |slopes, (sentence, scores)| {
                sentence.score(direction, slopes);
                upper_envelope(scores, slopes)
            })
            .collect();
        let (mut total, mut changes) = (Statistics::default(), Vec::new());
        for (sentence, envelope) in self.pool.sentences.iter().zip(&envelopes) {
            total = total + sentence.statistics(envelope.first().map_or(0, |line| line.candidate));
            let neighbours = envelope.iter().zip(envelope.iter().skip(1));
            changes.extend(neighbours.map(|(old, new)| (new.start, sentence, old.candidate, new.candidate)));
        }
        changes.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut best = Step { size: 0.0, score: f64::NEG_INFINITY };
        let mut consider = |from: f64, to: f64, total: Statistics| {
            let step = Step { size: inside(from, to), score: total.score() };
            if (step.score, -step.size.abs()) > (best.score, -best.size.abs()) {
                best = step;
            }
        };
        let mut from = f64::NEG_INFINITY;
        for (at, sentence, before, after) in changes {
            if at > from {
                consider(from, at, total);
            }
            total = (total + sentence.statistics(after)).combine(sentence.statistics(before), |a, b| a - b);
            from = at;
        }
        consider(from, f64::INFINITY, total);
        best
    }
}

fn inside(from: f64, to: f64) -> f64 {
    match (from.is_finite(), to.is_finite()) {
        (true, true) => from.midpoint(to),
        (true, false) => from + OVERSHOOT * (1.0 + from.abs()),
        (false, true) => to - OVERSHOOT * (1.0 + to.abs()),
        (false, false) => 0.0,
    }
}
