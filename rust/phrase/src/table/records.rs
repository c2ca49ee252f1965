//! The records of a phrase table, which are used in place. Nothing is aligned or padded.
//!
//! A record is a `SourceHeader`, a byte that gives the size of a word, the source words, and the translations. A
//! translation is a `TranslationHeader`, its scores and its words. A phrase's words take two bytes each if they
//! all fit, and else four. Most pairs are rare and have the same counts, orientations and links as many others, so
//! those details lie in a second array, each once: a `DetailsHeader`, the orientations and the links.
//!
//! In a compact table, scores are 16-bit and orientations 8-bit multiples of a step. In an exact one, both are
//! 32-bit floats.
//!
//! Version 1 is compact and has no second array. Every word takes four bytes, and no byte says so. A translation is
//! an `InlineHeader`, its scores, its words and its links.

use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use ssmt_base::WordId;

use crate::orientation::ORIENTATIONS;

/// A compact table stores scores as 16-bit multiples of this step, which reach from -128 to 128.
pub const SCORE_STEP: f32 = 1.0 / 256.0;
/// It stores orientations' log probabilities as 8-bit multiples of this step, which reach down to -10.6.
const REORDERING_STEP: f32 = -1.0 / 24.0;

type Steps = [[u8; ORIENTATIONS]; 2];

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
    pub fn from_steps(steps: Steps) -> Self {
        Self(steps.map(|side| side.map(|steps| f32::from(steps) * REORDERING_STEP)))
    }

    pub(super) fn steps(self) -> Steps {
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
    /// The offset of the details, times two, plus one if the words take four bytes.
    pub details: u32,
    pub words: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct DetailsHeader {
    pub links: u8,
    /// The counts of the pair and of its target phrase.
    pub counts: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct InlineHeader {
    words: u8,
    links: u8,
    reordering: Steps,
    counts: [f32; 2],
}

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub scores: usize,
    pub is_exact: bool,
    /// The array of details, which the layout of version 1 lacks.
    pub details: Option<&'a [u8]>,
}

#[derive(Clone, Copy)]
struct Phrase<'a> {
    bytes: &'a [u8],
    is_wide: bool,
}

#[derive(Clone, Copy)]
pub struct SourcePhrase<'a> {
    /// An identifier that is unique within the table.
    pub id: usize,
    pub count: f32,
    words: Phrase<'a>,
    remaining: usize,
    layout: Layout<'a>,
    bytes: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Translation<'a> {
    counts: [f32; 2],
    /// The length of this slice tells whether the table is exact or compact.
    reordering: &'a [u8],
    scores: &'a [u8],
    words: Phrase<'a>,
    pub links: &'a [[u8; 2]],
}

#[inline]
fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
    bytes.split_off(..count)
}

#[inline]
fn take_header<'a, T: Pod>(bytes: &mut &'a [u8]) -> Option<&'a T> {
    take(bytes, size_of::<T>()).map(bytemuck::from_bytes)
}

#[inline]
fn take_links<'a>(bytes: &mut &'a [u8], count: u8) -> Option<&'a [[u8; 2]]> {
    Some(take(bytes, 2 * usize::from(count))?.as_chunks().0)
}

impl<'a> Phrase<'a> {
    #[inline]
    fn take(bytes: &mut &'a [u8], words: u8, is_wide: bool) -> Option<Self> {
        Some(Self { bytes: take(bytes, usize::from(words) << (1 + u8::from(is_wide)))?, is_wide })
    }

    #[inline]
    fn ids(self) -> impl ExactSizeIterator<Item = WordId> + Clone + use<'a> {
        let (narrow, wide) = (self.bytes.as_chunks().0, self.bytes.as_chunks().0);
        (0..if self.is_wide { wide.len() } else { narrow.len() }).map(move |at| {
            if self.is_wide { u32::from_le_bytes(wide[at]) } else { u16::from_le_bytes(narrow[at]).into() }
        })
    }
}

