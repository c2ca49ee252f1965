//! Translations taken out of their table, to be changed and written to another.

use ssmt_base::WordId;

use crate::scores::{DIRECT, SCORE_NAMES};
use crate::table::{Entry, PhraseTable, Reordering, TablePart, Translation};

/// What a source phrase of a table without counts is taken to be worth.
const ASSUMED_COUNT: f32 = 4.0;

/// Where a table has each of the usual scores. An imported one has only some, and may have others.
#[derive(Clone, Copy)]
pub struct Columns {
    usual: [Option<usize>; SCORE_NAMES.len()],
    count: usize,
}

impl Columns {
    pub fn of(table: &PhraseTable) -> Self {
        let names = table.score_names();
        Self { usual: SCORE_NAMES.map(|name| names.iter().position(|own| own == name)), count: names.len() }
    }
}

/// A translation whose scores can be changed.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub origin: Translation<'a>,
    /// In the order of [`SCORE_NAMES`]; zero where the table has none.
    pub scores: [f32; SCORE_NAMES.len()],
    pub reordering: Reordering,
    /// How often the pair occurred or, where the table does not say, a stand-in for that.
    pub count: f32,
    pub target_count: f32,
    has_other_scores: bool,
}

impl<'a> Row<'a> {
    pub fn new(origin: Translation<'a>, columns: Columns) -> Self {
        let scores = columns.usual.map(|column| column.and_then(|at| origin.scores().nth(at)).unwrap_or(0.0));
        let count = if origin.count() > 0.0 { origin.count() } else { ASSUMED_COUNT * scores[DIRECT].exp() };
        let has_other_scores = columns.count > columns.usual.iter().flatten().count();
        Self {
            has_other_scores,
            origin,
            scores,
            reordering: origin.reordering(),
            count,
            target_count: origin.target_count(),
        }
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

    /// Columns other than the usual ones keep the origin's scores, if it has such columns.
    pub fn push(&mut self, row: &Row, words: impl Iterator<Item = WordId>, links: &[[u8; 2]]) {
        self.words.clear();
        self.words.extend(words);
        self.scores.clear();
        self.scores.extend(row.origin.scores().filter(|_| row.has_other_scores));
        self.scores.resize(self.columns.count, 0.0);
        for (column, score) in self.columns.usual.into_iter().zip(row.scores) {
            column.into_iter().for_each(|at| self.scores[at] = score);
        }
        let Row { reordering, count, target_count, .. } = *row;
        let (words, scores) = (&self.words[..], &self.scores[..]);
        self.part.push_translation(&Entry { words, links, scores, reordering, count, target_count });
    }
}
