//! The forms under which a word is counted: lower-cased, as two stems, as its ending, and as letter bigrams.

use std::borrow::Cow;

use rayon::prelude::*;
use ssmt_base::{ModelFile, ModelWriter, Result, Stored, Vocabulary, WordId};
use unicode_normalization::UnicodeNormalization;

/// There are four back-off levels: the whole word, a long stem, a short stem and the ending.
pub const LEVELS: usize = 4;

#[derive(Clone, Copy)]
pub struct Form {
    pub ids: [WordId; LEVELS],
    /// A hashed set of the letter bigrams in the word's Latin transcription.
    pub letters: u64,
}

/// One language's words and their parts, level by level.
#[derive(Clone, Default)]
pub struct Forms([Vocabulary; LEVELS]);

fn lower_case(word: &str) -> Cow<'_, str> {
    match word.is_ascii() {
        true if !word.bytes().any(|byte| byte.is_ascii_uppercase()) => word.into(),
        true => word.to_ascii_lowercase().into(),
        false => word.to_lowercase().nfc().map(|letter| if letter == '’' { '\'' } else { letter }).collect(),
    }
}

/// The bytes in the first `letters` letters. A Han, kana or Hangul character says as much as several.
pub fn letter_span(characters: impl Iterator<Item = char>, letters: usize) -> usize {
    let mut seen = 0;
    let fits = |character: &char| {
        let fits = seen < letters;
        seen += match character {
            '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}' => 2,
            '\u{2e80}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => 4,
            _ => 1,
        };
        fits
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}

fn parts(word: &str) -> [&str; LEVELS] {
    let stem = |letters| &word[..letter_span(word.chars(), letters)];
    [word, stem(5), stem(3), &word[word.len() - letter_span(word.chars().rev(), 3)..]]
}

/// Maps letters that replace one another across spelling systems, such as c, k and q, to one letter.
pub fn plain_letter(letter: u8) -> u8 {
    match letter.to_ascii_lowercase() {
        b'k' | b'q' => b'c',
        b'y' | b'j' => b'i',
        b'z' => b's',
        b'w' => b'v',
        letter => letter,
    }
}

fn letter_pairs(word: &str) -> u64 {
    let latin = word.chars().flat_map(|character| any_ascii::any_ascii_char(character).bytes());
    let (mut previous, mut set) = (0, 0);
    for letter in latin.map(plain_letter) {
        if letter != previous || letter.is_ascii_digit() {
            let pair = u32::from(previous) << 8 | u32::from(letter);
            set |= 1 << (pair.wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 26);
        }
        previous = letter;
    }
    set
}

/// The Dice coefficient of two words' sets of letter bigrams.
#[inline(always)]
pub fn spelling_similarity([one, other]: [u64; 2]) -> f32 {
    2.0 * (one & other).count_ones() as f32 / (one.count_ones() + other.count_ones() + 1) as f32
}

impl Forms {
    /// The whole words, lower-cased.
    pub fn words(&self) -> &Vocabulary {
        &self.0[0]
    }

    /// Adds the word and its parts, and returns the id of the lower-cased word.
    pub fn learn(&mut self, word: &str) -> WordId {
        let word = lower_case(word);
        for (words, part) in self.0.iter_mut().zip(parts(&word)).skip(1) {
            words.intern(part);
        }
        self.0[0].intern(&word)
    }

    pub fn look_up(&self, word: &str) -> Form {
        self.form(&lower_case(word))
    }

    fn form(&self, word: &str) -> Form {
        let parts = parts(word);
        Form { ids: std::array::from_fn(|level| self.0[level].id(parts[level])), letters: letter_pairs(word) }
    }

    /// The form of each known word, by its id.
    pub fn all(&self) -> Vec<Form> {
        let ids = (0..self.words().len() as WordId).into_par_iter();
        ids.map(|id| self.form(&self.words()[id])).collect()
    }
}

impl Stored for Forms {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        for (level, words) in self.0.iter().enumerate() {
            words.store(&format!("{name}.{level}"), writer);
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let mut forms = Self::default();
        forms.0.par_iter_mut().enumerate().try_for_each(|(level, words)| {
            Vocabulary::restore(&format!("{name}.{level}"), file).map(|restored| *words = restored)
        })?;
        Ok(forms)
    }
}
