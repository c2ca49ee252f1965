//! A word's profile: the factors that the inner loops need for it, computed once.
//!
//! An emission score is p(word | given word) / p(word), so that one means "no evidence" at every level. Each
//! level backs off to the next, and the last to spelling. A frequent word therefore relies on its own counts
//! and a rare one on its stems, whatever the size of the corpus.

use crate::corpus_size::ByCorpusSize;
use crate::forms::{Form, LEVELS};
use crate::lexicon::{Lexicon, Totals};
use crate::pair_table::Row;

/// Each level needs this many links before its own counts outweigh those of the level it backs off to.
const SMOOTHING: [f32; LEVELS] = [47.0, 4.5, 0.6, 7.5];
/// Each discounted link adds this much smoothing: as in Witten-Bell, a word with varied links backs off more.
const SMOOTHING_PER_DISCOUNT: ByCorpusSize = ByCorpusSize(4.3, 10.0);
/// The emitted word's back-off weight counts too, to this power: unpredictable words translate one another.
const BACKOFF_POWER: f32 = 0.35;
// A word's null rate backs off to its stems' with this many pseudo-counts, and is flattened by this power.
const NULL_SMOOTHING: f32 = 3.5;
const NULL_POWER: f32 = 0.9;
/// Where the two directions disagree on a word's link, this share of the occurrence counts as null.
const DISAGREEMENT_AS_NULL: f32 = 0.2;
// Two words that each have this many occurrences, and this share of the corpus, skip the lookup of stems.
const FREQUENT: f32 = 100.0;
const FREQUENT_SHARE: f32 = 5e-5;
/// This many tokens are added to the corpus size, since a tiny corpus overestimates its words' frequencies.
pub const UNSEEN_TOKENS: f32 = 1000.0;

#[derive(Clone, Copy)]
pub struct Profile {
    pub form: Form,
    /// The word's row in each level's table. Only source words have rows.
    pub rows: [Row; LEVELS],
    /// What a pair count is multiplied by when this word is given.
    pub given: [f32; LEVELS],
    /// What it is multiplied by when this word is emitted.
    pub emitted: [f32; LEVELS],
    /// The back-off weight: the share of the word's links that the tables cannot predict.
    pub backoff: f32,
    pub emitted_backoff: f32,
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
        let (mut given, mut backoff) = ([0.0; LEVELS], 1.0_f32);
        for (level, totals) in totals.iter().enumerate() {
            let unexplained = SMOOTHING[level]
                + SMOOTHING_PER_DISCOUNT.at(overall.occurrences) * (totals.linked - totals.kept).max(0.0);
            given[level] = backoff / (totals.kept + unexplained);
            backoff = given[level] * unexplained;
        }
        let backoff = backoff.max(1e-6);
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
            backoff,
            emitted_backoff: backoff.powf(BACKOFF_POWER),
            null: (null_rate / usual_rate).clamp(1e-3, 1e2).powf(NULL_POWER),
            is_rare: totals[0].occurrences < frequent,
        }
    }
}
