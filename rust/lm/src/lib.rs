//! Kneser-Ney language models, and word classes.
//!
//! `counting` finds the n-grams of a text, `kneser_ney` weights them, and `builder` lays weighted n-grams out
//! as the back-off automaton that `automaton` describes and `model` queries.

mod automaton;
mod builder;
mod classes;
mod counting;
mod kneser_ney;
mod model;
mod ngrams;
mod tasks;

pub use automaton::State;
pub use classes::{MAX_CLASSES, word_classes};
pub use model::{LanguageModel, MAX_ORDER};
