//! A target phrase of up to three words, stored inline so that it is cheap to copy, hash and compare.

use ssmt_base::{UNKNOWN, WordId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Phrase([WordId; 3]);

impl Phrase {
    pub fn word(word: WordId) -> Self {
        Self([word, UNKNOWN, UNKNOWN])
    }

    /// Returns `None` if there are too many words.
    pub fn of(words: &[WordId]) -> Option<Self> {
        let mut phrase = [UNKNOWN; 3];
        phrase.get_mut(..words.len())?.copy_from_slice(words);
        Some(Self(phrase))
    }

    pub fn words(&self) -> &[WordId] {
        &self.0[..self.0.iter().take_while(|&&word| word != UNKNOWN).count()]
    }

    pub fn last(self) -> WordId {
        self.words().last().copied().unwrap_or(UNKNOWN)
    }

    pub fn single(self) -> Option<WordId> {
        (self.words().len() == 1).then_some(self.0[0])
    }

    pub fn map(self, mut change: impl FnMut(WordId) -> WordId) -> Self {
        Self(self.0.map(|word| if word == UNKNOWN { word } else { change(word) }))
    }

    pub fn minimum(self, value: impl Fn(WordId) -> f32) -> f32 {
        self.words().iter().map(|&word| value(word)).fold(f32::MAX, f32::min)
    }

    pub fn with_last(self, word: WordId) -> Self {
        let mut words = self.0;
        words[self.words().len().saturating_sub(1)] = word;
        Self(words)
    }

    /// How well this phrase replaces another, from 0 to 1. A wrong word costs far more than a missing one.
    pub fn overlap(self, other: Self) -> f32 {
        let shared = self.words().iter().filter(|word| other.words().contains(word)).count();
        let [precision, recall] = [self, other].map(|phrase| shared as f32 / phrase.words().len() as f32);
        if self == other { 1.0 } else { (precision.powi(4) * recall).min(0.5) }
    }
}
