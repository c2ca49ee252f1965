//! How many of a target word's letter n-grams a reference can be expected to have, given the linked source word.
//!
//! Phrase probabilities take `house` and `houses` for rivals. Here each supports the other, and so do the translations
//! of source words with the same stem. That matters most for rare words, and in languages with many forms of a word.

use rustc_hash::FxHashMap;
use ssmt_base::{Ragged, WordId};

use crate::extract::hash;

const NGRAM_LETTERS: usize = 4;
const STEM_LETTERS: usize = 4;
/// A link is weak evidence for itself, so this much of one occurrence is left out of its own estimate.
const LEFT_OUT: f32 = 0.5;
/// The other words with the same stem count as this many occurrences.
const STEM_WEIGHT: f32 = 2.0;
/// This share of a word's n-grams is expected by chance, where its stem has no other word.
const BY_CHANCE: f32 = 0.05;
/// This brings the feature to the size of the others, which tuning's prior assumes.
const SCALE: f32 = 0.4;

/// The stem of each source word and the letter n-grams of each target word, as hashes.
pub struct WordParts {
    stems: Vec<u64>,
    ngrams: Ragged<u32>,
}

/// The hashes of the distinct letter n-grams of a word with its two edges.
pub fn letter_ngrams(letters: &[char]) -> Vec<u32> {
    let edged = Vec::from_iter([0].into_iter().chain(letters.iter().map(|&letter| letter.into())).chain([0]));
    let windows = edged.windows(edged.len().min(NGRAM_LETTERS));
    let mut ngrams: Vec<_> = windows.map(|ngram| hash(ngram.iter().copied()) as u32).collect();
    ngrams.sort_unstable();
    ngrams.dedup();
    ngrams
}

/// The value of the feature for a word with so many n-grams, if this share of them is expected.
pub fn expected_letters(ngrams: usize, share: f32) -> f32 {
    SCALE * ngrams as f32 * share
}

struct LinkCount<'a> {
    stem: u64,
    source: WordId,
    target: WordId,
    count: f32,
    ngrams: &'a [u32],
}

/// How often some links lead to each n-gram.
struct NgramCounts {
    counts: FxHashMap<u32, f32>,
    links: f32,
}

impl NgramCounts {
    fn new(links: &[LinkCount]) -> Self {
        let mut counts = FxHashMap::with_capacity_and_hasher(4 * links.len(), Default::default());
        for link in links {
            link.ngrams.iter().for_each(|&ngram| *counts.entry(ngram).or_default() += link.count);
        }
        Self { counts, links: links.iter().map(|link| link.count).sum() }
    }

    fn mean(&self, ngrams: &[u32]) -> f32 {
        ngrams.iter().map(|ngram| self.counts[ngram]).sum::<f32>() / ngrams.len() as f32
    }
}

impl WordParts {
    /// Takes the letters of each word, in the order of their ids.
    pub fn new(sources: impl Iterator<Item = Vec<char>>, targets: impl Iterator<Item = Vec<char>>) -> Self {
        let stem = |letters: Vec<char>| hash(letters.into_iter().take(STEM_LETTERS).map(u32::from));
        Self {
            stems: sources.map(stem).collect(),
            ngrams: targets.map(|letters| letter_ngrams(&letters)).collect(),
        }
    }

    /// The feature's value for each pair of a target and a source word, given how often they are linked.
    pub(crate) fn expected(&self, counts: &FxHashMap<[WordId; 2], f64>) -> FxHashMap<[WordId; 2], f32> {
        let link = |(&[target, source], &count): (&[WordId; 2], &f64)| {
            let (stem, ngrams) = (*self.stems.get(source as usize)?, self.ngrams.get(target as usize)?);
            Some(LinkCount { stem, source, target, count: count as f32, ngrams })
        };
        let mut links: Vec<_> = counts.iter().filter_map(link).collect();
        links.sort_unstable_by_key(|link| (link.stem, link.source, link.target));
        let mut expected = FxHashMap::with_capacity_and_hasher(links.len(), Default::default());
        for links in links.chunk_by(|a, b| a.stem == b.stem) {
            let of_stem = NgramCounts::new(links);
            for links in links.chunk_by(|a, b| a.source == b.source) {
                let of_word = NgramCounts::new(links);
                for link in links {
                    let (own, left_out) = (of_word.mean(link.ngrams), LEFT_OUT * link.count.min(1.0));
                    let back_off =
                        (of_stem.mean(link.ngrams) - own + BY_CHANCE) / (of_stem.links - of_word.links + 1.0);
                    let share =
                        (own - left_out + STEM_WEIGHT * back_off) / (of_word.links - left_out + STEM_WEIGHT);
                    // The bounds only catch rounding errors, as with very large weights.
                    let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
                    expected.insert([link.target, link.source], expected_letters(link.ngrams.len(), share));
                }
            }
        }
        expected
    }
}
