//! Forward-backward for one direction of the alignment HMM.
//!
//! Each emitted word either moves to a given word or is null and stays where it was. A move is a short
//! jump or a leap to anywhere, so a step is a small convolution and a pair costs time linear in its cells.

use bytemuck::Zeroable;
use fearless_simd::{f32x16, prelude::*};

use crate::matrix::{Block, LANES, Matrix};

/// The longest short jump.
pub const REACH: usize = 7;
/// Short jumps, from `-REACH` to `REACH`.
pub const TAPS: usize = 2 * REACH + 1;

/// Weights of the short jumps, then of a leap.
pub type JumpWeights = [f32; TAPS + 1];

/// Unlinked words come in runs, where a translation is free: a null is this much likelier after another.
pub const NULL_RUN: f32 = 7.0;

/// The transitions of one sentence. Given words are in blocks, as in a [`Matrix`].
#[derive(Default)]
pub struct Transitions {
    /// The weights of the moves away from a block's words, and of the short jumps that reach them.
    leaving: Vec<[Block; TAPS + 1]>,
    arriving: Vec<[Block; TAPS]>,
    /// Two rows: entering the sentence at a word, and leaving it from a word.
    pub edges: Matrix,
    /// Reweights the moves that are made for each emitted word.
    pub arrivals: Vec<JumpWeights>,
}

impl Transitions {
    /// `moves` has a row for each jump, and a column for each word that is left between margins of one block.
    #[inline(always)]
    pub fn set_moves(&mut self, moves: &Matrix) {
        let width = moves.width() - 2;
        self.leaving.resize(width, Zeroable::zeroed());
        self.arriving.resize(width, Zeroable::zeroed());
        for tap in 0..=TAPS {
            let row = moves.row(tap);
            for block in 0..width {
                let at = (block + 1) * LANES;
                self.leaving[block][tap].0.copy_from_slice(&row[at..][..LANES]);
                if tap < TAPS {
                    self.arriving[block][tap].0.copy_from_slice(&row[at + REACH - tap..][..LANES]);
                }
            }
        }
    }
}

/// How well each given word explains each emitted word, and how well null does.
#[derive(Default)]
pub struct Evidence {
    /// A row for each emitted word and a column for each given word.
    pub links: Matrix,
    pub nulls: Vec<f32>,
}

#[derive(Default)]
pub struct Hmm {
    /// Two rows of forward mass, or one of backward mass times emissions, between margins of zeros.
    window: Matrix,
    /// By block, the mass of the states in which the last word was linked, and in which it was null.
    states: Vec<[Block; 2]>,
    scales: Vec<f32>,
    last_factor: f32,
}

/// A block of a row moved by each distance from `-REACH` to `REACH`, with its neighbours filling in.
#[inline(always)]
fn shifts<S: Simd>(simd: S, row: &[Block], block: usize) -> [f32x16<S>; TAPS] {
    let [before, here, after] = row[block..].first_chunk().expect("rows have margins");
    let (before, here, after) = (before.load(simd), here.load(simd), after.load(simd));
    macro_rules! slides {
        ($($back:literal)*; $($ahead:literal)*) => {
            [$(before.slide::<$back>(here),)* here, $(here.slide::<$ahead>(after),)*]
        };
    }
    slides!(9 10 11 12 13 14 15; 1 2 3 4 5 6 7)
}

/// `start` plus the sum of `term(tap)` times its `arrival` weight, in four chains that run side by side.
#[inline(always)]
fn weighted_sum<S: Simd>(
    start: f32x16<S>,
    arrival: &JumpWeights,
    term: impl Fn(usize) -> f32x16<S>,
) -> f32x16<S> {
    macro_rules! chain {
        ($start:expr; $($tap:literal)*) => {{
            let sum = $start;
            $(let sum = term($tap).mul_add(arrival[$tap], sum);)*
            sum
        }};
    }
    (chain!(start; 0 1 2) + chain!(term(3) * arrival[3]; 4 5 6))
        + (chain!(term(7) * arrival[7]; 8 9 10) + chain!(term(11) * arrival[11]; 12 13 14))
}

