//! The translator: its parts, their training and tuning, its file, and the way from a line of text to its translation.

mod combination;
mod confidence;
mod consensus;
mod coverage;
mod guesses;
mod numbering;
mod output;
mod polarity;
mod punctuation;
mod quantities;
mod related_forms;
mod retraining;
mod screening;
mod segment;
mod sequence;
mod sequence_training;
mod storage;
mod training;
mod training_data;
mod translation;
mod translator;
mod tuning;
mod weights;
mod word_scores;

pub use confidence::Confidence;
pub use consensus::consensus;
pub use coverage::Coverage;
pub use guesses::{Guess, GuessedWord};
pub use training::word_parts;
pub use training::{BY_COUNTS, TrainingSettings};
pub use training_data::{LINK_THRESHOLD, TrainingData};
pub use translation::{Search, TranslatedLine, Translation};
pub use translator::Translator;
pub use tuning::{Optimizer, Tuning};
