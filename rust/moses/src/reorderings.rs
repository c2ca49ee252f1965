//! Moses' lexicalised reordering tables.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use ssmt_base::Result;
use ssmt_phrase::{ORIENTATIONS, Reordering};

use crate::lines::{fields, log_scores, pair_key, parse_batches, words};

const MOST_SCORES: usize = 2 * ORIENTATIONS;

#[derive(Clone, Copy, Deserialize)]
pub struct ReorderingSpec {
    /// The table's column for each orientation, in the backward and the forward direction. `None` if it lacks that
    /// one.
    pub columns: [Option<[usize; ORIENTATIONS]>; 2],
}

impl ReorderingSpec {
    fn scores(&self) -> usize {
        self.columns.iter().flatten().flatten().max().map_or(0, |&last| last.min(MOST_SCORES - 1) + 1)
    }
}

/// The reordering scores of each pair. As in Moses, a missing pair scores zero, and the last duplicate counts.
#[derive(Default)]
pub struct Reorderings {
    by_pair: FxHashMap<u64, u32>,
    /// Each distinct set of scores is stored once, since most pairs are rare and share a few sets.
    distinct: Vec<Reordering>,
    places: FxHashMap<[[u32; ORIENTATIONS]; 2], u32>,
    /// Words that are paired with themselves. Their scores apply when they are copied through as unknown words.
    pub copied_words: Vec<String>,
}

impl Reorderings {
    /// A second table may supply the direction that the first one lacks.
    pub fn read(&mut self, lines: &[&str], first: usize, spec: ReorderingSpec) -> Result<()> {
        let batches = parse_batches(lines, first, |line, batch: &mut Vec<_>| {
            let mut fields = fields(line);
            let [source, target, scores] = std::array::from_fn(|_| fields.next().unwrap_or_default());
            let (mut row, mut filled) = ([0.0; MOST_SCORES], 0);
            log_scores(scores, spec.scores(), |score| {
                row[filled] = score;
                filled += 1;
            })?;
            let copied = (source == target && words(source).count() == 1).then_some(source);
            batch.push((pair_key(source, target), row, copied));
            Ok(())
        })?;
        for (key, row, copied) in batches.into_iter().flatten() {
            let mut reordering = self.get(key);
            for (side, columns) in reordering.0.iter_mut().zip(spec.columns) {
                *side = columns.map_or(*side, |columns| columns.map(|column| row[column % MOST_SCORES]));
            }
            let place =
                self.places.entry(reordering.0.map(|side| side.map(f32::to_bits))).or_insert_with(|| {
                    self.distinct.push(reordering);
                    self.distinct.len() as u32 - 1
                });
            self.by_pair.insert(key, *place);
            self.copied_words.extend(copied.map(String::from));
        }
        Ok(())
    }

    pub fn get(&self, pair: u64) -> Reordering {
        self.by_pair.get(&pair).map_or_else(Reordering::default, |&place| self.distinct[place as usize])
    }
}
