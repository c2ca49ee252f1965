//! A phrase table: packed records, used in place, and a hash index of their source phrases.
//!
//! A record is a `SourceHeader`, the source words, and the translations. A translation is a
//! `TranslationHeader`, its scores, its words and its links. Nothing is aligned or padded.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_read_unaligned};
use serde::{Deserialize, Serialize};
use ssmt_base::{Array, ModelFile, ModelWriter, Progress, Result, Stored, WordId};

use crate::extract::hash;
use crate::orientation::ORIENTATIONS;

const VERSION: u32 = 1;
/// Scores are 16-bit multiples of this.
const SCORE_STEP: f32 = 1.0 / 256.0;
/// Log probabilities of orientations are 8-bit multiples of this.
const REORDERING_STEP: f32 = -1.0 / 24.0;
/// An index slot holds a record's offset plus one in its low bits, and part of its hash above them.
const OFFSET_BITS: u32 = 40;

/// Of a pair's own orientation, and of the next pair's.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Reordering(pub [[u8; ORIENTATIONS]; 2]);

impl Reordering {
    pub fn from_probabilities(probabilities: [[f32; ORIENTATIONS]; 2]) -> Self {
        Self(
            probabilities
                .map(|side| side.map(|probability| (probability.ln() / REORDERING_STEP + 0.5) as u8)),
        )
    }

    #[inline]
    pub fn log_probabilities(self) -> [[f32; ORIENTATIONS]; 2] {
        self.0.map(|side| side.map(|steps| f32::from(steps) * REORDERING_STEP))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct SourceHeader {
    words: u8,
    translations: u16,
    count: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct TranslationHeader {
    words: u8,
    links: u8,
    reordering: Reordering,
    count: f32,
    target_count: f32,
}

/// A translation to be written. Links count from the start of each phrase.
pub struct Entry<'a> {
    pub words: &'a [WordId],
    pub links: &'a [[u8; 2]],
    pub scores: &'a [f32],
    pub reordering: Reordering,
    pub count: f32,
    pub target_count: f32,
}

/// Some records of a table, built apart from the others.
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
        let Entry { words, links, scores, reordering, count, target_count } = *entry;
        let header = TranslationHeader {
            words: words.len() as u8,
            links: links.len() as u8,
            reordering,
            count,
            target_count,
        };
        self.records.extend_from_slice(bytes_of(&header));
        for score in scores {
            let steps = (score / SCORE_STEP + 0.5_f32.copysign(*score)) as i16;
            self.records.extend_from_slice(&steps.to_le_bytes());
        }
        self.records.extend_from_slice(cast_slice(words));
        self.records.extend_from_slice(cast_slice(links));
    }
}

pub struct TableBuilder {
    pub score_names: Vec<String>,
    pub parts: Vec<TablePart>,
}

fn first_slot(hash: u64, slots: usize) -> usize {
    ((u128::from(hash) * slots as u128) >> 64) as usize
}

impl TableBuilder {
    pub fn finish(self, progress: &Progress) -> Result<PhraseTable> {
        let total = |size: fn(&TablePart) -> usize| self.parts.iter().map(size).sum::<usize>();
        let description = Description {
            longest: self.parts.iter().map(|part| part.longest).max().unwrap_or(0),
            pairs: total(|part| part.pairs),
            score_names: self.score_names.clone(),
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
        Ok(PhraseTable { description, index: index.into(), records: records.into() })
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Description {
    score_names: Vec<String>,
    longest: usize,
    pairs: usize,
}

#[derive(Clone)]
pub struct PhraseTable {
    description: Description,
    index: Array<u64>,
    records: Array<u8>,
}

#[derive(Clone, Copy)]
pub struct SourcePhrase<'a> {
    /// Unique within the table.
    pub id: usize,
    pub count: f32,
    words: &'a [[u8; 4]],
    remaining: usize,
    scores: usize,
    bytes: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Translation<'a> {
    header: TranslationHeader,
    scores: &'a [[u8; 2]],
    words: &'a [[u8; 4]],
    pub links: &'a [[u8; 2]],
}

#[inline]
fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
    bytes.split_off(..count)
}

impl PhraseTable {
    pub fn score_names(&self) -> &[String] {
        &self.description.score_names
    }

    /// The length of the longest source phrase.
    pub fn longest(&self) -> usize {
        self.description.longest
    }

    pub fn pairs(&self) -> usize {
        self.description.pairs
    }

    pub fn find(&self, words: &[WordId]) -> Option<SourcePhrase<'_>> {
        let hash = hash(words.iter().copied());
        let (before, after) = self.index.split_at(first_slot(hash, self.index.len()));
        let slots = after.iter().chain(before).take_while(|&&slot| slot != 0);
        slots.filter(|&&slot| slot >> OFFSET_BITS == hash << OFFSET_BITS >> OFFSET_BITS).find_map(|slot| {
            let phrase = self.phrase_at(((slot & ((1 << OFFSET_BITS) - 1)) as usize).checked_sub(1)?)?;
            (phrase.words.as_flattened() == cast_slice::<_, u8>(words)).then_some(phrase)
        })
    }

    /// Every source phrase, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = SourcePhrase<'_>> {
        std::iter::successors(self.phrase_at(0), |&phrase| {
            let mut rest = phrase;
            rest.by_ref().for_each(drop);
            self.phrase_at(self.records.len() - rest.bytes.len())
        })
    }

    fn phrase_at(&self, offset: usize) -> Option<SourcePhrase<'_>> {
        let mut bytes = self.records.get(offset..)?;
        let header: SourceHeader = pod_read_unaligned(take(&mut bytes, size_of::<SourceHeader>())?);
        Some(SourcePhrase {
            id: offset + 1,
            count: header.count,
            words: take(&mut bytes, 4 * usize::from(header.words))?.as_chunks().0,
            remaining: header.translations.into(),
            scores: self.score_names().len(),
            bytes,
        })
    }
}

impl<'a> SourcePhrase<'a> {
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> + use<'a> {
        self.words.iter().map(|&bytes| WordId::from_le_bytes(bytes))
    }
}

impl<'a> Iterator for SourcePhrase<'a> {
    type Item = Translation<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        let bytes = &mut self.bytes;
        let header: TranslationHeader = pod_read_unaligned(take(bytes, size_of::<TranslationHeader>())?);
        Some(Translation {
            header,
            scores: take(bytes, 2 * self.scores)?.as_chunks().0,
            words: take(bytes, 4 * usize::from(header.words))?.as_chunks().0,
            links: take(bytes, 2 * usize::from(header.links))?.as_chunks().0,
        })
    }
}

impl Translation<'_> {
    #[inline]
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> {
        self.words.iter().map(|&bytes| WordId::from_le_bytes(bytes))
    }

    #[inline]
    pub fn scores(&self) -> impl Iterator<Item = f32> {
        self.scores.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)) * SCORE_STEP)
    }

    pub fn reordering(&self) -> Reordering {
        self.header.reordering
    }

    /// How often the pair occurred.
    pub fn count(&self) -> f32 {
        self.header.count
    }

    /// How often its target phrase occurred in any pair.
    pub fn target_count(&self) -> f32 {
        self.header.target_count
    }
}

impl Stored for PhraseTable {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(name, VERSION, &self.description);
        writer.array(&format!("{name}.index"), VERSION, &self.index);
        writer.array(&format!("{name}.records"), VERSION, &self.records);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        Ok(Self {
            description: file.json(name, VERSION)?,
            index: file.array(&format!("{name}.index"), VERSION)?,
            records: file.array(&format!("{name}.records"), VERSION)?,
        })
    }
}
