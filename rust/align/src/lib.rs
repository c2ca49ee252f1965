//! Word alignment by EM, and symmetrisation.

mod aligner;
mod batch;
mod counts;
mod dictionary;
mod emissions;
mod expectation;
mod forms;
mod hmm;
mod ibm4;
mod inference;
mod jumps;
mod lexicon;
mod linking;
mod matrix;
mod maturity;
mod pair_table;
mod parameters;
pub mod pharaoh;
mod profile;
mod schedule;
mod settings;
mod symmetrize;
mod tally;
mod training;
mod translations;

pub use aligner::Aligner;
pub use batch::{Batch, encode, with_unusual_spaces};
pub use dictionary::Dictionary;
pub use linking::{Alignment, Linker, Linking, Selection};
pub use settings::{Method, Settings};
pub use symmetrize::{Heuristic, symmetrize};
pub use training::Training;
pub use translations::{LinkCounts, Pruning, Translation, Translations};
