//! Link posteriors of one pair, in both directions.

use fearless_simd::{f32x16, prelude::*};
use ssmt_base::Link;

use crate::emissions::Emissions;
use crate::hmm::{Hmm, JumpWeights, Transitions};
use crate::jumps::Jumps;
use crate::lexicon::{Lexicon, Profile};
use crate::matrix::Matrix;
use crate::settings::Settings;

#[derive(Clone, Default)]
pub struct Parameters {
    pub lexicon: Lexicon,
    /// By emitted side. Without them, words are placed independently, near the diagonal.
    pub jumps: Option<[Jumps; 2]>,
}

/// Buffers that a thread reuses from pair to pair.
#[derive(Default)]
pub struct Inference {
    /// By emitted side: a row for each emitted word and a column for each given word.
    pub posteriors: [Matrix; 2],
    /// `posteriors[1]` with a row for each source word.
    pub transposed: Matrix,
    emissions: Emissions,
    transitions: [Transitions; 2],
    arrivals: [Vec<JumpWeights>; 2],
    messages: [Matrix; 2],
    hmm: Hmm,
    scratch: Matrix,
    nulls: Vec<f32>,
}

impl Inference {
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        parameters: &Parameters,
        settings: &Settings,
        words: [&[&Profile]; 2],
        forced: &[Link],
        (rounds, coupling): (usize, f32),
    ) {
        let prior = match parameters.jumps {
            Some(_) => (settings.hmm_tension, settings.null),
            None => (settings.tension, settings.null_diagonal),
        };
        self.emissions.fill(simd, &parameters.lexicon, settings, words, prior);
        self.emissions.force(forced);
        if let Some(jumps) = &parameters.jumps {
            for side in 0..2 {
                jumps[side].fill(simd, words[1 - side], &mut self.scratch, &mut self.transitions[side]);
                self.arrivals[side].clear();
                self.arrivals[side]
                    .extend(words[side].iter().map(|word| *jumps[side].arrivals.get(word.form.ids[0])));
            }
            for round in 0..=rounds {
                if round > 0 {
                    for side in 0..2 {
                        self.scratch.reset(words[side].len(), words[1 - side].len());
                        for row in 0..words[side].len() {
                            for block in 0..self.scratch.width() {
                                let p = self.posteriors[side].blocks(row)[block].load(simd).min(0.9999);
                                let heard = if round > 1 {
                                    self.messages[side].blocks(row)[block].load(simd).max(coupling)
                                } else {
                                    f32x16::splat(simd, 1.0)
                                };
                                let cavity = p / (p + (f32x16::splat(simd, 1.0) - p) * heard);
                                self.scratch.blocks_mut(row)[block].store(cavity + coupling);
                            }
                        }
                        if side == 0 {
                            self.transposed.transpose_from(simd, &self.scratch);
                        } else {
                            self.messages[0].transpose_from(simd, &self.scratch);
                            std::mem::swap(&mut self.messages[1], &mut self.transposed);
                        }
                    }
                }
                for side in 0..2 {
                    let mut evidence = (&self.emissions.links[side], &self.emissions.nulls[side][..]);
                    if round > 0 {
                        self.scratch.reset(words[side].len(), words[1 - side].len());
                        for row in 0..words[side].len() {
                            for block in 0..self.scratch.width() {
                                let value = evidence.0.blocks(row)[block].load(simd)
                                    * self.messages[side].blocks(row)[block].load(simd);
                                self.scratch.blocks_mut(row)[block].store(value);
                            }
                        }
                        self.nulls.clear();
                        self.nulls.extend(evidence.1.iter().map(|null| null * settings.coupled_null));
                        evidence = (&self.scratch, &self.nulls);
                    }
                    self.hmm.run(
                        simd,
                        &self.transitions[side],
                        &self.arrivals[side],
                        evidence,
                        &mut self.posteriors[side],
                    );
                }
            }
        } else {
            for side in 0..2 {
                let (links, posteriors) = (&self.emissions.links[side], &mut self.posteriors[side]);
                posteriors.reset(links.rows(), links.columns());
                for (row, null) in self.emissions.nulls[side].iter().enumerate() {
                    let mut sum = f32x16::splat(simd, 0.0);
                    for block in links.blocks(row) {
                        sum += block.load(simd);
                    }
                    let scale = 1.0 / (sum.reduce_sum() + null * links.columns() as f32);
                    for (posterior, block) in posteriors.blocks_mut(row).iter_mut().zip(links.blocks(row)) {
                        posterior.store(block.load(simd) * scale);
                    }
                }
            }
        }
        self.transposed.transpose_from(simd, &self.posteriors[1]);
    }

    /// Blends the product of the two directions' posteriors with their mean, into `self.transposed`.
    #[inline(always)]
    pub fn combine<S: Simd>(&mut self, simd: S, mean: f32, root: bool) -> &Matrix {
        for row in 0..self.transposed.rows() {
            for (both, one) in self.transposed.blocks_mut(row).iter_mut().zip(self.posteriors[0].blocks(row))
            {
                let (a, b) = (both.load(simd), one.load(simd));
                let product = if root { (a * b).sqrt() } else { a * b };
                both.store(product * (1.0 - mean) + (a + b) * (mean / 2.0));
            }
        }
        &self.transposed
    }
}
