//! Pairs of documents as words and stems. Each side's sentences are numbered through all of its documents.

use std::ops::Range;

use ssmt_align::plain_letter;
use ssmt_base::{Ragged, Vocabulary, WordId, Words};
use ssmt_text::{Tokenizer, UnspacedTokens};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::bead::Node;

/// Only this many tokens of a sentence are compared, since the time grows with the product of two lengths.
const MOST_TOKENS: usize = 400;
/// This many sentences show how a text is written.
const SAMPLE_SENTENCES: usize = 16_384;
const STEM_LETTERS: usize = 5;

/// The source sentences and the target sentences of one pair of documents.
pub type Document = [Range<usize>; 2];

pub fn corners(document: &Document) -> [Node; 2] {
    [document.each_ref().map(|side| side.start), document.each_ref().map(|side| side.end)]
}

pub struct Side {
    pub words: Vocabulary,
    pub sentences: Ragged<WordId>,
    /// The same sentences as stems, whose ids both sides share.
    pub stems: Ragged<WordId>,
    /// The number of characters before each sentence, without white space, and then that of all.
    characters_before: Vec<usize>,
}

impl Side {
    pub fn characters(&self, sentences: Range<usize>) -> usize {
        self.characters_before[sentences.end] - self.characters_before[sentences.start]
    }

    pub fn stems_of(&self, sentences: &Range<usize>) -> &[WordId] {
        &self.stems.items()[self.tokens(sentences)]
    }

    /// Where the tokens of these sentences lie among those of all.
    pub fn tokens(&self, sentences: &Range<usize>) -> Range<usize> {
        self.sentences.offsets()[sentences.start]..self.sentences.offsets()[sentences.end]
    }
}

pub struct Documents {
    pub sides: [Side; 2],
    pub pairs: Vec<Document>,
    pub stems: Vocabulary,
    pub tokenizer: Tokenizer,
}

/// The first letters of a word in a plain Latin transcription, so that names and cognates have one stem in both
/// languages (Simard, Foster and Isabelle 1992). Numbers keep all their digits.
pub fn stem(word: &str) -> String {
    // A transcription would merge the many Han characters that sound alike.
    if word.starts_with(|c| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}'))
        && word.starts_with(char::is_alphabetic)
    {
        return word.into();
    }
    let latin = any_ascii::any_ascii(word);
    if latin.starts_with(|c: char| c.is_ascii_digit()) {
        return latin.chars().filter(char::is_ascii_digit).collect();
    }
    let mut letters: Vec<_> = latin.bytes().filter(u8::is_ascii_alphanumeric).map(plain_letter).collect();
    letters.dedup();
    if letters.is_empty() { latin } else { letters.into_iter().take(STEM_LETTERS).map(char::from).collect() }
}

/// Counts composed characters, so that it does not matter how an accent is stored.
fn characters(line: &str) -> usize {
    let is_visible = |character: &char| !character.is_whitespace();
    if is_nfc(line) { line.chars().filter(is_visible).count() } else { line.nfc().filter(is_visible).count() }
}

impl Documents {
    /// `sizes` has the numbers of source and target sentences of each pair of documents.
    pub fn new(sentences: [&[&str]; 2], sizes: &[[usize; 2]]) -> Self {
        // A book has too few of each word of a script without spaces, so its characters are compared instead.
        let tokenizer = Tokenizer::learn(
            sentences.map(|side| &side[..side.len().min(SAMPLE_SENTENCES)]),
            UnspacedTokens::Characters,
        );
        let mut stems = Vocabulary::default();
        let sides =
            [(tokenizer, sentences[0]), (tokenizer.reversed(), sentences[1])].map(|(tokenizer, lines)| {
                let mut words = Vocabulary::default();
                let encoded = words.encode(lines, |line, out: &mut Words| tokenizer.source_words(line, out));
                let stem_ids: Vec<_> = words.iter().map(|word| stems.intern(&stem(word))).collect();
                let sentences: Ragged<_> =
                    encoded.iter().map(|row| row.iter().copied().take(MOST_TOKENS)).collect();
                let stems =
                    sentences.iter().map(|row| row.iter().map(|&word| stem_ids[word as usize])).collect();
                let mut characters_before = vec![0];
                for (index, line) in lines.iter().enumerate() {
                    characters_before.push(characters_before[index] + characters(line));
                }
                Side { words, sentences, stems, characters_before }
            });
        let mut start = [0, 0];
        let document = |size: &[usize; 2]| {
            [0, 1].map(|side| {
                start[side] += size[side];
                start[side] - size[side]..start[side]
            })
        };
        Self { sides, pairs: sizes.iter().map(document).collect(), stems, tokenizer }
    }

    /// All the sentences, as one pair of documents.
    pub fn whole(&self) -> Document {
        self.sides.each_ref().map(|side| 0..side.sentences.len())
    }

    pub fn tokenizer_of(&self, side: usize) -> Tokenizer {
        if side == 0 { self.tokenizer } else { self.tokenizer.reversed() }
    }
}