impl Hmm {
    /// `posteriors` gets the shape of the evidence. What a row lacks of one is its word's null posterior.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        transitions: &Transitions,
        evidence: &Evidence,
        posteriors: &mut Matrix,
    ) {
        posteriors.reshape(evidence.links.rows(), evidence.links.columns());
        self.window.reset(2, (evidence.links.width() + 2) * LANES);
        self.states.clear();
        self.states.resize(evidence.links.width(), Zeroable::zeroed());
        self.forward(simd, transitions, evidence, posteriors);
        self.backward(simd, transitions, evidence, posteriors);
    }

    /// Each step divides by the previous step's total, which keeps the division off the critical path.
    #[inline(always)]
    fn forward<S: Simd>(
        &mut self,
        simd: S,
        transitions: &Transitions,
        evidence: &Evidence,
        linked: &mut Matrix,
    ) {
        let zero = f32x16::splat(simd, 0.0);
        let entries = transitions.edges.blocks(0);
        let (mut mass, mut next) = self.window.two_rows_mut();
        // `outside` is the mass of having linked no word yet.
        let (mut outside, mut total, mut leaping) = (1.0, 1.0, 0.0);
        self.scales.clear();
        for (step, (arrival, null)) in transitions.arrivals.iter().zip(&evidence.nulls).enumerate() {
            let scale = 1.0 / total;
            self.scales.push(scale);
            let (mut sum, mut leap_sum, stay) = (zero, zero, null * scale);
            let (emitted, linked) = (evidence.links.blocks(step), linked.blocks_mut(step));
            for (block, [_, idle]) in self.states.iter_mut().enumerate() {
                let (from, weights) = (shifts(simd, mass, block), &transitions.arriving[block]);
                let far = entries[block].load(simd).mul_add(outside, leaping * arrival[TAPS]);
                let reached = weighted_sum(
                    far,
                    arrival,
                    #[inline(always)]
                    |tap| weights[tap].load(simd) * from[TAPS - 1 - tap],
                );
                let moved = reached * emitted[block].load(simd) * scale;
                let stayed = idle.load(simd).mul_add(NULL_RUN - 1.0, from[REACH]) * stay;
                linked[block].store(moved);
                idle.store(stayed);
                next[block + 1].store(moved + stayed);
                sum += moved + stayed;
                leap_sum = (moved + stayed).mul_add(transitions.leaving[block][TAPS].load(simd), leap_sum);
            }
            // The floor keeps clear of denormal numbers, which are slow.
            outside *= if outside < 1e-20 {
                0.0
            } else if step == 0 {
                stay
            } else {
                stay * NULL_RUN
            };
            (total, leaping) = (sum.reduce_sum() + outside, leap_sum.reduce_sum());
            std::mem::swap(&mut mass, &mut next);
        }
        self.last_factor = outside;
        for (mass, exit) in mass[1..].iter().zip(transitions.edges.blocks(1)) {
            self.last_factor += (mass.load(simd) * exit.load(simd)).reduce_sum();
        }
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &mut self,
        simd: S,
        transitions: &Transitions,
        evidence: &Evidence,
        linked: &mut Matrix,
    ) {
        for (states, exit) in self.states.iter_mut().zip(transitions.edges.blocks(1)) {
            states[0].store(exit.load(simd) / self.last_factor);
            states[1] = states[0];
        }
        let window = self.window.blocks_mut(0);
        for (step, &scale) in self.scales.iter().enumerate().rev() {
            let (emitted, linked) = (evidence.links.blocks(step), linked.blocks_mut(step));
            let mut sum = f32x16::splat(simd, 0.0);
            for (block, [future, _]) in self.states.iter().enumerate() {
                let posterior = linked[block].load(simd) * future.load(simd);
                linked[block].store(posterior);
                let onward = future.load(simd) * (emitted[block].load(simd) * scale);
                window[block + 1].store(onward);
                sum += onward;
            }
            let arrival = &transitions.arrivals[step];
            let (leaping, stay) = (sum.reduce_sum() * arrival[TAPS], evidence.nulls[step] * scale);
            for (block, [after_link, after_null]) in self.states.iter_mut().enumerate() {
                let (to, weights) = (shifts(simd, window, block), &transitions.leaving[block]);
                let staying = after_null.load(simd) * stay;
                let far = weights[TAPS].load(simd).mul_add(leaping, staying);
                let future = weighted_sum(
                    far,
                    arrival,
                    #[inline(always)]
                    |tap| weights[tap].load(simd) * to[tap],
                );
                after_link.store(future);
                after_null.store(staying.mul_add(NULL_RUN - 1.0, future));
            }
        }
    }

    /// Of the last run.
    pub fn log_likelihood(&self) -> f32 {
        (f64::from(self.last_factor).ln() - log_product(self.scales.iter().copied())) as f32
    }
}

/// The log of a product, without a logarithm for each factor.
#[inline(always)]
pub fn log_product(factors: impl Iterator<Item = f32>) -> f64 {
    let (mut product, mut log) = (1.0_f64, 0.0);
    for factor in factors {
        product *= f64::from(factor);
        if !(1e-200..1e200).contains(&product) {
            (product, log) = (1.0, log + product.ln());
        }
    }
    log + product.ln()
}
