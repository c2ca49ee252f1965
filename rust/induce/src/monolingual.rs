//! The input to induction: monolingual text in both languages, and the capitalisation of its source words.

use ssmt_base::{Ragged, Vocabulary, WordId};
use unicode_normalization::char::is_combining_mark;

use crate::Phrase;
use crate::occurrences::Occurrences;

/// A string with more letters than this is hardly a word, and would be slow to split and to respell.
const LONGEST_WORD: usize = 40;

/// Whether a word is only letters and inner hyphens, and so no number, code, address or placeholder.
pub fn is_plain_word(word: &str) -> bool {
    let is_letters = |part: &str| {
        !part.is_empty() && part.chars().all(|letter| letter.is_alphabetic() || is_combining_mark(letter))
    };
    word.chars().count() <= LONGEST_WORD && word.split('-').all(is_letters)
}

/// How often the source text gives a word capitals.
#[derive(Clone, Copy, Default)]
pub struct Capitals {
    /// Its occurrences after the first word of a sentence, and those of them that begin with a capital.
    pub inside: [u32; 2],
    /// Occurrences with a capital after the first letter, as codes and brands have.
    pub inner: u32,
    /// Occurrences that are spelled in any way other than the model's word.
    pub altered: u32,
}

impl Capitals {
    pub(crate) fn share(self) -> f32 {
        self.inside[1] as f32 / self.inside[0].max(1) as f32
    }
}

/// Source (side 0) and target (side 1) text, in the ids of a table's vocabularies or extensions of them.
pub struct MonolingualData<'a> {
    pub(crate) words: [&'a Vocabulary; 2],
    pub(crate) texts: [&'a Ragged<WordId>; 2],
    pub(crate) occurrences: [Occurrences; 2],
    pub(crate) capitals: &'a [Capitals],
    copies: &'a [WordId],
}

impl<'a> MonolingualData<'a> {
    /// `copies` and `capitals` have an item for each source word. A copy is the target word spelled the same.
    pub fn new(
        words: [&'a Vocabulary; 2],
        texts: [&'a Ragged<WordId>; 2],
        copies: &'a [WordId],
        capitals: &'a [Capitals],
    ) -> Self {
        let occurrences = [0, 1].map(|side| Occurrences::new(texts[side], words[side].len()));
        Self { words, texts, occurrences, capitals, copies }
    }

    pub(crate) fn copy(&self, word: WordId) -> Phrase {
        Phrase::word(self.copies[word as usize])
    }
}
