//! Editable copies of a table's entries, for writing to another table.

use ssmt_base::WordId;

use crate::scores::{DIRECT, SCORE_NAMES};
use crate::table::{Entry, PhraseTable, Reordering, TablePart, Translation};

/// The count assumed for a source phrase in an imported table that has no counts.
const ASSUMED_COUNT: f32 = 4.0;

/// A table's column for each of [`SCORE_NAMES`]. An older or imported table may lack some and have others.
#[derive(Clone, Copy)]
pub struct Columns {
    known: [Option<usize>; SCORE_NAMES.len()],
    count: usize,
}

impl Columns {
    pub fn of(table: &PhraseTable) -> Self {
        let names = table.score_names();
        Self { known: SCORE_NAMES.map(|name| names.iter().position(|own| own == name)), count: names.len() }
    }
}

/// A translation whose scores can be changed.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub origin: Translation<'a>,
    /// The scores in the order of [`SCORE_NAMES`], with zero for those that the table lacks.
    pub scores: [f32; SCORE_NAMES.len()],
    pub reordering: Reordering,
    /// How often the pair occurred. If the table has no counts, this is estimated from the direct probability.
    pub count: f32,
    pub target_count: f32,
    has_other_scores: bool,
}

impl<'a> Row<'a> {
    pub fn new(origin: Translation<'a>, columns: Columns) -> Self {
        let scores = columns.known.map(|column| column.and_then(|at| origin.scores().nth(at)).unwrap_or(0.0));
        let count = if origin.count() > 0.0 { origin.count() } else { ASSUMED_COUNT * scores[DIRECT].exp() };
        let has_other_scores = columns.count > columns.known.iter().flatten().count();
        let (reordering, target_count) = (origin.reordering(), origin.target_count());
        Self { origin, scores, reordering, count, target_count, has_other_scores }
    }
}

/// Writes rows to a part of a table with certain columns.
pub struct RowWriter {
    pub part: TablePart,
    columns: Columns,
    words: Vec<WordId>,
    scores: Vec<f32>,
}

impl RowWriter {
    pub fn new(columns: Columns) -> Self {
        Self { part: TablePart::default(), columns, words: Vec::new(), scores: Vec::new() }
    }

    /// Scores that are not in [`SCORE_NAMES`] are copied from the row's own table, if it has any.
    pub fn push(&mut self, row: &Row, words: impl Iterator<Item = WordId>, links: &[[u8; 2]]) {
        self.words.clear();
        self.words.extend(words);
        self.scores.clear();
        self.scores.extend(row.origin.scores().filter(|_| row.has_other_scores));
        self.scores.resize(self.columns.count, 0.0);
        for (column, score) in self.columns.known.into_iter().zip(row.scores) {
            column.into_iter().for_each(|at| self.scores[at] = score);
        }
        let Row { reordering, count, target_count, .. } = *row;
        let (words, scores) = (&self.words[..], &self.scores[..]);
        self.part.push_translation(&Entry { words, links, scores, reordering, count, target_count });
    }
}
