//! Tokenising, recasing and detokenising, and the protection of placeholders, tags and numbers.
//!
//! Before decoding, `masking` hides what is not prose, `segments` splits a line into sentences, `scanner` into
//! tokens, and `layout` finds the constraints on reordering.
//! After it, `render` applies `detokenizer` and `casing`, and `literals` checks.

mod apostrophes;
mod casing;
mod characters;
mod detokenizer;
mod elision;
mod glossary;
mod layout;
mod literals;
mod markup;
mod masking;
mod model_word;
mod orthography;
mod protected;
mod punctuation;
mod render;
mod scanned_line;
mod scanner;
mod scanner_scripts;
mod segmentation;
mod segments;
mod separators;
mod source_words;
mod spacing;
mod tokenizer;
mod tokenizer_name;
mod whitespace;

pub use casing::{CasingCounts, Recaser};
pub use glossary::{Glossary, Term};
pub use layout::Layout;
pub use literals::{Literals, is_balanced};
pub use markup::insert_tags;
pub use masking::{MaskedLine, message_format};
pub use model_word::{folded, is_glued_to_previous, read_target};
pub use orthography::{Orthography, UnspacedTokens};
pub use punctuation::{latin_word, spaced_forms};
pub use render::{Output, Renderer};
pub use segments::sentence_separator;
pub use source_words::normalize_source;
pub use tokenizer::{Token, Tokenizer};
