//! The records of a phrase table, which are used in place.
//!
//! A record is a `SourceHeader`, the source words, and the translations. A translation is a
//! `TranslationHeader`, its scores, its words and its links. Nothing is aligned or padded.
//!
//! In a compact table, scores are 16-bit and orientations 8-bit multiples of a step. In an exact one, scores are
//! 32-bit floats, and the eight bytes of the orientations are an index into a list of the distinct ones.

use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use ssmt_base::WordId;

use crate::orientation::ORIENTATIONS;

pub const SCORE_STEP: f32 = 1.0 / 256.0;
const REORDERING_STEP: f32 = -1.0 / 24.0;

/// Log probabilities of a pair's own orientation, and of the next pair's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Reordering(pub [[f32; ORIENTATIONS]; 2]);

impl Reordering {
    pub fn from_probabilities(probabilities: [[f32; ORIENTATIONS]; 2]) -> Self {
        Self(probabilities.map(|side| side.map(f32::ln)))
    }

    /// From the multiples of -1/24 that a compact table holds.
    #[inline]
    pub fn from_steps(steps: [[u8; ORIENTATIONS]; 2]) -> Self {
        Self(steps.map(|side| side.map(|steps| f32::from(steps) * REORDERING_STEP)))
    }

    pub(super) fn steps(self) -> [[u8; ORIENTATIONS]; 2] {
        self.0.map(|side| side.map(|score| (score / REORDERING_STEP + 0.5) as u8))
    }

    #[inline]
    pub fn log_probabilities(self) -> [[f32; ORIENTATIONS]; 2] {
        self.0
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct SourceHeader {
    pub words: u8,
    pub translations: u16,
    pub count: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct TranslationHeader {
    pub words: u8,
    pub links: u8,
    pub reordering: [[u8; ORIENTATIONS]; 2],
    pub count: f32,
    pub target_count: f32,
}

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub score_bytes: usize,
    /// Of an exact table.
    pub reorderings: Option<&'a [Reordering]>,
}

#[derive(Clone, Copy)]
pub struct SourcePhrase<'a> {
    /// Unique within the table.
    pub id: usize,
    pub count: f32,
    words: &'a [[u8; 4]],
    remaining: usize,
    layout: Layout<'a>,
    bytes: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Translation<'a> {
    header: &'a TranslationHeader,
    reorderings: Option<&'a [Reordering]>,
    scores: &'a [u8],
    words: &'a [[u8; 4]],
    pub links: &'a [[u8; 2]],
}

#[inline]
fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
    bytes.split_off(..count)
}

#[inline]
fn word_ids(words: &[[u8; 4]]) -> impl ExactSizeIterator<Item = WordId> + Clone {
    words.iter().map(|&bytes| WordId::from_le_bytes(bytes))
}

impl<'a> SourcePhrase<'a> {
    #[inline]
    pub(super) fn at(records: &'a [u8], offset: usize, layout: Layout<'a>) -> Option<Self> {
        let mut bytes = records.get(offset..)?;
        let header: SourceHeader = pod_read_unaligned(take(&mut bytes, size_of::<SourceHeader>())?);
        let words = take(&mut bytes, 4 * usize::from(header.words))?.as_chunks().0;
        let remaining = header.translations.into();
        Some(Self { id: offset + 1, count: header.count, words, remaining, layout, bytes })
    }

    /// How many bytes of the table come after this record.
    pub(super) fn bytes_after(mut self) -> usize {
        self.by_ref().for_each(drop);
        self.bytes.len()
    }

    #[inline]
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> + use<'a> {
        word_ids(self.words)
    }
}

impl<'a> Iterator for SourcePhrase<'a> {
    type Item = Translation<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        let bytes = &mut self.bytes;
        let header: &TranslationHeader = bytemuck::from_bytes(take(bytes, size_of::<TranslationHeader>())?);
        Some(Translation {
            header,
            reorderings: self.layout.reorderings,
            scores: take(bytes, self.layout.score_bytes)?,
            words: take(bytes, 4 * usize::from(header.words))?.as_chunks().0,
            links: take(bytes, 2 * usize::from(header.links))?.as_chunks().0,
        })
    }
}

impl<'a> Translation<'a> {
    #[inline]
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> + Clone + use<'a> {
        word_ids(self.words)
    }

    #[inline]
    pub fn scores(&self) -> impl Iterator<Item = f32> + use<'a> {
        let (compact, exact) = self.scores.split_at(self.reorderings.map_or(self.scores.len(), |_| 0));
        let steps = compact.as_chunks().0.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)));
        let floats = exact.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        steps.map(|steps| steps * SCORE_STEP).chain(floats)
    }

    #[inline]
    pub fn reordering(&self) -> Reordering {
        let stored = self.header.reordering;
        match self.reorderings {
            None => Reordering::from_steps(stored),
            Some(all) => all.get(bytemuck::cast::<_, u64>(stored) as usize).copied().unwrap_or_default(),
        }
    }

    /// How often the pair occurred; zero where an imported table does not say.
    pub fn count(&self) -> f32 {
        self.header.count
    }

    /// How often its target phrase occurred in any pair.
    pub fn target_count(&self) -> f32 {
        self.header.target_count
    }
}
