//! A side of a pair as its words, apart from markup and addresses.

use std::ops::Range;

use rustc_hash::FxHashSet;
use ssmt_quantity::{is_digit, is_letter, is_unspaced};
use ssmt_text::Tokenizer;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// Text without spaces is cut between about one in this many pairs of letters, and after `LONGEST_UNSPACED`.
const UNSPACED_LETTERS: u64 = 2;
const LONGEST_UNSPACED: usize = 4;
/// A word of up to this many letters that follows a number may be a unit, which belongs to no language.
const LONGEST_UNIT: usize = 3;

pub struct Sentence<'a> {
    pub line: &'a str,
    pub words: Vec<Word>,
    pub tags: Vec<&'a str>,
    /// The characters in URLs and e-mail addresses.
    pub address_length: usize,
    /// The words' letters, in lower case.
    letters: String,
}

pub struct Word {
    bytes: Range<usize>,
    pub hash: u64,
    pub length: usize,
    /// Whether it has a capital and is not the first word, as names do.
    pub is_capitalized: bool,
    pub may_be_unit: bool,
    /// Whether the other side has it too.
    pub is_shared: bool,
}

impl<'a> Sentence<'a> {
    pub fn pair(lines: [&'a str; 2]) -> [Self; 2] {
        let mut sides = lines.map(Self::new);
        let hashes =
            sides.each_ref().map(|side| side.words.iter().map(|word| word.hash).collect::<FxHashSet<_>>());
        for (side, others) in sides.iter_mut().zip(hashes.iter().rev()) {
            side.words.iter_mut().for_each(|word| word.is_shared = others.contains(&word.hash));
        }
        sides
    }

    fn new(line: &'a str) -> Self {
        let (words, letters) = (Vec::with_capacity(line.len() / 4), String::with_capacity(line.len()));
        let mut sentence = Self { line, words, tags: Vec::new(), address_length: 0, letters };
        let mut start = 0;
        // Few lines have anything that the tokeniser protects, and the others need not go through it.
        if line.contains(['<', '@', '&']) || line.contains("://") || line.contains("www.") {
            for token in Tokenizer::new(false).tokens(line).into_iter().filter(|token| token.protected) {
                let text = &line[token.bytes.clone()];
                if text.starts_with('<') {
                    sentence.tags.push(text);
                } else if text.starts_with(char::is_alphanumeric) {
                    sentence.address_length += token.chars.len();
                }
                sentence.add_words(&line[start..token.bytes.start]);
                start = token.bytes.end;
            }
        }
        sentence.add_words(&line[start..]);
        sentence
    }

    fn add_words(&mut self, mut text: &str) {
        while let Some(start) = text.find(is_letter) {
            let follows_number = text[..start].trim_end().ends_with(is_digit);
            let word;
            (word, text) = text[start..].split_at(word_end(&text[start..]));
            self.add_word(word, follows_number);
        }
    }

    fn add_word(&mut self, word: &str, follows_number: bool) {
        let start = self.letters.len();
        if word.is_ascii() {
            self.letters.push_str(word);
            self.letters[start..].make_ascii_lowercase();
        } else {
            self.letters.extend(word.chars().flat_map(char::to_lowercase).nfc());
        }
        let letters = &self.letters[start..];
        let length = letters.chars().count();
        self.words.push(Word {
            bytes: start..self.letters.len(),
            hash: xxh3_64(letters.as_bytes()),
            length,
            may_be_unit: follows_number && length <= LONGEST_UNIT,
            is_capitalized: start > 0 && word.starts_with(char::is_uppercase),
            is_shared: false,
        });
    }

    pub fn spelling(&self, word: &Word) -> &str {
        &self.letters[word.bytes.clone()]
    }

    pub fn letter_count(&self) -> usize {
        self.words.iter().map(|word| word.length).sum()
    }

    /// The words that the other side lacks. Only they show a language: names and codes stand on both sides.
    pub fn own_words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| !word.is_shared)
    }
}

/// The length in bytes of the word that `text` begins with.
///
/// In text without spaces, the two letters beside a place decide whether it is cut there. So a phrase is cut in the
/// same way wherever it stands, and its pieces recur as words do.
fn word_end(text: &str) -> usize {
    // A word of ASCII letters needs no decoding.
    let plain = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    let is_cut = |before: char, after: char| {
        xxh3_64(&(u64::from(before) << 32 | u64::from(after)).to_le_bytes()).is_multiple_of(UNSPACED_LETTERS)
    };
    let mut pairs = text.chars().zip(text.char_indices().skip(1)).enumerate();
    let end = pairs.find(|&(index, (before, (_, after)))| {
        !is_letter(after)
            || is_unspaced(before) != is_unspaced(after)
            || is_unspaced(after) && (index + 1 == LONGEST_UNSPACED || is_cut(before, after))
    });
    end.map_or(text.len(), |(_, (_, (at, _)))| at)
}
