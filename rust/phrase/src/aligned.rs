//! A word-aligned corpus, indexed for phrase extraction.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use prefetch_index::prefetch_index;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::{Chunk, InOrder, Link, Progress, Ragged, Result, UNKNOWN, WordId, check_links};

use crate::estimate::Evidence;
use crate::extract::Instance;
use crate::letters::WordParts;

/// Longer sentences are skipped, so that a position fits in 16 bits.
pub const LONGEST_SENTENCE: usize = u16::MAX as usize - 1;
/// Sentence weights are capped at this value, so that any sum of them fits in a 32-bit float.
const HEAVIEST_PAIR: f32 = 1e25;

#[derive(Clone, Copy)]
pub struct Token {
    pub word: WordId,
    /// The span of the other side that this word's links reach; `first > end` when it has none.
    pub first: u16,
    pub end: u16,
    /// The log probability of the word given those it links to. Every phrase pair holds all of a word's
    /// links, so a lexical weight is a sum of these.
    pub lexical: f32,
    /// For a target word, the highest of its links' values in [`crate::letters`].
    pub expected_letters: f32,
}

impl Token {
    #[inline]
    pub fn is_linked(&self) -> bool {
        self.end > 0
    }
}

/// One side's tokens and where each word occurs.
pub struct Side {
    pub sentences: Ragged<Token>,
    /// The sentence and position of each token, sorted by word and then in corpus order.
    occurrences: Vec<[u32; 2]>,
    starts: Vec<usize>,
}

pub struct AlignedCorpus<'a> {
    pub sides: [Side; 2],
    pub links: &'a Ragged<Link>,
    pub weights: Vec<f32>,
    pub first_synthetic: usize,
}

impl<'a> AlignedCorpus<'a> {
    pub fn new(
        corpus: &'a Chunk,
        links: &'a Ragged<Link>,
        evidence: Evidence,
        progress: &Progress,
    ) -> Result<Self> {
        check_links::count(links.len(), corpus.len())?;
        check_links::bounds(corpus, links.iter(), 0)?;
        let weights: Vec<_> = corpus.weights.iter().map(|weight| weight.clamp(0.0, HEAVIEST_PAIR)).collect();
        let side =
            |side| Side::new(corpus, links, &weights, side, evidence.parts.filter(|_| side == 1), progress);
        let (source, target) = rayon::join(|| side(0), || side(1));
        Ok(Self {
            sides: [source?, target?],
            links,
            weights,
            first_synthetic: evidence.first_synthetic.unwrap_or(usize::MAX),
        })
    }

    /// Prefetches an instance's sentence. Instances are sorted by phrase, so each would otherwise miss the cache.
    #[inline]
    pub fn prefetch(&self, instance: &Instance) {
        let sentence = instance.sentence as usize;
        for (side, start) in self.sides.iter().zip(instance.starts) {
            prefetch_index(&side.sentences[sentence], start.into());
        }
        prefetch_index(&self.links[sentence], instance.starts[0].into());
    }
}

