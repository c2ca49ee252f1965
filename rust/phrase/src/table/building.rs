//! Writing the records of a table, and indexing them.

use bytemuck::{bytes_of, cast, cast_slice};
use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, WordId};

use super::records::{Reordering, SCORE_STEP, SourceHeader, TranslationHeader};
use super::{CopyReordering, Description, Exact, OFFSET_BITS, PhraseTable, first_slot};
use crate::extract::hash;
use crate::orientation::ORIENTATIONS;

/// A translation to be written. Links count from the start of each phrase.
pub struct Entry<'a> {
    pub words: &'a [WordId],
    pub links: &'a [[u8; 2]],
    pub scores: &'a [f32],
    pub reordering: Reordering,
    pub count: f32,
    pub target_count: f32,
}

/// Some records of a compact table, built apart from the others.
#[derive(Default)]
pub struct TablePart {
    records: Vec<u8>,
    /// The hash and offset of each source phrase.
    phrases: Vec<(u64, usize)>,
    longest: usize,
    pairs: usize,
}

impl TablePart {
    /// Exactly `translations` calls of [`Self::push_translation`] must follow.
    pub fn begin_phrase(&mut self, words: &[WordId], count: f32, translations: usize) {
        self.phrases.push((hash(words.iter().copied()), self.records.len()));
        self.longest = self.longest.max(words.len());
        self.pairs += translations;
        let header = SourceHeader { words: words.len() as u8, translations: translations as u16, count };
        self.records.extend_from_slice(bytes_of(&header));
        self.records.extend_from_slice(cast_slice(words));
    }

    pub fn push_translation(&mut self, entry: &Entry) {
        self.push_encoded(entry, entry.reordering.steps(), |score| {
            ((score / SCORE_STEP + 0.5_f32.copysign(score)) as i16).to_le_bytes()
        });
    }

    fn push_encoded<const BYTES: usize>(
        &mut self,
        &Entry { words, links, scores, count, target_count, .. }: &Entry,
        reordering: [[u8; ORIENTATIONS]; 2],
        encode: impl Fn(f32) -> [u8; BYTES],
    ) {
        let header = TranslationHeader {
            words: words.len() as u8,
            links: links.len() as u8,
            reordering,
            count,
            target_count,
        };
        self.records.extend_from_slice(bytes_of(&header));
        scores.iter().for_each(|&score| self.records.extend_from_slice(&encode(score)));
        self.records.extend_from_slice(cast_slice(words));
        self.records.extend_from_slice(cast_slice(links));
    }
}

pub struct TableBuilder {
    pub score_names: Vec<String>,
    pub parts: Vec<TablePart>,
}

impl TableBuilder {
    pub fn finish(self, progress: &Progress) -> Result<PhraseTable> {
        let total = |size: fn(&TablePart) -> usize| self.parts.iter().map(size).sum::<usize>();
        let description = Description {
            longest: self.parts.iter().map(|part| part.longest).max().unwrap_or(0),
            pairs: total(|part| part.pairs),
            score_names: self.score_names.clone(),
            limit: None,
        };
        let mut index = vec![0_u64; total(|part| part.phrases.len()) * 4 / 3 + 1];
        let mut records = Vec::with_capacity(total(|part| part.records.len()));
        for part in self.parts {
            for (hash, offset) in part.phrases {
                let mut slot = first_slot(hash, index.len());
                while index[slot] != 0 {
                    slot = if slot + 1 == index.len() { 0 } else { slot + 1 };
                }
                index[slot] = hash << OFFSET_BITS | (records.len() + offset + 1) as u64;
            }
            records.extend_from_slice(&part.records);
            progress.check()?;
        }
        Ok(PhraseTable { description, index: index.into(), records: records.into(), exact: None })
    }
}

/// Builds a table that keeps every bit of its scores.
#[derive(Default)]
pub struct ExactBuilder {
    pub score_names: Vec<String>,
    /// See [`PhraseTable::limit`].
    pub limit: Option<usize>,
    /// See [`PhraseTable::copies`].
    pub copies: Vec<CopyReordering>,
    part: TablePart,
    reorderings: Vec<Reordering>,
    places: FxHashMap<[u64; ORIENTATIONS], u64>,
}

impl ExactBuilder {
    /// Exactly `translations` calls of [`Self::push_translation`] must follow.
    pub fn begin_phrase(&mut self, words: &[WordId], count: f32, translations: usize) {
        self.part.begin_phrase(words, count, translations);
    }

    pub fn push_translation(&mut self, entry: &Entry) {
        let place = *self.places.entry(cast(entry.reordering)).or_insert_with(|| {
            self.reorderings.push(entry.reordering);
            self.reorderings.len() as u64 - 1
        });
        self.part.push_encoded(entry, cast(place), f32::to_le_bytes);
    }

    pub fn finish(mut self, progress: &Progress) -> Result<PhraseTable> {
        let parts = vec![self.part];
        let mut table = TableBuilder { score_names: self.score_names, parts }.finish(progress)?;
        self.copies.sort_by_key(|copy| copy.word);
        table.description.limit = self.limit;
        table.exact = Some(Exact { reorderings: self.reorderings.into(), copies: self.copies.into() });
        Ok(table)
    }
}
