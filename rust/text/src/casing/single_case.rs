//! Text that is written in one case, so that its capitals, or the lack of them, mean nothing.

use super::shape::upper_case;
use crate::characters::is_in_word;
use crate::orthography::Orthography;

/// A text with fewer cased letters than this shows no convention.
const FEWEST_LETTERS: usize = 30;
/// Text in capitals may have one small letter in this many, as in units and addresses.
const LETTERS_PER_STRAY_SMALL: usize = 50;
/// Prose that capitalises only its sentences has one capital in about 150 letters, so this is far fewer.
const LETTERS_PER_STRAY_CAPITAL: usize = 1_000;
/// Cherokee or Georgian text uses both cases if the rare one has one letter in this many.
const LETTERS_PER_RARE_CASE: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Capital,
    Small,
}

impl Case {
    fn of(letter: char) -> Option<Self> {
        let small = || letter.is_lowercase().then_some(Self::Small);
        letter.is_uppercase().then_some(Self::Capital).or_else(small)
    }

    /// Unicode gives Cherokee and Georgian two cases, but nearly all their text has this one.
    #[inline]
    fn usual_for(letter: char) -> Option<Self> {
        match letter as u32 {
            0x13A0..=0x13FF | 0xAB70..=0xABBF => Some(Self::Capital),
            0x10A0..=0x10FF | 0x1C90..=0x1CBF => Some(Self::Small),
            _ => None,
        }
    }
}

impl Orthography {
    /// The case of all words in this word's script, if they have only one.
    #[inline]
    pub(crate) fn single_case(self, word: &str) -> Option<Case> {
        match (self.has_only_capitals, self.has_only_small_letters) {
            (true, _) => Some(Case::Capital),
            (_, true) => Some(Case::Small),
            _ if self.has_rare_case || word.is_ascii() => None,
            _ => word.chars().find(|c| c.is_alphabetic()).and_then(Case::usual_for),
        }
    }

    /// A word whose single case is capitals. Other letters in a Cherokee word stay, since `ß` would be lost as `SS`.
    pub(crate) fn in_capitals(self, word: &str, dotted_i: bool) -> String {
        if self.has_only_capitals {
            return upper_case(word, dotted_i);
        }
        let capital = |c: char| c.to_uppercase().next().filter(|_| Case::usual_for(c) == Some(Case::Capital));
        word.chars().map(|c| capital(c).unwrap_or(c)).collect()
    }
}

impl crate::Tokenizer {
    /// Whether a source token is in the only case of its script, and so is no name, acronym or emphasis.
    pub fn is_caseless(self, token: &str) -> bool {
        let is_all = |case| token.chars().filter_map(Case::of).all(|own| own == case);
        self.orthography().single_case(token).is_some_and(is_all)
    }
}

#[derive(Default)]
pub struct LetterCounts {
    /// Letters in the usual case of Cherokee or Georgian, and in the other.
    usual: usize,
    rare: usize,
    capitals: usize,
    small: usize,
    all: usize,
}

impl LetterCounts {
    pub fn of(lines: &[&str]) -> Self {
        let mut counts = Self::default();
        for letter in lines.iter().flat_map(|line| line.chars()).filter(|&c| is_in_word(c) && !c.is_numeric())
        {
            counts.all += 1;
            let (Some(case), usual) = (Case::of(letter), Case::usual_for(letter)) else { continue };
            *if case == Case::Capital { &mut counts.capitals } else { &mut counts.small } += 1;
            if let Some(usual) = usual {
                *if case == usual { &mut counts.usual } else { &mut counts.rare } += 1;
            }
        }
        counts
    }

    /// The acronyms in a Chinese text are all capitals, but they are not most of its letters.
    fn are_many(&self, letters: usize) -> bool {
        letters >= FEWEST_LETTERS && 2 * letters > self.all
    }

    /// Letters in their script's usual case do not count, so that Latin names in Cherokee keep both cases.
    pub fn are_capitals(&self) -> bool {
        self.are_many(self.capitals.saturating_sub(self.usual))
            && self.small * LETTERS_PER_STRAY_SMALL <= self.capitals
    }

    pub fn are_small(&self) -> bool {
        self.are_many(self.small.saturating_sub(self.usual))
            && self.capitals * LETTERS_PER_STRAY_CAPITAL <= self.small
    }

    pub fn show_rare_case(&self) -> bool {
        self.are_many(self.usual + self.rare) && self.rare * LETTERS_PER_RARE_CASE >= self.usual
    }
}