impl Side {
    fn new(
        corpus: &Chunk,
        links: &Ragged<Link>,
        weights: &[f32],
        side: usize,
        parts: Option<&WordParts>,
        progress: &Progress,
    ) -> Result<Self> {
        let texts = [&corpus.source, &corpus.target];
        let (own, other) = (texts[side], texts[1 - side]);
        let usable = |index: usize| {
            weights[index] > 0.0
                && !links[index].is_empty()
                && own[index].len().max(other[index].len()) <= LONGEST_SENTENCE
        };
        let vocabulary = |text: &Ragged<WordId>| text.items().iter().max().map_or(0, |&id| id as usize + 1);

        // An unaligned word counts as aligned to the null word, for which `UNKNOWN` stands.
        let mut counts: FxHashMap<[WordId; 2], f64> = FxHashMap::default();
        let (mut totals, mut null_total) = (vec![0.0; vocabulary(other)], 0.0);
        let mut sentences = Ragged::default();
        let mut tokens = Vec::new();
        for index in 0..corpus.len() {
            tokens.clear();
            if usable(index) {
                let weight = f64::from(weights[index]);
                let unlinked =
                    |&word| Token { word, first: u16::MAX, end: 0, lexical: 0.0, expected_letters: 0.0 };
                tokens.extend(own[index].iter().map(unlinked));
                for link in &links[index] {
                    let (token, position) = (&mut tokens[link[side] as usize], link[1 - side] as u16);
                    (token.first, token.end) = (token.first.min(position), token.end.max(position + 1));
                    let given = other[index][usize::from(position)];
                    *counts.entry([token.word, given]).or_default() += weight;
                    totals[given as usize] += weight;
                }
                for token in tokens.iter().filter(|token| !token.is_linked()) {
                    *counts.entry([token.word, UNKNOWN]).or_default() += weight;
                    null_total += weight;
                }
            }
            sentences.push(tokens.iter().copied());
            progress.check()?;
        }
        let expected = parts.map(|parts| parts.expected(&counts)).unwrap_or_default();
        let mut sums = Vec::new();
        for index in (0..corpus.len()).filter(|&index| usable(index)) {
            sums.clear();
            sums.resize(own[index].len(), (0.0, 0.0));
            for link in &links[index] {
                let (position, given) = (link[side] as usize, other[index][link[1 - side] as usize]);
                sums[position].0 += counts[&[own[index][position], given]] / totals[given as usize];
                sums[position].1 += 1.0;
                let token = &mut sentences.row_mut(index)[position];
                let letters = expected.get(&[token.word, given]).copied().unwrap_or_default();
                token.expected_letters = token.expected_letters.max(letters);
            }
            for (token, &(sum, links)) in sentences.row_mut(index).iter_mut().zip(&sums) {
                let mean =
                    if links > 0.0 { sum / links } else { counts[&[token.word, UNKNOWN]] / null_total };
                token.lexical = (mean as f32).ln();
            }
            progress.check()?;
        }

        let mut starts = vec![0; vocabulary(own) + 1];
        sentences.items().iter().for_each(|token| starts[token.word as usize + 1] += 1);
        (1..starts.len()).for_each(|word| starts[word] += starts[word - 1]);
        let (mut occurrences, mut next) = (vec![[0; 2]; sentences.items().len()], starts.clone());
        for (index, sentence) in sentences.iter().enumerate() {
            for (position, token) in sentence.iter().enumerate() {
                occurrences[next[token.word as usize]] = [index as u32, position as u32];
                next[token.word as usize] += 1;
            }
            progress.check()?;
        }
        // The words of skipped sentence pairs count as done.
        progress.advance(own.items().len() - occurrences.len())?;
        Ok(Self { sentences, occurrences, starts })
    }

    /// One more than the highest word id.
    pub fn words(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn occurrences(&self, word: usize) -> &[[u32; 2]] {
        &self.occurrences[self.starts[word]..self.starts[word + 1]]
    }

    /// Runs `work` on every word's occurrences, in tasks of about equal size. `take` gets their results in order, and
    /// as early as it can, so that few wait in memory.
    pub fn for_word_groups<T: Send>(
        &self,
        progress: &Progress,
        work: impl Fn(Range<usize>) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        const OCCURRENCES_PER_TASK: usize = 4096;
        let (mut groups, mut first) = (Vec::new(), 0);
        for end in 1..self.starts.len() {
            if self.starts[end] - self.starts[first] >= OCCURRENCES_PER_TASK || end + 1 == self.starts.len() {
                groups.push(first..end);
                first = end;
            }
        }
        let queue = Mutex::new((InOrder::default(), take));
        groups.into_iter().enumerate().par_bridge().try_for_each(|(number, words)| {
            progress.advance(self.starts[words.end] - self.starts[words.start])?;
            let result = work(words)?;
            let (waiting, take) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.add(number, result).try_for_each(take)
        })
    }
}
