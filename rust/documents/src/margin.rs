//! Judges a mined pair by its margin over its rivals (Artetxe and Schwenk 2019).
//!
//! Sentences on one topic share words without being translations, and then a sentence's other candidates score
//! high too. The weights are those of a logistic regression on development sets in three pairs of languages.

use ssmt_base::WordId;

use crate::bead::Bead;
use crate::context::{self, Pair};
use crate::documents::Documents;

/// A source and a target sentence, with the evidence that they are translations.
pub type Candidate = ([usize; 2], f32);

/// A sentence keeps the scores of this many candidates: its best, and that one's rivals.
const KEPT: usize = 4;
// These weigh a pair's score, that of its best rival, and the mean of its rivals'.
const SCORE_WEIGHT: f32 = 2.18;
const RUNNER_UP_WEIGHT: f32 = -1.0;
const RIVALS_WEIGHT: f32 = -1.14;
// These weigh the root of its length in tokens, and the log of the number of sentences that it was picked from.
const LENGTH_WEIGHT: f32 = -0.08;
const CHOICE_WEIGHT: f32 = -0.2;
/// This is for each number that only one side has, up to so many.
const NUMBER_WEIGHT: f32 = -2.5;
const MOST_ODD_NUMBERS: usize = 2;
const BIAS: f32 = -2.2;
/// In the development sets, this share of the sentences has a translation.
const USUAL_SHARE: f32 = 0.09;
/// The odds follow the texts' own share to this power. Under one, the estimate of that share cannot run away.
const SHARE_POWER: f32 = 0.7;
const SHARE_ITERATIONS: usize = 8;

/// By side and sentence, the highest scores, highest first. A missing rival counts as no evidence.
fn best_scores(candidates: &[Candidate], sizes: [usize; 2]) -> [Vec<[f32; KEPT]>; 2] {
    let mut best = sizes.map(|size| vec![[0.0; KEPT]; size]);
    for &(pair, score) in candidates {
        for side in 0..2 {
            let best = &mut best[side][pair[side]];
            if let Some(rank) = best.iter().position(|&other| score > other) {
                best[rank..].rotate_right(1);
                best[rank] = score;
            }
        }
    }
    best
}

fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn odd_numbers(pair: [usize; 2], documents: &Documents) -> usize {
    let stems = [0, 1].map(|side| &documents.sides[side].stems[pair[side]]);
    let is_number = |&&stem: &&WordId| documents.stems[stem].starts_with(|c: char| c.is_ascii_digit());
    let odd = (0..2).flat_map(|side| {
        stems[side].iter().filter(is_number).filter(move |stem| !stems[1 - side].contains(stem))
    });
    odd.take(MOST_ODD_NUMBERS).count()
}

/// Turns log odds into probabilities. The more of the texts is parallel, the less evidence a pair needs.
fn probabilities(found: &[Candidate], choice: f32) -> Vec<Pair> {
    let mut shift = 0.0;
    for _ in 0..SHARE_ITERATIONS {
        let expected: f32 = found.iter().map(|(_, log_odds)| logistic(log_odds + shift)).sum();
        shift = SHARE_POWER * ((expected + 1.0) / (choice * USUAL_SHARE + 1.0)).ln();
    }
    found.iter().map(|&(pair, log_odds)| (pair, logistic(log_odds + shift))).collect()
}

/// The candidates that are the best of both their sentences, each with the probability that it is a translation.
pub fn mutual_best(candidates: &[Candidate], documents: &Documents) -> Vec<(Bead, f32)> {
    let sizes = documents.whole().map(|side| side.len());
    let choice = (sizes[0] as f32 * sizes[1] as f32).sqrt();
    let best = best_scores(candidates, sizes);
    let mut is_taken = sizes.map(|size| vec![false; size]);
    let mut found = Vec::new();
    for &(pair, score) in candidates {
        let best = [0, 1].map(|side| best[side][pair[side]]);
        // Of pairs that tie, the first is taken.
        if (0..2).any(|side| score < best[side][0] || is_taken[side][pair[side]]) {
            continue;
        }
        (0..2).for_each(|side| is_taken[side][pair[side]] = true);
        let rivals = best.iter().flat_map(|best| &best[1..]).sum::<f32>() / (2 * (KEPT - 1)) as f32;
        let margin =
            SCORE_WEIGHT * score + RUNNER_UP_WEIGHT * best[0][1].max(best[1][1]) + RIVALS_WEIGHT * rivals;
        let tokens: usize = (0..2).map(|side| documents.sides[side].sentences[pair[side]].len()).sum();
        // A score's noise grows with the root of the length.
        let root = (0.5 * tokens as f32).max(1.0).sqrt();
        let numbers = NUMBER_WEIGHT * odd_numbers(pair, documents) as f32;
        found.push((
            pair,
            margin / root + LENGTH_WEIGHT * root + CHOICE_WEIGHT * choice.ln() + numbers + BIAS,
        ));
    }
    let of_context = context::evidence(&probabilities(&found, choice), documents);
    found.iter_mut().zip(of_context).for_each(|((_, log_odds), evidence)| *log_odds += evidence);
    probabilities(&found, choice)
        .into_iter()
        .map(|(pair, probability)| (Bead::of_pair(pair), probability))
        .collect()
}
