//! A bilingual dictionary: how often each word is linked to each other, and the probabilities that follow.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use ssmt_base::{Progress, Result, Vocabulary, WordId};

use crate::aligner::Aligner;
use crate::batch::Batch;

/// Which of a source word's translations to list.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Pruning {
    pub top: Option<usize>,
    pub min_count: f64,
    /// This bounds the probability of the target word given the source word.
    pub min_probability: f64,
}

/// Sums of link posteriors. They are added in corpus order, so threads and batches cannot change them.
#[derive(Default)]
pub struct LinkCounts {
    words: [Vocabulary; 2],
    counts: FxHashMap<[WordId; 2], f64>,
}

impl LinkCounts {
    /// The model's own link counts of lower-cased words. If each direction has its own, this is their mean.
    pub fn of_model(aligner: &Aligner, progress: &Progress) -> Result<Self> {
        let words = aligner.forms.each_ref().map(|forms| forms.words().clone());
        let mut counts = FxHashMap::default();
        for pair in aligner.models.iter().flat_map(|model| model.counts.pairs.iter()) {
            progress.check()?;
            if pair.sum > 0.0 && (0..2).all(|side| (pair.words[side] as usize) < words[side].len()) {
                *counts.entry(pair.words).or_default() += f64::from(pair.sum) / aligner.models.len() as f64;
            }
        }
        Ok(Self { words, counts })
    }

    /// Counts the batch's tokens as they are spelled. A pair with no entry in `weights` counts once.
    pub fn add(&mut self, batch: &Batch, weights: &[f64], progress: &Progress) -> Result<()> {
        let ids: [Vec<WordId>; 2] =
            [0, 1].map(|side| batch.words[side].iter().map(|word| self.words[side].intern(word)).collect());
        for (index, alignment) in batch.alignments.iter().enumerate() {
            progress.check()?;
            let (pair, weight) = (batch.chunk.pair(index), weights.get(index).copied().unwrap_or(1.0));
            for &([i, j], posterior) in alignment.links.iter().filter(|_| weight > 0.0) {
                let source = ids[0][pair.source[i as usize] as usize];
                let target = ids[1][pair.target[j as usize] as usize];
                *self.counts.entry([source, target]).or_default() += f64::from(posterior) * weight;
            }
        }
        Ok(())
    }

    /// Counts links that were found in some other way.
    pub fn add_words(&mut self, words: [&str; 2], count: f64) {
        if count > 0.0 {
            *self.counts.entry([0, 1].map(|side| self.words[side].intern(words[side]))).or_default() += count;
        }
    }

    pub fn finish(self) -> Translations {
        let Self { words, counts } = self;
        let mut entries: Vec<_> = counts.into_iter().collect();
        entries.par_sort_unstable_by(|(a, a_count), (b, b_count)| {
            (a[0].cmp(&b[0]).then(b_count.total_cmp(a_count)))
                .then_with(|| words[1][a[1]].cmp(&words[1][b[1]]))
        });
        let mut totals = words.each_ref().map(|words| vec![0.0; words.len()]);
        for (ids, count) in &entries {
            (0..2).for_each(|side| totals[side][ids[side] as usize] += count);
        }
        Translations { words, entries, totals }
    }
}

/// A target word, its probability given the source, the source's given it, and their count.
pub type Translation<'a> = (&'a str, f64, f64, f64);

pub struct Translations {
    words: [Vocabulary; 2],
    /// Word pairs and their counts, sorted by source id and then with the likeliest first.
    entries: Vec<([WordId; 2], f64)>,
    /// By side and word.
    totals: [Vec<f64>; 2],
}

impl Translations {
    /// The source words that have links, in order of code points.
    pub fn sources(&self) -> Vec<&str> {
        let linked = self.words[0].iter().zip(&self.totals[0]).filter(|(_, total)| **total > 0.0);
        let mut sources: Vec<_> = linked.map(|(word, _)| word).collect();
        sources.sort_unstable();
        sources
    }

    /// The translations of `source`, likeliest first. Pruning does not change their probabilities.
    pub fn of(&self, source: &str, pruning: Pruning) -> Vec<Translation<'_>> {
        let source = self.words[0].id(source);
        let start = self.entries.partition_point(|(ids, _)| ids[0] < source);
        let row = self.entries[start..].iter().take_while(|(ids, _)| ids[0] == source);
        row.map(|&(ids, count)| {
            let [forward, reverse] = [0, 1].map(|side| count / self.totals[side][ids[side] as usize]);
            (&self.words[1][ids[1]], forward, reverse, count)
        })
        .take_while(|&(_, forward, _, count)| {
            count >= pruning.min_count && forward >= pruning.min_probability
        })
        .take(pruning.top.unwrap_or(usize::MAX))
        .collect()
    }
}
