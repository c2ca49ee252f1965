//! Cross-validation on the labelled pairs. Each stage fits a model for each fold, and new pairs get their mean.

use rayon::prelude::*;
use ssmt_base::{Link, Progress, Result};
use ssmt_boost::Tree;

use crate::training::Gold;

/// Each model learns from four fifths of the labelled pairs.
const FOLDS: usize = 5;
/// A fold's model has this many trees in each stage. Twice as many are slower, and no better.
const TREES: usize = 80;

pub struct Folds<'a> {
    pub gold: &'a [Gold],
    /// The fold of each labelled pair.
    pub of_pairs: Vec<usize>,
    pub count: usize,
    seed: u64,
}

/// What one model learns from: the features of sure links and of wrong ones, labelled 1 and 0.
pub struct Examples<'a> {
    pub rows: Vec<&'a [f32]>,
    pub labels: Vec<f32>,
    pub seed: u64,
}

impl Examples<'_> {
    pub fn fit_trees(&self, progress: &Progress) -> Result<Vec<Tree>> {
        ssmt_boost::fit_trees(TREES, &self.rows, &self.labels, self.seed, progress)
    }
}

impl<'a> Folds<'a> {
    pub fn new(gold: &'a [Gold], seed: u64) -> Self {
        let count = FOLDS.min(gold.len());
        Self { gold, of_pairs: (0..gold.len()).map(|index| index % count).collect(), count, seed }
    }

    /// For each fold, a model of the other folds. `pairs` has each pair's links, with a row of `width` for each.
    pub fn fit_each<Model: Send>(
        &self,
        pairs: &[(&[Link], &[f32])],
        width: usize,
        progress: &Progress,
        fit: impl Fn(Examples) -> Result<Model> + Sync,
    ) -> Result<Vec<Model>> {
        progress.begin("scoring links", self.count * TREES);
        let fit_without = |fold: usize| {
            let others = pairs.iter().zip(self.gold).zip(&self.of_pairs).filter(|&(_, &own)| own != fold);
            let examples = others.flat_map(|(((links, rows), gold), _)| {
                rows.chunks(width).zip(links.iter().map(|&link| gold.credit(link)))
            });
            // A link that is only possible hardly changes the error rate, found or not, so it is no example.
            let (rows, labels) = examples.filter(|&(_, label)| label != 0.5).unzip();
            fit(Examples { rows, labels, seed: self.seed.wrapping_add(fold as u64) })
        };
        (0..self.count).into_par_iter().with_max_len(1).map(fit_without).collect()
    }
}
