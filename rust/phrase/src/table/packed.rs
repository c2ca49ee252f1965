//! The packed layout, in which training leaves a translator's own table. It takes about a third of the room.
//!
//! Whole numbers are LEB128 varints, so frequent words and codes take one byte. A code is an index into an array
//! that is sorted by frequency.
//!
//! - A record is the number of its further bytes, the code of the phrase's count times 16 plus its length, its
//!   words after the first, and its translations.
//! - A translation is the code of its details, the code of its target phrase's count, a byte for each rounded
//!   score, and its words.
//! - Details are a [`PackedDetails`], the other scores as 16-bit steps, and the links.
//!
//! Records are sorted by first word and then by hash. So each first word has a run of hash buckets, each bucket is
//! a run of records, and the index only says where the buckets start.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, WordId};

use super::records::{SCORE_STEP, Steps};
use super::{ARRAY_VERSION, first_slot};

pub const LENGTH_BITS: u32 = 4;

/// The offset of a record, in enough bytes for a terabyte.
pub type Offset = [u8; 5];

/// For each score, its value of largest size in 16-bit steps if it is rounded to a byte, and else `None`.
pub type Extremes = [Option<i16>];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct PackedDetails {
    pub words: u8,
    pub links: u8,
    pub count: f32,
    pub reordering: Steps,
}

/// Where a score is held.
#[derive(Clone, Copy)]
pub enum Column {
    /// At this index of a translation's bytes. The score is the unit times the square of the byte, so scores near
    /// zero, which are those of likely pairs, are rounded least.
    Rounded { index: usize, unit: f32 },
    /// At this index of the details' scores.
    Shared { index: usize },
}

#[derive(Clone, Default)]
pub struct Columns {
    pub all: Vec<Column>,
    pub rounded: usize,
    pub shared: usize,
}

impl Columns {
    pub fn new(extremes: &Extremes) -> Self {
        let mut columns = Self::default();
        for &extreme in extremes {
            let (column, count) = match extreme {
                Some(steps) => {
                    let unit = f32::from(steps) * SCORE_STEP / f32::from(u8::MAX).powi(2);
                    (Column::Rounded { index: columns.rounded, unit }, &mut columns.rounded)
                }
                None => (Column::Shared { index: columns.shared }, &mut columns.shared),
            };
            columns.all.push(column);
            *count += 1;
        }
        columns
    }
}

/// What a packed table has besides its records.
#[derive(Clone)]
pub struct Packing {
    pub columns: Columns,
    /// By word id, the first of its buckets, and at last their number.
    pub first_buckets: Array<u32>,
    /// Where each bucket starts, and at last where the records end.
    pub buckets: Array<Offset>,
    pub counts: Array<f32>,
    pub details: Array<u8>,
    /// By code, the offset in `details`.
    pub detail_offsets: Array<u32>,
}

#[inline]
pub fn take_varint(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..u32::BITS).step_by(7) {
        let &byte = bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[inline]
pub fn push_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// The bucket of a phrase, if any phrase starts with its first word.
#[inline]
pub fn bucket(first_buckets: &[u32], first_word: WordId, hash: u64) -> Option<usize> {
    let &[first, end] = first_buckets.get(first_word as usize..)?.first_chunk()?;
    (first < end).then(|| first as usize + first_slot(hash, (end - first) as usize))
}

impl Packing {
    /// The bytes of the records among which a phrase would be.
    #[inline]
    pub fn records_near(&self, first_word: WordId, hash: u64) -> Option<Range<usize>> {
        let bucket = bucket(&self.first_buckets, first_word, hash)?;
        self.records_of(bucket, bucket + 1)
    }

    /// The bytes of the records of all phrases that start with a word.
    pub fn records_from(&self, first_word: WordId) -> Option<Range<usize>> {
        let &[first, end] = self.first_buckets.get(first_word as usize..)?.first_chunk()?;
        self.records_of(first as usize, end as usize)
    }

    #[inline]
    fn records_of(&self, first_bucket: usize, end_bucket: usize) -> Option<Range<usize>> {
        let bounds = self.buckets.intact(first_bucket..end_bucket + 1)?;
        let offset = |&[a, b, c, d, e]: &Offset| u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]) as usize;
        Some(offset(bounds.first()?)..offset(bounds.last()?))
    }

    #[inline]
    pub fn prefetch(&self, first_word: WordId, hash: u64) {
        if let Some(bucket) = bucket(&self.first_buckets, first_word, hash) {
            prefetch_index::prefetch_index(&*self.buckets, bucket);
        }
    }

    pub fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(&format!("{name}.first_buckets"), ARRAY_VERSION, &self.first_buckets);
        writer.array(&format!("{name}.buckets"), ARRAY_VERSION, &self.buckets);
        writer.array(&format!("{name}.counts"), ARRAY_VERSION, &self.counts);
        writer.array(&format!("{name}.details"), ARRAY_VERSION, &self.details);
        writer.array(&format!("{name}.detail_offsets"), ARRAY_VERSION, &self.detail_offsets);
    }

    pub fn restore(name: &str, file: &ModelFile, extremes: &Extremes) -> Result<Self> {
        Ok(Self {
            columns: Columns::new(extremes),
            first_buckets: file.array(&format!("{name}.first_buckets"), ARRAY_VERSION)?,
            buckets: file.deferrable_array(&format!("{name}.buckets"), ARRAY_VERSION)?,
            counts: file.array(&format!("{name}.counts"), ARRAY_VERSION)?,
            details: file.array(&format!("{name}.details"), ARRAY_VERSION)?,
            detail_offsets: file.array(&format!("{name}.detail_offsets"), ARRAY_VERSION)?,
        })
    }
}
