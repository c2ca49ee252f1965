//! Counts of word pairs, laid out for lookups that mostly miss.

use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;
use ssmt_base::{Array, Error, ModelFile, ModelWriter, Result, Stored, UNKNOWN, WordId, consistent};

const VERSION: u32 = 1;
/// The lowest bits of a slot's count are a Bloom filter of the words that collided there and probed on.
const FILTER: u32 = 0xff;
const VACANT: Slot = Slot { key: UNKNOWN, count: 0 };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    key: WordId,
    /// The bits of an `f32`.
    count: u32,
}

/// The range of a source word's slots, whose size is a power of two. The default is one vacant slot.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    start: u32,
    mask: u32,
}

/// An open-addressing hash table for each source word. A target word's first slot is its id modulo the row's
/// size. Frequent words have low ids, so they share cache lines and seldom collide.
#[derive(Clone)]
pub struct PairTable {
    rows: Array<Row>,
    slots: Array<Slot>,
}

#[inline(always)]
fn stride(word: WordId) -> u32 {
    (word.wrapping_mul(0x9e37_79b9) >> 11) | 1
}

#[inline(always)]
pub fn filter_bit(word: WordId) -> u32 {
    1 << (word.wrapping_mul(0x9e37_79b9) >> 29)
}

/// Some rows of a table, which one thread builds.
#[derive(Default)]
pub struct TablePart {
    rows: Vec<(WordId, Row)>,
    slots: Vec<Slot>,
}

impl TablePart {
    /// `entries` are in order of target id.
    pub fn push_row(&mut self, source: WordId, entries: &[(WordId, f32)]) {
        let (start, size) = (self.slots.len(), (entries.len() * 3).next_power_of_two());
        let mask = size as u32 - 1;
        self.slots.resize(start + size, VACANT);
        let slots = &mut self.slots[start..];
        for &(target, count) in entries {
            let mut at = target & mask;
            while slots[at as usize].key != VACANT.key {
                slots[at as usize].count |= filter_bit(target);
                at = (at + stride(target)) & mask;
            }
            slots[at as usize] = Slot { key: target, count: count.to_bits() & !FILTER };
        }
        self.rows.push((source, Row { start: start as u32, mask }));
    }
}

impl PairTable {
    pub fn assemble(source_words: usize, parts: &[TablePart]) -> Result<Self> {
        let size = 1 + parts.iter().map(|part| part.slots.len()).sum::<usize>();
        if u32::try_from(size).is_err() {
            return Err(Error::Input("the corpus has too many word pairs; train on a sample of it".into()));
        }
        let (mut rows, mut slots) = (vec![Row::default(); source_words], Vec::with_capacity(size));
        slots.push(VACANT);
        for part in parts {
            for &(source, row) in &part.rows {
                rows[source as usize] = Row { start: row.start + slots.len() as u32, ..row };
            }
            slots.extend_from_slice(&part.slots);
        }
        Ok(Self { rows: rows.into(), slots: slots.into() })
    }

    pub fn row(&self, source: WordId) -> Row {
        self.rows.get(source as usize).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn counts(&self, row: Row) -> RowCounts<'_> {
        RowCounts(&self.slots[row.start as usize..][..=row.mask as usize])
    }
}

/// The counts of one source word.
pub struct RowCounts<'a>(&'a [Slot]);

impl RowCounts<'_> {
    #[inline(always)]
    pub fn prefetch(&self, target: WordId) {
        prefetch_index(self.0, target as usize & (self.0.len() - 1));
    }

    /// `bit` is the target's [`filter_bit`].
    #[inline(always)]
    pub fn get(&self, target: WordId, bit: u32) -> f32 {
        let mask = self.0.len() - 1;
        let mut at = target as usize & mask;
        loop {
            let slot = self.0[at];
            let found = std::hint::select_unpredictable(slot.key == target, slot.count, 0);
            if (slot.count ^ found) & bit == 0 {
                return f32::from_bits(found);
            }
            at = (at + stride(target) as usize) & mask;
        }
    }
}

impl Stored for PairTable {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(&format!("{name}.rows"), VERSION, &self.rows);
        writer.array(&format!("{name}.slots"), VERSION, &self.slots);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let rows: Array<Row> = file.array(&format!("{name}.rows"), VERSION)?;
        let slots: Array<Slot> = file.array(&format!("{name}.slots"), VERSION)?;
        // A lookup visits every slot of its row in turn, and one with an empty filter ends it.
        let ends_lookups = |row: &Row| {
            let slots =
                slots.get(row.start as usize..=row.start as usize + row.mask as usize).unwrap_or_default();
            slots.len().is_power_of_two() && slots.iter().any(|slot| slot.count & FILTER == 0)
        };
        consistent(name, rows.iter().chain([&Row::default()]).all(ends_lookups))?;
        Ok(Self { rows, slots })
    }
}
