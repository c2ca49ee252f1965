//! Extracts the phrase pairs that are consistent with the word alignment: no link leaves a pair, and one is inside.

use std::ops::Range;

use rayon::prelude::*;
use ssmt_base::{Progress, Result, WordId};

use crate::aligned::{AlignedCorpus, Sentence, Token};
use crate::estimate::Settings;
use crate::pruning::Redundancy;

/// A word may be omitted if it occurs this often, and is unlinked in this share of its occurrences. At a fifth,
/// words with a meaning, such as French `sans`, were lost.
const FEWEST_FOR_OMISSION: usize = 10;
const LEAST_UNLINKED_SHARE: f32 = 0.55;
/// The number of phrase pairs in a corpus is estimated from about this many sentences.
const SAMPLED_SENTENCES: usize = 1000;

/// One occurrence of a phrase pair.
#[derive(Clone, Copy)]
pub struct Instance {
    /// The first word of the phrase on the side being grouped by.
    pub word: WordId,
    /// That phrase's hash, and the other's. Two different phrases have the same hash about once in 2^64.
    pub hashes: [u64; 2],
    pub weight: f32,
    /// Where [`crate::occurrences::Occurrences`] keeps the rest of it.
    pub record: usize,
}

impl Instance {
    #[inline]
    pub fn new(phrases: [&[Token]; 2], weight: f32) -> Self {
        let hashes = phrases.map(|phrase| hash(phrase.iter().map(|token| token.word)));
        Self { word: phrases[0][0].word, hashes, weight, record: 0 }
    }
}

pub const EMPTY_HASH: u64 = 0x243f_6a88_85a3_08d3;

/// The hash of a phrase, from that of all but its last word. Saved tables are indexed by it.
#[inline]
pub fn extend_hash(hash: u64, word: WordId) -> u64 {
    let product = u128::from(hash ^ u64::from(word)) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
pub fn hash(words: impl IntoIterator<Item = WordId>) -> u64 {
    words.into_iter().fold(EMPTY_HASH, extend_hash)
}

/// Calls `found(length, other_span)` for each consistent pair whose phrase in `own` begins at `start`.
#[inline]
pub fn pairs_from(
    [own, other]: [&[Token]; 2],
    start: usize,
    longest: usize,
    mut found: impl FnMut(usize, Range<usize>),
) {
    let (mut first, mut end) = (usize::MAX, 0);
    for (length, token) in (1..=longest).zip(&own[start..]) {
        if token.is_linked() {
            (first, end) = (first.min(token.first.into()), end.max(token.end.into()));
        } else if end == 0 {
            continue;
        }
        if end - first > longest {
            return;
        }
        let (back_first, back_end) = other[first..end]
            .iter()
            .fold((u16::MAX, 0), |(low, high), t| (low.min(t.first), high.max(t.end)));
        if usize::from(back_first) < start {
            return;
        }
        if usize::from(back_end) > start + length {
            continue;
        }
        let unlinked = |&position: &usize| !other[position].is_linked();
        let wider_starts = (end.saturating_sub(longest)..first).rev().take_while(unlinked);
        for from in std::iter::once(first).chain(wider_starts) {
            found(length, from..end);
            for last in (end..other.len().min(from + longest)).take_while(unlinked) {
                found(length, from..last + 1);
            }
        }
    }
}

/// About how many phrase pairs start at a token. Long phrases and sparse links multiply them.
pub fn pairs_per_token(corpus: &AlignedCorpus, longest: usize, progress: &Progress) -> Result<f64> {
    let (mut pairs, mut tokens) = (0_usize, 0);
    corpus.visit((0..corpus.len()).step_by(1 + corpus.len() / SAMPLED_SENTENCES), progress, |sentence| {
        let sides = sentence.seen_from(0);
        (0..sides[0].len()).for_each(|start| pairs_from(sides, start, longest, |_, _| pairs += 1));
        tokens += sides[0].len();
    })?;
    Ok(pairs as f64 / tokens.max(1) as f64)
}

/// How a source word is used in the whole corpus.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_ever_a_phrase: bool,
    may_be_omitted: bool,
}

/// Finds the pairs that a table is made of.
pub struct SourcePairs {
    longest: usize,
    redundancy: Option<Redundancy>,
    /// By source word.
    usages: Vec<Usage>,
}

impl SourcePairs {
    pub fn new(
        corpus: &AlignedCorpus,
        Settings { max_length: longest, has_omissions, .. }: Settings,
        redundancy: Option<Redundancy>,
        progress: &Progress,
    ) -> Result<Self> {
        let counts = &corpus.word_counts[0];
        let (mut usages, mut unlinked) = (vec![Usage::default(); counts.len()], vec![0_usize; counts.len()]);
        corpus.visit(0..corpus.len(), progress, |sentence| {
            for (start, token) in sentence.tokens[0].iter().enumerate() {
                unlinked[token.word as usize] += usize::from(!token.is_linked());
                let is_phrase = &mut usages[token.word as usize].is_ever_a_phrase;
                if !*is_phrase {
                    pairs_from(sentence.seen_from(0), start, longest, |length, _| *is_phrase |= length == 1);
                }
            }
        })?;
        for ((usage, &count), unlinked) in usages.iter_mut().zip(counts).zip(unlinked) {
            let is_usual = (LEAST_UNLINKED_SHARE..1.0).contains(&(unlinked as f32 / count as f32));
            usage.may_be_omitted = has_omissions && count >= FEWEST_FOR_OMISSION && is_usual;
        }
        Ok(Self { longest, redundancy, usages })
    }

    /// Calls `found` with the source and the target span of each pair whose source begins at `start`.
    #[inline]
    pub fn starting_at(&self, sentence: &Sentence, start: usize, mut found: impl FnMut([Range<usize>; 2])) {
        pairs_from(sentence.seen_from(0), start, self.longest, |length, target| {
            let source = start..start + length;
            if !self.redundancy.as_ref().is_some_and(|redundancy| redundancy.covers(sentence, source.clone()))
            {
                found([source, target]);
            }
        });
        let token = sentence.tokens[0][start];
        let (usage, linked) = (self.usages[token.word as usize], token.first.into()..usize::from(token.end));
        // A word seen only inside longer phrases would be out of vocabulary, so it is paired with the span it links to.
        if !usage.is_ever_a_phrase && (1..=self.longest.min(3)).contains(&linked.len()) {
            found([start..start + 1, linked]);
        }
        // A word that is usually unlinked, such as an article in a language without any, is paired with the empty phrase.
        // Otherwise it could be left out only beside a neighbour that the corpus has with it.
        if usage.may_be_omitted && !token.is_linked() {
            found([start..start + 1, 0..0]);
        }
    }
}

/// Sorts by first word and then by hash, as a packed table is. The order of equal pairs does not depend on the threads.
pub fn sort(instances: &mut [Instance]) {
    instances.par_sort_unstable_by_key(|&Instance { word, hashes, .. }| {
        (u128::from(word) << u64::BITS | u128::from(hashes[0]), hashes[1])
    });
}

pub fn same_phrase(a: &Instance, b: &Instance) -> bool {
    a.hashes[0] == b.hashes[0]
}

pub fn same_pair(a: &Instance, b: &Instance) -> bool {
    a.hashes == b.hashes
}

pub fn count(instances: &[Instance]) -> f32 {
    instances.iter().map(|instance| f64::from(instance.weight)).sum::<f64>() as f32
}
