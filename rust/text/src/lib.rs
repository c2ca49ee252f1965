//! Tokenising, casing and detokenising, and what a translation must keep of its source.

mod arrangement;
mod casing;
mod characters;
mod elision;
mod folding;
mod glossary;
mod layout;
mod literals;
mod markup;
mod model_word;
mod protected;
mod render;
mod scanned_line;
mod scanner;
mod segments;
mod spacing;
mod tokenizer;
mod whitespace;

pub use casing::{CasingCounts, Recaser};
pub use glossary::{Glossary, Term};
pub use layout::Layout;
pub use literals::{Literals, is_balanced};
pub use markup::insert_tags;
pub use render::{Output, Renderer};
pub use segments::joint;
pub use tokenizer::{Token, Tokenizer};
