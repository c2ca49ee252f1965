//! Leaves out phrase pairs that were seen once, and that other pairs from the same place make redundant.
//!
//! Pruning changes no score of the pairs that stay, since phrases are counted before it.

use std::ops::Range;

use rayon::prelude::*;
use ssmt_base::{Progress, Result, WordId};

use crate::aligned::{AlignedCorpus, Sentence, Token};
use crate::passes::passes;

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
pub struct Redundancy {
    shortest: usize,
    /// For each token, the length of the longest run from there on that occurs elsewhere too. The end of a sentence
    /// counts as further words.
    repeat_lengths: Vec<u8>,
}

impl Redundancy {
    pub fn new(corpus: &AlignedCorpus, pruning: Pruning, progress: &Progress) -> Result<Self> {
        let find = |sentence: &Sentence, start: usize, found: &mut Vec<_>| {
            let word = |at: usize| sentence.tokens[0].get(start + at).map_or(WordId::MAX, |token| token.word);
            found.push((std::array::from_fn::<_, LONGEST_REPEAT, _>(word), sentence.offsets[0] + start));
        };
        let number = |run: [WordId; LONGEST_REPEAT]| {
            run.iter().fold(0, |number, &word| number << WordId::BITS | u128::from(word))
        };
        let (mut repeat_lengths, mut runs) = (vec![0; corpus.texts[0].items().len()], Vec::new());
        for pass in passes(&corpus.word_counts[0], 1.0) {
            runs.clear();
            corpus.scan((0, &pass.words), progress, find, |found| runs.extend(found))?;
            runs.par_sort_unstable_by_key(|&(run, _)| number(run));
            for pair in runs.windows(2) {
                let shared = ((number(pair[0].0) ^ number(pair[1].0)).leading_zeros() / WordId::BITS) as u8;
                pair.iter().for_each(|&(_, token)| repeat_lengths[token] = shared.max(repeat_lengths[token]));
            }
        }
        Ok(Self { shortest: pruning.shortest_redundant, repeat_lengths })
    }

    /// A whole sentence is never redundant, since it may be a dictionary's term or a heading.
    #[inline]
    pub fn covers(&self, sentence: &Sentence, span: Range<usize>) -> bool {
        let length = span.len();
        let has_unique_run = |start: usize| {
            let repeated = usize::from(self.repeat_lengths[sentence.offsets[0] + start]);
            repeated < (span.end - start).min(length - 1).min(LONGEST_REPEAT)
        };
        length >= self.shortest && length < sentence.tokens[0].len() && span.clone().any(has_unique_run)
    }
}
