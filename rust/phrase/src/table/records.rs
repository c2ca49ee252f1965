//! The records of a phrase table, which are used in place. Nothing is aligned or padded.
//!
//! In the plain layout, a record is a `SourceHeader`, a byte that gives the size of a word, the source words, and the translations. A
//! translation is a `TranslationHeader`, its scores and its words. A phrase's words take two bytes each if they
//! all fit, and else four. Most pairs are rare and have the same counts, orientations and links as many others, so
//! those details lie in a second array, each once: a `DetailsHeader`, the orientations and the links.
//!
//! In a compact table, scores are 16-bit and orientations 8-bit multiples of a step. In an exact one, both are
//! 32-bit floats.
//!
//! Version 1 is compact and has no second array. Every word takes four bytes, and no byte says so. A translation is
//! an `InlineHeader`, its scores, its words and its links.
//!
//! The [packed layout](super::packed) is described in its own module, and read here too.

use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use ssmt_base::{UNKNOWN, WordId};

use super::packed::{Column, LENGTH_BITS, PackedDetails, Packing, take_varint};
use crate::orientation::ORIENTATIONS;

/// A compact table stores scores as 16-bit multiples of this step, which reach from -128 to 128.
pub const SCORE_STEP: f32 = 1.0 / 256.0;
/// It stores orientations' log probabilities as 8-bit multiples of this step, which reach down to -10.6.
const REORDERING_STEP: f32 = -1.0 / 24.0;

pub type Steps = [[u8; ORIENTATIONS]; 2];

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

/// What it takes to read a table's records.
#[derive(Clone, Copy)]
pub enum Format<'a> {
    Inline {
        scores: usize,
    },
    Plain {
        scores: usize,
        is_exact: bool,
        details: &'a [u8],
    },
    /// All the records that are read start with this word.
    Packed(&'a Packing, WordId),
}

#[derive(Clone, Copy)]
enum WordCoding {
    TwoBytes,
    FourBytes,
    Varint,
}

/// The words of a phrase.
#[derive(Clone, Copy)]
struct Phrase<'a> {
    /// The first word, if it is not among the bytes.
    first: Option<WordId>,
    bytes: &'a [u8],
    length: u8,
    coding: WordCoding,
}

#[derive(Clone, Copy)]
pub struct SourcePhrase<'a> {
    /// An identifier that is unique within the table.
    pub id: usize,
    pub count: f32,
    words: Phrase<'a>,
    /// The most translations that are still to come.
    remaining: usize,
    format: Format<'a>,
    /// These start with the next translation. They end with the record if it is packed, and else with the table.
    bytes: &'a [u8],
    /// The offset at which `bytes` ends.
    limit: usize,
}

#[derive(Clone, Copy)]
enum ScoreCoding<'a> {
    Compact,
    Exact,
    Packed { columns: &'a [Column], shared: &'a [u8] },
}

#[derive(Clone, Copy)]
pub struct Translation<'a> {
    counts: [f32; 2],
    coding: ScoreCoding<'a>,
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
    fn take(bytes: &mut &'a [u8], length: u8, is_wide: bool) -> Option<Self> {
        let coding = if is_wide { WordCoding::FourBytes } else { WordCoding::TwoBytes };
        Some(Self {
            first: None,
            bytes: take(bytes, usize::from(length) << (1 + u8::from(is_wide)))?,
            length,
            coding,
        })
    }

    #[inline]
    fn take_varints(bytes: &mut &'a [u8], length: u8, first: Option<WordId>) -> Option<Self> {
        let (mut size, mut words) = (0, u8::from(first.is_some()));
        while words < length {
            words += u8::from(*bytes.get(size)? < 0x80);
            size += 1;
        }
        Some(Self { first, bytes: take(bytes, size)?, length, coding: WordCoding::Varint })
    }

    #[inline]
    fn ids(self) -> impl ExactSizeIterator<Item = WordId> + Clone + use<'a> {
        let Self { mut first, mut bytes, .. } = self;
        (0..self.length).map(move |_| {
            let word = match self.coding {
                WordCoding::TwoBytes => take_header(&mut bytes).map(|&word| u16::from_le_bytes(word).into()),
                WordCoding::FourBytes => take_header(&mut bytes).map(|&word| u32::from_le_bytes(word)),
                WordCoding::Varint => first.take().or_else(|| take_varint(&mut bytes)),
            };
            word.unwrap_or(UNKNOWN)
        })
    }
}

