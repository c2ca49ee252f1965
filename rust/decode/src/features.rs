//! The features of the log-linear model: their names, default weights and places in the feature vector.
//!
//! The vector holds the built-in features, the lexicalised reordering features, each table's scores (declared in
//! `ssmt_phrase`'s `scores.rs`), the context model's features, those of related forms, the word scores and the stateful
//! features, in that order.
//! Default weights are near the mean of weights tuned on three language pairs.

use ssmt_base::WordId;
use ssmt_context::ContextModel;
use ssmt_phrase::{ORIENTATIONS, PhraseTable, Reordering};

use crate::input::RelatedForm;
use crate::stateful::{Factor, StatefulFeature};
use crate::word_scores::WordScores;

pub const WORD_PENALTY: &str = "words";
pub const PHRASE_PENALTY: &str = "phrases";
pub const DISTORTION_PENALTY: &str = "distortion";
pub const UNKNOWN_WORD_PENALTY: &str = "copied";
pub const EXTRA_SCORE: &str = "extra";

/// Names and default weights. Stored models list their weights in this order.
const BUILT_IN: &[(&str, f32)] = &[
    (WORD_PENALTY, 0.6),
    (PHRASE_PENALTY, 0.45),
    (DISTORTION_PENALTY, -0.02),
    (UNKNOWN_WORD_PENALTY, -1.0),
    (EXTRA_SCORE, 0.25),
];

/// Names, default weights and the weights for [`reordering_weights_without_context`]. A phrase's own orientations
/// come first and then the next phrase's, each in the order of `Orientation`.
const LEXICALISED_REORDERING: [(&str, f32, f64); 2 * ORIENTATIONS] = [
    ("reordering.own_monotone", 0.5, 0.63),
    ("reordering.own_swap", 0.15, 0.6),
    ("reordering.own_forward", 0.33, 0.8),
    ("reordering.own_back", 0.3, 0.77),
    ("reordering.next_monotone", 0.15, 0.15),
    ("reordering.next_swap", 0.1, 0.27),
    ("reordering.next_forward", -0.1, -0.17),
    ("reordering.next_back", 0.22, 0.54),
];
const DISTORTION_WITHOUT_CONTEXT: f64 = -0.42;

/// Names and default weights of the context model's scores for word choice and for jumps.
const CONTEXT: [(&str, f32); 2] = [("context.choices", 0.65), ("context.jumps", 0.35)];

