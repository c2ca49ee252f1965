//! A phrase table: packed records, and a hash index of their source phrases.

mod amending;
mod building;
mod joining;
mod records;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

use crate::extract::{EMPTY_HASH, extend_hash, hash};
pub use building::{Entry, TableBuilder, TablePart};
pub use joining::TableWriter;
use records::Layout;
pub use records::{Reordering, SourcePhrase, Translation};

/// The version of the description. Since version 4, it says which optional sections the table has.
const VERSION: u32 = 4;
const ARRAY_VERSION: u32 = 1;
/// An index slot holds a record's offset plus one in this many low bits, enough for a terabyte, and a hash above
/// them.
const OFFSET_BITS: u32 = 40;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Description {
    score_names: Vec<String>,
    longest: usize,
    pairs: usize,
    #[serde(default)]
    is_exact: bool,
    #[serde(default)]
    limit: Option<usize>,
    /// The file lists its optional sections, so that the loss of one is noticed. These are set when storing.
    #[serde(default)]
    has_details: bool,
    #[serde(default)]
    has_amendments: bool,
}

/// The orientations of a source word that has no translation and is copied through.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CopyReordering {
    pub word: WordId,
    pub reordering: Reordering,
}

#[derive(Clone)]
pub struct PhraseTable {
    description: Description,
    index: Array<u64>,
    records: Array<u8>,
    /// The counts, orientations and links that pairs share. It is `None` for records in the layout of version 1.
    details: Option<Array<u8>>,
    copies: Array<CopyReordering>,
    /// A source phrase in the amendments replaces the same phrase in this table.
    amendments: Option<Arc<PhraseTable>>,
}

fn first_slot(hash: u64, slots: usize) -> usize {
    ((u128::from(hash) * slots as u128) >> 64) as usize
}

impl PhraseTable {
    pub fn score_names(&self) -> &[String] {
        &self.description.score_names
    }

    /// The source phrases that were changed after training, as a table of their own.
    pub fn amendments(&self) -> Option<&PhraseTable> {
        self.amendments.as_deref()
    }

    /// The length of the longest source phrase.
    pub fn longest(&self) -> usize {
        self.description.longest.max(self.amendments.as_ref().map_or(0, |amendments| amendments.longest()))
    }

    /// The number of phrase pairs, including those that amendments replace.
    pub fn pairs(&self) -> usize {
        self.description.pairs + self.amendments.as_ref().map_or(0, |amendments| amendments.pairs())
    }

    /// This table's own table limit, if it differs from the decoder's.
    pub fn limit(&self) -> Option<usize> {
        self.description.limit
    }

    /// Reordering scores of copied words, sorted by word. Only an imported table has any.
    pub fn copies(&self) -> &[CopyReordering] {
        &self.copies
    }

    /// If the table exceeds its memory budget, releases the pages that have been read so far.
    pub fn release(&self) {
        self.records.release();
    }

    /// Prefetches the index slots that [`Self::find`] will read for the prefixes of `words`.
    #[inline]
    pub fn prefetch(&self, words: &[WordId]) {
        let mut hash = EMPTY_HASH;
        for &word in words.iter().take(self.longest()) {
            hash = extend_hash(hash, word);
            for table in std::iter::once(self).chain(self.amendments.as_deref()) {
                prefetch_index::prefetch_index(&*table.index, first_slot(hash, table.index.len()));
            }
        }
    }

