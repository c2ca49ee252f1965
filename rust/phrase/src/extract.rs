//! Extracts the phrase pairs that are consistent with the word alignment: no link leaves a pair, and one is inside.

use std::ops::Range;

use ssmt_base::{Progress, Result, WordId};

use crate::aligned::{AlignedCorpus, Token};
use crate::pruning::Redundancy;

/// A word may be omitted if it occurs this often, and is unlinked in this share of its occurrences. At a fifth,
/// words with a meaning, such as French `sans`, were lost.
const FEWEST_FOR_OMISSION: usize = 10;
const LEAST_UNLINKED_SHARE: f32 = 0.55;

/// One occurrence of a phrase pair. Each array has the side being grouped by first, and the other side second.
#[derive(Clone, Copy)]
pub struct Instance {
    /// Two different phrases that start with one word have the same hash about once in 2^64.
    pub hashes: [u64; 2],
    pub sentence: u32,
    pub starts: [u16; 2],
    pub lengths: [u8; 2],
}

impl Instance {
    #[inline]
    pub fn span(&self, which: usize) -> Range<usize> {
        let start = usize::from(self.starts[which]);
        start..start + usize::from(self.lengths[which])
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

/// Replaces `instances` with the pairs whose phrase on `side` starts with `word`, equal pairs together. It leaves
/// out those whose phrase is redundant.
pub fn instances_of(
    corpus: &AlignedCorpus,
    (side, word): (usize, usize),
    (longest, redundancy): (usize, Option<&Redundancy>),
    instances: &mut Vec<Instance>,
    progress: &Progress,
) -> Result<()> {
    let tokens_of =
        |sentence: u32| [side, 1 - side].map(|side| &corpus.sides[side].sentences[sentence as usize]);
    let instance = |sentence, tokens: [&[Token]; 2], spans: [Range<usize>; 2]| Instance {
        hashes: [0, 1].map(|which| hash(tokens[which][spans[which].clone()].iter().map(|token| token.word))),
        sentence,
        starts: spans.each_ref().map(|span| span.start as u16),
        lengths: spans.each_ref().map(|span| span.len() as u8),
    };
    instances.clear();
    let occurrences = corpus.sides[side].occurrences(word);
    for &[sentence, start] in occurrences {
        let (tokens, start) = (tokens_of(sentence), start as usize);
        pairs_from(tokens, start, longest, |length, other| {
            if !redundancy.is_some_and(|redundancy| redundancy.covers(sentence, start..start + length)) {
                instances.push(instance(sentence, tokens, [start..start + length, other]));
            }
        });
        progress.check()?;
    }
    // A word seen only inside longer phrases would be out of vocabulary, so it is paired with the span it links to.
    if side == 0 && instances.iter().all(|instance| instance.lengths[0] > 1) {
        for &[sentence, start] in occurrences {
            let (tokens, start) = (tokens_of(sentence), start as usize);
            let linked = usize::from(tokens[0][start].first)..usize::from(tokens[0][start].end);
            if (1..=longest.min(3)).contains(&linked.len()) {
                instances.push(instance(sentence, tokens, [start..start + 1, linked]));
            }
        }
    }
    instances.sort_unstable_by_key(|instance| {
        u128::from(instance.hashes[0]) << 64 | u128::from(instance.hashes[1])
    });
    Ok(())
}

/// Pairs a source word with the empty phrase wherever it is unlinked, if that is usual for it, as it is for an article in
/// a language without any. Otherwise it could be left out only beside a neighbour that the corpus has with it.
pub fn add_omissions(corpus: &AlignedCorpus, word: usize, instances: &mut Vec<Instance>) {
    let (side, hashes) = (&corpus.sides[0], [hash([word as WordId]), EMPTY_HASH]);
    let occurrences = side.occurrences(word);
    let unlinked =
        occurrences.iter().filter(|at| !side.sentences[at[0] as usize][at[1] as usize].is_linked());
    let share = unlinked.clone().count() as f32 / occurrences.len() as f32;
    if occurrences.len() >= FEWEST_FOR_OMISSION && (LEAST_UNLINKED_SHARE..1.0).contains(&share) {
        let at = instances.partition_point(|instance| instance.hashes < hashes);
        let omission = |&[sentence, start]: &[u32; 2]| Instance {
            hashes,
            sentence,
            starts: [start as u16, 0],
            lengths: [1, 0],
        };
        instances.splice(at..at, unlinked.map(omission));
    }
}

pub fn same_phrase(a: &Instance, b: &Instance) -> bool {
    a.hashes[0] == b.hashes[0]
}

pub fn same_pair(a: &Instance, b: &Instance) -> bool {
    a.hashes == b.hashes
}

pub fn count(corpus: &AlignedCorpus, instances: &[Instance]) -> f32 {
    instances.iter().map(|instance| f64::from(corpus.weights[instance.sentence as usize])).sum::<f64>() as f32
}
