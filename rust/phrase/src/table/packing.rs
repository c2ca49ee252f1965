//! Rewrites a table in the [packed layout](super::packed): one pass counts what gets a code, and another writes.

use std::cmp::Reverse;
use std::collections::VecDeque;

use bytemuck::{bytes_of, cast_slice, pod_collect_to_vec};
use ssmt_base::{Progress, Ragged, Result};

use super::building::{Interner, score_steps};
use super::packed::{Column, Columns, LENGTH_BITS, Offset, PackedDetails, Packing, bucket, push_varint};
use super::{Description, Layout, PhraseTable, SourcePhrase, Translation};
use crate::extract::hash;
use crate::scores::is_rounded;

/// A lookup reads about this many records, which lie side by side.
const PHRASES_PER_BUCKET: u32 = 4;

/// Counts strings of bytes, and then gives the lowest codes to the most frequent.
#[derive(Default)]
struct CodeBook {
    entries: Interner,
    uses: Vec<u64>,
    codes: Vec<u32>,
}

impl CodeBook {
    /// Returns the entry's number, which is its index in `codes`.
    fn count(&mut self, entry: &[u8]) -> u32 {
        let number = self.entries.number(entry);
        self.uses.resize(self.entries.all.len(), 0);
        self.uses[number as usize] += 1;
        number
    }

    /// Returns the entries in the order of their codes.
    fn assign_codes(&mut self) -> Ragged<u8> {
        let mut order = Vec::from_iter(0..self.uses.len());
        order.sort_by_key(|&number| Reverse(self.uses[number]));
        self.codes = vec![0; order.len()];
        (0..).zip(&order).for_each(|(code, &number)| self.codes[number] = code);
        order.iter().map(|&number| self.entries.all[number].iter().copied()).collect()
    }
}

struct Packer {
    extremes: Vec<Option<i16>>,
    /// By first word.
    phrase_counts: Vec<u32>,
    counts: CodeBook,
    details: CodeBook,
    pair_details: Vec<u8>,
    /// The numbers of all entries in the order of writing. Looking each one up again would be slower.
    numbers: VecDeque<u32>,
}

impl Packer {
    fn set_details(&mut self, pair: &Translation) {
        let (words, links) = (pair.words().len() as u8, pair.links.len() as u8);
        let header =
            PackedDetails { words, links, count: pair.count(), reordering: pair.reordering().steps() };
        self.pair_details.clear();
        self.pair_details.extend_from_slice(bytes_of(&header));
        for (score, _) in pair.scores().zip(&self.extremes).filter(|(_, extreme)| extreme.is_none()) {
            self.pair_details.extend(score_steps(score).to_le_bytes());
        }
        self.pair_details.extend_from_slice(cast_slice(pair.links));
    }

    fn count(&mut self, phrase: SourcePhrase) {
        let first_word = phrase.words().next().unwrap_or_default() as usize;
        self.phrase_counts.resize(self.phrase_counts.len().max(first_word + 1), 0);
        self.phrase_counts[first_word] += 1;
        self.numbers.push_back(self.counts.count(bytes_of(&phrase.count)));
        for pair in phrase {
            self.set_details(&pair);
            self.numbers.push_back(self.details.count(&self.pair_details));
            self.numbers.push_back(self.counts.count(bytes_of(&pair.target_count())));
            for (steps, extreme) in pair.scores().map(score_steps).zip(&mut self.extremes) {
                *extreme =
                    extreme.map(|old| if steps.unsigned_abs() > old.unsigned_abs() { steps } else { old });
            }
        }
    }

    /// Writes a record, without its size.
    fn write(&mut self, phrase: SourcePhrase, columns: &Columns, record: &mut Vec<u8>) {
        let length = phrase.words().len() as u32;
        let mut next_code =
            |book: &CodeBook| book.codes[self.numbers.pop_front().expect("it was counted") as usize];
        push_varint(record, next_code(&self.counts) << LENGTH_BITS | length);
        phrase.words().skip(1).for_each(|word| push_varint(record, word));
        for pair in phrase {
            push_varint(record, next_code(&self.details));
            push_varint(record, next_code(&self.counts));
            for (score, column) in pair.scores().zip(&columns.all) {
                if let Column::Rounded { unit, .. } = column {
                    record.push(((score / unit).sqrt() + 0.5) as u8);
                }
            }
            pair.words().for_each(|word| push_varint(record, word));
        }
    }
}

fn offset_bytes(offset: usize) -> Offset {
    let [offset @ .., _, _, _] = (offset as u64).to_le_bytes();
    offset
}

impl PhraseTable {
    /// The phrases must be sorted by first word and then by hash, as estimation leaves them.
    pub(super) fn packed(&self, progress: &Progress) -> Result<Self> {
        let mut packer = Packer {
            extremes: self.score_names().iter().map(|name| is_rounded(name).then_some(0)).collect(),
            phrase_counts: Vec::new(),
            counts: CodeBook::default(),
            details: CodeBook::default(),
            pair_details: Vec::new(),
            numbers: VecDeque::new(),
        };
        for phrase in self.iter_own() {
            packer.count(phrase);
            progress.check()?;
        }
        let (counts, details) = (packer.counts.assign_codes(), packer.details.assign_codes());
        let (mut first_buckets, mut bucket_count) = (vec![0], 0);
        for phrases in &packer.phrase_counts {
            bucket_count += phrases.div_ceil(PHRASES_PER_BUCKET);
            first_buckets.push(bucket_count);
        }

        let (columns, mut records) = (Columns::new(&packer.extremes), Vec::new());
        let (mut buckets, mut record) = (Vec::new(), Vec::new());
        for phrase in self.iter_own() {
            let first_word = phrase.words().next().unwrap_or_default();
            let bucket = bucket(&first_buckets, first_word, hash(phrase.words())).expect("it was counted");
            assert!(bucket + 1 >= buckets.len(), "the phrases are sorted");
            buckets.resize(bucket + 1, offset_bytes(records.len()));
            record.clear();
            packer.write(phrase, &columns, &mut record);
            push_varint(&mut records, record.len() as u32);
            records.extend_from_slice(&record);
            progress.check()?;
        }
        buckets.resize(bucket_count as usize + 1, offset_bytes(records.len()));

        let offsets = details.offsets()[..details.len()].iter().map(|&offset| offset as u32);
        let packing = Packing {
            columns,
            first_buckets: first_buckets.into(),
            buckets: buckets.into(),
            counts: pod_collect_to_vec(counts.items()).into(),
            details: details.items().to_vec().into(),
            detail_offsets: Vec::from_iter(offsets).into(),
        };
        Ok(Self {
            description: Description { extremes: Some(packer.extremes), ..self.description.clone() },
            records: records.into(),
            layout: Layout::Packed(packing),
            ..self.clone()
        })
    }
}
