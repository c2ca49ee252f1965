//! Matching hypotheses against the references of one sentence.

use rustc_hash::FxHashMap;
use ssmt_base::WordId;

/// The references' n-grams up to the order `N`, as a trie whose root is node zero. Symbols are words or characters.
#[derive(Default)]
pub struct References<const N: usize> {
    children: FxHashMap<(u32, WordId), u32>,
    /// For each node, its highest count in any one reference, at which its matches are clipped.
    limits: Vec<u32>,
    lengths: Vec<u32>,
}

/// The longest n-gram at each position.
fn longest_ngrams<const N: usize>(symbols: &[WordId]) -> impl Iterator<Item = &[WordId]> {
    (0..symbols.len()).map(|start| &symbols[start..symbols.len().min(start + N)])
}

impl<const N: usize> References<N> {
    pub fn new(references: &[Vec<WordId>]) -> Self {
        let (mut children, mut limits) = (FxHashMap::default(), vec![0]);
        for reference in references {
            let mut counts = vec![0; limits.len()];
            for ngram in longest_ngrams::<N>(reference) {
                let mut node = 0;
                for &symbol in ngram {
                    node = *children.entry((node, symbol)).or_insert_with(|| {
                        counts.push(0);
                        counts.len() as u32 - 1
                    });
                    counts[node as usize] += 1;
                }
            }
            counts.iter_mut().zip(limits).for_each(|(count, limit)| *count = limit.max(*count));
            limits = counts;
        }
        Self { children, limits, lengths: references.iter().map(|symbols| symbols.len() as u32).collect() }
    }

    /// The hypothesis's clipped matches of each order.
    pub fn matches(&self, symbols: &[WordId]) -> [u32; N] {
        let (mut matches, mut counts) = ([0; N], vec![0; self.limits.len()]);
        for ngram in longest_ngrams::<N>(symbols) {
            let mut node = 0;
            for (&symbol, matches) in ngram.iter().zip(&mut matches) {
                let Some(&child) = self.children.get(&(node, symbol)) else { break };
                node = child;
                counts[node as usize] += 1;
                *matches += u32::from(counts[node as usize] <= self.limits[node as usize]);
            }
        }
        matches
    }

    /// The length of the reference that is closest in length, or of the shorter of two.
    pub fn closest_length(&self, length: u32) -> u32 {
        self.lengths.iter().copied().min_by_key(|&other| (other.abs_diff(length), other)).unwrap_or(0)
    }
}
