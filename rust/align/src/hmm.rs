//! Forward-backward for one direction of the alignment HMM.
//!
//! Each emitted word either jumps to a given word, or is unlinked (null) and keeps the position. All long
//! jumps, called leaps, share one weight. So a step is a small convolution, and a pair takes quadratic time.

use bytemuck::Zeroable;
use fearless_simd::{f32x16, prelude::*};

use crate::matrix::{Block, LANES, Matrix};

/// This is the longest jump with a weight of its own. With 7, all the weights fill one SIMD vector.
pub const MAX_JUMP: usize = 7;
/// This counts the jumps from `-MAX_JUMP` to `MAX_JUMP`, and so is also the index of a leap's weight.
pub const SHORT_JUMPS: usize = 2 * MAX_JUMP + 1;

/// The weights of the short jumps, followed by that of a leap.
pub type JumpWeights = [f32; SHORT_JUMPS + 1];

/// A null is this much likelier after another null, since free translations leave runs of words unlinked.
pub const NULL_RUN: f32 = 7.0;

/// The transitions of one sentence. Given words are in blocks, as in a [`Matrix`].
#[derive(Default)]
pub struct Transitions {
    /// The weights of the moves away from a block's words, and of the short jumps that reach them.
    leaving: Vec<[Block; SHORT_JUMPS + 1]>,
    arriving: Vec<[Block; SHORT_JUMPS]>,
    /// Two rows: entering the sentence at a word, and leaving it from a word.
    pub edges: Matrix,
    /// Reweights the moves that are made for each emitted word.
    pub arrivals: Vec<JumpWeights>,
}

impl Transitions {
    /// `moves` has a row for each jump and a column for each given word, with a block of zeros at each end.
    #[inline(always)]
    pub fn set_moves(&mut self, moves: &Matrix) {
        let width = moves.width() - 2;
        self.leaving.resize(width, Zeroable::zeroed());
        self.arriving.resize(width, Zeroable::zeroed());
        for jump in 0..=SHORT_JUMPS {
            let row = moves.row(jump);
            for block in 0..width {
                let at = (block + 1) * LANES;
                self.leaving[block][jump].0.copy_from_slice(&row[at..][..LANES]);
                if jump < SHORT_JUMPS {
                    self.arriving[block][jump].0.copy_from_slice(&row[at + MAX_JUMP - jump..][..LANES]);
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

/// A block of a row moved by each distance from `-MAX_JUMP` to `MAX_JUMP`, with its neighbours filling in.
#[inline(always)]
fn shifts<S: Simd>(simd: S, row: &[Block], block: usize) -> [f32x16<S>; SHORT_JUMPS] {
    let [before, here, after] = row[block..].first_chunk().expect("rows have margins");
    let (before, here, after) = (before.load(simd), here.load(simd), after.load(simd));
    macro_rules! slides {
        ($($back:literal)*; $($ahead:literal)*) => {
            [$(before.slide::<$back>(here),)* here, $(here.slide::<$ahead>(after),)*]
        };
    }
    slides!(9 10 11 12 13 14 15; 1 2 3 4 5 6 7)
}

/// `start` plus the sum of `term(jump)` times its `arrival` weight, in four chains that run side by side.
#[inline(always)]
fn weighted_sum<S: Simd>(
    start: f32x16<S>,
    arrival: &JumpWeights,
    term: impl Fn(usize) -> f32x16<S>,
) -> f32x16<S> {
    macro_rules! chain {
        ($start:expr; $($jump:literal)*) => {{
            let sum = $start;
            $(let sum = term($jump).mul_add(arrival[$jump], sum);)*
            sum
        }};
    }
    (chain!(start; 0 1 2) + chain!(term(3) * arrival[3]; 4 5 6))
        + (chain!(term(7) * arrival[7]; 8 9 10) + chain!(term(11) * arrival[11]; 12 13 14))
}

impl Hmm {
    /// `posteriors` gets the shape of the evidence. One minus a row's sum is its word's null posterior.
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
                let far = entries[block].load(simd).mul_add(outside, leaping * arrival[SHORT_JUMPS]);
                let reached = weighted_sum(
                    far,
                    arrival,
                    #[inline(always)]
                    |jump| weights[jump].load(simd) * from[SHORT_JUMPS - 1 - jump],
                );
                let moved = reached * emitted[block].load(simd) * scale;
                let stayed = idle.load(simd).mul_add(NULL_RUN - 1.0, from[MAX_JUMP]) * stay;
                linked[block].store(moved);
                idle.store(stayed);
                next[block + 1].store(moved + stayed);
                sum += moved + stayed;
                leap_sum =
                    (moved + stayed).mul_add(transitions.leaving[block][SHORT_JUMPS].load(simd), leap_sum);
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
            let (leaping, stay) = (sum.reduce_sum() * arrival[SHORT_JUMPS], evidence.nulls[step] * scale);
            for (block, [after_link, after_null]) in self.states.iter_mut().enumerate() {
                let (to, weights) = (shifts(simd, window, block), &transitions.leaving[block]);
                let staying = after_null.load(simd) * stay;
                let far = weights[SHORT_JUMPS].load(simd).mul_add(leaping, staying);
                let future = weighted_sum(
                    far,
                    arrival,
                    #[inline(always)]
                    |jump| weights[jump].load(simd) * to[jump],
                );
                after_link.store(future);
                after_null.store(staying.mul_add(NULL_RUN - 1.0, future));
            }
        }
    }

    /// The log likelihood of the pair that was run last.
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
