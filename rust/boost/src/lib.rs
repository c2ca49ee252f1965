//! Gradient-boosted trees, and a [`network`], that predict log odds. The first feature must be a prior probability.
//!
//! The trees are oblivious: all nodes of a level ask one question. That is a strong regulariser for few
//! labels, and sixteen rows go through a level in one vector operation.

pub mod network;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Progress, Result};

/// A tree has this many levels, so that its 32 leaves fill two SIMD vectors. Stored models depend on it.
const DEPTH: usize = 5;
const LEAVES: usize = 1 << DEPTH;
/// A feature's values are put in this many bins, so that a level's histogram stays in cache.
const BINS: usize = 32;
// A model has this many trees, each scaled by the learning rate. Many small steps overfit less than few.
pub const TREES: usize = 160;
const LEARNING_RATE: f32 = 0.09;
/// This L2 penalty on leaf values keeps a leaf with few rows near zero.
const LEAF_PENALTY: f32 = 3.0;
/// Each level of each tree tries this random share of the features, which is faster and varies the trees.
const TRIED_SHARE: f32 = 0.25;
// A row is sampled for a tree in proportion to its error, within these bounds, and weighted up to match.
// Most rows are easy, so this saves most of the time.
const CHANCE_PER_ERROR: f32 = 5.0;
const CHANCES: [f32; 2] = [0.03, 0.7];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tree {
    features: [u32; DEPTH],
    thresholds: [f32; DEPTH],
    leaves: [f32; LEAVES],
}

impl Tree {
    /// Whether it asks only about the first `width` features.
    pub fn fits(&self, width: usize) -> bool {
        self.features.iter().all(|&feature| (feature as usize) < width)
    }
}

