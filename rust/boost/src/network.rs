//! A neural network with one hidden layer, for the same rows as the trees and with the same prior.
//!
//! It adds up many weak features, which trees do badly, so the mean of the two is better than either.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Progress, Result};

use crate::{prior, sigmoid};

/// The number of rectified hidden units, which fill two SIMD vectors. Stored models depend on it.
const HIDDEN: usize = 32;
/// Inputs are standardised, and then cut off at this many standard deviations.
const FURTHEST: f32 = 4.0;
// Adam takes this many steps, on batches of this many rows. Its learning rate falls from this one to zero.
const STEPS: usize = 1000;
const BATCH: usize = 64;
const LEARNING_RATE: f32 = 6e-3;
// With few labels, a network needs both weight decay and dropout of its inputs.
const WEIGHT_DECAY: f32 = 0.2;
const DROPOUT: f32 = 0.4;

/// A weight for each hidden unit. A network has one for each feature, then its biases and its output weights.
pub type Weights = [f32; HIDDEN];
/// A feature's mean and inverse standard deviation.
pub type Scale = [f32; 2];

/// The scale of each of the `width` features of `rows`.
pub fn scales<'a>(rows: impl Iterator<Item = &'a [f32]> + Clone, width: usize) -> Vec<Scale> {
    let count = rows.clone().count().max(1) as f64;
    let scale = |feature: usize| {
        let values = rows.clone().map(|row| f64::from(row[feature]));
        let mean = values.clone().sum::<f64>() / count;
        let deviation = (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        [mean as f32, if deviation > 1e-6 { (1.0 / deviation) as f32 } else { 0.0 }]
    };
    (0..width).map(scale).collect()
}

/// The number of [`Weights`] in a network for `width` features.
pub fn size(width: usize) -> usize {
    width + 2
}

#[inline(always)]
fn standardised(row: &[f32], scales: &[Scale]) -> impl Iterator<Item = f32> {
    row.iter().zip(scales).map(|(value, [mean, scale])| ((value - mean) * scale).clamp(-FURTHEST, FURTHEST))
}

#[inline(always)]
fn load<S: Simd>(simd: S, weights: &Weights) -> [f32x16<S>; 2] {
    let (low, high) = weights.split_at(HIDDEN / 2);
    [f32x16::from_slice(simd, low), f32x16::from_slice(simd, high)]
}

/// The hidden units' values, and what the network adds to the prior log odds.
#[inline(always)]
fn forward<S: Simd>(simd: S, network: &[Weights], inputs: &[f32]) -> (Weights, f32) {
    let [mut low, mut high] = load(simd, &network[inputs.len()]);
    for (weights, &input) in network.iter().zip(inputs) {
        let weights = load(simd, weights);
        (low, high) = (weights[0].mul_add(input, low), weights[1].mul_add(input, high));
    }
    let (low, high, output) = (low.max(0.0), high.max(0.0), load(simd, &network[inputs.len() + 1]));
    let mut hidden = [0.0; HIDDEN];
    hidden[..HIDDEN / 2].copy_from_slice(low.as_slice());
    hidden[HIDDEN / 2..].copy_from_slice(high.as_slice());
    (hidden, (low * output[0] + high * output[1]).reduce_sum())
}

#[inline(always)]
fn add_scaled(sums: &mut Weights, terms: &Weights, factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Adds the gradient of one row's logistic loss.
#[inline(always)]
fn backward<S: Simd>(
    simd: S,
    network: &[Weights],
    (inputs, prior, label): (&[f32], f32, f32),
    gradient: &mut [Weights],
) {
    let (hidden, output) = forward(simd, network, inputs);
    let (error, mut of_hidden) = (sigmoid(prior + output) - label, network[inputs.len() + 1]);
    of_hidden
        .iter_mut()
        .zip(hidden)
        .for_each(|(weight, unit)| *weight *= if unit > 0.0 { error } else { 0.0 });
    for (sums, &input) in gradient.iter_mut().zip(inputs) {
        add_scaled(sums, &of_hidden, input);
    }
    add_scaled(&mut gradient[inputs.len()], &of_hidden, 1.0);
    add_scaled(&mut gradient[inputs.len() + 1], &hidden, error);
}

/// The log odds of each row, as the mean over `networks`, which lie end to end.
pub fn predict(networks: &[Weights], rows: &[f32], scales: &[Scale]) -> Vec<f32> {
    let (networks, mut inputs) = (networks.chunks(size(scales.len())), Vec::new());
    let mut scores = Vec::with_capacity(rows.len() / scales.len());
    dispatch!(Level::new(), simd => {
        for row in rows.chunks(scales.len()) {
            inputs.clear();
            inputs.extend(standardised(row, scales));
            let mut sum = 0.0;
            for network in networks.clone() {
                sum += forward(simd, network, &inputs).1;
            }
            scores.push(prior(row[0]) + sum / networks.len().max(1) as f32);
        }
    });
    scores
}

/// Fits a network that minimises the logistic loss. `labels` are from 0 to 1, one for each row.
pub fn fit(
    rows: &[&[f32]],
    labels: &[f32],
    scales: &[Scale],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Weights>> {
    let (width, mut rng) = (scales.len(), Pcg64::seed_from_u64(seed));
    let mut network = vec![[0.0; HIDDEN]; size(width)];
    if rows.is_empty() {
        return Ok(network);
    }
    let spread = 1.0 / (width as f32).sqrt();
    network[..width].as_flattened_mut().fill_with(|| rng.random_range(-spread..spread));
    network[width + 1].fill_with(|| rng.random_range(-0.17..0.17));
    // Each row's dropout is a random stretch of this, which costs one random number and not one a feature.
    let masks: Vec<_> =
        (0..64 * width).map(|_| f32::from(rng.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT)).collect();
    let all_inputs: Vec<_> = rows.iter().flat_map(|row| standardised(row, scales)).collect();
    let (mut gradient, mut inputs) = (vec![[0.0; HIDDEN]; size(width)], vec![0.0; width]);
    let mut moments = [(); 2].map(|()| vec![0.0; size(width) * HIDDEN]);
    for step in 0..STEPS {
        dispatch!(Level::new(), simd => {
            for _ in 0..BATCH {
                let (row, mask) = (rng.random_range(0..rows.len()), &masks[rng.random_range(0..masks.len() - width)..]);
                for ((input, value), mask) in inputs.iter_mut().zip(&all_inputs[row * width..]).zip(mask) {
                    *input = value * mask;
                }
                backward(simd, &network, (&inputs, prior(rows[row][0]), labels[row]), &mut gradient);
            }
            adam_step(network.as_flattened_mut(), gradient.as_flattened_mut(), &mut moments, step);
        });
        progress.check()?;
    }
    Ok(network)
}

/// Moves the weights against `gradient`, and clears it.
#[inline(always)]
fn adam_step(weights: &mut [f32], gradient: &mut [f32], [means, squares]: &mut [Vec<f32>; 2], step: usize) {
    /// Adding this to each slope keeps an idle unit's moments clear of denormal numbers, which are slow.
    const TINY: f32 = 1e-12;
    let rate = LEARNING_RATE * (1.0 - step as f32 / STEPS as f32);
    let correction = 1.0 / (1.0 - 0.99_f32.powi(step as i32 + 1));
    for (((weight, slope), mean), square) in weights.iter_mut().zip(gradient).zip(means).zip(squares) {
        let slope = std::mem::take(slope) + TINY;
        *mean += 0.1 * (slope - *mean);
        *square += 0.01 * (slope * slope - *square);
        *weight -= rate * (*mean / ((*square * correction).sqrt() + 1e-6) + WEIGHT_DECAY * *weight);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let mut rng = Pcg64::seed_from_u64(1);
        let inputs: Vec<f32> = (0..5).map(|_| rng.random_range(-1.0..1.0)).collect();
        let mut network = vec![[0.0; HIDDEN]; size(inputs.len())];
        network.as_flattened_mut().fill_with(|| rng.random_range(-0.5..0.5));
        let mut gradient = vec![[0.0; HIDDEN]; network.len()];
        dispatch!(Level::new(), simd => backward(simd, &network, (&inputs, 0.3, 1.0), &mut gradient));
        for (index, slope) in gradient.as_flattened().iter().enumerate() {
            let loss = |change: f32| {
                let mut moved = network.clone();
                moved.as_flattened_mut()[index] += change;
                -sigmoid(0.3 + dispatch!(Level::new(), simd => forward(simd, &moved, &inputs)).1).ln()
            };
            assert!(((loss(1e-3) - loss(-1e-3)) / 2e-3 - slope).abs() < 2e-3, "weight {index}");
        }
    }
}
