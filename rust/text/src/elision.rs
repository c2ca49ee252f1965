//! Which side of an apostrophe is the clitic, judged from spelling alone.

use unicode_normalization::UnicodeNormalization;

use crate::characters::bases;

/// An elided word is at most as long as Italian `quell'`. Longer ones take suffixes, as Turkish names do.
const MAX_ELIDED_LETTERS: usize = 5;

pub fn is_latin(c: char) -> bool {
    matches!(c, '\0'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}')
}

pub fn is_vowel(c: char) -> bool {
    c.nfd().next().is_some_and(|base| {
        matches!(base.to_ascii_lowercase(), 'a' | 'e' | 'i' | 'o' | 'u' | 'y' | 'œ' | 'Œ' | 'æ' | 'Æ')
    })
}

/// Whether the apostrophe between `word` and `rest` stands for the word's last vowel (`l'homme`, `qu'il`),
/// and does not start a suffix (`don't`, `we're`) or close a quotation.
pub fn is_elided(word: &str, rest: &str) -> bool {
    let mut letters = bases(word).rev().map(|c| c.to_ascii_lowercase());
    let length = letters.clone().take(MAX_ELIDED_LETTERS + 1).count();
    let (last, before) = (letters.next(), letters.next());
    let ends_in_qu = (before, last) == (Some('q'), Some('u'));
    let ends_in_consonant = last.is_some_and(|c| c.is_alphabetic() && !is_vowel(c));
    match rest.chars().next() {
        Some(next) if next.is_alphanumeric() => {
            (is_vowel(next) || matches!(next, 'h' | 'H' | '0'..='9'))
                && (ends_in_qu || ends_in_consonant && length <= MAX_ELIDED_LETTERS)
        }
        // As in `l' homme` and `d'« union »`, where only the surest forms can be told from a closing quote.
        _ => ends_in_qu || ends_in_consonant && length == 1,
    }
}
