//! A pair's forest with its features. It turns weights into block scores, and block counts into gradients.

use ssmt_align::WordFacts;
use ssmt_base::{Link, Ragged};

use crate::blocks::{Block, blocks};
use crate::chart::Chart;
use crate::classes::Classes;
use crate::forest::{Forest, Pruning};
use crate::layout::Layout;
use crate::link_features::LinkFeatures;
use crate::semiring::{Best, Weight};
use ssmt_boost::sigmoid;

/// Links to which the trees give a lower probability are in no block, which keeps the forest small.
const MIN_PROBABILITY: f32 = 0.03;

pub struct PairForest {
    pub links: Vec<Link>,
    /// Each link's probability according to the trees.
    pub probabilities: Vec<f32>,
    pub blocks: Vec<Block>,
    pub forest: Forest,
    /// The dense features, with a row of `width` for each link.
    dense: Vec<f32>,
    width: usize,
    indicators: Ragged<u32>,
    of_blocks: Ragged<(u32, f32)>,
}

impl PairForest {
    /// `log_odds` are the trees' for the links of `features`.
    pub fn new(
        words: &[Vec<WordFacts>; 2],
        features: &LinkFeatures,
        log_odds: &[f32],
        layout: &Layout,
        classes: &Classes,
    ) -> Self {
        let (mut links, mut probabilities, mut dense, mut indicators) =
            (vec![], vec![], vec![], Ragged::default());
        let rows = features.values.chunks(layout.scales.len());
        for ((&link, row), &log_odds) in features.links.iter().zip(rows).zip(log_odds) {
            let probability = sigmoid(log_odds);
            if probability >= MIN_PROBABILITY {
                links.push(link);
                probabilities.push(probability);
                dense.push(log_odds);
                let standardised =
                    row.iter().zip(&layout.scales).map(|(value, [mean, scale])| (value - mean) * scale);
                dense.extend(standardised.map(|value| value.clamp(-5.0, 5.0)));
                let linked = [0, 1].map(|side| &words[side][link[side] as usize]);
                indicators.push(layout.of_link(classes, linked));
            }
        }
        let blocks = blocks(&links);
        let lengths = words.each_ref().map(Vec::len);
        let forest = Forest::build(lengths, &links, &probabilities, &blocks, Pruning::default());
        let of_blocks = blocks.iter().map(|block| layout.of_block(block, words, &features.rates)).collect();
        Self { links, probabilities, blocks, forest, dense, width: layout.dense(), indicators, of_blocks }
    }

    pub fn block_scores(&self, weights: &[f64]) -> Vec<f64> {
        let of_link = |(row, indicators): (&[f32], &[u32])| {
            // Four separate sums can be vectorised. The compiler may not reorder a single floating-point sum.
            let mut sums = [0.0; 4];
            for (values, weights) in row.chunks(4).zip(weights.chunks(4)) {
                for ((sum, &value), weight) in sums.iter_mut().zip(values).zip(weights) {
                    *sum += f64::from(value) * weight;
                }
            }
            sums.iter().sum::<f64>()
                + indicators.iter().map(|&feature| weights[feature as usize]).sum::<f64>()
        };
        let links: Vec<_> = self.dense.chunks(self.width).zip(self.indicators.iter()).map(of_link).collect();
        let of_block = |(block, features): (&Block, &[(u32, f32)])| {
            let own = features.iter().map(|&(feature, value)| weights[feature as usize] * f64::from(value));
            block.links().iter().map(|&link| links[link as usize]).sum::<f64>() + own.sum::<f64>()
        };
        self.blocks.iter().zip(self.of_blocks.iter()).map(of_block).collect()
    }

    /// For each link, the sum of the `amounts` of the blocks that hold it.
    fn by_link(&self, amounts: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.links.len()];
        for (block, amount) in self.blocks.iter().zip(amounts) {
            block.links().iter().for_each(|&link| sums[link as usize] += amount);
        }
        sums
    }

    /// Adds each block's features, times its amount, to `sums`.
    pub fn add_features(&self, amounts: &[f64], sums: &mut [f64]) {
        let links = self.dense.chunks(self.width).zip(self.indicators.iter());
        for ((row, indicators), amount) in links.zip(self.by_link(amounts)) {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += amount * f64::from(value));
            indicators.iter().for_each(|&feature| sums[feature as usize] += amount);
        }
        for (features, amount) in self.of_blocks.iter().zip(amounts) {
            features.iter().for_each(|&(feature, value)| sums[feature as usize] += amount * f64::from(value));
        }
    }

    /// The log of the partition function, and each block's posterior.
    pub fn sum(&self, scores: &[f64]) -> (f64, Vec<f64>) {
        let weights: Vec<_> = scores.iter().map(|&score| Weight::exp(score)).collect();
        let chart = Chart::new(&self.forest, &weights);
        (chart.total.ln(), chart.block_totals().into_iter().map(|total| total.over(chart.total)[0]).collect())
    }

    /// The best alignment's score, and 1 for each of its blocks.
    pub fn best(&self, scores: &[f64]) -> (f64, Vec<f64>) {
        let weights: Vec<_> = scores.iter().copied().map(Best).collect();
        let chart = Chart::new(&self.forest, &weights);
        let mut amounts = vec![0.0; scores.len()];
        chart.best_blocks().into_iter().for_each(|block| amounts[block] = 1.0);
        (chart.total.0, amounts)
    }

    /// The posterior probability of each link.
    pub fn posteriors(&self, weights: &[f64]) -> Vec<f64> {
        self.by_link(&self.sum(&self.block_scores(weights)).1)
    }

    /// Whether each link is in the best alignment.
    pub fn viterbi(&self, weights: &[f64]) -> Vec<bool> {
        let (_, chosen) = self.best(&self.block_scores(weights));
        self.by_link(&chosen).into_iter().map(|amount| amount > 0.0).collect()
    }
}
