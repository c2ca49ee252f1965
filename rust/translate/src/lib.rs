//! The translator: its parts, training, tuning and file.

mod combination;
mod numbering;
mod segment;
mod sequence;
mod sequence_training;
mod spelling_out;
mod training;
mod training_data;
mod translation;
mod translator;
mod tuning;

pub use sequence::SequenceModel;
pub use training::TrainingSettings;
pub use training_data::TrainingData;
pub use translation::{Search, Translation};
pub use translator::Translator;
pub use tuning::{Optimizer, Tuning};
