//! Forward-backward for one direction of the alignment HMM.
//!
//! Each emitted word either moves to a given word or is null and stays where it was. A move is a short
//! jump or a leap to anywhere, so a step is a small convolution and a pair costs time linear in its cells.

use fearless_simd::{f32x16, prelude::*};

use crate::matrix::{Block, LANES, Matrix};

/// The longest short jump.
pub const REACH: usize = 7;
/// Short jumps, from `-REACH` to `REACH`.
pub const TAPS: usize = 2 * REACH + 1;

/// Weights of the short jumps, then of a leap.
pub type JumpWeights = [f32; TAPS + 1];

/// The transitions of one sentence. Columns are given words, after a margin of one block.
#[derive(Default)]
pub struct Transitions {
    /// A row for each short jump and one for leaps, by the word that is left.
    pub moves: Matrix,
    /// Two rows, without a margin: entering the sentence at a word, and leaving it from a word.
    pub edges: Matrix,
}

#[derive(Default)]
pub struct Hmm {
    /// Forward mass, or backward mass times emissions, between margins of zeros.
    window: Matrix,
    backward: Matrix,
    scales: Vec<f32>,
    last_factor: f32,
}

#[inline(always)]
fn shifted<S: Simd>(simd: S, around: &[Block; 3], offset: usize) -> f32x16<S> {
    let lanes: &[f32; 3 * LANES] = bytemuck::cast_ref(around);
    f32x16::from_slice(simd, &lanes[offset..offset + LANES])
}

#[inline(always)]
fn around(row: &[Block], block: usize) -> &[Block; 3] {
    row[block..].first_chunk().expect("rows have margins")
}

impl Hmm {
    /// `emissions` has a row for each emitted word and a column for each given word, and `posteriors` gets
    /// the same shape. `arrivals` reweights the moves to each emitted word.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        transitions: &Transitions,
        arrivals: &[JumpWeights],
        (emissions, nulls): (&Matrix, &[f32]),
        posteriors: &mut Matrix,
    ) {
        let (steps, width) = (emissions.rows(), emissions.width());
        let zero = f32x16::splat(simd, 0.0);
        let moves = &transitions.moves;
        let (entries, exits) = (transitions.edges.blocks(0), transitions.edges.blocks(1));
        let leaps = &moves.blocks(TAPS)[1..=width];
        posteriors.reset(steps, emissions.columns());
        self.window.reset(2, (width + 2) * LANES);
        self.scales.clear();

        // Each step divides by the previous step's total, which keeps the division off the critical path.
        let (mut outside, mut total, mut leaping) = (1.0, 1.0, 0.0);
        let (mut mass, mut next) = self.window.two_rows_mut();
        for step in 0..steps {
            let scale = 1.0 / total;
            self.scales.push(scale);
            let (arrival, stay) = (&arrivals[step], nulls[step] * scale);
            let (mut sum, mut leap_sum) = (zero, zero);
            let (emitted, linked) = (emissions.blocks(step), posteriors.blocks_mut(step));
            for block in 0..width {
                let window = around(mass, block);
                let mut parts = [entries[block].load(simd) * outside, zero, zero, zero];
                for tap in 0..TAPS {
                    let from = LANES + REACH - tap;
                    let weight = shifted(simd, around(moves.blocks(tap), block), from) * arrival[tap];
                    parts[tap % 4] = weight.mul_add(shifted(simd, window, from), parts[tap % 4]);
                }
                let reached = (parts[0] + parts[1]) + (parts[2] + parts[3]) + leaping * arrival[TAPS];
                let here = reached * emitted[block].load(simd) * scale;
                linked[block].store(here);
                let all = window[1].load(simd).mul_add(stay, here);
                next[block + 1].store(all);
                sum += all;
                leap_sum = all.mul_add(leaps[block].load(simd), leap_sum);
            }
            // The floor keeps clear of denormal numbers, which are slow.
            outside = if outside > 1e-20 { outside * stay } else { 0.0 };
            (total, leaping) = (sum.reduce_sum() + outside, leap_sum.reduce_sum());
            std::mem::swap(&mut mass, &mut next);
        }

        let mut likelihood = outside;
        for block in 0..width {
            likelihood += (mass[block + 1].load(simd) * exits[block].load(simd)).reduce_sum();
        }
        self.last_factor = likelihood;
        self.backward.reset(1, emissions.columns());
        let backward = self.backward.blocks_mut(0);
        for block in 0..width {
            backward[block].store(exits[block].load(simd) / likelihood);
        }
        for step in (0..steps).rev() {
            let (arrival, scale) = (&arrivals[step], self.scales[step]);
            let (emitted, linked) = (emissions.blocks(step), posteriors.blocks_mut(step));
            let mut sum = zero;
            for block in 0..width {
                let future = backward[block].load(simd);
                let posterior = linked[block].load(simd) * future;
                linked[block].store(posterior);
                let onward = future * (emitted[block].load(simd) * scale);
                mass[block + 1].store(onward);
                sum += onward;
            }
            let (leaping, stay) = (sum.reduce_sum() * arrival[TAPS], nulls[step] * scale);
            for block in 0..width {
                let window = around(mass, block);
                let mut parts = [backward[block].load(simd) * stay, zero, zero, zero];
                for tap in 0..TAPS {
                    let weight = moves.blocks(tap)[block + 1].load(simd) * arrival[tap];
                    parts[tap % 4] =
                        weight.mul_add(shifted(simd, window, LANES - REACH + tap), parts[tap % 4]);
                }
                let near = (parts[0] + parts[1]) + (parts[2] + parts[3]);
                backward[block].store(leaps[block].load(simd).mul_add(leaping, near));
            }
        }
    }

    /// Of the last run.
    pub fn log_likelihood(&self) -> f32 {
        self.last_factor.ln() - self.scales.iter().map(|scale| scale.ln()).sum::<f32>()
    }
}
