//! N-gram language models with modified Kneser-Ney smoothing, and word classes.
//!
//! Training runs `counting`, `kneser_ney` and `pruning`. `builder` then lays the n-grams out as a back-off
//! `automaton`. `model` queries it a word at a time, and `sentence_scoring` and `phrase_scoring` in batches.
//! `packed` is a smaller layout of the automaton, for translators.
//! `arpa` reads n-grams into a `trie` for the same builder, and writes them from the automaton.
//! All of these work on word ids. `text` adds a vocabulary and a tokeniser, for `ssmt lm`.

mod arpa;
mod automaton;
mod builder;
mod classes;
mod counting;
mod kneser_ney;
mod model;
mod ngrams;
mod packed;
mod phrase_scoring;
mod pruning;
mod sentence_scoring;
mod tasks;
mod text;
mod trie;

pub use arpa::arpa_spelling;
pub use automaton::State;
pub use classes::{MAX_CLASSES, word_classes};
pub use model::{LanguageModel, MAX_ORDER};
pub use phrase_scoring::Extension;
pub use pruning::Pruning;
pub use text::{DomainSelector, TextModel, Totals, TrainingSettings, TrainingText, WordScore};
