//! The ranker: boosted trees that give each candidate the probability that it is a right translation.

use rayon::prelude::*;
use ssmt_base::{Progress, Result, Vocabulary, WordId};
use ssmt_boost::{Tree, averaged, fit, predict, sigmoid};

use crate::candidates::{Row, WIDTH, spelled};
use crate::inflection::are_forms;
use crate::{Candidates, Feature, Lexicon, Phrase, best};

/// This many rankers with different seeds are averaged, which lowers the variance of their sampling.
pub const RANKERS: usize = 2;
/// A word looks foreign if its character score is among this lowest share of the translated words'.
const FOREIGN_SHARE: f32 = 0.04;
/// A word keeps only this many candidates, since the rankings of all words are held at once.
const PHRASES_KEPT: usize = 8;
/// The forms' probabilities are estimated apart, so their sum can pass 1. No guess is taken to be surer than this.
const SUREST: f32 = 0.9;

/// The best candidates of one source word.
pub struct Ranking {
    pub word: WordId,
    /// Each has the probability that it is right, and the likeliest is first.
    pub phrases: Vec<(Phrase, f32)>,
    /// For each of them, the probability that it or another of its forms is right.
    pub meanings: Vec<f32>,
    /// The probability that copying the word is right.
    pub copy: f32,
    /// Whether it looks foreign; see [`FOREIGN_SHARE`].
    pub is_foreign: bool,
    /// See [`Candidates::new_words`].
    pub new_words: Vec<String>,
}

/// The probability that the trees start from, so that they need few examples to be useful.
pub fn prior(row: &Row) -> f32 {
    let value = |feature: Feature| row[feature as usize];
    let attested = value(Feature::TableCount).max(value(Feature::TextCount)).min(1.0);
    0.5 * value(Feature::Inflection)
        .max(value(Feature::Compound))
        .max(value(Feature::CognatePosterior) * attested)
        .min(1.0)
}

pub struct Ranker {
    trees: Vec<Tree>,
    foreign_threshold: f32,
}

impl Ranker {
    /// Trains on the candidates of hidden words, labelled by the translations that `answers` has for them.
    pub fn train(
        examples: &[(WordId, Candidates)],
        answers: &Lexicon,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self> {
        let rows: Vec<_> =
            examples.iter().flat_map(|(_, found)| found.rows.iter().map(|row| &row[..])).collect();
        let labels: Vec<_> = (examples.iter())
            .flat_map(|(word, found)| found.phrases.iter().map(|&phrase| answers.correctness(*word, phrase)))
            .collect();
        let train = |ranker| fit(&rows, &labels, seed.wrapping_add(ranker as u64), progress);
        let trees = averaged(&(0..RANKERS).into_par_iter().map(train).collect::<Result<Vec<_>>>()?);
        let translated =
            examples.iter().filter(|(word, found)| answers.correctness(*word, found.phrases[0]) < 0.5);
        let mut scores: Vec<_> =
            translated.map(|(_, found)| found.rows[0][Feature::SourceCharacterScore as usize]).collect();
        scores.sort_by(f32::total_cmp);
        let foreign_threshold =
            scores.get((FOREIGN_SHARE * scores.len() as f32) as usize).copied().unwrap_or(0.0);
        Ok(Self { trees, foreign_threshold })
    }

    /// The first candidate is the copy.
    pub fn rank(&self, word: WordId, candidates: Candidates, targets: &Vocabulary) -> Ranking {
        let log_odds = predict(&self.trees, candidates.rows.as_flattened(), WIDTH);
        let all = candidates.phrases.iter().copied().zip(log_odds.iter().copied().map(sigmoid)).skip(1);
        let (phrases, spell) =
            (best(all.clone(), PHRASES_KEPT), |word| spelled(word, targets, &candidates.new_words));
        // In a language with many forms of a word, the right one's probability is spread over them.
        let pooled = |(own, _): &(Phrase, f32)| {
            let is_form = |(other, _): &(Phrase, f32)| {
                other.words().len() == own.words().len()
                    && own.words().iter().zip(other.words()).all(|(&a, &b)| are_forms(spell(a), spell(b)))
            };
            all.clone().filter(is_form).map(|form| form.1).sum::<f32>().min(SUREST)
        };
        Ranking {
            word,
            is_foreign: candidates.rows[0][Feature::SourceCharacterScore as usize] < self.foreign_threshold,
            meanings: phrases.iter().map(pooled).collect(),
            phrases,
            copy: sigmoid(log_odds[0]),
            new_words: candidates.new_words,
        }
    }
}
