//! Sums over the forests of many sentence pairs, which are all that the training objective needs.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;
use ssmt_base::{Error, Link, Progress, Result};

use crate::chart::Chart;
use crate::pair_forest::PairForest;
use crate::semiring::{Dual, LeastLoss, Weight};

const PAIRS_PER_TASK: usize = 8;

/// A function of the weights θ. Each comes with its gradient.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expectation {
    /// log Z(θ).
    Partition,
    /// log Z(θ) over only the alignments that are nearest to the gold links.
    GoldPartition,
    /// The expected score.
    Score,
    /// The best alignment's score.
    BestScore,
}

pub struct Example {
    pub pair: PairForest,
    /// For each block, its number of wrong links less its number of sure ones. It is zero without gold links.
    pub losses: Vec<i32>,
}

#[derive(Clone)]
pub struct Forests {
    /// An entry is `None` for a pair that cannot be aligned.
    pub(crate) examples: Vec<Option<Arc<Example>>>,
    pub(crate) features: usize,
}

impl Example {
    /// The function's value, and the coefficient of each block's features in its gradient.
    fn expect(&self, what: Expectation, weights: &[f64]) -> (f64, Vec<f64>) {
        let (scores, forest) = (self.pair.block_scores(weights), &self.pair.forest);
        match what {
            Expectation::Partition => self.pair.sum(&scores),
            Expectation::BestScore => self.pair.best(&scores),
            Expectation::GoldPartition => {
                let weight = |(&score, &loss)| LeastLoss { loss, weight: Weight::exp(score) };
                let weights: Vec<_> = scores.iter().zip(&self.losses).map(weight).collect();
                let chart = Chart::new(forest, &weights);
                let LeastLoss { loss, weight: total } = chart.total;
                let share =
                    |block: LeastLoss| if block.loss == loss { block.weight.over(total)[0] } else { 0.0 };
                (total.ln(), chart.block_totals().into_iter().map(share).collect())
            }
            Expectation::Score => {
                let weights: Vec<_> = scores.iter().map(|&score| Dual::exp(score)).collect();
                let chart = Chart::new(forest, &weights);
                let mean = chart.total.over(chart.total)[1];
                // The gradient is E[φ] + Cov(φ, θ·φ).
                let amount = |block: Dual| {
                    let [posterior, with_score] = block.over(chart.total);
                    posterior + with_score - posterior * mean
                };
                (mean, chart.block_totals().into_iter().map(amount).collect())
            }
        }
    }
}

impl Forests {
    pub fn len(&self) -> usize {
        self.examples.len()
    }

    pub fn is_empty(&self) -> bool {
        self.examples.is_empty()
    }

    pub fn subset(&self, indexes: &[usize]) -> Self {
        let examples = indexes.iter().filter_map(|&index| self.examples.get(index).cloned()).collect();
        Self { examples, ..*self }
    }

    /// The sum over the pairs, and its gradient. Partial sums are added in order, whatever the threads.
    pub fn expect(&self, what: Expectation, weights: &[f64], progress: &Progress) -> Result<(f64, Vec<f64>)> {
        check_weights(weights, self.features)?;
        let part = |examples: &[Option<Arc<Example>>]| {
            let (mut value, mut gradient) = (0.0, vec![0.0; weights.len()]);
            for example in examples.iter().flatten() {
                let (own, amounts) = example.expect(what, weights);
                value += own;
                example.pair.add_features(&amounts, &mut gradient);
            }
            progress.check().map(|()| (value, gradient))
        };
        let parts: Vec<_> = self.examples.par_chunks(PAIRS_PER_TASK).map(part).collect::<Result<_>>()?;
        let (mut value, mut gradient) = (0.0, vec![0.0; weights.len()]);
        for (own, part) in parts {
            value += own;
            gradient.iter_mut().zip(part).for_each(|(sum, term)| *sum += term);
        }
        Ok((value, gradient))
    }

    /// For each pair's links, the posterior under `weights` and the trees' probability.
    pub fn posteriors(&self, weights: &[f64]) -> Result<Vec<Vec<(Link, f64, f32)>>> {
        check_weights(weights, self.features)?;
        let of_pair = |Example { pair, .. }: &Example| {
            let both = pair.posteriors(weights).into_iter().zip(&pair.probabilities);
            pair.links.iter().zip(both).map(|(&link, (posterior, &trees))| (link, posterior, trees)).collect()
        };
        Ok(self.examples.par_iter().map(|example| example.as_deref().map_or(Vec::new(), of_pair)).collect())
    }
}

pub fn check_weights(weights: &[f64], features: usize) -> Result<()> {
    if weights.len() == features && weights.iter().all(|weight| weight.is_finite()) {
        return Ok(());
    }
    Err(Error::Input(format!("the model needs {features} finite weights")))
}
