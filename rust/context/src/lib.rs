//! The context model: it predicts a source word's translation, and its reordering, from the words around it.
//!
//! A phrase pair sees nothing beyond its own words, and a language model nothing of the source. Two small networks
//! read a window of the source instead. They need no target history, so each runs once for a word of the input.

mod aligned_words;
mod embeddings;
mod jump_smoothing;
mod learning;
mod model;
mod network;
mod noise;
mod symbols;
mod training;
mod vector;

pub use aligned_words::{AlignedWord, AlignedWords};
pub use model::{ContextModel, EncodedSentence};
pub use training::LinkedPair;
