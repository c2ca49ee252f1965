//! Finds the candidates that predict a marker on the other side, by fitting a sparse noisy-OR model.
//!
//! Each marker in a sentence causes a marker in its translation with its own probability, and so does any other word,
//! with a small one. This gives no credit to a word that merely stands beside a marker, as `do` does beside `not`.

use crate::candidates::{Candidates, FEWEST_SENTENCES};

/// How many of the candidates that correlate best with the labels are tried.
const TRIED: usize = 80;
const SWEEPS: usize = 3;
/// A weaker candidate is no marker.
const WEAKEST: f32 = 0.15;
/// The gain in log-likelihood that a marker must bring is the logarithm of the number of sentences, up to this.
const LARGEST_PENALTY: f32 = 7.0;
/// Parts of words are many, so more of them fit by chance, and they must gain this many times as much.
const PART_PENALTY: f32 = 1.7;
/// Each candidate is taken to be in this many more sentences without a label, so that no strength reaches 1.
const SMOOTHING: f32 = 0.5;
/// A candidate stands alone in a sentence if the other markers leave at least this probability of no label.
const ALONE: f32 = 0.65;
/// Those sentences must give this share of the gain that a marker needs.
const GAIN_ALONE: f32 = 0.7;
const BISECTIONS: usize = 7;

#[derive(Clone, Default)]
pub struct Fit {
    /// Candidates and their strengths.
    pub markers: Vec<(u32, f32)>,
    /// The number of markers, without those that only ever occur with another.
    pub distinct: usize,
    /// The strength of each sentence.
    pub strengths: Vec<f32>,
}

/// `labels` tells for each sentence whether its translation has a marker.
pub fn fit(side: &Candidates, labels: &[bool]) -> Fit {
    let penalty = (labels.len() as f32).ln().min(LARGEST_PENALTY);
    let tried = correlated(side, labels, penalty / 2.0);
    let (mut strengths, mut none) = (vec![0.0; tried.len()], vec![1.0f32; labels.len()]);
    // Until there are markers, the other words get a quarter of the credit.
    let mut leak = leak_per_word(side, labels, &none) / 4.0;
    let mut unexplained = Vec::new();
    for sweep in 0..SWEEPS {
        for (&candidate, strength) in tried.iter().zip(&mut strengths) {
            // Later sweeps only share the credit among the first one's markers.
            if sweep > 0 && *strength == 0.0 {
                continue;
            }
            let sentences = side.sentences_with[candidate as usize].iter().map(|&sentence| sentence as usize);
            let without = |at: usize| none[at] / (1.0 - *strength) / (1.0 + leak * side.length(at) as f32);
            unexplained.clear();
            unexplained.extend(sentences.clone().filter(|&at| labels[at]).map(without));
            let unlabelled = (side.count(candidate) - unexplained.len()) as f32 + SMOOTHING;
            let needed = penalty * if side.is_whole(candidate) { 1.0 } else { PART_PENALTY };
            let mut new = best_strength(&unexplained, unlabelled, needed);
            // A word that only makes a marker surer, as `supported` does `not`, is no marker itself.
            if new > 0.0 {
                let alone = sentences.clone().filter(|&at| none[at] / (1.0 - *strength) > ALONE);
                let count = alone.clone().count();
                unexplained.clear();
                unexplained.extend(alone.filter(|&at| labels[at]).map(without));
                if best_strength(
                    &unexplained,
                    (count - unexplained.len()) as f32 + SMOOTHING,
                    GAIN_ALONE * needed,
                ) == 0.0
                {
                    new = 0.0;
                }
            }
            if new != *strength {
                sentences.for_each(|at| none[at] = (none[at] * (1.0 - new) / (1.0 - *strength)).min(1.0));
                *strength = new;
            }
        }
        leak = leak_per_word(side, labels, &none);
    }
    let chosen: Vec<_> = tried.iter().copied().zip(strengths).filter(|marker| marker.1 > 0.0).collect();
    let mut markers = chosen.clone();
    // A small corpus cannot tell apart the words that always occur together, so any of them may be the marker.
    for &(marker, strength) in &chosen {
        let is_twin = |&&other: &&u32| {
            other != marker
                && side.is_whole(other)
                && side.sentences_with[other as usize] == side.sentences_with[marker as usize]
        };
        markers.extend(tried.iter().filter(is_twin).map(|&twin| (twin, strength)));
    }
    Fit { markers, distinct: chosen.len(), strengths: none.iter().map(|none| 1.0 - none).collect() }
}

/// The candidates whose log-likelihood ratio is above `least`, best first, and whole words before their parts.
fn correlated(side: &Candidates, labels: &[bool], least: f32) -> Vec<u32> {
    let (mut labelled, mut total) = (vec![0u32; side.len()], 0);
    for (candidates, _) in side.in_sentence.iter().zip(labels).filter(|(_, label)| **label) {
        candidates.iter().for_each(|&candidate| labelled[candidate as usize] += 1);
        total += 1;
    }
    let usual = total as f32 / (labels.len() as f32 + SMOOTHING);
    let ratio = |(candidate, labelled): (u32, u32)| {
        let (with, count) = (labelled as f32, side.count(candidate) as f32);
        let share = with / (count + 0.01);
        let ratio = || with * (share / usual).ln() + (count - with) * ((1.0 - share) / (1.0 - usual)).ln();
        let weight = if side.is_whole(candidate) { 1.0 } else { PART_PENALTY.recip() };
        (share > usual.max(1.5 * WEAKEST)).then(|| (weight * ratio(), candidate))
    };
    let frequent = (0..).zip(labelled).filter(|&(_, labelled)| labelled as usize >= FEWEST_SENTENCES);
    let mut ratios: Vec<_> = frequent.filter_map(ratio).filter(|(ratio, _)| *ratio > least).collect();
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    ratios.into_iter().take(TRIED).map(|(_, candidate)| candidate).collect()
}

/// The rate of labels in the sentences that have no marker.
fn leak_per_word(side: &Candidates, labels: &[bool], none: &[f32]) -> f32 {
    let plain = (0..labels.len()).filter(|&at| none[at] > 1.0 - WEAKEST / 2.0);
    let (labelled, words) = plain
        .fold((0, 1), |(labelled, words), at| (labelled + usize::from(labels[at]), words + side.length(at)));
    (labelled as f32 + SMOOTHING) / words as f32
}

/// The likeliest strength of a candidate, or zero if it gains less than `needed`. `unexplained` holds, for each of its
/// sentences with a label, the probability that nothing else causes the label.
fn best_strength(unexplained: &[f32], unlabelled: f32, needed: f32) -> f32 {
    let labelled = |other: f32, strength: f32| 1.0 - other * (1.0 - strength);
    let is_rising = |strength: f32| {
        unexplained.iter().map(|&other| other / labelled(other, strength)).sum::<f32>()
            > unlabelled / (1.0 - strength)
    };
    if !is_rising(WEAKEST) {
        return 0.0;
    }
    let (mut strength, mut step) = (WEAKEST, 1.0 - WEAKEST);
    for _ in 0..BISECTIONS {
        step /= 2.0;
        strength += if is_rising(strength + step) { step } else { 0.0 };
    }
    let gain: f32 =
        unexplained.iter().map(|&other| (labelled(other, strength) / labelled(other, 0.0)).ln()).sum();
    if gain + unlabelled * (1.0 - strength).ln() > needed { strength } else { 0.0 }
}
