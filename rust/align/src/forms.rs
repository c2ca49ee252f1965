//! What the aligner sees of a word: its folded spelling, ever shorter stems, and its letters.

use rayon::prelude::*;
use ssmt_base::{ModelFile, ModelWriter, Result, Stored, UNKNOWN, Vocabulary, WordId};
use unicode_normalization::UnicodeNormalization;

/// The whole word and its stems.
pub const LEVELS: usize = 4;

#[derive(Clone, Copy)]
pub struct Form {
    pub ids: [WordId; LEVELS],
    /// A hashed set of the letter pairs in the word's Latin transcription.
    pub letters: u64,
}

/// One language's words and stems.
#[derive(Clone, Default)]
pub struct Forms {
    pub levels: [Vocabulary; LEVELS],
}

fn fold(word: &str) -> String {
    if word.is_ascii() { word.to_ascii_lowercase() } else { word.to_lowercase().nfc().collect() }
}

/// The start of a word, about `length` letters long. A Han, kana or Hangul character says as much as
/// several letters.
fn stem(word: &str, length: usize) -> &str {
    let mut letters = 0;
    for (at, character) in word.char_indices() {
        if letters >= length {
            return &word[..at];
        }
        letters += match character {
            '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}' => 2,
            '\u{2e80}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => 4,
            _ => 1,
        };
    }
    word
}

fn letter_pairs(word: &str) -> u64 {
    let latin = word.chars().flat_map(|character| any_ascii::any_ascii_char(character).bytes());
    let (mut previous, mut set) = (0, 0);
    for letter in latin {
        // Letters that stand for one another across spelling systems.
        let letter = match letter.to_ascii_lowercase() {
            b'k' | b'q' => b'c',
            b'y' | b'j' => b'i',
            b'z' => b's',
            b'w' => b'v',
            letter => letter,
        };
        if letter != previous || letter.is_ascii_digit() {
            let pair = u32::from(previous) << 8 | u32::from(letter);
            set |= 1 << (pair.wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 26);
        }
        previous = letter;
    }
    set
}

fn form(folded: &str, stems: &[usize], mut id: impl FnMut(usize, &str) -> WordId) -> Form {
    let mut ids = [UNKNOWN; LEVELS];
    ids[0] = id(0, folded);
    for (level, &length) in (1..LEVELS).zip(stems) {
        ids[level] = id(level, stem(folded, length));
    }
    Form { ids, letters: letter_pairs(folded) }
}

impl Forms {
    /// The forms of `words`, which become known.
    pub fn learn<'a>(&mut self, words: impl Iterator<Item = &'a str>, stems: &[usize]) -> Vec<Form> {
        words.map(|word| form(&fold(word), stems, |level, text| self.levels[level].intern(text))).collect()
    }

    pub fn look_up(&self, word: &str, stems: &[usize]) -> Form {
        form(&fold(word), stems, |level, text| self.levels[level].id(text))
    }

    /// The form of each known word, by its id.
    pub fn all(&self, stems: &[usize]) -> Vec<Form> {
        let words = &self.levels[0];
        (0..words.len() as WordId).into_par_iter().map(|id| self.look_up(&words[id], stems)).collect()
    }
}

impl Stored for Forms {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        for (level, words) in self.levels.iter().enumerate() {
            words.store(&format!("{name}.{level}"), writer);
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let mut forms = Self::default();
        for (level, words) in forms.levels.iter_mut().enumerate() {
            *words = Vocabulary::restore(&format!("{name}.{level}"), file)?;
        }
        Ok(forms)
    }
}
