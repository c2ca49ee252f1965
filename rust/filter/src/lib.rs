//! What can be wrong with a sentence pair.
//!
//! `rules` needs only the pair. `languages` and `numbers` learn from a sample of the corpus. `measures` describes a
//! pair and its links to the classifier that finds misaligned and truncated pairs, which is in Python.

mod clusters;
mod conversion;
mod grouping;
mod junk;
mod language_learner;
mod languages;
mod measures;
mod numbers;
mod rules;
mod sentence;
mod side_language;
mod word_model;

pub use languages::{LanguageOdds, Languages};
pub use measures::{MEASURES, measures};
pub use numbers::Numbers;
pub use rules::{Fault, check};
pub use sentence::Sentence;
