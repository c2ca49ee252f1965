//! Symbols that the model would take for words, since it knows words only in lower case: `vitamine A`, `the WHO`.

use std::ops::Range;

use crate::characters::{first_word, is_apostrophe, is_letter, is_space, last_word, words};
use crate::quantities::{LONGEST_SYMBOL, Quantities, Rendering};
use crate::unit_symbols::is_international;

/// How a symbol is translated.
pub enum Symbol<'a> {
    Copied,
    InducedTranslations(&'a Rendering),
}

pub fn is_in_capitals(word: &str) -> bool {
    !word.is_empty() && word.chars().all(char::is_uppercase)
}

/// The short words of a text whose capitals are due neither to their place nor to a whole phrase in capitals.
pub fn capital_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let has_lower_case = text.contains(char::is_lowercase);
    let is_title = !text.split(' ').any(|word| word.starts_with(char::is_lowercase));
    words(if has_lower_case { text } else { "" }).filter(move |range| {
        let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
        if !is_in_capitals(word) || word.chars().count() > LONGEST_SYMBOL {
            return false;
        }
        let is_shouted = |other: &str| is_in_capitals(other) && other.chars().count() > 1;
        if word.chars().count() > 1 {
            return !is_shouted(last_word(before)) && !is_shouted(first_word(after));
        }
        let is_inside =
            before.trim_end_matches([' ', '(']).ends_with(|c: char| c.is_alphanumeric() || ",/".contains(c));
        let is_in_phrase =
            first_word(after).starts_with(char::is_uppercase) && is_title || is_shouted(first_word(after));
        is_inside && !is_in_phrase && !after.starts_with(is_apostrophe)
    })
}

impl Quantities {
    /// `is_phrase` tells whether the model has a phrase pair for some words.
    pub(crate) fn symbols(
        &self,
        text: &str,
        is_phrase: &dyn Fn(&str) -> bool,
    ) -> Vec<(Range<usize>, Symbol<'_>)> {
        if self.is_empty() {
            return Vec::new();
        }
        let capitals =
            capital_words(text).filter_map(|word| Some((word.clone(), self.symbol(text, word, is_phrase)?)));
        // A unit need not follow a number: `the dose in mg`.
        let units = words(text).filter(|range| {
            let word = &text[range.clone()];
            (2..=LONGEST_SYMBOL).contains(&word.len())
                && word.starts_with(char::is_lowercase)
                && is_international(word)
                && !word.contains(['a', 'i', 'o'])
                && !self.is_common(word)
                && self
                    .units
                    .get(word)
                    .is_none_or(|rendering| rendering.written.as_ref().is_none_or(|it| it.contains(word)))
        });
        capitals.chain(units.map(|word| (word, Symbol::Copied))).collect()
    }

    fn symbol(
        &self,
        text: &str,
        range: Range<usize>,
        is_phrase: &dyn Fn(&str) -> bool,
    ) -> Option<Symbol<'_>> {
        let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
        let (previous, is_letter_alone) = (last_word(before), word.chars().count() == 1);
        let is_copied = match self.capitals.get(word) {
            Some(rendering) if rendering.written.is_some() => {
                return Some(Symbol::InducedTranslations(rendering));
            }
            // The word has these capitals in the corpus, as English `I` has. But no clause ends with a noun and that.
            Some(_) => {
                let is_last = !after.trim_start_matches([' ', '.']).starts_with(is_letter);
                is_letter_alone && is_last && !previous.is_empty() && !self.is_function_word(previous)
            }
            None if is_letter_alone => true,
            None if self.count(&word.to_lowercase()) == 0 && !is_international(&word.to_lowercase()) => false,
            // An emphasised word fits its context, as in `do NOT`, and a symbol does not, as in `the WHO`.
            None => {
                let start = before.trim_end_matches(is_space).len() - previous.len();
                before.ends_with('(') && after.starts_with(')')
                    || self.is_function_word(previous) && !is_phrase(&text[start..range.end])
            }
        };
        is_copied.then_some(Symbol::Copied)
    }
}
