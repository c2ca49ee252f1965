//! Replaces some source phrases of a table without rewriting the rest.

use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Result};

use super::{PhraseTable, TableBuilder, TablePart};
use crate::extract::hash;
use crate::rows::{Columns, Row, RowWriter};

impl PhraseTable {
    /// This table with the source phrases of `changes` in place of its own. Both must have the same score columns.
    pub fn amended(&self, mut changes: TableBuilder, progress: &Progress) -> Result<Self> {
        if let Some(earlier) = &self.amendments {
            let changed: FxHashSet<_> = changes.parts.iter().flat_map(TablePart::sources).map(hash).collect();
            let columns = Columns::of(earlier);
            let mut writer = RowWriter::new(columns);
            for phrase in earlier.iter().filter(|phrase| !changed.contains(&hash(phrase.words()))) {
                let words: Vec<_> = phrase.words().collect();
                writer.part.begin_phrase(&words, phrase.count, Iterator::count(phrase));
                phrase.for_each(|entry| writer.push(&Row::new(entry, columns), entry.words(), entry.links));
                progress.check()?;
            }
            changes.parts.push(writer.part);
        }
        Ok(Self { amendments: Some(changes.finish(progress)?.into()), ..self.clone() })
    }
}
