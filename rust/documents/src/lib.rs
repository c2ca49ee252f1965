//! Finds the sentences of two texts that translate each other, and learns the languages from them as it goes.
//!
//! Side 0 is the source and side 1 the target. A *bead* is a group of sentences and its translation (Brown, Lai and
//! Mercer 1991). Every kind of evidence for a bead is a log likelihood ratio against unrelated sentences, so a
//! sentence without a translation scores 0. Constants were chosen on development documents.

mod alignment;
mod anchors;
mod band;
mod bead;
mod boundaries;
mod context;
mod documents;
mod lattice;
mod lengths;
mod lexicon;
mod link_counts;
mod margin;
mod meaning;
mod mining;
mod passage;
mod prior;
mod relatedness;
mod retrieval;
mod route;
mod splitting;
mod style;
mod vectors;
mod viterbi;
mod word_evidence;

pub use alignment::{Alignment, align};
pub use anchors::longest_chain;
pub use band::Band;
pub use bead::{Bead, Node, SHAPES};
pub use boundaries::Boundaries;
pub use documents::Documents;
pub use lattice::{Edge, Lattice, MATCH, Transitions};
pub use meaning::Meaning;
pub use mining::mine;
pub use prior::{Entry, Prior, entries_of_aligner, entries_of_dictionary};
pub use splitting::{Sentence, sentences};
pub use vectors::Vectors;
pub use viterbi::best_path;
