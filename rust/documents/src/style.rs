//! How a translator works: how long the translations are, and how often sentences are split, joined or left out.

use crate::bead::{Bead, SHAPES};
use crate::lattice::{MATCH, Transitions};
use crate::lengths::{Lengths, Ratio};

/// Each further sentence makes a shape this much less likely.
const SHAPE_DECAY: f64 = 0.15;
/// The shapes are tilted towards the side with more sentences by a power of this, which reaches about 2.5 to 1.
const TILT_STEP: f64 = 1.1;
const TILT_STEPS: i32 = 19;
/// Gaps are rare, but one is often followed by another on the same side.
const USUAL_TRANSITIONS: [[f64; 3]; 3] = [[0.6, 0.03, 0.37], [0.03, 0.6, 0.37], [0.01, 0.01, 0.98]];
/// What a prior says of the bead after a gap counts as this many gaps.
const GAP_STRENGTH: f32 = 10.0;
/// Every bead tells of the ratio of lengths, so its prior has only this share of the strength.
const RATIO_STRENGTH: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub ratio: Ratio,
    shapes: [f64; SHAPES.len()],
    transitions: [[f64; 3]; 3],
}

/// What a style is estimated from.
#[derive(Default)]
pub struct Observations {
    /// Beads with both sides, and their probabilities.
    pub matches: Vec<(Bead, f32)>,
    /// The expected count of each state of a path after each.
    pub transitions: [[f64; 3]; 3],
}

impl Observations {
    pub fn append(&mut self, mut other: Self) {
        self.matches.append(&mut other.matches);
        let sums = self.transitions.as_flattened_mut().iter_mut();
        sums.zip(other.transitions.as_flattened()).for_each(|(sum, count)| *sum += count);
    }
}

fn smoothed<const N: usize>(counts: [f64; N], prior: [f64; N], strength: f64) -> [f64; N] {
    let total = counts.iter().sum::<f64>() + strength;
    std::array::from_fn(|index| (counts[index] + strength * prior[index]) / total)
}

impl Style {
    /// The style that is assumed before anything is learned, with `sentence_ratio` target sentences for each source.
    pub fn usual(ratio: Ratio, sentence_ratio: f64) -> Self {
        let shapes = |tilt: f64| {
            let weight =
                |[a, b]: [usize; 2]| SHAPE_DECAY.powi((a + b - 2) as i32) * tilt.powi(b as i32 - a as i32);
            smoothed(SHAPES.map(weight), [0.0; SHAPES.len()], 0.0)
        };
        let miss = |shapes: &[f64; SHAPES.len()]| {
            let mean = |side: usize| {
                SHAPES.iter().zip(shapes).map(|(shape, share)| shape[side] as f64 * share).sum::<f64>()
            };
            (mean(1) / mean(0) / sentence_ratio).ln().abs()
        };
        let tilted = (-TILT_STEPS..=TILT_STEPS).map(|step| shapes(TILT_STEP.powi(step)));
        let shapes = tilted.min_by(|a, b| miss(a).total_cmp(&miss(b))).expect("the range is not empty");
        Self { ratio, shapes, transitions: USUAL_TRANSITIONS }
    }

    /// One step of EM from this style. `prior` counts as `strength` beads.
    pub fn estimate(&self, seen: &Observations, lengths: &Lengths, prior: &Self, strength: f32) -> Self {
        let mut shapes = [0.0; SHAPES.len()];
        for (bead, weight) in &seen.matches {
            let shape = SHAPES.iter().position(|&shape| shape == bead.shape()).expect("a match has a shape");
            shapes[shape] += f64::from(*weight);
        }
        let transitions = std::array::from_fn(|from| {
            let strength = if from == MATCH { strength } else { GAP_STRENGTH };
            smoothed(seen.transitions[from], prior.transitions[from], f64::from(strength))
        });
        Self {
            ratio: lengths.estimate(&seen.matches, self.ratio, prior.ratio, strength * RATIO_STRENGTH),
            shapes: smoothed(shapes, prior.shapes, f64::from(strength)),
            transitions,
        }
    }

    /// Forgets what was learned of gaps. One opens at `opening` times the usual rate, and goes on as usual.
    pub fn with_gaps(self, opening: f64) -> Self {
        let mut transitions = USUAL_TRANSITIONS;
        for (from, row) in transitions.iter_mut().enumerate() {
            (0..row.len()).filter(|&to| to != MATCH && to != from).for_each(|to| row[to] *= opening);
        }
        Self { transitions, ..self }
    }

    pub fn log_shapes(&self) -> [f32; SHAPES.len()] {
        self.shapes.map(|share| share.ln() as f32)
    }

    pub fn log_transitions(&self, weight: f32) -> Transitions {
        self.transitions.map(|row| row.map(|probability| f64::from(weight) * probability.ln()))
    }
}
