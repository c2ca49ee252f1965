//! Where the words of a cept go, given word classes.

use super::classes::CLASSES;
use super::smoothing::{smoothed, sum, tempered};

/// Jumps of this length or more, in one direction, are too rare to tell apart, and share a bucket.
const FAR: usize = 15;
pub const BUCKETS: usize = 2 * FAR + 1;
/// Rows are by context and then by the emitted word's class. A head's context is the class of the previous
/// cept's word, or the start of the sentence. All other words have one context.
pub const START: usize = CLASSES;
pub const NON_HEAD: usize = CLASSES + 1;
pub const ROWS: usize = (NON_HEAD + 1) * CLASSES;

// These many pseudo-counts pull the overall, one-class and two-class distributions towards their back-off.
const OVERALL_SMOOTHING: f32 = 20.0;
const CLASS_SMOOTHING: f32 = 100.0;
const PAIR_SMOOTHING: f32 = 100.0;
/// Counts from around one alignment are too peaked, and more so with each pass. This power flattens them.
const POWER: f32 = 0.4;

pub type Distortion = [f32; BUCKETS];

#[derive(Clone, Copy)]
pub struct Jump {
    pub context: usize,
    pub class: usize,
    pub distance: isize,
}

impl Jump {
    /// Its index in the flattened table.
    #[inline]
    pub fn cell(self) -> usize {
        let bucket = (self.distance + FAR as isize).clamp(0, BUCKETS as isize - 1) as usize;
        (self.context * CLASSES + self.class) * BUCKETS + bucket
    }

    #[inline]
    pub fn probability(self, table: &[Distortion]) -> f32 {
        let (bucket, length) = (table.as_flattened()[self.cell()], self.distance.unsigned_abs());
        // These shares add up to one over the far jumps.
        if length < FAR { bucket } else { bucket * FAR as f32 / (length as f32 * (length + 1) as f32) }
    }
}

/// Estimates the table. A pair of classes backs off to the product of the two classes' own distributions.
pub fn estimate(counts: &[Distortion]) -> Vec<Distortion> {
    let (heads, non_heads) = counts.split_at(NON_HEAD * CLASSES);
    let near = |bucket: usize| 1.0 / (1 + bucket.abs_diff(FAR + 1).pow(2)) as f32;
    let overall = smoothed(&sum(heads), &std::array::from_fn(near), OVERALL_SMOOTHING);
    let by_class: Vec<_> = (0..CLASSES)
        .map(|class| smoothed(&sum(heads[class..].iter().step_by(CLASSES)), &overall, CLASS_SMOOTHING))
        .collect();
    let mut table = Vec::with_capacity(ROWS);
    for rows in heads.chunks(CLASSES) {
        let by_context = smoothed(&sum(rows), &overall, CLASS_SMOOTHING);
        table.extend(rows.iter().zip(&by_class).map(|(counts, by_class)| {
            let both = std::array::from_fn(|bucket| by_context[bucket] * by_class[bucket] / overall[bucket]);
            tempered(smoothed(counts, &both, PAIR_SMOOTHING), POWER)
        }));
    }
    let onward = std::array::from_fn(|bucket| if bucket > FAR { near(bucket) } else { 0.0 });
    let overall = smoothed(&sum(non_heads), &onward, OVERALL_SMOOTHING);
    table.extend(non_heads.iter().map(|counts| tempered(smoothed(counts, &overall, CLASS_SMOOTHING), POWER)));
    table
}
