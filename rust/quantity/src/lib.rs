//! Quantities as values: their digits, separators, magnitudes and units, and symbols that look like words.
//!
//! `learning` finds out from a corpus how each language writes them. Before decoding, a [`Plan`] rewrites a sentence's
//! numbers as the target language writes them. After it, the plan checks each quantity, and pins any that changed:
//! it writes the quantity's translation into the sentence, for the decoder to copy.

mod capitals;
mod characters;
mod comparison;
mod draft;
mod language;
mod learning;
mod mention;
mod notation;
mod number;
mod plan;
mod quantities;
mod rewriting;
mod unit_symbols;
mod units;

pub use characters::{is_digit, is_letter, is_unspaced};
pub use comparison::{is_conversion, unmatched_numbers, unmatched_values};
pub use draft::Draft;
pub use language::Locale;
pub use learning::guess_language;
pub use plan::Plan;
pub use quantities::Quantities;
