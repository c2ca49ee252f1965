//! Changing some phrases of a table in time that depends on them alone.

use ssmt_base::{Progress, Result};

use super::{PhraseTable, TableBuilder};
use crate::extract::hash;
use crate::rows::{Columns, Row, RowWriter};

impl PhraseTable {
    /// This table with the source phrases of `changes` in place of its own. The two have the same scores.
    pub fn amended(&self, mut changes: TableBuilder, progress: &Progress) -> Result<Self> {
        if let Some(earlier) = &self.amendments {
            let (columns, changed) = (Columns::of(earlier), changes.hashes());
            let mut writer = RowWriter::new(columns);
            for phrase in earlier.iter().filter(|phrase| !changed.contains(&hash(phrase.words()))) {
                writer.part.begin_phrase(
                    &phrase.words().collect::<Vec<_>>(),
                    phrase.count,
                    Iterator::count(phrase),
                );
                phrase.for_each(|entry| writer.push(&Row::new(entry, columns), entry.words(), entry.links));
                progress.check()?;
            }
            changes.parts.push(writer.part);
        }
        Ok(Self { amendments: Some(changes.finish(progress)?.into()), ..self.clone() })
    }
}
