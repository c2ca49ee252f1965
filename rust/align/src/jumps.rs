//! How far the alignment moves from word to word, overall and for each frequent word.

use fearless_simd::prelude::*;
use ssmt_base::{Array, WordId};

use crate::counts::SideCounts;
use crate::hmm::{JumpWeights, REACH, TAPS, Transitions};
use crate::lexicon::Profile;
use crate::matrix::{LANES, Matrix};
use crate::settings::Settings;

/// Words with fewer jumps than this use the overall weights.
const LEAST_JUMPS: f32 = 5.0;

pub fn bucket(from: usize, to: usize) -> usize {
    if from.abs_diff(to) > REACH { TAPS } else { to + REACH - from }
}

/// Weights by word. The first row serves words without one of their own.
#[derive(Clone)]
pub struct ByWord {
    pub classes: Array<u32>,
    pub weights: Array<JumpWeights>,
}

impl ByWord {
    fn estimate(
        counts: &[JumpWeights],
        overall: &JumpWeights,
        smoothing: f32,
        finish: impl Fn(usize, f32) -> f32,
    ) -> Self {
        let mut weights = vec![std::array::from_fn(|tap| finish(tap, overall[tap]))];
        let mut class = |counts: &JumpWeights| {
            let total: f32 = counts.iter().sum();
            if total < LEAST_JUMPS {
                return 0;
            }
            weights.push(std::array::from_fn(|tap| {
                finish(tap, (counts[tap] + smoothing * overall[tap]) / (total + smoothing))
            }));
            weights.len() as u32 - 1
        };
        let classes: Vec<u32> = counts.iter().map(&mut class).collect();
        Self { classes: classes.into(), weights: weights.into() }
    }

    #[inline(always)]
    pub fn get(&self, word: WordId) -> &JumpWeights {
        &self.weights[self.classes.get(word as usize).map_or(0, |&class| class as usize)]
    }
}

#[derive(Clone)]
pub struct Jumps {
    /// The probability of each jump away from a given word.
    pub departures: ByWord,
    /// How much likelier than usual each jump is when it is made for an emitted word.
    pub arrivals: ByWord,
}

impl Jumps {
    pub fn estimate(counts: &SideCounts, settings: &Settings) -> Self {
        // The prior keeps a handful of pairs near the diagonal.
        let mut overall: JumpWeights =
            std::array::from_fn(|tap| 10.0 / (1 + tap.abs_diff(REACH + 1).pow(2)) as f32);
        overall[TAPS] = 2.0;
        for word in &counts.departures {
            overall.iter_mut().zip(word).for_each(|(total, count)| *total += count);
        }
        let total: f32 = overall.iter().sum();
        overall = overall.map(|count| count / total);
        let shape = |tap, probability: f32| {
            probability.powf(settings.jump_power)
                * match tap {
                    TAPS => settings.leap,
                    REACH => settings.stay,
                    _ => 1.0,
                }
        };
        let relative = |tap: usize, probability: f32| probability / overall[tap];
        Self {
            departures: ByWord::estimate(&counts.departures, &overall, settings.departure_smoothing, shape),
            arrivals: ByWord::estimate(&counts.arrivals, &overall, settings.arrival_smoothing, relative),
        }
    }

    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        given: &[&Profile],
        by_word: &mut Matrix,
        transitions: &mut Transitions,
    ) {
        let length = given.len();
        let spread = 1.0 / (length + 1) as f32;
        transitions.edges.reset(2, length);
        by_word.reset(length.next_multiple_of(LANES) + 2 * LANES, TAPS + 1);
        for (position, word) in given.iter().enumerate() {
            let weights = self.departures.get(word.form.ids[0]);
            // The place after the last word counts as a destination: moving there ends the sentence.
            let inside = REACH.saturating_sub(position)..TAPS.min(REACH + length + 1 - position);
            let scale = 1.0 / (weights[inside].iter().sum::<f32>() + weights[TAPS]);
            let row = &mut by_word.blocks_mut(LANES + position)[0].0;
            *row = weights.map(|weight| weight * scale);
            row[TAPS] *= spread;
            let exit = row[TAPS] + row[..TAPS].get(REACH + length - position).unwrap_or(&0.0);
            transitions.edges.row_mut(1)[position] = exit;
        }
        transitions.moves.transpose_from(simd, by_word);
        let usual = &self.departures.weights[0];
        for (position, entry) in transitions.edges.row_mut(0).iter_mut().enumerate() {
            *entry = usual[TAPS] * spread + usual[..TAPS].get(REACH + 1 + position).unwrap_or(&0.0);
        }
    }
}
