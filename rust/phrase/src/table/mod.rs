//! A phrase table: records that are used in place, and a hash index of their source phrases.

mod amending;
mod building;
mod joining;
mod packed;
mod packing;
mod records;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

use crate::extract::{EMPTY_HASH, extend_hash, hash};
pub use building::{Entry, TableBuilder, TablePart};
pub use joining::TableWriter;
use packed::Packing;
use records::Format;
pub use records::{Reordering, SourcePhrase, Translation};

/// The version of the description. Since version 4, it says which optional sections the table has, and since
/// version 5, the table may be packed.
const VERSION: u32 = 5;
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
    /// Only a packed table has these.
    #[serde(default)]
    extremes: Option<Vec<Option<i16>>>,
}

#[derive(Clone)]
enum Layout {
    /// `details` holds the counts, orientations and links that pairs share. Records of version 1 have none.
    Plain {
        index: Array<u64>,
        details: Option<Array<u8>>,
    },
    Packed(Packing),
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
    records: Array<u8>,
    layout: Layout,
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

    /// Prefetches the index slots that [`Self::find`] will read for the prefixes of `words`.
    #[inline]
    pub fn prefetch(&self, words: &[WordId]) {
        let mut hash = EMPTY_HASH;
        for &word in words.iter().take(self.longest()) {
            hash = extend_hash(hash, word);
            for table in std::iter::once(self).chain(self.amendments.as_deref()) {
                match &table.layout {
                    Layout::Plain { index, .. } => prefetch_index(&**index, first_slot(hash, index.len())),
                    Layout::Packed(packing) => packing.prefetch(words[0], hash),
                }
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
        match &self.layout {
            Layout::Plain { index, .. } => self.find_in_slots(index, words, hash),
            Layout::Packed(packing) => {
                let &first_word = words.first()?;
                let mut bucket =
                    self.packed_phrases(packing, first_word, packing.records_near(first_word, hash));
                bucket.find(|phrase| phrase.has_words(words))
            }
        }
    }

    /// The phrases in some bytes of a packed table, all of which start with `first_word`.
    #[inline]
    fn packed_phrases<'a>(
        &'a self,
        packing: &'a Packing,
        first_word: WordId,
        bytes: Option<Range<usize>>,
    ) -> impl Iterator<Item = SourcePhrase<'a>> {
        let Range { start, end } =
            bytes.filter(|bytes| self.records.intact(bytes.clone()).is_some()).unwrap_or_default();
        let at =
            move |offset| SourcePhrase::at(&self.records[..end], offset, Format::Packed(packing, first_word));
        std::iter::successors(at(start), move |phrase| at(phrase.end()))
    }

    #[inline]
    fn find_in_slots(&self, index: &Array<u64>, words: &[WordId], hash: u64) -> Option<SourcePhrase<'_>> {
        let first = first_slot(hash, index.len());
        let places = (first..index.len()).chain(0..first);
        let slots = places.map_while(|at| index.intact(at..at + 1)?.first().filter(|&&slot| slot != 0));
        slots.filter(|&&slot| slot >> OFFSET_BITS == hash << OFFSET_BITS >> OFFSET_BITS).find_map(|slot| {
            let phrase = self.phrase_at(((slot & ((1 << OFFSET_BITS) - 1)) as usize).checked_sub(1)?)?;
            phrase.has_words(words).then_some(phrase)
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
        let (plain, packed) = match &self.layout {
            Layout::Plain { .. } => (self.phrase_at(0), None),
            Layout::Packed(packing) => (None, Some(packing)),
        };
        let packed = packed.into_iter().flat_map(move |packing| {
            let words = 0..packing.first_buckets.len() as WordId;
            words.flat_map(move |word| self.packed_phrases(packing, word, packing.records_from(word)))
        });
        std::iter::successors(plain, |phrase| self.phrase_at(phrase.end())).chain(packed)
    }

    /// A phrase of a plain table.
    #[inline]
    fn phrase_at(&self, offset: usize) -> Option<SourcePhrase<'_>> {
        let (scores, is_exact) = (self.score_names().len(), self.description.is_exact);
        let format = match &self.layout {
            Layout::Plain { details: None, .. } => Format::Inline { scores },
            Layout::Plain { details: Some(details), .. } => Format::Plain { scores, is_exact, details },
            Layout::Packed(_) => return None,
        };
        let phrase = SourcePhrase::at(&self.records, offset, format);
        if self.records.is_deferred() {
            // A damaged header can hide the record, so the bytes that were read are verified in any case.
            self.records.intact(offset..phrase.map_or(self.records.len(), SourcePhrase::end))?;
        }
        phrase
    }
}

impl Stored for PhraseTable {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        let has_details = !matches!(self.layout, Layout::Plain { details: None, .. });
        let has_amendments = self.amendments.is_some();
        writer.json(name, VERSION, &Description { has_details, has_amendments, ..self.description.clone() });
        self.amendments.iter().for_each(|amendments| amendments.store(&format!("{name}.amendments"), writer));
        writer.array(&format!("{name}.records"), ARRAY_VERSION, &self.records);
        match &self.layout {
            Layout::Plain { index, details } => {
                writer.array(&format!("{name}.index"), ARRAY_VERSION, index);
                details
                    .iter()
                    .for_each(|details| writer.array(&format!("{name}.details"), ARRAY_VERSION, details));
            }
            Layout::Packed(packing) => packing.store(name, writer),
        }
        if has_details {
            writer.array(&format!("{name}.copies"), ARRAY_VERSION, &self.copies);
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let version = file.version(name, VERSION)?;
        let description: Description = file.json(name, version)?;
        let Description { longest, limit, score_names, extremes, .. } = &description;
        let has_columns = extremes.as_ref().is_none_or(|extremes| extremes.len() == score_names.len());
        ssmt_base::consistent(name, *longest <= u8::MAX.into() && *limit != Some(0) && has_columns)?;
        // Version 3 was written for exactly the tables with amendments, and version 2 for others with details.
        let has_amendments = description.has_amendments || version == 3;
        let has_details = description.has_details || version == 2 || file.has(&format!("{name}.details"));
        let layout = match extremes {
            Some(extremes) => Layout::Packed(Packing::restore(name, file, extremes)?),
            None => Layout::Plain {
                index: file.deferrable_array(&format!("{name}.index"), ARRAY_VERSION)?,
                details: has_details
                    .then(|| file.array(&format!("{name}.details"), ARRAY_VERSION))
                    .transpose()?,
            },
        };
        let copies = has_details.then(|| file.array(&format!("{name}.copies"), ARRAY_VERSION));
        let amendments = has_amendments.then(|| Self::restore(&format!("{name}.amendments"), file));
        Ok(Self {
            description,
            records: file.deferrable_array(&format!("{name}.records"), ARRAY_VERSION)?,
            layout,
            copies: copies.transpose()?.unwrap_or_default(),
            amendments: amendments.transpose()?.map(Arc::new),
        })
    }
}
