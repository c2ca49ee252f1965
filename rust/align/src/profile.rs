//! All that the inner loops need of a word, worked out once.
//!
//! An emission is the ratio of a word's probability given another to its plain frequency, so that one means
//! "no evidence" at every level. Each level is smoothed by the next, and the last by spelling. A frequent
//! word therefore rests on its own counts and a rare one on its stems, whatever the size of the corpus.

use crate::forms::{Form, LEVELS};
use crate::lexicon::{Lexicon, Totals};
use crate::maturity::BySize;
use crate::pair_table::Row;

/// How many links each level needs before it outweighs the next.
const SMOOTHING: [f32; LEVELS] = [47.0, 4.5, 0.6, 7.5];
/// What each link that the table could not keep adds to the smoothing.
const SURPRISE_SMOOTHING: BySize = BySize(4.3, 10.0);
/// Words that are hard to predict tend to translate one another.
const NOVELTY_POWER: f32 = 0.35;
const NULL_SMOOTHING: f32 = 3.5;
const NULL_POWER: f32 = 0.9;
/// How far a word counts as null where the two directions could not agree on its link.
const DISAGREEMENT_AS_NULL: f32 = 0.2;
/// Two words with this many occurrences each, and this share of the corpus, need no help from their stems.
const FREQUENT: f32 = 100.0;
const FREQUENT_SHARE: f32 = 5e-5;
/// Stands for the text that a tiny corpus has not seen, in which its words are rarer than they seem.
const UNSEEN_TOKENS: f32 = 1000.0;

#[derive(Clone, Copy)]
pub struct Profile {
    pub form: Form,
    /// Meaningful for source words.
    pub rows: [Row; LEVELS],
    /// What a pair count is multiplied by when this word is given.
    pub given: [f32; LEVELS],
    /// What it is multiplied by when this word is emitted.
    pub emitted: [f32; LEVELS],
    /// The share of the word's links that the tables cannot predict.
    pub novelty: f32,
    pub emitted_novelty: f32,
    /// How much likelier than the average word it is to be null.
    pub null: f32,
    pub is_rare: bool,
}

impl Profile {
    pub fn new(lexicon: &Lexicon, side: usize, form: Form) -> Self {
        let overall = lexicon.overall[side];
        let totals: [Totals; LEVELS] = std::array::from_fn(|level| {
            lexicon.levels[level].totals[side].get(form.ids[level] as usize).copied().unwrap_or_default()
        });
        let (mut given, mut novelty) = ([0.0; LEVELS], 1.0_f32);
        for (level, totals) in totals.iter().enumerate() {
            let unexplained = SMOOTHING[level]
                + SURPRISE_SMOOTHING.at(overall.occurrences) * (totals.linked - totals.kept).max(0.0);
            given[level] = novelty / (totals.kept + unexplained);
            novelty = given[level] * unexplained;
        }
        let novelty = novelty.max(1e-6);
        let nulls = |totals: &Totals| {
            let unlinked = (totals.occurrences - totals.linked).max(0.0);
            totals.null + DISAGREEMENT_AS_NULL * (unlinked - totals.null)
        };
        let usual_rate = (nulls(&overall) + 1.0) / (overall.occurrences + 2.0);
        let null_rate = totals.iter().rev().fold(usual_rate, |prior, totals| {
            (nulls(totals) + NULL_SMOOTHING * prior) / (totals.occurrences + NULL_SMOOTHING)
        });
        let frequent = FREQUENT.max(FREQUENT_SHARE * overall.occurrences);
        Self {
            form,
            rows: std::array::from_fn(|level| lexicon.levels[level].table.row(form.ids[level])),
            given,
            emitted: totals.map(|totals| (overall.occurrences + UNSEEN_TOKENS) / totals.occurrences.max(1.0)),
            novelty,
            emitted_novelty: novelty.powf(NOVELTY_POWER),
            null: (null_rate / usual_rate).clamp(1e-3, 1e2).powf(NULL_POWER),
            is_rare: totals[0].occurrences < frequent,
        }
    }
}
