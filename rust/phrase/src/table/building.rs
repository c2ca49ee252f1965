//! Writing the records of a table, in parts.

use std::hash::BuildHasher;

use bytemuck::{bytes_of, cast_slice, from_bytes_mut, pod_read_unaligned};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use ssmt_base::{Progress, Ragged, Result, WordId};

use super::joining::TableWriter;
use super::records::{
    DetailsHeader, Format, Reordering, SCORE_STEP, SourceHeader, SourcePhrase, TranslationHeader,
};
use super::{CopyReordering, PhraseTable};

/// A translation to be written. Links count from the start of each phrase.
pub struct Entry<'a> {
    pub words: &'a [WordId],
    pub links: &'a [[u8; 2]],
    pub scores: &'a [f32],
    pub reordering: Reordering,
    pub count: f32,
    pub target_count: f32,
}

/// Distinct strings of bytes, numbered in order of first appearance.
#[derive(Default)]
pub(super) struct Interner {
    pub all: Ragged<u8>,
    numbers: HashTable<u32>,
}

impl Interner {
    pub fn number(&mut self, bytes: &[u8]) -> u32 {
        let Self { all, numbers } = self;
        let hash = |bytes: &[u8]| FxBuildHasher.hash_one(bytes);
        let entry =
            numbers.entry(hash(bytes), |&at| all[at as usize] == *bytes, |&at| hash(&all[at as usize]));
        let number = entry.or_insert_with(|| {
            all.push(bytes.iter().copied());
            all.len() as u32 - 1
        });
        *number.get()
    }
}

/// Some records of a table, which one thread builds. The finished table does not depend on how it was split.
#[derive(Default)]
pub struct TablePart {
    pub(super) is_exact: bool,
    /// Until the part joins a table, each translation holds the index of its details and not their offset.
    pub(super) records: Vec<u8>,
    pub(super) details: Interner,
    new_details: Vec<u8>,
    /// The offset of each source phrase's record.
    pub(super) phrases: Vec<usize>,
    pub(super) longest: usize,
    pub(super) pairs: usize,
    score_bytes: usize,
}

fn is_wide(words: &[WordId]) -> bool {
    words.iter().any(|&word| word > u16::MAX.into())
}

fn word_bytes(is_wide: bool) -> usize {
    if is_wide { size_of::<u32>() } else { size_of::<u16>() }
}

pub(super) fn score_steps(score: f32) -> i16 {
    (score / SCORE_STEP + 0.5_f32.copysign(score)) as i16
}

impl TablePart {
    /// A part that stores its scores as 32-bit floats. A table's parts must be all exact or all compact.
    pub fn exact() -> Self {
        Self { is_exact: true, ..Self::default() }
    }

    /// Exactly `translations` calls of [`Self::push_translation`] must follow.
    pub fn begin_phrase(&mut self, words: &[WordId], count: f32, translations: usize) {
        self.phrases.push(self.records.len());
        self.longest = self.longest.max(words.len());
        self.pairs += translations;
        let header = SourceHeader { words: words.len() as u8, translations: translations as u16, count };
        self.records.extend_from_slice(bytes_of(&header));
        self.records.push(word_bytes(is_wide(words)) as u8);
        self.push_words(words);
    }

    pub fn push_translation(&mut self, entry: &Entry) {
        let &Entry { words, links, scores, reordering, count, target_count } = entry;
        let header = DetailsHeader { links: links.len() as u8, counts: [count, target_count] };
        let steps = reordering.steps();
        let reordering = if self.is_exact { bytes_of(&reordering) } else { bytes_of(&steps) };
        self.new_details.clear();
        self.new_details.extend_from_slice(bytes_of(&header));
        self.new_details.extend_from_slice(reordering);
        self.new_details.extend_from_slice(cast_slice(links));
        let details = self.details.number(&self.new_details) << 1 | u32::from(is_wide(words));
        self.records.extend_from_slice(bytes_of(&TranslationHeader { details, words: words.len() as u8 }));
        let before = self.records.len();
        if self.is_exact {
            self.records.extend_from_slice(cast_slice(scores));
        } else {
            self.records.extend(scores.iter().flat_map(|&score| score_steps(score).to_le_bytes()));
        }
        self.score_bytes = self.records.len() - before;
        self.push_words(words);
    }

    fn push_words(&mut self, words: &[WordId]) {
        if is_wide(words) {
            self.records.extend_from_slice(cast_slice(words));
        } else {
            self.records.extend(words.iter().flat_map(|&word| (word as u16).to_le_bytes()));
        }
    }

    /// The words of each source phrase.
    pub(super) fn sources(&self) -> impl Iterator<Item = impl Iterator<Item = WordId>> {
        let format = Format::Plain { scores: 0, is_exact: self.is_exact, details: &[] };
        self.phrases.iter().filter_map(move |&at| Some(SourcePhrase::at(&self.records, at, format)?.words()))
    }

    /// Replaces the numbers of details by their offsets.
    pub(super) fn place_details(&mut self, offsets: &[u32]) {
        for mut at in self.phrases.iter().copied() {
            let header: SourceHeader = pod_read_unaligned(&self.records[at..][..size_of::<SourceHeader>()]);
            at += size_of::<SourceHeader>();
            at += 1 + usize::from(header.words) * usize::from(self.records[at]);
            for _ in 0..header.translations {
                let header: &mut TranslationHeader =
                    from_bytes_mut(&mut self.records[at..][..size_of::<TranslationHeader>()]);
                let wide = header.details & 1;
                header.details = offsets[header.details as usize / 2] << 1 | wide;
                at += size_of::<TranslationHeader>()
                    + self.score_bytes
                    + usize::from(header.words) * word_bytes(wide == 1);
            }
        }
    }
}

pub struct TableBuilder {
    pub score_names: Vec<String>,
    pub parts: Vec<TablePart>,
}

impl TableBuilder {
    pub fn finish(self, progress: &Progress) -> Result<PhraseTable> {
        let mut writer = TableWriter::new(self.score_names);
        self.parts.into_iter().try_for_each(|part| writer.add(part).and_then(|()| progress.check()))?;
        writer.finish(progress)
    }
}

impl PhraseTable {
    /// Sets what [`Self::limit`] and [`Self::copies`] return.
    pub fn with_limit_and_copies(mut self, limit: Option<usize>, mut copies: Vec<CopyReordering>) -> Self {
        copies.sort_by_key(|copy| copy.word);
        (self.description.limit, self.copies) = (limit, copies.into());
        self
    }
}
