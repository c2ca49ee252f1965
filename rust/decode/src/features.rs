//! The parts of the log-linear model, and where each one's features lie in the feature vector.

use ssmt_base::WordId;
use ssmt_context::ContextModel;
use ssmt_phrase::{ORIENTATIONS, PhraseTable, Reordering};

use crate::stateful::{Factor, StatefulFeature};

pub const WORDS: usize = 0;
pub const PHRASES: usize = 1;
pub const DISTORTION: usize = 2;
pub const COPIED: usize = 3;
pub const EXTRA: usize = 4;
/// A phrase's own orientation, then the next phrase's.
pub const REORDERING: [usize; 2] = [5, 5 + ORIENTATIONS];
const FIXED: usize = 5 + 2 * ORIENTATIONS;

/// Named phrase tables, a model of the source context, and named stateful features.
#[derive(Clone, Default)]
pub struct Model<'a> {
    pub tables: Vec<(&'a str, &'a PhraseTable)>,
    pub context: Option<&'a ContextModel>,
    pub stateful: Vec<(&'a str, &'a dyn StatefulFeature)>,
    /// Of the last stateful features. Those before them score the target words.
    pub factors: Vec<&'a dyn Factor>,
}

impl Model<'_> {
    pub fn feature_names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            ["words", "phrases", "distortion", "copied", "extra"].map(String::from).into();
        for phrase in ["own", "next"] {
            names.extend(
                ["monotone", "swap", "forward", "back"].map(|name| format!("reordering.{phrase}_{name}")),
            );
        }
        for (name, table) in &self.tables {
            names.extend(table.score_names().iter().map(|score| format!("{name}.{score}")));
        }
        if self.context.is_some() {
            names.extend(["context.choices", "context.jumps"].map(String::from));
        }
        names.extend(self.stateful.iter().map(|(name, _)| name.to_string()));
        names
    }

    /// What a table knows of a word that has no translation.
    pub(crate) fn copy_reordering(&self, word: WordId) -> Option<Reordering> {
        self.tables.iter().map(|(_, table)| table.copies()).find_map(|copies| {
            copies.binary_search_by_key(&word, |copy| copy.word).ok().map(|at| copies[at].reordering)
        })
    }

    /// The features of the context model, if there is one: for choices of words, and for jumps.
    pub(crate) fn context_features(&self) -> [usize; 2] {
        [0, 1].map(|at| self.table_offset(self.tables.len()) + at)
    }

    /// The first feature of a table.
    pub(crate) fn table_offset(&self, table: usize) -> usize {
        FIXED + self.tables[..table].iter().map(|(_, table)| table.score_names().len()).sum::<usize>()
    }
}
