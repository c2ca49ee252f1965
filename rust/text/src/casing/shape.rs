//! A word's shape, which says which of its letters are capitals.

use bytemuck::{Pod, Zeroable};
use unicode_normalization::UnicodeNormalization;

/// Bit `n` is set when character `n` is a capital; the top bit, when the capital of `i` is `İ`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Shape(u32);

const DOTTED: u32 = 1 << 31;
const LETTERS: usize = 31;

impl Shape {
    pub const LOWER: Self = Self(0);

    pub fn of(word: &str) -> Self {
        Self(word.nfc().take(LETTERS).enumerate().fold(0, |bits, (index, c)| {
            bits | u32::from(is_capital(c)) << index | if c == 'İ' { DOTTED } else { 0 }
        }))
    }

    pub fn title(dotted_i: bool) -> Self {
        Self(if dotted_i { 1 | DOTTED } else { 1 })
    }

    pub fn starts_with_capital(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn capitals(self) -> u32 {
        (self.0 & !DOTTED).count_ones()
    }

    /// Has every capital of `other`.
    pub fn covers(self, other: Self) -> bool {
        other.0 & !self.0 & !DOTTED == 0
    }

    /// Has a capital that no position in a sentence explains: `NATO`, `iPhone`.
    pub fn has_inner_capital(self) -> bool {
        self.0 & !(1 | DOTTED) != 0
    }

    pub fn apply(self, word: &str) -> String {
        let mut cased = String::with_capacity(word.len());
        self.write(word, &mut cased);
        cased
    }

    #[inline]
    pub fn write(self, word: &str, cased: &mut String) {
        let mut letters = word.chars();
        let last_capital = u32::BITS - (self.0 & !DOTTED).leading_zeros();
        for (index, c) in (0..last_capital).zip(&mut letters) {
            match c {
                _ if self.0 >> index & 1 == 0 => cased.push(c),
                'i' if self.0 & DOTTED != 0 => cased.push('İ'),
                // Georgian has capitals, but starts no word with one.
                'ა'..='ჿ' if !self.has_inner_capital() => cased.push(c),
                'ß' => cased.push('ẞ'),
                'ǆ' | 'ǉ' | 'ǌ' | 'ǳ' => cased.extend(char::from_u32(c as u32 - 1)),
                _ => {
                    // A ligature has two capitals, and keeps the first: `ﬁ` gives `Fi`.
                    let mut capitals = c.to_uppercase();
                    cased.extend(capitals.next().into_iter().chain(capitals.flat_map(char::to_lowercase)));
                }
            }
        }
        cased.push_str(letters.as_str());
    }
}

fn is_capital(c: char) -> bool {
    c.to_lowercase().ne([c])
}

/// All in capitals, in which Greek drops its accent.
pub fn upper_case(word: &str, dotted_i: bool) -> String {
    let upper = if dotted_i { word.replace('i', "İ").to_uppercase() } else { word.to_uppercase() };
    if upper.starts_with(|c| matches!(c, 'Ά'..='Ϋ')) {
        upper.nfd().filter(|&c| c != '\u{301}').nfc().collect()
    } else {
        upper
    }
}

/// The number of letters of a word that has only capitals, among which `ß` may stand.
pub fn capitals_only(word: &str) -> Option<usize> {
    let mut letters = word.chars().filter(|&c| c.is_alphabetic() && c != 'ß');
    letters.try_fold(0, |count, c| c.is_uppercase().then_some(count + 1))
}

/// Whether words with these counts of [`capitals_only`] make a line in capitals, and not just `OK` or `EU`.
pub fn is_all_capitals(words: impl Iterator<Item = Option<usize>>) -> bool {
    words.sum::<Option<usize>>().is_some_and(|letters| letters >= 4)
}
