//! Word alignment by EM, and symmetrisation.

mod aligner;
mod batch;
mod counts;
mod dictionary;
mod emissions;
mod expectation;
mod forms;
mod hmm;
mod inference;
mod jumps;
mod lexicon;
mod linking;
mod matrix;
mod pair_table;
mod parameters;
mod profile;
mod schedule;
mod settings;
mod symmetrize;
mod tally;
mod training;

pub use aligner::Aligner;
pub use batch::{Batch, encode, with_unusual_spaces};
pub use dictionary::Dictionary;
pub use linking::{Alignment, Linker, Linking, Selection};
pub use settings::{Method, Settings};
pub use symmetrize::{Heuristic, symmetrize};
pub use training::Training;
