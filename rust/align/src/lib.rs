//! Word alignment by EM, and symmetrisation.
//!
//! Side 0 is the source and side 1 the target. A model of one direction generates the *emitted* side's words
//! from the *given* side's. Smoothing constants and thresholds were tuned for AER on development data.

mod accumulator;
mod aligner;
mod batch;
mod breaks;
mod budget;
mod corpus_size;
mod counts;
mod dictionary;
mod emissions;
mod expectation;
mod forms;
mod guide;
mod hmm;
mod ibm4;
mod inference;
mod inspection;
mod jumps;
mod lexicon;
mod linking;
mod matrix;
mod pair_table;
mod parameters;
pub mod pharaoh;
mod profile;
mod refinement;
mod schedule;
mod settings;
mod supervision;
mod symmetrize;
mod training;
mod translations;

pub use aligner::Aligner;
pub use batch::{Batch, encode, with_unusual_spaces};
pub use dictionary::{Dictionary, LINKS_PER_ENTRY};
pub use forms::{letter_span, plain_letter, spelling_similarity};
pub use guide::{Guide, Guided};
pub use ibm4::Weights;
pub use inspection::{Grid, Inspection, WordFacts};
pub use linking::{Alignment, DEFAULT_THRESHOLD, Linker, Linking, Selection};
pub use settings::{DEFAULT_MAX_LENGTH, Method, Settings};
pub use supervision::ChosenSettings;
pub use symmetrize::{Heuristic, symmetrize};
pub use training::Training;
pub use translations::{LinkCounts, Pruning, Translation, Translations};

/// These are the names by which settings give a [`Method`], a [`Heuristic`] and any other [`Selection`].
pub const METHODS: &[&str] = <Method as strum::VariantNames>::VARIANTS;
pub const HEURISTICS: &[&str] = <Heuristic as strum::VariantNames>::VARIANTS;
pub const SELECTIONS: &[&str] = <Selection as strum::VariantNames>::VARIANTS.split_last().unwrap().1;
