//! Noise-contrastive estimation (Gutmann and Hyvärinen 2010), with AdaGrad rates for whole rows.
//!
//! A network learns to tell an outcome in its window from noise. Its score then is the logarithm of how much
//! likelier the outcome is there than in general. That needs no sum over outcomes, and is zero where little is known.

use fearless_simd::{f32x16, prelude::*};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::embeddings::Embeddings;
use crate::network::{Network, RADIUS, SLOTS, Window, activate, propagate};
use crate::noise::{DRAWS, Sample};
use crate::symbols::Symbols;
use crate::vector::{BLOCKS, Loaded, Vector, WIDTH, dot, plus_scaled};

/// These are AdaGrad's base learning rates for the input embeddings and for the outcome embeddings.
const INPUT_RATE: f32 = 0.08;
const OUTCOME_RATE: f32 = 0.06;
/// A word's embeddings start smaller, and learn more slowly, by this factor for each step from the window's middle.
const DISTANCE_DECAY: f32 = 0.7;
/// Input embeddings start as uniform random values up to these sizes. A word's is small, so its class leads at first.
const CLASS_INITIAL_RANGE: f32 = 0.15;
const WORD_INITIAL_RANGE: f32 = 0.045;
/// AdaGrad's sums of squared gradients start at this value, which bounds the first steps.
const INITIAL_SQUARES: f32 = 0.1;

#[derive(Clone, Copy)]
struct Rate {
    base: f32,
    /// The sum of the row's mean squared gradients.
    squares: f32,
}

#[derive(Clone)]
struct Layer {
    rows: Vec<Vector>,
    rates: Vec<Rate>,
}

impl Layer {
    /// Adds `amount` times `direction` at the row's AdaGrad rate. `square` is the mean square of that gradient.
    #[inline(always)]
    fn ascend<S: Simd>(&mut self, simd: S, row: usize, square: f32, amount: f32, direction: Loaded<S>) {
        let (rate, row) = (&mut self.rates[row], &mut self.rows[row]);
        rate.squares += square;
        row.store(plus_scaled(simd, row.load(simd), amount * rate.base / rate.squares.sqrt(), direction));
    }
}

#[derive(Clone)]
pub struct Learner {
    inputs: Layer,
    outcomes: Layer,
}

impl Learner {
    pub fn new(symbols: &Symbols, outcomes: usize, rng: &mut Pcg64) -> Self {
        let rate = |base| Rate { base, squares: INITIAL_SQUARES };
        let input = |row: usize| {
            let scale = DISTANCE_DECAY.powi((row / symbols.len()).abs_diff(RADIUS) as i32);
            let is_class = row % symbols.len() < symbols.first_word();
            let range = scale * if is_class { CLASS_INITIAL_RANGE } else { WORD_INITIAL_RANGE };
            (Vector::filled(|| range * (2.0 * rng.random::<f32>() - 1.0)), rate(scale * INPUT_RATE))
        };
        let (rows, rates) = (0..SLOTS * symbols.len()).map(input).unzip();
        let inputs = Layer { rows, rates };
        let (rows, rates) = (vec![Vector::filled(|| 0.0); outcomes], vec![rate(OUTCOME_RATE); outcomes]);
        Self { inputs, outcomes: Layer { rows, rates } }
    }

    #[inline(always)]
    pub fn prefetch(&self, window: &Window, samples: &[Sample]) {
        window.prefetch(&self.inputs.rows[..]);
        for sample in samples {
            let rows = &sample.outcomes[..sample.len];
            rows.iter().for_each(|&row| self.outcomes.rows[usize::from(row)].prefetch());
        }
    }

