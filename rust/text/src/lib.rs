//! Tokenising, casing and detokenising.

mod casing;
mod characters;
mod elision;
mod folding;
mod model_word;
mod protected;
mod render;
mod scanner;
mod spacing;
mod tokenizer;
mod whitespace;

pub use casing::{CasingCounts, Recaser};
pub use render::{Output, render};
pub use tokenizer::{Token, Tokenizer};
