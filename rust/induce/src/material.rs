use ssmt_base::{Ragged, Vocabulary, WordId};
use unicode_normalization::char::is_combining_mark;

use crate::lexicon::Lexicon;
use crate::occurrences::Occurrences;
use crate::term::Term;

const LONGEST_WORD: usize = 40;

/// Letters, perhaps with hyphens between them: no number, code, address or placeholder.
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

/// Monolingual text, in the ids of a table's vocabularies or of extensions of them.
pub struct Material<'a> {
    pub(crate) words: [&'a Vocabulary; 2],
    pub(crate) texts: [&'a Ragged<WordId>; 2],
    pub(crate) occurrences: [Occurrences; 2],
    pub(crate) capitals: &'a [Capitals],
    copies: &'a [WordId],
}

impl<'a> Material<'a> {
    /// `copies` and `capitals` are by source word. A copy is the target word that is spelled alike.
    pub fn new(
        words: [&'a Vocabulary; 2],
        texts: [&'a Ragged<WordId>; 2],
        copies: &'a [WordId],
        capitals: &'a [Capitals],
    ) -> Self {
        let occurrences = [0, 1].map(|side| Occurrences::new(texts[side], words[side].len()));
        Self { words, texts, occurrences, capitals, copies }
    }

    pub(crate) fn sizes(&self) -> [usize; 2] {
        self.words.map(Vocabulary::len)
    }

    pub(crate) fn copy(&self, word: WordId) -> Term {
        Term::word(self.copies[word as usize])
    }

    /// From 0 to 1: how far a known word is its own translation.
    pub(crate) fn copied(&self, word: WordId, lexicon: &Lexicon) -> f32 {
        lexicon.merit(word, self.copy(word))
    }

    /// Whether the target text or the lexicon shows that a word belongs to the target language.
    pub(crate) fn is_attested(&self, word: WordId, lexicon: &Lexicon) -> bool {
        self.occurrences[1].count(word) + lexicon.count(1, word) > 0.0
    }

    pub(crate) fn attested_words(&self, lexicon: &Lexicon) -> impl Iterator<Item = WordId> {
        (0..self.words[1].len() as WordId)
            .filter(|&word| self.is_attested(word, lexicon) && is_plain_word(&self.words[1][word]))
    }
}