    /// Takes one step of gradient ascent. No outcome may occur in two of the samples.
    #[inline(always)]
    pub fn learn<S: Simd>(&mut self, simd: S, window: &Window, samples: &[Sample], decay: f32) {
        let sum = window.sum(simd, &self.inputs.rows[..]);
        let hidden = activate(simd, sum);
        let hidden_square = dot(hidden, hidden) / WIDTH as f32;
        let mut gradient = [f32x16::splat(simd, 0.0); BLOCKS];
        for sample in samples {
            for at in 0..sample.len {
                let row = usize::from(sample.outcomes[at]);
                let weights = self.outcomes.rows[row].load(simd);
                let posterior = 1.0 / (1.0 + DRAWS as f32 * (-dot(hidden, weights)).exp());
                let label = f32::from(u8::from(at == 0));
                let slope = label - (label + f32::from(sample.draws[at])) * posterior;
                gradient = plus_scaled(simd, gradient, slope, weights);
                self.outcomes.ascend(simd, row, slope * slope * hidden_square, decay * slope, hidden);
            }
        }
        let gradient = propagate(simd, sum, gradient);
        let square = dot(gradient, gradient) / WIDTH as f32;
        for &row in window.rows() {
            self.inputs.ascend(simd, row as usize, square, decay, gradient);
        }
    }

    pub fn finish(self) -> Network {
        Network {
            inputs: Embeddings::quantised(&self.inputs.rows),
            outcomes: Embeddings::quantised(&self.outcomes.rows),
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::SeedableRng;

    use super::*;
    use crate::noise::Noise;
    use crate::symbols::Frequent;

    /// The inputs, then the outcomes.
    fn parameters(learner: &Learner) -> [Vec<Vec<f64>>; 2] {
        let widen = |row: &Vector| row.0.as_flattened().iter().map(|&value| value.into()).collect();
        [&learner.inputs, &learner.outcomes].map(|layer| layer.rows.iter().map(widen).collect())
    }

    fn likelihood([inputs, outcomes]: &[Vec<Vec<f64>>; 2], window: &Window, sample: &Sample) -> f64 {
        let sum = |unit: usize| window.rows().iter().map(|&row| inputs[row as usize][unit]).sum::<f64>();
        let hidden = |unit| {
            if unit < WIDTH / 2 { sum(unit) * (sum(unit + WIDTH / 2) + 0.5) } else { sum(unit).max(0.0) }
        };
        let term = |at: usize| {
            let row = &outcomes[usize::from(sample.outcomes[at])];
            let odds = (0..WIDTH).map(|unit| hidden(unit) * row[unit]).sum::<f64>().exp() / DRAWS as f64;
            let of_truth = if at == 0 { (odds / (1.0 + odds)).ln() } else { 0.0 };
            of_truth - f64::from(sample.draws[at]) * odds.ln_1p()
        };
        (0..sample.len).map(term).sum()
    }

    #[test]
    fn a_step_follows_the_gradient_by_finite_differences() {
        for seed in 0..6 {
            let rng = &mut Pcg64::seed_from_u64(seed);
            let symbols = Symbols::new(&[0, 1, 0], &[3, 3, 1], Frequent { least_count: 3, most: 9 });
            let mut before = Learner::new(&symbols, 4, rng);
            before.outcomes.rows.fill_with(|| Vector::filled(|| rng.random_range(-0.5..0.5)));
            let window = Window::around(&symbols, &[0, 2, 1, 7, 0, 1], seed as usize);
            let sample = Noise::new((0..12).map(|event| (0, event % 4)), 1, rng).sample(0, 2);
            assert_eq!(sample.draws.iter().sum::<u8>(), DRAWS as u8);
            let mut after = before.clone();
            dispatch!(Level::new(), simd => after.learn(simd, &window, &[sample], 1.0));
            let (mut old, new) = (parameters(&before), parameters(&after));
            for (layer, rates) in [&after.inputs.rates, &after.outcomes.rates].into_iter().enumerate() {
                for (row, rate) in rates.iter().enumerate() {
                    for unit in (row % 13..WIDTH).step_by(13) {
                        let start = old[layer][row][unit];
                        let [up, down, _] = [1e-6, -1e-6, 0.0].map(|change| {
                            old[layer][row][unit] = start + change;
                            likelihood(&old, &window, &sample)
                        });
                        let taken =
                            (new[layer][row][unit] - start) * f64::from(rate.squares.sqrt() / rate.base);
                        assert!(
                            (taken - (up - down) / 2e-6).abs() < 1e-4,
                            "seed {seed}: {layer} {row} {unit}"
                        );
                    }
                }
            }
        }
    }
}
