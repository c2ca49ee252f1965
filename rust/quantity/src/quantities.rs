//! What a model knows of quantities and symbols.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::language::Language;

/// A word that makes up this share of a text is probably a function word.
const FREQUENT: f64 = 1e-3;
/// A word that makes up this share of a text is more than a stray symbol or a misprint.
const COMMON: f64 = 5e-5;
/// Longer words are not mistaken for symbols, and so are not counted.
pub const LONGEST_SYMBOL: usize = 5;

/// The default knows nothing of its languages, and so only keeps numbers with their signs and symbols.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Quantities {
    pub(crate) source: Language,
    pub(crate) target: Language,
    /// The number of source words that were counted.
    pub(crate) words: u64,
    /// How often each short source word stood, in this very case, on its own and not after a number.
    pub(crate) short_words: BTreeMap<String, u32>,
    /// The source's units, and the other words that the corpus has after a number.
    pub(crate) units: BTreeMap<String, Rendering>,
    /// The source's words in capitals. Those with a `written` form are symbols that look like a word.
    pub(crate) capitals: BTreeMap<String, Rendering>,
    /// For the words before and after a numeral with a point, whether that is usually a decimal point.
    pub(crate) point_contexts: [BTreeMap<String, bool>; 2],
}

/// How the corpus translates a unit or a symbol.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rendering {
    /// The usual translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<String>,
    /// The translations that keep its meaning.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub accepted: BTreeSet<String>,
    /// The words that take its place only when the number changes too.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub converted: BTreeSet<String>,
    /// Whether translations often leave it out, as they do the `年` of a date.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_optional: bool,
}

impl Quantities {
    /// Whether nothing was learned.
    pub fn is_empty(&self) -> bool {
        self.words == 0
    }

    pub(crate) fn count(&self, word: &str) -> u32 {
        self.short_words.get(word).copied().unwrap_or(0)
    }

    pub(crate) fn is_common(&self, word: &str) -> bool {
        f64::from(self.count(word)) >= (COMMON * self.words as f64).max(1.0)
    }

    pub(crate) fn is_function_word(&self, word: &str) -> bool {
        let count = self.count(&word.to_lowercase());
        word.chars().count() < LONGEST_SYMBOL && f64::from(count) >= (FREQUENT * self.words as f64).max(1.0)
    }
}
