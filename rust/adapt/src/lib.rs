//! The work on words within self-training and adaptation. The loops that call it are in Python.

mod changed_phrases;
mod decoding;
mod induction;
mod monolingual;
mod nbest_lists;
mod parts;

pub use changed_phrases::{ChangedPhrase, changed_phrases};
pub use decoding::{Search, decode_packed, pack};
pub use induction::{InducedLexicon, InducedWord};
pub use monolingual::MonolingualText;
pub use nbest_lists::NbestLists;
pub use parts::{can_adapt, mixed, reversed, with_language_model, with_table, word_probabilities};
pub use ssmt_induce::Clue;
