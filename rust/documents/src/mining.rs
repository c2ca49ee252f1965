//! Finds the translations in two texts of any order, by retrieval and self-training.

use ssmt_base::{Progress, Result};

use crate::bead::Bead;
use crate::lengths::{Lengths, Ratio};
use crate::margin::mutual_best;
use crate::meaning::{MOST_TRAINING_PAIRS, Meaning};

/// A source sentence is compared with this many target sentences, which are found by reading this many postings.
const CANDIDATES: usize = 24;
const POSTINGS: usize = 10_000;
const LENGTH_WEIGHT: f32 = 0.7;
/// The ratio of the mean sentences counts as this many pairs.
const RATIO_STRENGTH: f32 = 10.0;
/// Less likely pairs are not learned from.
const LEAST_LEARNED: f32 = 0.2;
/// Self-training ends when a round adds less than this share to the expected number of pairs.
const LEAST_GROWTH: f32 = 0.02;
const MOST_ROUNDS: usize = 12;

/// The likeliest pairs in the order of the source, with their probabilities. No sentence is in two.
///
/// All of the documents are searched as one.
pub fn mine(mut meaning: Meaning, progress: &Progress) -> Result<Vec<(Bead, f32)>> {
    let documents = meaning.documents;
    let (lengths, usual) = (Lengths::new(documents), Ratio::guesses(documents)[1]);
    let (mut ratio, mut found, mut expected_before) = (usual, Vec::new(), 0.0);
    for _ in 0..MOST_ROUNDS {
        let mut candidates = meaning.candidates(&documents.whole(), CANDIDATES, POSTINGS, progress)?;
        for (pair, score) in &mut candidates {
            *score += LENGTH_WEIGHT * lengths.evidence(&Bead::of_pair(*pair), ratio);
        }
        found = mutual_best(&candidates, documents);
        let likely: Vec<_> = found.iter().filter(|&&(_, probability)| probability > LEAST_LEARNED).collect();
        let expected: f32 = likely.iter().map(|(_, probability)| probability).sum();
        if expected <= expected_before * (1.0 + LEAST_GROWTH) {
            break;
        }
        expected_before = expected;
        let step = likely.len().div_ceil(MOST_TRAINING_PAIRS);
        let sample: Vec<_> = likely.into_iter().step_by(step).cloned().collect();
        ratio = lengths.estimate(&sample, ratio, usual, RATIO_STRENGTH);
        meaning.learn(&sample, progress)?;
    }
    Ok(found)
}