impl<'a> SourcePhrase<'a> {
    #[inline]
    pub(super) fn at(records: &'a [u8], offset: usize, format: Format<'a>) -> Option<Self> {
        let (id, mut bytes) = (offset + 1, records.get(offset..)?);
        if let Format::Packed(packing, first_word) = format {
            let size = take_varint(&mut bytes)? as usize;
            let (limit, mut bytes) = (records.len() - bytes.len() + size, bytes.get(..size)?);
            let header = take_varint(&mut bytes)?;
            let count = *packing.counts.get((header >> LENGTH_BITS) as usize)?;
            let words =
                Phrase::take_varints(&mut bytes, (header % (1 << LENGTH_BITS)) as u8, Some(first_word))?;
            return Some(Self { id, count, words, remaining: size, format, bytes, limit });
        }
        let &SourceHeader { words, translations, count } = take_header(&mut bytes)?;
        let is_wide = matches!(format, Format::Inline { .. }) || *take_header::<u8>(&mut bytes)? == 4;
        let words = Phrase::take(&mut bytes, words, is_wide)?;
        Some(Self { id, count, words, remaining: translations.into(), format, bytes, limit: records.len() })
    }

    /// The offset after this record.
    #[inline]
    pub(super) fn end(mut self) -> usize {
        if matches!(self.format, Format::Packed(..)) {
            return self.limit;
        }
        self.by_ref().for_each(drop);
        self.limit - self.bytes.len()
    }

    #[inline]
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> + Clone + use<'a> {
        self.words.ids()
    }

    #[inline]
    pub(super) fn has_words(&self, words: &[WordId]) -> bool {
        self.words().len() == words.len() && self.words().eq(words.iter().copied())
    }

    fn next_inline(&mut self, scores: usize) -> Option<Translation<'a>> {
        let bytes = &mut self.bytes;
        let header: &InlineHeader = take_header(bytes)?;
        Some(Translation {
            counts: header.counts,
            coding: ScoreCoding::Compact,
            reordering: header.reordering.as_flattened(),
            scores: take(bytes, size_of::<i16>() * scores)?,
            words: Phrase::take(bytes, header.words, true)?,
            links: take_links(bytes, header.links)?,
        })
    }

    #[inline]
    fn next_plain(&mut self, scores: usize, is_exact: bool, details: &'a [u8]) -> Option<Translation<'a>> {
        let (coding, score_bytes, reordering_bytes) = if is_exact {
            (ScoreCoding::Exact, size_of::<f32>(), size_of::<Reordering>())
        } else {
            (ScoreCoding::Compact, size_of::<i16>(), size_of::<Steps>())
        };
        let &TranslationHeader { details: place, words } = take_header(&mut self.bytes)?;
        let scores = take(&mut self.bytes, score_bytes * scores)?;
        let words = Phrase::take(&mut self.bytes, words, place & 1 == 1)?;
        let details = &mut details.get(place as usize / 2..)?;
        let &DetailsHeader { links, counts } = take_header(details)?;
        let reordering = take(details, reordering_bytes)?;
        Some(Translation { counts, coding, reordering, scores, words, links: take_links(details, links)? })
    }

    #[inline]
    fn next_packed(&mut self, packing: &'a Packing) -> Option<Translation<'a>> {
        let (bytes, columns) = (&mut self.bytes, &packing.columns);
        let offset = *packing.detail_offsets.get(take_varint(bytes)? as usize)?;
        let details = &mut packing.details.get(offset as usize..)?;
        let header: &PackedDetails = take_header(details)?;
        let shared = take(details, size_of::<i16>() * columns.shared)?;
        Some(Translation {
            counts: [header.count, *packing.counts.get(take_varint(bytes)? as usize)?],
            coding: ScoreCoding::Packed { columns: &columns.all, shared },
            reordering: header.reordering.as_flattened(),
            scores: take(bytes, columns.rounded)?,
            words: Phrase::take_varints(bytes, header.words, None)?,
            links: take_links(details, header.links)?,
        })
    }
}

impl<'a> Iterator for SourcePhrase<'a> {
    type Item = Translation<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        match self.format {
            Format::Inline { scores } => self.next_inline(scores),
            Format::Plain { scores, is_exact, details } => self.next_plain(scores, is_exact, details),
            Format::Packed(packing, _) => self.next_packed(packing),
        }
    }
}

impl<'a> Translation<'a> {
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
        let Self { coding, scores, .. } = *self;
        let stepped = |bytes: &[u8], index: usize| {
            f32::from(i16::from_le_bytes(bytes.as_chunks().0[index])) * SCORE_STEP
        };
        let count = match coding {
            ScoreCoding::Compact => scores.len() / size_of::<i16>(),
            ScoreCoding::Exact => scores.len() / size_of::<f32>(),
            ScoreCoding::Packed { columns, .. } => columns.len(),
        };
        (0..count).map(move |column| match coding {
            ScoreCoding::Compact => stepped(scores, column),
            ScoreCoding::Exact => f32::from_le_bytes(scores.as_chunks().0[column]),
            ScoreCoding::Packed { columns, shared } => match columns[column] {
                Column::Rounded { index, unit } => f32::from(scores[index]).powi(2) * unit,
                Column::Shared { index } => stepped(shared, index),
            },
        })
    }

    #[inline]
    pub fn reordering(&self) -> Reordering {
        match self.coding {
            ScoreCoding::Exact => pod_read_unaligned(self.reordering),
            _ => Reordering::from_steps(pod_read_unaligned(self.reordering)),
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
