//! Kneser-Ney language models, and word classes.
//!
//! `counting` finds the n-grams of a text, `kneser_ney` weights them, `pruning` drops rare ones, and
//! `builder` lays weighted n-grams out as the back-off automaton that `automaton` describes and `model`
//! queries, a word at a time; `scoring` and `extending` do so for many sentences or phrases at once.
//! `arpa` reads n-grams into a `trie` for the same builder, and writes them from the automaton.
//! `text` adds words and a tokeniser.

mod arpa;
mod automaton;
mod builder;
mod classes;
mod counting;
mod extending;
mod kneser_ney;
mod model;
mod ngrams;
mod pruning;
mod scoring;
mod tasks;
mod text;
mod trie;

pub use arpa::arpa_spelling;
pub use automaton::State;
pub use classes::{MAX_CLASSES, word_classes};
pub use extending::Extension;
pub use model::{LanguageModel, MAX_ORDER};
pub use text::{DomainSelector, TextModel, Totals, TrainingSettings, TrainingText, WordScore};
