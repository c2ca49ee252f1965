//! Word alignment by EM, and symmetrisation.

mod counts;
mod emissions;
mod forms;
mod hmm;
mod inference;
mod jumps;
mod lexicon;
mod matrix;
mod model;
mod pair_table;
mod settings;
mod train;

pub use model::Aligner;
pub use settings::Settings;
pub use train::train;
