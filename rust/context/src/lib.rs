//! What the words around a source word say of its translation, and of its place in the output.
//!
//! A phrase pair sees nothing beyond its own words, and a language model nothing of the source. Two small networks
//! read a window of the source instead. They need no target history, so each runs once for a word of the input.

mod jump_odds;
mod learning;
mod model;
mod network;
mod noise;
mod steps;
mod symbols;
mod training;
mod vector;

pub use model::{ContextModel, Reading};
pub use steps::{Step, Steps};
pub use training::LinkedPair;
