//! Noise-contrastive estimation (Gutmann and Hyvärinen 2010), with AdaGrad rates for whole rows.
//!
//! A network learns to tell an outcome in its window from noise. Its score then is the logarithm of how much
//! likelier the outcome is there than in general. That needs no sum over outcomes, and is zero where little is known.

use fearless_simd::{f32x16, prelude::*};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::network::{Network, RADIUS, SLOTS, Window, activate, propagate};
use crate::noise::{Contrast, DRAWS};
use crate::symbols::Symbols;
use crate::vector::{BLOCKS, Vector, WIDTH, dot, plus_scaled};

const INPUT_RATE: f32 = 0.08;
const OUTCOME_RATE: f32 = 0.06;
/// A word's rows start smaller, and learn more slowly, by this factor for each place from the middle of the window.
const FADING: f32 = 0.7;
const CLASS_SPREAD: f32 = 0.15;
const WORD_SPREAD: f32 = 0.045;
const FIRST_SQUARES: f32 = 0.1;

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
    /// Adds `amount` times `direction`, at the row's rate. `square` is the mean square of that gradient.
    #[inline(always)]
    fn ascend<S: Simd>(
        &mut self,
        simd: S,
        row: usize,
        square: f32,
        amount: f32,
        direction: [f32x16<S>; BLOCKS],
    ) {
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
        let rate = |base| Rate { base, squares: FIRST_SQUARES };
        let input = |row: usize| {
            let fading = FADING.powi((row / symbols.len()).abs_diff(RADIUS) as i32);
            let spread =
                fading * if row % symbols.len() < symbols.first_word() { CLASS_SPREAD } else { WORD_SPREAD };
            (Vector::filled(|| spread * (2.0 * rng.random::<f32>() - 1.0)), rate(fading * INPUT_RATE))
        };
        let (rows, rates) = (0..SLOTS * symbols.len()).map(input).unzip();
        Self {
            inputs: Layer { rows, rates },
            outcomes: Layer {
                rows: vec![Vector::filled(|| 0.0); outcomes],
                rates: vec![rate(OUTCOME_RATE); outcomes],
            },
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, window: &Window, contrasts: &[Contrast]) {
        window.prefetch(&self.inputs.rows);
        for contrast in contrasts {
            contrast.outcomes[..contrast.len]
                .iter()
                .for_each(|&row| self.outcomes.rows[usize::from(row)].prefetch());
        }
    }

    /// One step up the likelihood. No outcome may be in two of the contrasts.
    #[inline(always)]
    pub fn learn<S: Simd>(&mut self, simd: S, window: &Window, contrasts: &[Contrast], pace: f32) {
        let sum = window.sum(simd, &self.inputs.rows);
        let hidden = activate(simd, sum);
        let hidden_square = dot(hidden, hidden) / WIDTH as f32;
        let mut gradient = [f32x16::splat(simd, 0.0); BLOCKS];
        for contrast in contrasts {
            for at in 0..contrast.len {
                let row = usize::from(contrast.outcomes[at]);
                let weights = self.outcomes.rows[row].load(simd);
                let belief = 1.0 / (1.0 + DRAWS as f32 * (-dot(hidden, weights)).exp());
                let truths = f32::from(u8::from(at == 0));
                let slope = truths - (truths + f32::from(contrast.draws[at])) * belief;
                gradient = plus_scaled(simd, gradient, slope, weights);
                self.outcomes.ascend(simd, row, slope * slope * hidden_square, pace * slope, hidden);
            }
        }
        let gradient = propagate(simd, sum, gradient);
        let square = dot(gradient, gradient) / WIDTH as f32;
        for &row in window.rows() {
            self.inputs.ascend(simd, row as usize, square, pace, gradient);
        }
    }

    pub fn finish(self) -> Network {
        Network { inputs: self.inputs.rows.into(), outcomes: self.outcomes.rows.into() }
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

    fn likelihood([inputs, outcomes]: &[Vec<Vec<f64>>; 2], window: &Window, contrast: &Contrast) -> f64 {
        let sum = |unit: usize| window.rows().iter().map(|&row| inputs[row as usize][unit]).sum::<f64>();
        let hidden = |unit| {
            if unit < WIDTH / 2 { sum(unit) * (sum(unit + WIDTH / 2) + 0.5) } else { sum(unit).max(0.0) }
        };
        let term = |at: usize| {
            let row = &outcomes[usize::from(contrast.outcomes[at])];
            let odds = (0..WIDTH).map(|unit| hidden(unit) * row[unit]).sum::<f64>().exp() / DRAWS as f64;
            let of_truth = if at == 0 { (odds / (1.0 + odds)).ln() } else { 0.0 };
            of_truth - f64::from(contrast.draws[at]) * odds.ln_1p()
        };
        (0..contrast.len).map(term).sum()
    }

    #[test]
    fn a_step_follows_the_gradient_by_finite_differences() {
        for seed in 0..6 {
            let rng = &mut Pcg64::seed_from_u64(seed);
            let symbols = Symbols::new(&[0, 1, 0], &[3, 3, 1], Frequent { least_count: 3, most: 9 });
            let mut before = Learner::new(&symbols, 4, rng);
            before.outcomes.rows.fill_with(|| Vector::filled(|| rng.random_range(-0.5..0.5)));
            let window = Window::around(&symbols, &[0, 2, 1, 7, 0, 1], seed as usize);
            let contrast = Noise::new((0..12).map(|event| (0, event % 4)), 1, rng).contrast(0, 2);
            assert_eq!(contrast.draws.iter().sum::<u8>(), DRAWS as u8);
            let mut after = before.clone();
            dispatch!(Level::new(), simd => after.learn(simd, &window, &[contrast], 1.0));
            let (mut old, new) = (parameters(&before), parameters(&after));
            for (layer, rates) in [&after.inputs.rates, &after.outcomes.rates].into_iter().enumerate() {
                for (row, rate) in rates.iter().enumerate() {
                    for unit in (row % 13..WIDTH).step_by(13) {
                        let start = old[layer][row][unit];
                        let [up, down, _] = [1e-6, -1e-6, 0.0].map(|change| {
                            old[layer][row][unit] = start + change;
                            likelihood(&old, &window, &contrast)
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
