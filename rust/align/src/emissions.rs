//! The HMM's emission scores: the lexical evidence for each link, before word order is considered.

use fearless_simd::{f32x16, prelude::*};
use ssmt_base::{Link, WordId};

use crate::forms::LEVELS;
use crate::hmm::Evidence;
use crate::lexicon::Lexicon;
use crate::matrix::{LANES, Matrix};
use crate::pair_table::filter_bit;
use crate::profile::Profile;

/// Similar spelling is evidence only once the Dice coefficient of two words' letter bigrams passes this.
const MIN_SIMILARITY: f32 = 0.17;
/// This is added to the Dice coefficient's denominator, so that short words are not similar by chance.
const SIMILARITY_SMOOTHING: f32 = 3.5;
/// The squared similarity, times this, scales up the back-off score, so that unseen cognates are linked.
const SPELLING_FACTOR: f32 = 110.0;
/// The squared similarity, times this, is added to any link's score, so that it also helps frequent words.
const SPELLING_TERM: f32 = 0.11;

// These are the rows of `Emissions::targets`. `RISING` is a word's `ramp` value and `FALLING` its inverse.
const GIVEN: usize = 0;
const EMITTED: usize = LEVELS;
const BACKOFF: usize = 2 * LEVELS;
const EMITTED_BACKOFF: usize = BACKOFF + 1;
const RISING: usize = BACKOFF + 2;
const FALLING: usize = BACKOFF + 3;
const LETTERS: usize = BACKOFF + 4;

/// The part of a link's score that does not depend on its words.
#[derive(Clone, Copy)]
pub struct Prior {
    /// How strongly links keep to the diagonal, as in fast_align.
    pub tension: f32,
    pub null: f32,
}

#[derive(Default)]
pub struct Emissions {
    /// By emitted side.
    pub evidence: [Evidence; 2],
    /// The target words' profiles, a field a row.
    targets: Matrix,
    letters: Vec<u64>,
    ids: Vec<(WordId, u32)>,
    rare_columns: Vec<usize>,
    pub counts: [Matrix; LEVELS],
    untransposed: Matrix,
}

/// e^(tension * relative position), for each word in turn.
fn ramp(tension: f32, length: usize) -> impl Iterator<Item = f32> {
    let step = (tension / length as f32).exp();
    std::iter::successors(Some(step.sqrt()), move |value| Some(value * step))
}

