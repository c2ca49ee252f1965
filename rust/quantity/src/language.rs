//! What is known of how one language writes quantities.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::characters::{is_letter, is_space, is_spaced_letter, is_unspaced};
use crate::notation::Notation;

/// The longest name of a unit has about this many characters.
const LONGEST_NAME: usize = 32;

/// How something is written after each of [`crate::number::Number::plural_form`]'s numbers, which `{0}` stands for.
pub type Patterns = [String; 5];
/// The units that a name may mean, as CLDR identifies them.
pub type Senses = Vec<String>;

/// Words, by the side of a number on which they stand. Names are in lower case, and symbols in their own.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lexicon<T> {
    pub before: BTreeMap<String, T>,
    pub after: BTreeMap<String, T>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Language {
    pub notation: Notation,
    /// The power of ten that each word stands for.
    pub magnitudes: Lexicon<i32>,
    pub unit_names: Lexicon<Senses>,
    pub unit_symbols: Lexicon<Senses>,
    pub written_magnitudes: BTreeMap<i32, Patterns>,
    pub written_names: BTreeMap<String, Patterns>,
    pub written_symbols: BTreeMap<String, Patterns>,
}

/// What CLDR says of a language that a side of the corpus may be in.
#[derive(Deserialize)]
pub struct Locale {
    pub(crate) language: Language,
    /// A guess is not trusted for separators, and until the corpus confirms it, only for words that the corpus has.
    pub(crate) is_guessed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Exact,
    Folded,
}

fn key(text: &str, case: Case) -> String {
    let usual = |c| match c {
        'μ' if case == Case::Exact => 'µ',
        '’' => '\'',
        _ if is_space(c) => ' ',
        _ => c,
    };
    let text: String = text.chars().map(usual).collect();
    if case == Case::Folded { text.to_lowercase() } else { text }
}

/// Whether two neighbouring characters belong to one word.
fn are_joined(left: Option<char>, right: Option<char>) -> bool {
    left.is_some_and(is_spaced_letter) && right.is_some_and(|c| is_letter(c) && !is_unspaced(c))
}

impl<T> Lexicon<T> {
    /// The length and the entry of the longest word that starts the text.
    pub fn starting(&self, text: &str, case: Case) -> Option<(usize, &T)> {
        let mut found = None;
        for (at, last) in text.char_indices().take(LONGEST_NAME) {
            let end = at + last.len_utf8();
            if !are_joined(Some(last), text[end..].chars().next()) {
                let key = key(&text[..end], case);
                match self.after.range::<String, _>(&key..).next() {
                    Some((word, entry)) if *word == key => found = Some((end, entry)),
                    Some((word, _)) if word.starts_with(&key) => {}
                    _ => break,
                }
            }
        }
        found
    }

    /// The length and the entry of the longest word that ends the text.
    pub fn ending(&self, text: &str, case: Case) -> Option<(usize, &T)> {
        let starts = text.char_indices().rev().take(if self.before.is_empty() { 0 } else { LONGEST_NAME });
        let words = starts.filter(|&(at, first)| !are_joined(text[..at].chars().next_back(), Some(first)));
        words.filter_map(|(at, _)| Some((text.len() - at, self.before.get(&key(&text[at..], case))?))).last()
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.before.keys().chain(self.after.keys())
    }
}

impl Language {
    /// The units that a word names or is the symbol of.
    pub fn senses(&self, word: &str) -> Option<&Senses> {
        let found = [(&self.unit_symbols, Case::Exact), (&self.unit_names, Case::Folded)];
        found.into_iter().find_map(|(lexicon, case)| {
            let key = key(word, case);
            lexicon.after.get(&key).or(lexicon.before.get(&key))
        })
    }
}