/// The name, default weight and value of each feature of a phrase that was found by a related form.
type OfRelatedForm = (&'static str, f32, fn(&RelatedForm) -> f32);
pub const RELATED_FORMS: [OfRelatedForm; 5] = [
    ("related.unknown", 0.55, |form| f32::from(form.replaced_count == 0.0)),
    ("related.known", -1.45, |form| f32::from(form.replaced_count > 0.0)),
    ("related.probability", 2.0, |form| form.probability.ln()),
    ("related.count", -1.25, |form| form.replaced_count.ln_1p()),
    ("related.name", -3.3, |form| f32::from(form.is_capitalised && form.replaced_count == 0.0)),
];
/// The name and default weight of the count of source words that are translated by nothing. It precedes the word scores.
const OMITTED: (&str, f32) = ("omitted", -1.45);

pub const WORDS: usize = index(WORD_PENALTY);
pub const PHRASES: usize = index(PHRASE_PENALTY);
pub const DISTORTION: usize = index(DISTORTION_PENALTY);
pub const COPIED: usize = index(UNKNOWN_WORD_PENALTY);
pub const EXTRA: usize = index(EXTRA_SCORE);
/// The first feature of a phrase's own orientation, and the first of the next phrase's.
pub const REORDERING: [usize; 2] = [BUILT_IN.len(), BUILT_IN.len() + ORIENTATIONS];
const FIRST_TABLE_FEATURE: usize = BUILT_IN.len() + LEXICALISED_REORDERING.len();

/// The position of a feature in [`BUILT_IN`]. In a constant, a name that is not there fails to compile.
const fn index(name: &str) -> usize {
    let mut index = 0;
    while !BUILT_IN[index].0.eq_ignore_ascii_case(name) {
        index += 1;
    }
    index
}

/// The names of the lexicalised reordering features, for a phrase's own orientation and for the next phrase's.
pub fn reordering_names() -> [[&'static str; ORIENTATIONS]; 2] {
    [0, ORIENTATIONS].map(|first| std::array::from_fn(|at| LEXICALISED_REORDERING[first + at].0))
}

/// Weights for distortion and lexicalised reordering when the context model is left out, as multiples of the
/// language models' total weight. They are near the mean of weights tuned without a context model.
pub fn reordering_weights_without_context() -> impl Iterator<Item = (String, f64)> {
    let lexicalised = LEXICALISED_REORDERING.map(|(name, _, weight)| (name.into(), weight));
    std::iter::once((DISTORTION_PENALTY.into(), DISTORTION_WITHOUT_CONTEXT)).chain(lexicalised)
}

/// Named phrase tables, a model of the source context, and named stateful features.
#[derive(Clone, Default)]
pub struct Model<'a> {
    pub tables: Vec<(&'a str, &'a PhraseTable)>,
    pub context: Option<&'a ContextModel>,
    pub has_related_forms: bool,
    pub word_scores: Option<&'a WordScores>,
    pub stateful: Vec<(&'a str, &'a dyn StatefulFeature)>,
    /// One factor for each of the last stateful features. The features before those score the target words.
    pub factors: Vec<&'a dyn Factor>,
}

impl Model<'_> {
    /// Each feature's name and default weight, in the order of the feature vector.
    fn features(&self) -> impl Iterator<Item = (String, f32)> {
        let owned = |&(name, weight): &(&str, f32)| (name.to_string(), weight);
        let reordering = LEXICALISED_REORDERING.map(|(name, weight, _)| (name.into(), weight));
        let tables = self.tables.iter().flat_map(|(name, table)| {
            let scores = table.score_names().iter();
            scores.map(move |score| (format!("{name}.{score}"), ssmt_phrase::default_weight(score)))
        });
        let context = CONTEXT.iter().filter(|_| self.context.is_some()).map(owned);
        let related = RELATED_FORMS
            .iter()
            .filter(|_| self.has_related_forms)
            .map(|&(name, weight, _)| (name.into(), weight));
        let of_words = self
            .word_scores
            .into_iter()
            .flat_map(move |scores| [owned(&OMITTED)].into_iter().chain(scores.features.iter().cloned()));
        let stateful = self.stateful.iter().map(|(name, _)| (name.to_string(), 0.0));
        BUILT_IN
            .iter()
            .map(owned)
            .chain(reordering)
            .chain(tables)
            .chain(context)
            .chain(related)
            .chain(of_words)
            .chain(stateful)
    }

    pub fn feature_names(&self) -> Vec<String> {
        self.features().map(|(name, _)| name).collect()
    }

    /// In the order of [`Self::feature_names`]. Stateful features get zero, since only the caller knows them.
    pub fn default_weights(&self) -> Vec<f32> {
        self.features().map(|(_, weight)| weight).collect()
    }

    /// The reordering scores of an out-of-vocabulary word that is copied through, if a table has any.
    pub(crate) fn copy_reordering(&self, word: WordId) -> Option<Reordering> {
        self.tables.iter().map(|(_, table)| table.copies()).find_map(|copies| {
            copies.binary_search_by_key(&word, |copy| copy.word).ok().map(|at| copies[at].reordering)
        })
    }

    /// The indices of the context model's two features, for word choice and for jumps.
    pub(crate) fn context_features(&self) -> [usize; 2] {
        let first = self.table_offset(self.tables.len());
        [first, first + 1]
    }

    /// The indices of the first feature of related forms, and of the count of omitted words.
    pub(crate) fn word_features(&self) -> [usize; 2] {
        let first = self.table_offset(self.tables.len()) + self.context.map_or(0, |_| CONTEXT.len());
        [first, first + if self.has_related_forms { RELATED_FORMS.len() } else { 0 }]
    }

    /// The index of a table's first feature.
    pub fn table_offset(&self, table: usize) -> usize {
        let earlier_scores = self.tables[..table].iter().map(|(_, table)| table.score_names().len());
        FIRST_TABLE_FEATURE + earlier_scores.sum::<usize>()
    }
}
