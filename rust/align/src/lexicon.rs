//! Which words translate which: pair counts of words and of their stems, each level smoothing the last.
//!
//! A word's emission is a ratio to its plain frequency, so one means "no evidence" at every level and for
//! unseen words.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use ssmt_base::{Array, Result, WordId};

use crate::counts::{Counts, PairCount};
use crate::forms::{Form, LEVELS};
use crate::pair_table::{PairTable, Row, TablePart};
use crate::settings::Settings;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    pub occurrences: f32,
    pub null: f32,
    pub linked: f32,
    /// The part of `linked` that is in the table.
    pub kept: f32,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.occurrences += other.occurrences;
        self.null += other.null;
        self.linked += other.linked;
        self.kept += other.kept;
    }
}

#[derive(Clone)]
pub struct Level {
    pub table: PairTable,
    pub totals: [Array<Totals>; 2],
}

#[derive(Clone, Default)]
pub struct Lexicon {
    pub levels: Vec<Level>,
    pub overall: [Totals; 2],
}

/// All that the inner loops need of a word, worked out once.
#[derive(Clone, Copy)]
pub struct Profile {
    pub form: Form,
    /// Meaningful for source words.
    pub rows: [Row; LEVELS],
    /// What a pair count is multiplied by when this word is given.
    pub given: [f32; LEVELS],
    /// What it is multiplied by when this word is emitted.
    pub emitted: [f32; LEVELS],
    /// The share of the word's links that the tables cannot predict.
    pub novelty: f32,
    pub emitted_novelty: f32,
    pub null: f32,
}

struct ShardLevel {
    part: TablePart,
    /// Source, target, count and the part of it that is kept.
    pairs: Vec<([WordId; 2], f32, f32)>,
}

fn estimate_shard(
    pairs: &mut Vec<(u64, PairCount)>,
    occurrences: [&[Totals]; 2],
    discount: f32,
    prune: f32,
) -> ShardLevel {
    pairs.sort_unstable_by_key(|&(key, _)| key);
    pairs.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        if same {
            kept.1 += next.1;
        }
        same
    });
    let mut level = ShardLevel { part: TablePart::default(), pairs: Vec::with_capacity(pairs.len()) };
    let mut entries = Vec::new();
    for row in pairs.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
        let source = (row[0].0 >> 32) as WordId;
        entries.clear();
        for &(key, count) in row {
            let target = key as WordId;
            let rarer =
                occurrences[0][source as usize].occurrences.min(occurrences[1][target as usize].occurrences);
            let mut kept = (count.sum - f64::from(discount) * count.squares / count.sum) as f32;
            if kept > prune * rarer.max(10.0) {
                entries.push((target, kept));
            } else {
                kept = 0.0;
            }
            level.pairs.push(([source, target], count.sum as f32, kept));
        }
        if !entries.is_empty() {
            level.part.push_row(source, &entries);
        }
    }
    level
}

impl Lexicon {
    pub fn estimate(
        counts: &Counts,
        forms: &[Vec<Form>; 2],
        discount: f32,
        prune: f32,
        settings: &Settings,
    ) -> Result<Self> {
        let depth = settings.stems.len() + 1;
        let levels: Vec<Level> = (0..depth)
            .into_par_iter()
            .map(|level| {
                let mut totals = [0, 1].map(|side| {
                    let size = forms[side].iter().map(|form| form.ids[level] + 1).max().unwrap_or(0);
                    let mut totals = vec![Totals::default(); size as usize];
                    for (form, count) in forms[side].iter().zip(&counts.sides[side].words) {
                        let total = &mut totals[form.ids[level] as usize];
                        total.occurrences += count.occurrences as f32;
                        total.null += count.null as f32;
                    }
                    totals
                });
                let ids = forms
                    .each_ref()
                    .map(|forms| forms.iter().map(|form| form.ids[level]).collect::<Vec<_>>());
                let shards: Vec<_> = (counts.pairs.par_iter())
                    .map(|shard| {
                        let key = |[source, target]: [WordId; 2]| {
                            u64::from(ids[0][source as usize]) << 32 | u64::from(ids[1][target as usize])
                        };
                        let mut pairs = shard.iter().map(|(&words, &count)| (key(words), count)).collect();
                        estimate_shard(&mut pairs, [&totals[0], &totals[1]], discount, prune)
                    })
                    .collect();
                for &(words, linked, kept) in shards.iter().flat_map(|shard| &shard.pairs) {
                    for side in 0..2 {
                        let total = &mut totals[side][words[side] as usize];
                        total.linked += linked;
                        total.kept += kept;
                    }
                }
                let table = PairTable::assemble(totals[0].len(), shards.iter().map(|shard| &shard.part))?;
                Ok(Level { table, totals: totals.map(Array::from) })
            })
            .collect::<Result<_>>()?;
        let overall = [0, 1].map(|side| {
            let mut overall = Totals::default();
            levels[depth - 1].totals[side].iter().for_each(|&totals| overall += totals);
            overall
        });
        Ok(Self { levels, overall })
    }

    pub fn profile(&self, side: usize, form: Form, settings: &Settings) -> Profile {
        let mut profile = Profile {
            form,
            rows: Default::default(),
            given: [0.0; LEVELS],
            emitted: [0.0; LEVELS],
            novelty: 1.0,
            emitted_novelty: 1.0,
            null: 1.0,
        };
        let totals_at = |level: usize| {
            self.levels[level].totals[side].get(form.ids[level] as usize).copied().unwrap_or_default()
        };
        let overall = self.overall[side];
        let alphas = [settings.alpha0, settings.alpha1, settings.alpha2, settings.alpha3];
        for (index, level) in self.levels.iter().enumerate() {
            let totals = totals_at(index);
            let unexplained = alphas[index] + settings.theta * (totals.linked - totals.kept).max(0.0);
            profile.rows[index] = level.table.row(form.ids[index]);
            profile.given[index] = profile.novelty / (totals.kept + unexplained);
            profile.emitted[index] = overall.occurrences / totals.occurrences.max(1.0);
            profile.novelty = profile.given[index] * unexplained;
        }
        profile.novelty = profile.novelty.max(1e-6);
        profile.emitted_novelty = profile.novelty.powf(settings.kappa);
        let nulls = |totals: Totals| {
            let residual = (totals.occurrences - totals.linked).max(0.0);
            totals.null + settings.null_residual * (residual - totals.null)
        };
        let mean = (nulls(overall) + 1.0) / (overall.occurrences + 2.0);
        let rate = (0..self.levels.len()).rev().map(totals_at).fold(mean, |prior, totals| {
            (nulls(totals) + settings.null_smoothing * prior) / (totals.occurrences + settings.null_smoothing)
        });
        profile.null = (rate / mean).max(1e-3).powf(settings.null_power);
        profile
    }
}