impl Emissions {
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, lexicon: &Lexicon, words: [&[&Profile]; 2], prior: Prior) {
        self.transpose_targets(simd, words[1], prior.tension);
        self.gather_counts(lexicon, words);
        self.combine(simd, words[0], prior.tension);
        for (evidence, words) in self.evidence.iter_mut().zip(words) {
            evidence.nulls.clear();
            evidence.nulls.extend(words.iter().map(|word| word.null * prior.null));
        }
    }

    #[inline(always)]
    fn transpose_targets<S: Simd>(&mut self, simd: S, target: &[&Profile], tension: f32) {
        self.untransposed.reshape(target.len(), LANES);
        self.letters.clear();
        for ((column, word), rising) in target.iter().enumerate().zip(ramp(tension, target.len())) {
            let fields = &mut self.untransposed.blocks_mut(column)[0].0;
            fields[GIVEN..][..LEVELS].copy_from_slice(&word.given);
            fields[EMITTED..][..LEVELS].copy_from_slice(&word.emitted);
            (fields[BACKOFF], fields[EMITTED_BACKOFF]) = (word.backoff, word.emitted_backoff);
            (fields[RISING], fields[FALLING]) = (rising, 1.0 / rising);
            fields[LETTERS] = word.form.letters.count_ones() as f32;
            self.letters.push(word.form.letters);
        }
        self.targets.transpose_from(simd, &self.untransposed);
        self.letters.resize(self.targets.width() * LANES, 0);
    }

    #[inline(always)]
    fn gather_counts(&mut self, lexicon: &Lexicon, [source, target]: [&[&Profile]; 2]) {
        self.rare_columns.clear();
        self.rare_columns.extend((0..target.len()).filter(|&column| target[column].is_rare));
        for (index, (level, counts)) in lexicon.levels.iter().zip(&mut self.counts).enumerate() {
            self.ids.clear();
            self.ids
                .extend(target.iter().map(|word| (word.form.ids[index], filter_bit(word.form.ids[index]))));
            let needs_all = |word: &Profile| index == 0 || word.is_rare;
            // Many lookups miss the cache, and far more prefetches than loads can wait for memory at once.
            for word in source {
                let known = level.table.counts(word.rows[index]);
                if needs_all(word) {
                    self.ids.iter().for_each(|&(id, _)| known.prefetch(id));
                } else {
                    self.rare_columns.iter().for_each(|&column| known.prefetch(self.ids[column].0));
                }
            }
            counts.reset(source.len(), target.len());
            for (row, word) in source.iter().enumerate() {
                let (known, counts) = (level.table.counts(word.rows[index]), counts.row_mut(row));
                if needs_all(word) {
                    for (count, &(id, bit)) in counts.iter_mut().zip(&self.ids) {
                        *count = known.get(id, bit);
                    }
                } else {
                    for &column in &self.rare_columns {
                        let (id, bit) = self.ids[column];
                        counts[column] = known.get(id, bit);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn combine<S: Simd>(&mut self, simd: S, source: &[&Profile], tension: f32) {
        let [to_sources, to_targets] = &mut self.evidence;
        to_sources.links.reshape(source.len(), self.targets.columns());
        self.untransposed.reshape(source.len(), self.targets.columns());
        for ((row, word), rising) in source.iter().enumerate().zip(ramp(tension, source.len())) {
            let (letters, falling) = (word.form.letters, 1.0 / rising);
            for (block, others) in self.letters.as_chunks::<LANES>().0.iter().enumerate() {
                let column = |row: usize| self.targets.blocks(row)[block].load(simd);
                let mut shared = [0.0; LANES];
                for (shared, other) in shared.iter_mut().zip(others) {
                    *shared = (other & letters).count_ones() as i32 as f32;
                }
                let both = column(LETTERS) + (letters.count_ones() as f32 + SIMILARITY_SMOOTHING);
                let similarity = (f32x16::load_array(simd, shared) * 2.0 / both - MIN_SIMILARITY).max(0.0);
                let squared = similarity * similarity;
                let (factor, term) = (squared * SPELLING_FACTOR + 1.0, squared * SPELLING_TERM);
                let mut to_source = factor * column(BACKOFF) * word.emitted_backoff + term;
                let mut to_target = factor * column(EMITTED_BACKOFF) * word.backoff + term;
                for (level, counts) in self.counts.iter().enumerate() {
                    let count = counts.blocks(row)[block].load(simd);
                    to_source = count.mul_add(column(GIVEN + level) * word.emitted[level], to_source);
                    to_target = count.mul_add(column(EMITTED + level) * word.given[level], to_target);
                }
                // This is e^(-tension * distance from the diagonal), and zero in lanes past the last word.
                let diagonal = (column(RISING) * falling).min(column(FALLING) * rising);
                to_sources.links.blocks_mut(row)[block].store(to_source * diagonal);
                self.untransposed.blocks_mut(row)[block].store(to_target * diagonal);
            }
        }
        to_targets.links.transpose_from(simd, &self.untransposed);
    }

    /// Makes `links` all but certain. Other scores stay above zero, so some alignment is always possible.
    pub fn force(&mut self, links: &[Link]) {
        const RULED_OUT: f32 = 1e-6;
        const CERTAIN: f32 = 1e3;
        for (side, evidence) in self.evidence.iter_mut().enumerate() {
            for link in links {
                evidence.links.row_mut(link[side] as usize).fill(RULED_OUT);
                evidence.nulls[link[side] as usize] = RULED_OUT;
            }
            for link in links {
                evidence.links.row_mut(link[side] as usize)[link[1 - side] as usize] = CERTAIN;
            }
        }
    }
}
