//! Joining the parts of a table as they come, and indexing the whole.

use ssmt_base::{Array, Error, Progress, Result};

use super::building::{Interner, TablePart};
use super::{Description, Layout, OFFSET_BITS, PhraseTable, first_slot};
use crate::extract::hash;

/// A translation's header has 31 bits for the offset of its details.
const MOST_DETAIL_BYTES: usize = 1 << 31;
/// Phrases are indexed in batches of this size. Filling the slots in a separate loop lets the cache misses overlap.
const PHRASES_PER_BATCH: usize = 1 << 16;

pub struct TableWriter {
    description: Description,
    records: Vec<u8>,
    phrases: usize,
    details: Interner,
}

impl TableWriter {
    pub fn new(score_names: Vec<String>) -> Self {
        Self {
            description: Description { score_names, ..Description::default() },
            records: Vec::new(),
            phrases: 0,
            details: Interner::default(),
        }
    }

    pub fn add(&mut self, mut part: TablePart) -> Result<()> {
        let offset = |bytes| {
            let number = self.details.number(bytes);
            self.details.all.offsets()[number as usize] as u32
        };
        let offsets: Vec<_> = part.details.all.iter().map(offset).collect();
        if self.details.all.items().len() > MOST_DETAIL_BYTES {
            return Err(Error::Input(
                "the phrase table is too large; use less text or shorter phrases".into(),
            ));
        }
        part.place_details(&offsets);
        self.description.longest = self.description.longest.max(part.longest);
        self.description.pairs += part.pairs;
        self.description.is_exact |= part.is_exact;
        self.phrases += part.phrases.len();
        self.records.append(&mut part.records);
        Ok(())
    }

    /// A table whose phrases can be listed, but not found.
    fn unindexed(self) -> PhraseTable {
        let details = self.details.all.items().to_vec().into();
        PhraseTable {
            description: self.description,
            records: self.records.into(),
            layout: Layout::Plain { index: Array::default(), details: Some(details) },
            copies: Array::default(),
            amendments: None,
        }
    }

    pub fn finish(self, progress: &Progress) -> Result<PhraseTable> {
        let (phrases, mut table) = (self.phrases, self.unindexed());
        let slots = index(&table, phrases, progress)?;
        if let Layout::Plain { index, .. } = &mut table.layout {
            *index = slots.into();
        }
        Ok(table)
    }

    /// See [`PhraseTable::packed`].
    pub fn finish_packed(self, progress: &Progress) -> Result<PhraseTable> {
        self.unindexed().packed(progress)
    }
}

/// The records are read again, since a list of their hashes and offsets would be larger than the index.
fn index(table: &PhraseTable, count: usize, progress: &Progress) -> Result<Vec<u64>> {
    let (mut index, mut batch) = (vec![0_u64; count * 4 / 3 + 1], Vec::new());
    let mut phrases = table.iter_own().map(|phrase| (hash(phrase.words()), phrase.id as u64));
    for _ in 0..count.div_ceil(PHRASES_PER_BATCH) {
        batch.extend(phrases.by_ref().take(PHRASES_PER_BATCH));
        for (hash, id) in batch.drain(..) {
            let mut slot = first_slot(hash, index.len());
            while index[slot] != 0 {
                slot = if slot + 1 == index.len() { 0 } else { slot + 1 };
            }
            index[slot] = hash << OFFSET_BITS | id;
        }
        progress.check()?;
    }
    Ok(index)
}
