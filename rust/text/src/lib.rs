//! Tokenising, casing and detokenising.

mod recaser;
mod render;
mod tokenizer;

pub use recaser::{CasingCounts, Recaser};
pub use render::{Output, render};
pub use tokenizer::{Token, Tokenizer};
