//! The translator: its parts, training, tuning and file.

mod combination;
mod numbering;
mod segment;
mod sequence;
mod sequence_training;
mod training;
mod translation;
mod translator;
mod tuning;

pub use sequence::SequenceModel;
pub use training::{TrainingData, TrainingSettings};
pub use translation::Translation;
pub use translator::Translator;
pub use tuning::{Optimizer, Tuning};
