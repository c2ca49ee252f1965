//! Leaves out phrase pairs that were seen once, and that other pairs from the same place make redundant.
//!
//! Pruning changes no score of the pairs that stay, since phrases are counted before it.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;
use ssmt_base::{Progress, Result, WordId};

use crate::aligned::{Side, Token};

/// Repeats are followed for this many words, which is all that phrases of the default length need.
const LONGEST_REPEAT: usize = 4;

/// What a pruned table lacks, besides the translations that are [`is_loose`].
#[derive(Clone, Copy)]
pub struct Pruning {
    /// A source phrase of at least this many words is dropped if a shorter run inside it occurs only once. Text that
    /// has the phrase has that run too, which gives it the translation of the same sentence.
    pub shortest_redundant: usize,
}

/// Whether a target phrase starts or ends with an unlinked word. If such a pair was seen once, it is only a variant of
/// the pair without that word, and is dropped unless it is the best translation or that of a single word.
pub fn is_loose(target: &[Token]) -> bool {
    [target.first(), target.last()].into_iter().flatten().any(|token| !token.is_linked())
}

/// Tells which occurrences of source phrases are redundant.
pub struct Redundancy<'a> {
    source: &'a Side,
    shortest: usize,
    /// For each token, the length of the longest run from there on that occurs elsewhere too. The end of a sentence
    /// counts as further words.
    repeat_lengths: Vec<AtomicU8>,
}

impl<'a> Redundancy<'a> {
    pub fn new(source: &'a Side, pruning: Pruning, progress: &Progress) -> Result<Self> {
        let sentences = &source.sentences;
        let repeat_lengths = Vec::from_iter(sentences.items().iter().map(|_| AtomicU8::new(0)));
        (0..source.words()).into_par_iter().try_for_each(|word| {
            let with_followers = |&[sentence, position]: &[u32; 2]| {
                let (tokens, position) = (&sentences[sentence as usize], position as usize);
                let follower = |at: usize| tokens.get(position + at).map_or(WordId::MAX, |token| token.word);
                let followers =
                    (1..LONGEST_REPEAT).fold(0, |key, at| key << WordId::BITS | u128::from(follower(at)));
                (followers << WordId::BITS, sentences.range(sentence as usize).start + position)
            };
            let mut occurrences = Vec::from_iter(source.occurrences(word).iter().map(with_followers));
            occurrences.sort_unstable_by_key(|&(followers, _)| followers);
            for pair in occurrences.windows(2) {
                let same_followers = ((pair[0].0 ^ pair[1].0).leading_zeros() / WordId::BITS) as usize;
                let length = (1 + same_followers).min(LONGEST_REPEAT) as u8;
                // Only this task writes to this word's tokens.
                for stored in pair.iter().map(|&(_, token)| &repeat_lengths[token]) {
                    stored.store(stored.load(Relaxed).max(length), Relaxed);
                }
            }
            progress.check()
        })?;
        Ok(Self { source, shortest: pruning.shortest_redundant, repeat_lengths })
    }

    /// A whole sentence is never redundant, since it may be a dictionary's term or a heading.
    #[inline]
    pub fn covers(&self, sentence: u32, span: Range<usize>) -> bool {
        let (tokens, length) = (self.source.sentences.range(sentence as usize), span.len());
        let has_unique_run = |start: usize| {
            let repeated = usize::from(self.repeat_lengths[tokens.start + start].load(Relaxed));
            repeated < (span.end - start).min(length - 1).min(LONGEST_REPEAT)
        };
        length >= self.shortest && length < tokens.len() && span.clone().any(has_unique_run)
    }
}
