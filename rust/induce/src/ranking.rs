//! From candidates to probabilities.

use rayon::prelude::*;
use ssmt_base::{Progress, Result, WordId};
use ssmt_boost::{Tree, averaged, fit, predict, sigmoid};

use crate::candidates::{Candidates, Feature, Row, WIDTH};
use crate::lexicon::Lexicon;
use crate::scores::best;
use crate::term::Term;

/// Rankers that differ only by chance, and are averaged.
pub const RANKERS: usize = 2;
const FOREIGN_SHARE: f32 = 0.04;
const TERMS_KEPT: usize = 8;

/// What a word may mean.
pub struct Guess {
    pub word: WordId,
    /// With the probability that each is right, likeliest first.
    pub terms: Vec<(Term, f32)>,
    /// The same for leaving the word as it is.
    pub copy: f32,
    /// Its letters are less like the source language than those of nearly all words that are translated.
    pub is_foreign: bool,
    /// See [`Candidates::coined`].
    pub coined: Vec<String>,
}

/// Where the trees start from, so that a small table changes little.
pub fn prior(row: &Row) -> f32 {
    let value = |feature: Feature| row[feature as usize];
    let attested = value(Feature::TableCount).max(value(Feature::TextCount)).min(1.0);
    0.5 * value(Feature::Analogy)
        .max(value(Feature::Compound))
        .max(value(Feature::Spelling) * attested)
        .min(1.0)
}

pub struct Ranker {
    trees: Vec<Tree>,
    least_native: f32,
}

impl Ranker {
    /// Learns to get back the translations that `answers` has for hidden words.
    pub fn train(
        examples: &[(WordId, Candidates)],
        answers: &Lexicon,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self> {
        let rows: Vec<_> =
            examples.iter().flat_map(|(_, found)| found.rows.iter().map(|row| &row[..])).collect();
        let labels: Vec<_> = (examples.iter())
            .flat_map(|(word, found)| found.terms.iter().map(|&term| answers.merit(*word, term)))
            .collect();
        let train = |ranker| fit(&rows, &labels, seed.wrapping_add(ranker as u64), progress);
        let trees = averaged(&(0..RANKERS).into_par_iter().map(train).collect::<Result<Vec<_>>>()?);
        let translated = examples.iter().filter(|(word, found)| answers.merit(*word, found.terms[0]) < 0.5);
        let mut natives: Vec<_> =
            translated.map(|(_, found)| found.rows[0][Feature::Native as usize]).collect();
        natives.sort_by(f32::total_cmp);
        let least_native =
            natives.get((FOREIGN_SHARE * natives.len() as f32) as usize).copied().unwrap_or(0.0);
        Ok(Self { trees, least_native })
    }

    /// The first candidate is the copy.
    pub fn rank(&self, word: WordId, candidates: Candidates) -> Guess {
        let log_odds = predict(&self.trees, candidates.rows.as_flattened(), WIDTH);
        let terms = candidates.terms.into_iter().zip(log_odds.iter().copied().map(sigmoid));
        Guess {
            word,
            is_foreign: candidates.rows[0][Feature::Native as usize] < self.least_native,
            terms: best(terms.skip(1), TERMS_KEPT),
            copy: sigmoid(log_odds[0]),
            coined: candidates.coined,
        }
    }
}
