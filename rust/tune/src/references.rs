//! Matching hypotheses against the references of one sentence.

use std::array;

use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::bleu::{ORDERS, Statistics};

/// All that BLEU needs to know of a hypothesis.
#[derive(Clone, Copy, Default)]
pub struct NgramMatches {
    pub matches: [u32; ORDERS],
    pub length: u32,
}

/// The references' n-grams as a trie, whose root is node zero.
#[derive(Default)]
pub struct References {
    children: FxHashMap<(u32, WordId), u32>,
    /// For each node, its highest count in any one reference, at which BLEU clips its matches.
    limits: Vec<u32>,
    lengths: Vec<u32>,
}

/// The longest n-gram at each position.
fn longest_ngrams(words: &[WordId]) -> impl Iterator<Item = &[WordId]> {
    (0..words.len()).map(|start| &words[start..words.len().min(start + ORDERS)])
}

impl References {
    pub fn new(references: &[Vec<WordId>]) -> Self {
        let (mut children, mut limits) = (FxHashMap::default(), vec![0]);
        for reference in references {
            let mut counts = vec![0; limits.len()];
            for ngram in longest_ngrams(reference) {
                let mut node = 0;
                for &word in ngram {
                    node = *children.entry((node, word)).or_insert_with(|| {
                        counts.push(0);
                        counts.len() as u32 - 1
                    });
                    counts[node as usize] += 1;
                }
            }
            counts.iter_mut().zip(limits).for_each(|(count, limit)| *count = limit.max(*count));
            limits = counts;
        }
        Self { children, limits, lengths: references.iter().map(|words| words.len() as u32).collect() }
    }

    pub fn overlap(&self, words: &[WordId]) -> NgramMatches {
        let (mut matches, mut counts) = ([0; ORDERS], vec![0; self.limits.len()]);
        for ngram in longest_ngrams(words) {
            let mut node = 0;
            for (&word, matches) in ngram.iter().zip(&mut matches) {
                let Some(&child) = self.children.get(&(node, word)) else { break };
                node = child;
                counts[node as usize] += 1;
                *matches += u32::from(counts[node as usize] <= self.limits[node as usize]);
            }
        }
        NgramMatches { matches, length: words.len() as u32 }
    }

    pub fn statistics(&self, NgramMatches { matches, length }: NgramMatches) -> Statistics {
        let closest = self.lengths.iter().copied().min_by_key(|&other| (other.abs_diff(length), other));
        Statistics {
            matches: matches.map(f64::from),
            ngrams: array::from_fn(|order| length.saturating_sub(order as u32).into()),
            reference_length: closest.unwrap_or(0).into(),
        }
    }
}
