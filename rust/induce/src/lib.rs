//! Translations for words that a phrase table lacks or has seldom seen.
//!
//! A word's `form` and its `usage` each propose candidates and give them features. Boosted trees turn the
//! features into probabilities. They learn from the table's own words, which `folds` hides from all of the
//! above, a part at a time. `choice` then decides what is sure enough, and `table` writes that as phrase pairs.

mod candidates;
mod choice;
mod compounds;
mod contexts;
mod copying;
mod folds;
mod form;
mod frames;
mod induction;
mod inflection;
mod kinship;
mod lexicon;
mod material;
mod occurrences;
mod ranking;
mod rendering;
mod scores;
mod spelling;
mod swaps;
mod table;
mod term;
mod usage;

pub use choice::Learned;
pub use induction::{Clue, Induced, induce};
pub use material::{Capitals, Material};
pub use swaps::swaps;
