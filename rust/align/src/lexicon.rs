//! The translation tables: link counts of word pairs, at each back-off level.
//!
//! Each count is discounted by what one typical occurrence contributed. That is nearly leave-one-out, so a
//! rare word cannot confirm its own link, and it drops most word pairs from the table.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

use crate::counts::{Counts, PairCount};
use crate::forms::{Form, LEVELS};
use crate::pair_table::{PairTable, TablePart};

const VERSION: u32 = 1;
/// A count below this share of its rarer word's occurrences is noise, and is dropped to save memory.
const MIN_SHARE: f32 = 1e-5;
/// A table is built in this many parallel parts. The number is fixed so that threads cannot change a model.
const GROUPS: usize = 16;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    pub occurrences: f32,
    pub null: f32,
    pub linked: f32,
    /// The part of `linked` that is in the table.
    pub kept: f32,
}

#[derive(Clone)]
pub struct Level {
    pub table: PairTable,
    /// By side and word.
    pub totals: [Array<Totals>; 2],
}

#[derive(Clone)]
pub struct Lexicon {
    /// There is one for each of the [`LEVELS`].
    pub levels: Vec<Level>,
    /// The totals over all words, by side.
    pub overall: [Totals; 2],
}

/// Merges equal pairs and builds their rows. Each pair's `squares` becomes the part of it that is kept.
fn build_rows(pairs: &mut Vec<PairCount>, totals: &[Vec<[f64; 4]>; 2], discount: f32) -> TablePart {
    pairs.sort_unstable_by_key(PairCount::key);
    pairs.dedup_by(|next, first| {
        let same = next.words == first.words;
        if same {
            (first.sum, first.squares) = (first.sum + next.sum, first.squares + next.squares);
        }
        same
    });
    let (mut part, mut entries) = (TablePart::default(), Vec::new());
    for row in pairs.chunk_by_mut(|a, b| a.words[0] == b.words[0]) {
        entries.clear();
        for pair in row.iter_mut() {
            let [source, target] = [0, 1].map(|side| totals[side][pair.words[side] as usize][0] as f32);
            let kept = pair.sum - discount * pair.squares / pair.sum;
            pair.squares = if kept > MIN_SHARE * source.min(target).max(10.0) { kept } else { 0.0 };
            if pair.squares > 0.0 {
                entries.push((pair.words[1], kept));
            }
        }
        if !entries.is_empty() {
            part.push_row(row[0].words[0], &entries);
        }
    }
    part
}

fn narrow(sums: [f64; 4]) -> Totals {
    bytemuck::cast(sums.map(|sum| sum as f32))
}

impl Level {
    /// `ids` maps each side's words to this level.
    fn estimate(counts: &Counts, ids: [Vec<WordId>; 2], discount: f32) -> Result<Self> {
        let mut totals = [0, 1].map(|side| {
            let mut totals = vec![[0.0; 4]; ids[side].iter().max().map_or(0, |&id| id as usize + 1)];
            for (&id, count) in ids[side].iter().zip(&*counts.words[side]) {
                totals[id as usize][0] += f64::from(count.occurrences);
                totals[id as usize][1] += f64::from(count.null);
            }
            totals
        });
        let mut groups = vec![Vec::new(); GROUPS];
        for pair in counts.pairs.iter() {
            let words = [0, 1].map(|side| ids[side][pair.words[side] as usize]);
            groups[words[0] as usize % GROUPS].push(PairCount { words, ..*pair });
        }
        let parts: Vec<_> = groups.par_iter_mut().map(|pairs| build_rows(pairs, &totals, discount)).collect();
        for pair in groups.into_iter().flatten() {
            for (totals, word) in totals.iter_mut().zip(pair.words) {
                totals[word as usize][2] += f64::from(pair.sum);
                totals[word as usize][3] += f64::from(pair.squares);
            }
        }
        let table = PairTable::assemble(totals[0].len(), &parts)?;
        let totals = totals.map(|totals| totals.into_iter().map(narrow).collect::<Vec<_>>().into());
        Ok(Self { table, totals })
    }
}

impl Lexicon {
    /// `discount` is the share of a typical occurrence that each count loses.
    pub fn estimate(counts: &Counts, forms: &[Vec<Form>; 2], discount: f32) -> Result<Self> {
        let ids =
            |level: usize| forms.each_ref().map(|forms| forms.iter().map(|form| form.ids[level]).collect());
        let levels = (0..LEVELS).into_par_iter().map(|level| Level::estimate(counts, ids(level), discount));
        Ok(Self::of_levels(levels.collect::<Result<_>>()?))
    }

    pub fn occurrences(&self, side: usize, word: WordId) -> f32 {
        self.levels[0].totals[side].get(word as usize).map_or(0.0, |totals| totals.occurrences)
    }

    fn of_levels(levels: Vec<Level>) -> Self {
        let overall = levels[LEVELS - 1].totals.each_ref().map(|totals| {
            narrow(std::array::from_fn(|field| {
                totals.iter().map(|totals| f64::from(bytemuck::cast::<_, [f32; 4]>(*totals)[field])).sum()
            }))
        });
        Self { levels, overall }
    }
}

impl Stored for Lexicon {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        for (index, level) in self.levels.iter().enumerate() {
            level.table.store(&format!("{name}.{index}"), writer);
            for (side, totals) in level.totals.iter().enumerate() {
                writer.array(&format!("{name}.{index}.totals.{side}"), VERSION, totals);
            }
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let level = |index| {
            let totals = |side| file.array(&format!("{name}.{index}.totals.{side}"), VERSION);
            let table = PairTable::restore(&format!("{name}.{index}"), file)?;
            Ok(Level { table, totals: [totals(0)?, totals(1)?] })
        };
        Ok(Self::of_levels((0..LEVELS).map(level).collect::<Result<_>>()?))
    }
}
