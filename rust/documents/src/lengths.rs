//! Long sentences have long translations (Gale and Church 1993). Lengths are compared as logs of their characters.

use crate::bead::{Bead, MOST_SENTENCES};
use crate::documents::{Documents, Side};

/// This share of the mean sentence is added to every length, so that very short ones have sane ratios.
const ADDED_LENGTH: f32 = 0.04;
/// This share of a mean sentence's variance does not fall with the length, since translations are free.
const CONSTANT_VARIANCE: f32 = 0.4;
/// The variance of the log ratio for a mean sentence, before any is measured.
const USUAL_SCALE: f32 = 0.04;

/// A length as the model sees it.
#[derive(Clone, Copy, Default)]
struct Length {
    log: f32,
    /// The log density of `log` among all runs of as many sentences.
    background: f32,
    /// This side's part of the variance of the log ratio, which is larger for short sentences.
    variance: f32,
}

/// By side, by the number of sentences less one, and by the last sentence.
pub struct Lengths([[Vec<Length>; MOST_SENTENCES]; 2]);

/// The log of the ratio of a translation's length to its source's, and how much that varies.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub mean: f32,
    pub scale: f32,
}

fn lengths(side: &Side, count: usize, typical: f32) -> Vec<Length> {
    let relative = |last: usize| {
        side.characters((last + 1).saturating_sub(count)..last + 1) as f32 + typical * ADDED_LENGTH
    };
    let logs: Vec<_> = (0..side.sentences.len()).map(|last| relative(last).ln()).collect();
    let mean = (logs.iter().map(|&log| f64::from(log)).sum::<f64>() / logs.len() as f64) as f32;
    let squares: f64 = logs.iter().map(|&log| f64::from(log - mean).powi(2)).sum();
    // A few sentences at the usual spread keep the estimate sane in a tiny text.
    let variance = ((squares + 2.0 / count as f64) / (logs.len() + 5) as f64) as f32;
    let length = |&log: &f32| Length {
        log,
        background: log_density((log - mean).powi(2), variance),
        variance: 0.5 * (CONSTANT_VARIANCE + (1.0 - CONSTANT_VARIANCE) * typical / log.exp()),
    };
    logs.iter().map(length).collect()
}

/// Student's t with five degrees of freedom, less its constant. Its heavy tails allow for free translations.
#[inline]
fn log_density(square: f32, variance: f32) -> f32 {
    let tail = 1.0 + square / (5.0 * variance);
    -0.5 * (variance * tail.powi(6)).ln()
}

impl Lengths {
    pub fn new(documents: &Documents) -> Self {
        Self(documents.sides.each_ref().map(|side| {
            let count = side.sentences.len();
            let typical = (side.characters(0..count) + 1) as f32 / count.max(1) as f32;
            std::array::from_fn(|index| lengths(side, index + 1, typical))
        }))
    }

    #[inline]
    fn of(&self, bead: &Bead) -> [Length; 2] {
        [0, 1].map(|side| self.0[side][bead.0[side].len() - 1][bead.0[side].end - 1])
    }

    #[inline]
    pub fn evidence(&self, bead: &Bead, ratio: Ratio) -> f32 {
        let [source, target] = self.of(bead);
        let square = (target.log - source.log - ratio.mean).powi(2);
        log_density(square, ratio.scale * (source.variance + target.variance))
            - 0.5 * (source.background + target.background)
    }

    /// One step of EM from `old`, on beads with weights. `prior` counts as `strength` beads.
    pub fn estimate(&self, beads: &[(Bead, f32)], old: Ratio, prior: Ratio, strength: f32) -> Ratio {
        let strength = f64::from(strength);
        let (mut precision, mut count) = (strength, strength);
        let (mut sum, mut squares) = (strength * f64::from(prior.mean), strength * f64::from(prior.scale));
        for &(ref bead, weight) in beads {
            let [source, target] = self.of(bead);
            let (log_ratio, variance) = (target.log - source.log, source.variance + target.variance);
            let square = (log_ratio - old.mean).powi(2) / variance;
            let robust = weight * 6.0 / (5.0 + square / old.scale);
            precision += f64::from(robust / variance);
            sum += f64::from(robust / variance * log_ratio);
            squares += f64::from(robust * square);
            count += f64::from(weight);
        }
        Ratio { mean: (sum / precision) as f32, scale: (squares / count) as f32 }
    }
}

impl Ratio {
    /// The ratio of the whole texts, which is right if nothing is missing, and that of their mean sentences, which
    /// is right if both are cut into sentences alike.
    pub fn guesses(documents: &Documents) -> [Self; 2] {
        let all = documents.whole();
        let log_ratio = |size: &dyn Fn(usize) -> usize| ((size(1) + 1) as f32 / (size(0) + 1) as f32).ln();
        let whole = log_ratio(&|side| documents.sides[side].characters(all[side].clone()));
        [whole, whole - log_ratio(&|side| all[side].len())].map(|mean| Self { mean, scale: USUAL_SCALE })
    }
}