/// The log odds that boosting starts from, so that a few labels change little. They are kept finite.
fn prior(posterior: f32) -> f32 {
    let share = posterior.clamp(0.0, 1.0) * 0.93 + 0.02;
    (share / (1.0 - share)).ln()
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The log odds of each row of `width` features.
pub fn predict(trees: &[Tree], rows: &[f32], width: usize) -> Vec<f32> {
    dispatch!(Level::new(), simd => predict_in_lanes(simd, trees, rows, width))
}

#[inline(always)]
fn predict_in_lanes<S: Simd>(simd: S, trees: &[Tree], rows: &[f32], width: usize) -> Vec<f32> {
    const LANES: usize = LEAVES / 2;
    let mut scores = Vec::with_capacity(rows.len() / width);
    let mut columns = vec![[0.0; LANES]; width];
    for rows in rows.chunks(LANES * width) {
        for (lane, row) in rows.chunks(width).enumerate() {
            columns.iter_mut().zip(row).for_each(|(column, &value)| column[lane] = value);
        }
        let mut sums = f32x16::load_array(simd, columns[0].map(prior));
        for tree in trees {
            // Each lane holds the positions of its leaf's four bytes, so one shuffle fetches all the leaves.
            let mut bytes = u32x16::splat(simd, 0x0302_0100);
            for level in 0..DEPTH {
                let values = f32x16::load_array_ref(simd, &columns[tree.features[level] as usize]);
                let step = 0x0404_0404_u32 << (DEPTH - 1 - level);
                bytes = values.simd_gt(tree.thresholds[level]).select(bytes + step, bytes);
            }
            let (low, high) = tree.leaves.split_at(LANES);
            sums += f32x16::from_slice(simd, low)
                .concat_swizzle_dyn(f32x16::from_slice(simd, high), bytes.to_bytes());
        }
        scores.extend_from_slice(&sums.as_slice()[..rows.len() / width]);
    }
    scores
}

/// The trees of several models, as one model that gives their mean.
pub fn averaged(models: &[Vec<Tree>]) -> Vec<Tree> {
    let share = |tree: &Tree| Tree { leaves: tree.leaves.map(|leaf| leaf / models.len() as f32), ..*tree };
    models.iter().flatten().map(share).collect()
}

struct Column {
    thresholds: Vec<f32>,
    /// By row, how many of the thresholds its value exceeds.
    bins: Vec<u8>,
}

impl Column {
    /// Half of the thresholds are quantiles, and half are evenly spaced: many features are mostly zero.
    fn new(values: Vec<f32>) -> Self {
        let mut sorted = values.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let quantile = |share: f32| sorted[(share * (sorted.len() - 1) as f32) as usize];
        let (low, high) = (quantile(0.005), quantile(0.995));
        let shares = (1..BINS / 2).map(|step| step as f32 / (BINS / 2) as f32);
        let mut thresholds: Vec<_> =
            shares.flat_map(|share| [quantile(share), low + share * (high - low)]).collect();
        thresholds.sort_unstable_by(f32::total_cmp);
        thresholds.dedup();
        let bin = |&value: &f32| thresholds.partition_point(|&threshold| value > threshold) as u8;
        Self { bins: values.iter().map(bin).collect(), thresholds }
    }
}

/// Sums of the loss's first and second derivatives.
type Sums = [f32; 2];

fn add(sums: &mut Sums, terms: Sums) {
    *sums = [sums[0] + terms[0], sums[1] + terms[1]];
}

/// Fits trees that minimise the logistic loss. `labels` are from 0 to 1, one for each row.
pub fn fit(rows: &[&[f32]], labels: &[f32], seed: u64, progress: &Progress) -> Result<Vec<Tree>> {
    fit_trees(TREES, rows, labels, seed, progress)
}

/// Like [`fit`], with `count` trees. Fewer trees take larger steps, and predict faster.
pub fn fit_trees(
    count: usize,
    rows: &[&[f32]],
    labels: &[f32],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Tree>> {
    let Some(width) = rows.first().map(|row| row.len()) else { return Ok(Vec::new()) };
    let columns: Vec<_> =
        (0..width).map(|feature| Column::new(rows.iter().map(|row| row[feature]).collect())).collect();
    let mut scores: Vec<_> = rows.iter().map(|row| prior(row[0])).collect();
    let mut rng = Pcg64::seed_from_u64(seed);
    let (mut trees, rate) = (Vec::new(), LEARNING_RATE * (TREES as f32 / count as f32));
    for _ in 0..count {
        let mut sample: Vec<(u32, Sums)> = Vec::new();
        for (row, (&score, label)) in (0..).zip(scores.iter().zip(labels)) {
            let probability = sigmoid(score);
            let chance = (CHANCE_PER_ERROR * (label - probability).abs()).clamp(CHANCES[0], CHANCES[1]);
            if rng.random::<f32>() < chance {
                let (gradient, curvature) = (label - probability, probability * (1.0 - probability));
                sample.push((row, [gradient / chance, curvature / chance]));
            }
        }
        let (mut tree, mut leaves) = (Tree::zeroed(), vec![0; rows.len()]);
        for level in 0..DEPTH {
            let splits = (0..width).filter(|_| rng.random::<f32>() < TRIED_SHARE).map(|feature| {
                let (gain, bin) = best_split(&columns[feature], &sample, &leaves, 1 << level);
                (gain, feature, bin)
            });
            let (_, feature, bin) = splits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            (tree.features[level], tree.thresholds[level]) =
                (feature as u32, columns[feature].thresholds[bin]);
            for (leaf, &own) in leaves.iter_mut().zip(&columns[feature].bins) {
                *leaf = 2 * *leaf + u8::from(usize::from(own) > bin);
            }
        }
        let mut sums = [[0.0; 2]; LEAVES];
        sample.iter().for_each(|&(row, terms)| add(&mut sums[usize::from(leaves[row as usize])], terms));
        tree.leaves = sums.map(|[gradient, curvature]| rate * gradient / (curvature + LEAF_PENALTY));
        scores.iter_mut().zip(leaves).for_each(|(score, leaf)| *score += tree.leaves[usize::from(leaf)]);
        trees.push(tree);
        progress.advance(1)?;
    }
    Ok(trees)
}

/// The gain of the best threshold of one feature for all `nodes` of a level, and its index.
fn best_split(column: &Column, sample: &[(u32, Sums)], leaves: &[u8], nodes: usize) -> (f32, usize) {
    let mut histogram = [[[0.0; 2]; BINS]; LEAVES / 2];
    for &(row, terms) in sample {
        let (node, bin) = (usize::from(leaves[row as usize]), usize::from(column.bins[row as usize]));
        add(&mut histogram[node % (LEAVES / 2)][bin % BINS], terms);
    }
    let score = |gradient: f32, curvature: f32| gradient * gradient / (curvature + LEAF_PENALTY);
    let mut gains = [0.0; BINS];
    for bins in &mut histogram[..nodes] {
        for bin in 1..BINS {
            let below = bins[bin - 1];
            add(&mut bins[bin], below);
        }
        let all = bins[BINS - 1];
        for (gain, low) in gains.iter_mut().zip(&*bins) {
            *gain += score(low[0], low[1]) + score(all[0] - low[0], all[1] - low[1]);
        }
    }
    let gains = gains.into_iter().zip(0..column.thresholds.len());
    gains.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}
