//! Lines of text in, links out.

use rayon::prelude::*;
use ssmt_base::{Chunk, Vocabulary, WordId};
use ssmt_text::Tokenizer;

use crate::aligner::Aligner;
use crate::linking::Alignment;

/// Pairs of lines, as the ids of their tokens in `words`.
pub fn encode(
    tokenizer: Tokenizer,
    words: [&mut Vocabulary; 2],
    lines: [&[&str]; 2],
    weights: Vec<f32>,
) -> Chunk {
    let split = |tokenizer: Tokenizer| move |line: &&str, words: &mut _| tokenizer.surface_words(line, words);
    let [source_words, target_words] = words;
    let (source, target) = rayon::join(
        || source_words.encode(lines[0], split(tokenizer)),
        || target_words.encode(lines[1], split(tokenizer.reversed())),
    );
    Chunk { source, target, weights }
}

/// Sentence pairs with a vocabulary of their own, so that streaming takes constant memory.
pub struct Batch {
    pub words: [Vocabulary; 2],
    pub chunk: Chunk,
    pub alignments: Vec<Alignment>,
}

impl Batch {
    /// The pairs, not yet aligned.
    pub fn encode(tokenizer: Tokenizer, lines: [&[&str]; 2]) -> Self {
        let mut words: [Vocabulary; 2] = Default::default();
        let chunk = encode(tokenizer, words.each_mut(), lines, vec![1.0; lines[0].len()]);
        Self { words, chunk, alignments: Vec::new() }
    }

    /// Each source word with each target word of its pair, as the model's ids.
    pub fn word_pairs(&self, aligner: &Aligner) -> Vec<[WordId; 2]> {
        let id = |side: usize, word: WordId| aligner.word_id(side, &self.words[side][word]);
        let pairs = self.chunk.source.iter().zip(self.chunk.target.iter());
        let words = pairs.flat_map(|(source, target)| {
            source.iter().flat_map(move |&a| target.iter().map(move |&b| [a, b]))
        });
        words.map(|[a, b]| [id(0, a), id(1, b)]).collect()
    }

    /// The pairs that were not aligned: those with an empty side, and those with too long a one.
    pub fn skipped(&self) -> (Vec<usize>, Vec<usize>) {
        let skipped = (0..self.chunk.len()).filter(|&index| self.alignments[index].score.is_none());
        skipped.partition(|&index| self.chunk.source[index].is_empty() || self.chunk.target[index].is_empty())
    }

    /// A line of `i-j` links for each pair, sorted by source position (`side` 0) or target position (1).
    pub fn pharaoh(&self, side: usize) -> String {
        crate::pharaoh::lines(&self.alignments, |alignment| {
            let mut links: Vec<_> = alignment.links.iter().map(|&(link, _)| link).collect();
            links.sort_by_key(|link| link[side]);
            links
        })
    }
}

/// The pairs that hold white space other than a space or a tab, at which other tools would not split.
pub fn with_unusual_spaces(lines: [&[&str]; 2]) -> Vec<usize> {
    // Outside ASCII, white space starts with one of these bytes.
    let may_have =
        |line: &str| line.bytes().fold(false, |seen, byte| seen | matches!(byte, 0xc2 | 0xe1..=0xe3));
    let has = |line: &str| may_have(line) && line.chars().any(|c| c.is_whitespace() && !c.is_ascii());
    (0..lines[0].len())
        .into_par_iter()
        .with_min_len(1024)
        .filter(|&index| has(lines[0][index]) || has(lines[1][index]))
        .collect()
}
