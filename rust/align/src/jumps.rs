//! The HMM's jump model: how far the alignment moves from word to word, overall and for each frequent word.

use fearless_simd::{f32x16, prelude::*};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId, consistent};

use crate::corpus_size::ByCorpusSize;
use crate::counts::JumpCounts;
use crate::hmm::{JumpWeights, MAX_JUMP, SHORT_JUMPS, Transitions};
use crate::matrix::{LANES, Matrix};
use crate::profile::Profile;

const VERSION: u32 = 1;
/// Words with fewer jumps than this use the overall weights, which saves a row for each rare word.
const MIN_JUMPS: f32 = 5.0;
/// Absolute discounting takes this from each of a word's jump counts, and gives it to the overall weights.
const DISCOUNT: f32 = 0.7;
// These many pseudo-counts pull a word's own jump distribution towards the overall one.
const DEPARTURE_SMOOTHING: f32 = 100.0;
const ARRIVAL_SMOOTHING: f32 = 16.0;
// Jumps are counted only between confident links, so their distribution is too peaked. The powers flatten
// it, and the boosts raise the weights of a leap and of a jump of zero.
const DEPARTURE_POWER: ByCorpusSize = ByCorpusSize(0.62, 0.9);
const ARRIVAL_POWER: ByCorpusSize = ByCorpusSize(0.76, 0.55);
const LEAP_BOOST: f32 = 3.0;
const STAY_BOOST: f32 = 1.5;

pub fn bucket(from: usize, to: usize) -> usize {
    if from.abs_diff(to) > MAX_JUMP { SHORT_JUMPS } else { to + MAX_JUMP - from }
}

/// Jump weights for each word. The first row serves the words that have none of their own.
#[derive(Clone)]
struct ByWord {
    rows: Array<u32>,
    weights: Array<JumpWeights>,
}

impl ByWord {
    fn estimate(
        counts: &[JumpCounts],
        overall: &JumpWeights,
        smoothing: f32,
        weight: impl Fn(usize, f32) -> f32,
    ) -> Self {
        let (mut rows, mut weights) =
            (Vec::new(), vec![std::array::from_fn(|jump| weight(jump, overall[jump]))]);
        for JumpCounts { word, jumps } in counts {
            let total: f32 = jumps.iter().sum();
            if total >= MIN_JUMPS {
                let kept = jumps.map(|count| (count - DISCOUNT).max(0.0));
                let spare = smoothing + jumps.iter().map(|count| count.min(DISCOUNT)).sum::<f32>();
                rows.resize(*word as usize, 0);
                rows.push(weights.len() as u32);
                weights.push(std::array::from_fn(|jump| {
                    weight(jump, ((kept[jump] + spare * overall[jump]) / (total + smoothing)).max(1e-6))
                }));
            }
        }
        Self { rows: rows.into(), weights: weights.into() }
    }

    #[inline(always)]
    fn get(&self, word: WordId) -> &JumpWeights {
        &self.weights[self.rows.get(word as usize).map_or(0, |&row| row as usize)]
    }
}

impl Stored for ByWord {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(&format!("{name}.rows"), VERSION, &self.rows);
        writer.array(&format!("{name}.weights"), VERSION, &self.weights);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let rows: Array<u32> = file.array(&format!("{name}.rows"), VERSION)?;
        let weights = file.array(&format!("{name}.weights"), VERSION)?;
        consistent(name, rows.iter().copied().fold(0, u32::max) < weights.len() as u32)?;
        Ok(Self { rows, weights })
    }
}

/// The jump model of one direction.
#[derive(Clone)]
pub struct Jumps {
    /// The weight of each jump away from a given word.
    departures: ByWord,
    /// How much likelier than usual each jump is when it is made for an emitted word.
    arrivals: ByWord,
}

impl Stored for Jumps {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        self.departures.store(&format!("{name}.departures"), writer);
        self.arrivals.store(&format!("{name}.arrivals"), writer);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let departures = ByWord::restore(&format!("{name}.departures"), file)?;
        Ok(Self { departures, arrivals: ByWord::restore(&format!("{name}.arrivals"), file)? })
    }
}

impl Jumps {
    pub fn estimate([departures, arrivals]: &[Array<JumpCounts>; 2]) -> Self {
        // The prior favours a jump of one, which keeps the links of a tiny corpus near the diagonal.
        let prior = |jump: usize| {
            if jump == SHORT_JUMPS { 2.0 } else { 10.0 / (1 + jump.abs_diff(MAX_JUMP + 1).pow(2)) as f32 }
        };
        let overall: JumpWeights = std::array::from_fn(|jump| {
            prior(jump) + departures.iter().map(|word| word.jumps[jump]).sum::<f32>()
        });
        let total: f32 = overall.iter().sum();
        let overall = overall.map(|count| (count / total).max(1e-6));
        let departure = |jump, probability: f32| {
            let boost = match jump {
                SHORT_JUMPS => LEAP_BOOST,
                MAX_JUMP => STAY_BOOST,
                _ => 1.0,
            };
            boost * probability.powf(DEPARTURE_POWER.at(total))
        };
        let arrival =
            |jump: usize, probability: f32| (probability / overall[jump]).powf(ARRIVAL_POWER.at(total));
        Self {
            departures: ByWord::estimate(departures, &overall, DEPARTURE_SMOOTHING, departure),
            arrivals: ByWord::estimate(arrivals, &overall, ARRIVAL_SMOOTHING, arrival),
        }
    }

    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        [emitted, given]: [&[&Profile]; 2],
        [by_word, by_jump]: &mut [Matrix; 2],
        transitions: &mut Transitions,
    ) {
        transitions.arrivals.clear();
        transitions.arrivals.extend(emitted.iter().map(|word| self.arrivals.get(word.form.ids[0])));
        let length = given.len();
        let spread = 1.0 / (length + 1) as f32;
        transitions.edges.reset(2, length);
        by_word.reset(length.next_multiple_of(LANES) + 2 * LANES, SHORT_JUMPS + 1);
        let jumps = f32x16::from_fn(simd, |jump| jump as f32);
        let is_leap = jumps.simd_eq(SHORT_JUMPS as f32);
        let per_word = is_leap.select(f32x16::splat(simd, spread), f32x16::splat(simd, 1.0));
        for (position, word) in given.iter().enumerate() {
            let weights = self.departures.get(word.form.ids[0]);
            let all = f32x16::load_array_ref(simd, weights);
            // The place after the last word counts as a destination: moving there ends the sentence.
            let to = jumps + (position as f32 - MAX_JUMP as f32);
            let possible = (to.simd_ge(0.0) & to.simd_le(length as f32)) | is_leap;
            let scale = 1.0 / possible.select(all, f32x16::splat(simd, 0.0)).reduce_sum();
            by_word.blocks_mut(LANES + position)[0].store(all * per_word * scale);
            let exit = weights[SHORT_JUMPS] * spread
                + weights[..SHORT_JUMPS].get(MAX_JUMP + length - position).unwrap_or(&0.0);
            transitions.edges.row_mut(1)[position] = exit * scale;
        }
        by_jump.transpose_from(simd, by_word);
        transitions.set_moves(by_jump);
        let usual = &self.departures.weights[0];
        for (position, entry) in transitions.edges.row_mut(0).iter_mut().enumerate() {
            *entry = usual[SHORT_JUMPS] * spread
                + usual[..SHORT_JUMPS].get(MAX_JUMP + 1 + position).unwrap_or(&0.0);
        }
    }
}
