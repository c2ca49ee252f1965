//! A word-aligned corpus, which phrase extraction reads from start to end in each of its passes.

use std::ops::Range;

use ssmt_base::{Chunk, Link, Progress, Ragged, Result, WordId, check_links};

use crate::passes::in_order;

/// Longer sentences are skipped, so that a position fits in 16 bits.
const LONGEST_SENTENCE: usize = u16::MAX as usize - 1;
/// Sentence weights are capped at this value, so that any sum of them fits in a 32-bit float.
const HEAVIEST_PAIR: f32 = 1e25;
const SENTENCES_PER_TASK: usize = 512;

#[derive(Clone, Copy)]
pub struct Token {
    pub word: WordId,
    /// The span of the other side that this word's links reach; `first > end` when it has none.
    pub first: u16,
    pub end: u16,
}

impl Token {
    #[inline]
    pub fn is_linked(&self) -> bool {
        self.end > 0
    }
}

/// One pair of the corpus, by side.
#[derive(Default)]
pub struct Sentence<'a> {
    pub index: usize,
    pub weight: f32,
    pub tokens: [Vec<Token>; 2],
    pub links: &'a [Link],
    /// The position of its first token in the whole text.
    pub offsets: [usize; 2],
}

impl Sentence<'_> {
    /// The tokens of one side, and then those of the other.
    #[inline]
    pub fn seen_from(&self, side: usize) -> [&[Token]; 2] {
        [&self.tokens[side], &self.tokens[1 - side]]
    }
}

pub struct AlignedCorpus<'a> {
    pub texts: [&'a Ragged<WordId>; 2],
    links: &'a Ragged<Link>,
    weights: &'a [f32],
    /// By side, how often each word occurs in the pairs that give phrases.
    pub word_counts: [Vec<usize>; 2],
}

impl<'a> AlignedCorpus<'a> {
    pub fn new(chunk: &'a Chunk, links: &'a Ragged<Link>) -> Result<Self> {
        check_links::count(links.len(), chunk.len())?;
        check_links::bounds(chunk, links.iter(), 0)?;
        let texts = [&chunk.source, &chunk.target];
        let corpus = Self { texts, links, weights: &chunk.weights, word_counts: Default::default() };
        let word_counts = texts.map(|text| {
            let mut counts = vec![0; text.items().iter().max().map_or(0, |&id| id as usize + 1)];
            corpus
                .usable(0..corpus.len())
                .flat_map(|index| &text[index])
                .for_each(|&word| counts[word as usize] += 1);
            counts
        });
        Ok(Self { word_counts, ..corpus })
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// Those of the pairs that give phrases.
    pub fn usable(&self, indexes: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        indexes.filter(|&index| {
            self.weights[index] > 0.0
                && !self.links[index].is_empty()
                && self.texts.iter().all(|text| text[index].len() <= LONGEST_SENTENCE)
        })
    }

    /// Visits the usable pairs among `indexes`. Their tokens are made anew each time, since the corpus's would take
    /// more room than its words and links do.
    pub fn visit(
        &self,
        indexes: impl Iterator<Item = usize>,
        progress: &Progress,
        mut visit: impl FnMut(&Sentence),
    ) -> Result<()> {
        let mut sentence = Sentence::default();
        for index in self.usable(indexes) {
            (sentence.index, sentence.links) = (index, &self.links[index]);
            sentence.weight = self.weights[index].min(HEAVIEST_PAIR);
            sentence.offsets = self.texts.map(|text| text.range(index).start);
            for (side, tokens) in sentence.tokens.iter_mut().enumerate() {
                tokens.clear();
                tokens.extend(self.texts[side][index].iter().map(|&word| Token {
                    word,
                    first: u16::MAX,
                    end: 0,
                }));
                for link in sentence.links {
                    let (token, position) = (&mut tokens[link[side] as usize], link[1 - side] as u16);
                    (token.first, token.end) = (token.first.min(position), token.end.max(position + 1));
                }
            }
            visit(&sentence);
            progress.check()?;
        }
        Ok(())
    }

    /// Calls `find` with each sentence and position where `side` has one of `words`. `take` gets what it has gathered
    /// from each run of sentences, in corpus order.
    pub fn scan<T: Default + Send>(
        &self,
        (side, words): (usize, &Range<WordId>),
        progress: &Progress,
        find: impl Fn(&Sentence, usize, &mut T) + Sync,
        mut take: impl FnMut(T) + Send,
    ) -> Result<()> {
        let is_wanted = |word: WordId| word.wrapping_sub(words.start) < words.end - words.start;
        let gather = |first: usize| {
            let (mut found, indexes) = (T::default(), first..self.len().min(first + SENTENCES_PER_TASK));
            let has_any = |&index: &usize| {
                self.texts[side][index].iter().fold(false, |any, &word| any | is_wanted(word))
            };
            self.visit(indexes.filter(has_any), progress, |sentence| {
                let starts =
                    sentence.tokens[side].iter().enumerate().filter(|(_, token)| is_wanted(token.word));
                starts.for_each(|(start, _)| find(sentence, start, &mut found));
            })?;
            Ok(found)
        };
        in_order((0..self.len()).step_by(SENTENCES_PER_TASK), gather, |found| {
            take(found);
            Ok(())
        })
    }
}