    pub fn find(&self, words: &[WordId]) -> Option<SourcePhrase<'_>> {
        let hash = hash(words.iter().copied());
        match self.amendments.as_ref().and_then(|amendments| amendments.find_own(words, hash)) {
            Some(mut phrase) => {
                phrase.id += self.records.len();
                Some(phrase)
            }
            None => self.find_own(words, hash),
        }
    }

    #[inline]
    fn find_own(&self, words: &[WordId], hash: u64) -> Option<SourcePhrase<'_>> {
        let first = first_slot(hash, self.index.len());
        let places = (first..self.index.len()).chain(0..first);
        let slots = places.map_while(|at| self.index.intact(at..at + 1)?.first().filter(|&&slot| slot != 0));
        slots.filter(|&&slot| slot >> OFFSET_BITS == hash << OFFSET_BITS >> OFFSET_BITS).find_map(|slot| {
            let phrase = self.phrase_at(((slot & ((1 << OFFSET_BITS) - 1)) as usize).checked_sub(1)?)?;
            phrase.words().eq(words.iter().copied()).then_some(phrase)
        })
    }

    /// Every source phrase, in the order in which they were added. Their ids are not those of [`Self::find`].
    pub fn iter(&self) -> impl Iterator<Item = SourcePhrase<'_>> {
        let amendments = self.amendments.iter().flat_map(|amendments| amendments.iter_own());
        let mut words = Vec::new();
        let mut is_hidden = move |phrase: &SourcePhrase| {
            self.amendments.as_ref().is_some_and(|amendments| {
                words.clear();
                words.extend(phrase.words());
                amendments.find(&words).is_some()
            })
        };
        self.iter_own().filter(move |phrase| !is_hidden(phrase)).chain(amendments)
    }

    fn iter_own(&self) -> impl Iterator<Item = SourcePhrase<'_>> {
        std::iter::successors(self.phrase_at(0), |&phrase| self.phrase_at(self.end_of(phrase)))
    }

    fn end_of(&self, phrase: SourcePhrase) -> usize {
        self.records.len() - phrase.bytes_after()
    }

    #[inline]
    fn phrase_at(&self, offset: usize) -> Option<SourcePhrase<'_>> {
        let (scores, is_exact) = (self.score_names().len(), self.description.is_exact);
        let layout = Layout { scores, is_exact, details: self.details.as_deref() };
        let phrase = SourcePhrase::at(&self.records, offset, layout);
        if self.records.is_deferred() {
            // A damaged header can hide the record, so the bytes that were read are verified in any case.
            self.records.intact(offset..phrase.map_or(self.records.len(), |phrase| self.end_of(phrase)))?;
        }
        phrase
    }
}

impl Stored for PhraseTable {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        let (has_details, has_amendments) = (self.details.is_some(), self.amendments.is_some());
        writer.json(name, VERSION, &Description { has_details, has_amendments, ..self.description.clone() });
        self.amendments.iter().for_each(|amendments| amendments.store(&format!("{name}.amendments"), writer));
        writer.array(&format!("{name}.index"), ARRAY_VERSION, &self.index);
        writer.spooled_array(&format!("{name}.records"), ARRAY_VERSION, &self.records);
        if let Some(details) = &self.details {
            writer.array(&format!("{name}.details"), ARRAY_VERSION, details);
            writer.array(&format!("{name}.copies"), ARRAY_VERSION, &self.copies);
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let version = file.version(name, VERSION)?;
        let mut table = Self {
            description: file.json(name, version)?,
            index: file.deferrable_array(&format!("{name}.index"), ARRAY_VERSION)?,
            records: file.deferrable_array(&format!("{name}.records"), ARRAY_VERSION)?,
            details: None,
            copies: Array::default(),
            amendments: None,
        };
        let Description { longest, limit, has_details, has_amendments, .. } = table.description;
        // Version 3 was written for exactly the tables with amendments, and version 2 for others with details.
        if has_amendments || version == 3 {
            table.amendments = Some(Self::restore(&format!("{name}.amendments"), file)?.into());
        }
        if has_details || version == 2 || file.has(&format!("{name}.details")) {
            table.details = Some(file.array(&format!("{name}.details"), ARRAY_VERSION)?);
            table.copies = file.array(&format!("{name}.copies"), ARRAY_VERSION)?;
        }
        ssmt_base::consistent(name, longest <= u8::MAX.into() && limit != Some(0)).map(|()| table)
    }
}
