//! For each source sentence, the few target sentences that are worth comparing with it, from an inverted index.

use std::ops::Range;

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, WordId};

/// A target's score is divided by the weight of all its keys to this power, or long ones would always win.
const LENGTH_POWER: f32 = 0.4;

/// Weighted keys, such as stems.
pub type Query = Vec<(WordId, f32)>;

/// The target sentences that have each key.
pub struct Index {
    postings: Ragged<u32>,
    /// The inverse document frequency of each key.
    weights: Vec<f32>,
    /// By sentence, what its score is multiplied by.
    scales: Vec<f32>,
}

impl Index {
    pub fn new(sentences: &Ragged<WordId>, keys: usize) -> Self {
        let mut postings = vec![Vec::new(); keys];
        for (sentence, keys) in sentences.iter().enumerate() {
            for &key in keys {
                let list: &mut Vec<u32> = &mut postings[key as usize];
                list.extend((list.last() != Some(&(sentence as u32))).then_some(sentence as u32));
            }
        }
        let weight = |list: &Vec<u32>| ((sentences.len() + 1) as f32 / (list.len() as f32 + 0.5)).ln();
        let weights: Vec<_> = postings.iter().map(weight).collect();
        let scale = |keys: &[WordId]| {
            (1.0 + keys.iter().map(|&key| weights[key as usize]).sum::<f32>()).powf(-LENGTH_POWER)
        };
        Self {
            scales: sentences.iter().map(scale).collect(),
            postings: postings.into_iter().collect(),
            weights,
        }
    }

    #[inline]
    fn postings_within(&self, key: WordId, targets: &Range<usize>) -> &[u32] {
        let list = &self.postings[key as usize];
        // Most lists are never read, so a single document spares the cache misses of searching them.
        if targets.len() == self.scales.len() {
            return list;
        }
        let [from, to] =
            [targets.start, targets.end].map(|end| list.partition_point(|&at| (at as usize) < end));
        &list[from..to]
    }

    /// The `count` best targets of each source, as sorted pairs. A query reads its rarest keys first, and at most
    /// `budget` postings, which keeps the time linear.
    pub fn search(
        &self,
        [sources, targets]: &[Range<usize>; 2],
        query: impl Fn(usize) -> Query + Sync,
        count: usize,
        budget: usize,
        progress: &Progress,
    ) -> Result<Vec<[usize; 2]>> {
        let search = |(scores, found): &mut (Vec<f32>, Vec<u32>), source: usize| {
            let within = |(key, weight): (WordId, f32)| {
                (self.postings_within(key, targets), weight * self.weights[key as usize])
            };
            let mut lists: Vec<_> =
                query(source).into_iter().map(within).filter(|(list, _)| !list.is_empty()).collect();
            lists.sort_by(|a, b| (a.0.len() as f32 / a.1).total_cmp(&(b.0.len() as f32 / b.1)));
            let mut left = budget;
            for (list, weight) in lists {
                let Some(rest) = left.checked_sub(list.len()) else { continue };
                left = rest;
                for &target in list {
                    let score = &mut scores[target as usize - targets.start];
                    found.extend((*score == 0.0).then_some(target));
                    *score += weight;
                }
            }
            let scored = |target: u32| {
                let score = std::mem::take(&mut scores[target as usize - targets.start]);
                (std::cmp::Reverse((score * self.scales[target as usize]).to_bits()), target as usize)
            };
            let mut best: Vec<_> = found.drain(..).map(scored).collect();
            if best.len() > count {
                best.select_nth_unstable(count);
                best.truncate(count);
            }
            best.sort_unstable_by_key(|&(_, target)| target);
            progress.check().map(|()| best.iter().map(|&(_, target)| [source, target]).collect::<Vec<_>>())
        };
        let scratch = || (vec![0.0; targets.len()], Vec::new());
        let found = sources.clone().into_par_iter().with_min_len(64).map_init(scratch, search);
        Ok(found.collect::<Result<Vec<_>>>()?.concat())
    }
}
