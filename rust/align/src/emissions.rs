//! The evidence for each link of a pair, before word order is considered.

use fearless_simd::{f32x16, prelude::*};
use ssmt_base::{Link, WordId};

use crate::forms::LEVELS;
use crate::lexicon::{Lexicon, Profile};
use crate::matrix::Matrix;
use crate::settings::Settings;

// Rows of `Emissions::targets`.
const GIVEN: usize = 0;
const EMITTED: usize = LEVELS;
const NOVELTY: usize = 2 * LEVELS;
const EMITTED_NOVELTY: usize = NOVELTY + 1;
const RISING: usize = NOVELTY + 2;
const FALLING: usize = NOVELTY + 3;
const LETTERS: usize = NOVELTY + 4;

#[derive(Default)]
pub struct Emissions {
    /// By emitted side: a row for each emitted word and a column for each given word.
    pub links: [Matrix; 2],
    pub nulls: [Vec<f32>; 2],
    targets: Matrix,
    ids: [Vec<WordId>; LEVELS],
    letters: Vec<u64>,
    shared: Matrix,
    counts: [Matrix; LEVELS],
    untransposed: Matrix,
}

/// e^(tension * relative position), for each word in turn.
fn ramp(tension: f32, length: usize) -> impl Iterator<Item = f32> {
    let step = (tension / length as f32).exp();
    std::iter::successors(Some(step.sqrt()), move |value| Some(value * step))
}

impl Emissions {
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        lexicon: &Lexicon,
        settings: &Settings,
        [source, target]: [&[&Profile]; 2],
        (tension, null): (f32, f32),
    ) {
        let depth = lexicon.levels.len();
        self.targets.reset(LETTERS + 1, target.len());
        for ((column, word), rising) in target.iter().enumerate().zip(ramp(tension, target.len())) {
            for level in 0..depth {
                self.targets.row_mut(GIVEN + level)[column] = word.given[level];
                self.targets.row_mut(EMITTED + level)[column] = word.emitted[level];
            }
            self.targets.row_mut(NOVELTY)[column] = word.novelty;
            self.targets.row_mut(EMITTED_NOVELTY)[column] = word.emitted_novelty;
            self.targets.row_mut(RISING)[column] = rising;
            self.targets.row_mut(FALLING)[column] = 1.0 / rising;
            self.targets.row_mut(LETTERS)[column] = word.form.letters.count_ones() as f32;
        }
        for (index, level) in lexicon.levels.iter().enumerate() {
            let (ids, counts) = (&mut self.ids[index], &mut self.counts[index]);
            ids.clear();
            ids.extend(target.iter().map(|word| word.form.ids[index]));
            counts.reset(source.len(), target.len());
            for (row, word) in source.iter().enumerate() {
                level.table.gather(word.rows[index], ids, counts.row_mut(row));
            }
        }
        self.letters.clear();
        self.letters.extend(target.iter().map(|word| word.form.letters));
        self.letters.resize(self.targets.width() * 16, 0);
        self.shared.reset(1, target.len());
        self.links[0].reset(source.len(), target.len());
        self.untransposed.reset(source.len(), target.len());
        for ((row, word), rising) in source.iter().enumerate().zip(ramp(tension, source.len())) {
            let letters = word.form.letters;
            for (block, others) in self.letters.as_chunks::<16>().0.iter().enumerate() {
                let column = |row: usize| self.targets.blocks(row)[block].load(simd);
                let mut shared = [0.0; 16];
                for lane in 0..16 {
                    shared[lane] = (others[lane] & letters).count_ones() as i32 as f32;
                }
                let shared = f32x16::load_array(simd, shared);
                let both = column(LETTERS) + letters.count_ones() as f32;
                let dice = shared * 2.0 / (both + settings.identical);
                let alike = (dice - settings.spelling_floor).max(0.0);
                let alike = alike * alike * settings.spelling;
                let prior = alike + 1.0;
                let bonus = alike * settings.spelling_all;
                let mut to_source = prior * column(NOVELTY) * word.emitted_novelty + bonus;
                let mut to_target = prior * column(EMITTED_NOVELTY) * word.novelty + bonus;
                for level in 0..depth {
                    let count = self.counts[level].blocks(row)[block].load(simd);
                    to_source = count.mul_add(column(GIVEN + level) * word.emitted[level], to_source);
                    to_target = count.mul_add(column(EMITTED + level) * word.given[level], to_target);
                }
                // Zero in the lanes past the last word.
                let diagonal = (column(RISING) / rising).min(column(FALLING) * rising);
                self.links[0].blocks_mut(row)[block].store(to_source * diagonal);
                self.untransposed.blocks_mut(row)[block].store(to_target * diagonal);
            }
        }
        self.links[1].transpose_from(simd, &self.untransposed);
        for (nulls, words) in self.nulls.iter_mut().zip([source, target]) {
            nulls.clear();
            nulls.extend(words.iter().map(|word| word.null * null));
        }
    }

    /// Leaves the words of `links` next to no other choice.
    pub fn force(&mut self, links: &[Link]) {
        const RULED_OUT: f32 = 1e-6;
        for side in 0..2 {
            for link in links {
                self.links[side].row_mut(link[side] as usize).fill(RULED_OUT);
                self.nulls[side][link[side] as usize] = RULED_OUT;
            }
            for link in links {
                self.links[side].row_mut(link[side] as usize)[link[1 - side] as usize] = 1e3;
            }
        }
    }
}
