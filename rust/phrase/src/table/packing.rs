//! Rewrites a table in the [packed layout](super::packed): one pass counts what gets a code, and another writes.

use std::cmp::Reverse;

use bytemuck::{bytes_of, cast_slice, pod_collect_to_vec};
use ssmt_base::{Progress, Ragged, Result, Spool};

use super::building::{Interner, score_steps};
use super::packed::{Column, Columns, LENGTH_BITS, Offset, PackedDetails, Packing, bucket, push_varint};
use super::{Description, Layout, PhraseTable, SourcePhrase, Translation};
use crate::extract::hash;
use crate::scores::is_rounded;

/// A lookup reads about this many records, which lie side by side.
const PHRASES_PER_BUCKET: u32 = 4;
/// After this many phrases, the pages that have been read are released.
const PHRASES_PER_BATCH: usize = 1 << 16;

/// Counts strings of bytes, and then gives the lowest codes to the most frequent.
#[derive(Default)]
struct CodeBook {
    entries: Interner,
    uses: Vec<u64>,
    codes: Vec<u32>,
}

impl CodeBook {
    fn count(&mut self, entry: &[u8]) {
        let number = self.entries.number(entry) as usize;
        self.uses.resize(self.entries.all.len(), 0);
        self.uses[number] += 1;
    }

    /// Returns the entries in the order of their codes.
    fn assign_codes(&mut self) -> Ragged<u8> {
        let mut order = Vec::from_iter(0..self.uses.len());
        order.sort_by_key(|&number| Reverse(self.uses[number]));
        self.codes = vec![0; order.len()];
        (0..).zip(&order).for_each(|(code, &number)| self.codes[number] = code);
        order.iter().map(|&number| self.entries.all[number].iter().copied()).collect()
    }

    fn code(&mut self, entry: &[u8]) -> u32 {
        self.codes[self.entries.number(entry) as usize]
    }
}

struct Packer {
    extremes: Vec<Option<i16>>,
    /// By first word.
    phrase_counts: Vec<u32>,
    counts: CodeBook,
    details: CodeBook,
    pair_details: Vec<u8>,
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
        self.counts.count(bytes_of(&phrase.count));
        for pair in phrase {
            self.counts.count(bytes_of(&pair.target_count()));
            self.set_details(&pair);
            self.details.count(&self.pair_details);
            for (steps, extreme) in pair.scores().map(score_steps).zip(&mut self.extremes) {
                *extreme =
                    extreme.map(|old| if steps.unsigned_abs() > old.unsigned_abs() { steps } else { old });
            }
        }
    }

    /// Writes a record, without its size.
    fn write(&mut self, phrase: SourcePhrase, columns: &Columns, record: &mut Vec<u8>) {
        let length = phrase.words().len() as u32;
        push_varint(record, self.counts.code(bytes_of(&phrase.count)) << LENGTH_BITS | length);
        phrase.words().skip(1).for_each(|word| push_varint(record, word));
        for pair in phrase {
            self.set_details(&pair);
            push_varint(record, self.details.code(&self.pair_details));
            push_varint(record, self.counts.code(bytes_of(&pair.target_count())));
            for (score, column) in pair.scores().zip(&columns.all) {
                if let Column::Rounded { unit, .. } = column {
                    record.push(((score / unit).sqrt() + 0.5) as u8);
                }
            }
            pair.words().for_each(|word| push_varint(record, word));
        }
    }
}

fn offset_bytes(offset: u64) -> Offset {
    let [offset @ .., _, _, _] = offset.to_le_bytes();
    offset
}

impl PhraseTable {
    /// The phrases must be sorted by first word and then by hash, as estimation leaves them. Records
    /// of more than `memory_bytes` go to a temporary file.
    pub(super) fn packed(&self, memory_bytes: usize, progress: &Progress) -> Result<Self> {
        let mut packer = Packer {
            extremes: self.score_names().iter().map(|name| is_rounded(name).then_some(0)).collect(),
            phrase_counts: Vec::new(),
            counts: CodeBook::default(),
            details: CodeBook::default(),
            pair_details: Vec::new(),
        };
        self.visit_phrases(progress, |phrase| {
            packer.count(phrase);
            Ok(())
        })?;
        let (counts, details) = (packer.counts.assign_codes(), packer.details.assign_codes());
        let (mut first_buckets, mut bucket_count) = (vec![0], 0);
        for phrases in &packer.phrase_counts {
            bucket_count += phrases.div_ceil(PHRASES_PER_BUCKET);
            first_buckets.push(bucket_count);
        }

        let (columns, mut records) =
            (Columns::new(&packer.extremes), Spool::new("the phrase table", memory_bytes));
        let (mut buckets, mut record, mut size) = (Vec::new(), Vec::new(), Vec::new());
        self.visit_phrases(progress, |phrase| {
            let first_word = phrase.words().next().unwrap_or_default();
            let bucket = bucket(&first_buckets, first_word, hash(phrase.words())).expect("it was counted");
            assert!(bucket + 1 >= buckets.len(), "the phrases are sorted");
            buckets.resize(bucket + 1, offset_bytes(records.bytes()));
            record.clear();
            packer.write(phrase, &columns, &mut record);
            size.clear();
            push_varint(&mut size, record.len() as u32);
            records.append(&size)?;
            records.append(&record)
        })?;
        buckets.resize(bucket_count as usize + 1, offset_bytes(records.bytes()));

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
            records: records.finish()?,
            layout: Layout::Packed(packing),
            ..self.clone()
        })
    }

    fn visit_phrases(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(SourcePhrase) -> Result<()>,
    ) -> Result<()> {
        for (number, phrase) in self.iter_own().enumerate() {
            visit(phrase)?;
            if number % PHRASES_PER_BATCH == 0 {
                self.release();
                progress.check()?;
            }
        }
        Ok(())
    }
}