impl<'a> SourcePhrase<'a> {
    #[inline]
    pub(super) fn at(records: &'a [u8], offset: usize, layout: Layout<'a>) -> Option<Self> {
        let mut bytes = records.get(offset..)?;
        let &SourceHeader { words, translations, count } = take_header(&mut bytes)?;
        let is_wide = layout.details.is_none() || *take_header::<u8>(&mut bytes)? == 4;
        let words = Phrase::take(&mut bytes, words, is_wide)?;
        Some(Self { id: offset + 1, count, words, remaining: translations.into(), layout, bytes })
    }

    /// How many bytes of the table come after this record.
    pub(super) fn bytes_after(mut self) -> usize {
        self.by_ref().for_each(drop);
        self.bytes.len()
    }

    #[inline]
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> + Clone + use<'a> {
        self.words.ids()
    }

    fn next_inline(&mut self) -> Option<Translation<'a>> {
        let bytes = &mut self.bytes;
        let header: &InlineHeader = take_header(bytes)?;
        Some(Translation {
            counts: header.counts,
            reordering: header.reordering.as_flattened(),
            scores: take(bytes, size_of::<i16>() * self.layout.scores)?,
            words: Phrase::take(bytes, header.words, true)?,
            links: take_links(bytes, header.links)?,
        })
    }
}

impl<'a> Iterator for SourcePhrase<'a> {
    type Item = Translation<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        let Layout { scores, is_exact, details: Some(all_details) } = self.layout else {
            return self.next_inline();
        };
        let [score_bytes, reordering_bytes] = if is_exact {
            [size_of::<f32>(), size_of::<Reordering>()]
        } else {
            [size_of::<i16>(), size_of::<Steps>()]
        };
        let &TranslationHeader { details, words } = take_header(&mut self.bytes)?;
        let scores = take(&mut self.bytes, score_bytes * scores)?;
        let words = Phrase::take(&mut self.bytes, words, details & 1 == 1)?;
        let details = &mut all_details.get(details as usize / 2..)?;
        let &DetailsHeader { links, counts } = take_header(details)?;
        let reordering = take(details, reordering_bytes)?;
        Some(Translation { counts, reordering, scores, words, links: take_links(details, links)? })
    }
}

impl<'a> Translation<'a> {
    #[inline]
    fn is_exact(&self) -> bool {
        self.reordering.len() == size_of::<Reordering>()
    }

    #[inline]
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> + Clone + use<'a> {
        self.words.ids()
    }

    /// The target words that have a link.
    pub fn linked_words(&self) -> impl Iterator<Item = WordId> + use<'a> {
        let links = self.links;
        (0..)
            .zip(self.words())
            .filter(move |(at, _)| links.iter().any(|link| link[1] == *at))
            .map(|(_, word)| word)
    }

    #[inline]
    pub fn scores(&self) -> impl Iterator<Item = f32> + use<'a> {
        let (compact, exact) = self.scores.split_at(if self.is_exact() { 0 } else { self.scores.len() });
        let steps = compact.as_chunks().0.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)));
        let floats = exact.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        steps.map(|steps| steps * SCORE_STEP).chain(floats)
    }

    #[inline]
    pub fn reordering(&self) -> Reordering {
        if self.is_exact() {
            pod_read_unaligned(self.reordering)
        } else {
            Reordering::from_steps(pod_read_unaligned(self.reordering))
        }
    }

    /// Whether its words are in a vocabulary of this size, and its links inside the pair.
    #[inline]
    pub fn fits(&self, source_length: usize, vocabulary: usize) -> bool {
        let length = self.words().len();
        self.words().all(|word| (word as usize) < vocabulary)
            && self.links.iter().all(|&[i, j]| usize::from(i) < source_length && usize::from(j) < length)
    }

    /// How often the pair occurred; zero where an imported table does not say.
    pub fn count(&self) -> f32 {
        self.counts[0]
    }

    /// How often its target phrase occurred in any pair.
    pub fn target_count(&self) -> f32 {
        self.counts[1]
    }
}
