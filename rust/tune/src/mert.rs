//! Minimum error rate training (Och 2003): line searches along axes and random directions, with restarts.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use ssmt_base::{Progress, Result};

use crate::candidates::Candidates;
use crate::line_search::Point;
use crate::pool::Pool;

/// After the search from the given weights, this many more start from random points, since score has local optima.
const RESTARTS: usize = 8;
/// Each sweep tries this many random directions after the axes, so that weights can also change together.
const RANDOM_DIRECTIONS: usize = 10;
const MAX_SWEEPS: usize = 20;
/// A search ends when a sweep gains less than this many score points, which is too little to matter.
const TOLERANCE: f64 = 0.01;

/// Gives weights whose score on the pool is no lower than that of the given ones.
///
/// score says nothing about scale, nor about a feature that never tells two candidates apart. So such a feature
/// keeps its weight, and the other weights keep the sum of their magnitudes (or get 1, if it was 0).
pub fn mert(pool: &Pool, weights: &[f32], seed: u64, progress: &Progress) -> Result<Vec<f32>> {
    pool.check_weights(weights)?;
    progress.begin("tuning", 1 + RESTARTS);
    let mut search = Search::new(pool, weights, seed);
    let mut best = search.climb(Point::new(pool, weights.to_vec()), progress)?;
    for _ in 0..RESTARTS {
        let direction = search.random_direction();
        let start = search.moved(weights, &direction, 1.0);
        let top = search.climb(start, progress)?;
        if top.score > best.score {
            best = top;
        }
    }
    Ok(best.weights)
}

struct Search<'a> {
    pool: &'a Pool,
    feature_count: usize,
    /// The features whose weights may change.
    free: Vec<usize>,
    /// The sum of those weights' magnitudes. Every direction is scaled to it too.
    scale: f64,
    rng: Pcg64,
}

fn varies(sentence: &Candidates, feature: usize) -> bool {
    (1..sentence.overlaps.len()).any(|other| sentence.feature(other, feature) != sentence.feature(0, feature))
}

impl<'a> Search<'a> {
    fn new(pool: &'a Pool, weights: &[f32], seed: u64) -> Self {
        let is_free = |&feature: &usize| pool.sentences.par_iter().any(|sentence| varies(sentence, feature));
        let free: Vec<_> = (0..weights.len()).filter(is_free).collect();
        let magnitude: f64 = free.iter().map(|&feature| f64::from(weights[feature].abs())).sum();
        let scale = if magnitude > 0.0 { magnitude } else { 1.0 };
        Self { pool, feature_count: weights.len(), free, scale, rng: Pcg64::seed_from_u64(seed) }
    }

    fn climb(&mut self, mut point: Point<'a>, progress: &Progress) -> Result<Point<'a>> {
        for _ in 0..MAX_SWEEPS {
            let before = point.score;
            let mut directions: Vec<_> = self.free.iter().map(|&feature| self.axis(feature)).collect();
            directions.extend((0..RANDOM_DIRECTIONS).map(|_| self.random_direction()));
            for direction in directions {
                progress.check()?;
                let step = point.search(&direction);
                if step.score > point.score {
                    // Rounding the weights can miss a narrow interval, so the gain is measured again.
                    let moved = self.moved(&point.weights, &direction, step.size);
                    if moved.score > point.score {
                        point = moved;
                    }
                }
            }
            if point.score - before < TOLERANCE {
                break;
            }
        }
        progress.advance(1)?;
        Ok(point)
    }

    fn axis(&self, feature: usize) -> Vec<f32> {
        let values = self.free.iter().map(|&other| f64::from(other == feature)).collect();
        self.scaled(vec![0.0; self.feature_count], values)
    }

    fn random_direction(&mut self) -> Vec<f32> {
        let values = self.free.iter().map(|_| self.rng.random_range(-1.0..1.0)).collect();
        self.scaled(vec![0.0; self.feature_count], values)
    }

    fn moved(&self, weights: &[f32], direction: &[f32], size: f64) -> Point<'a> {
        let moved = |&feature: &usize| f64::from(weights[feature]) + size * f64::from(direction[feature]);
        Point::new(self.pool, self.scaled(weights.to_vec(), self.free.iter().map(moved).collect()))
    }

    /// Sets the free features' weights in proportion to the values, unless those are all zero.
    fn scaled(&self, mut weights: Vec<f32>, values: Vec<f64>) -> Vec<f32> {
        let magnitude: f64 = values.iter().map(|value| value.abs()).sum();
        if magnitude.is_normal() {
            for (&feature, value) in self.free.iter().zip(values) {
                weights[feature] = (value / magnitude * self.scale) as f32;
            }
        }
        weights
    }
}
