//! The steps from which self-training and adaptation are put together. The loops are in Python.

mod changes;
mod consensus;
mod decoding;
mod labelling;
mod parts;
mod texts;

pub use changes::{Change, changed_phrases};
pub use consensus::consensus;
pub use decoding::{Search, decode_packed, pack_inputs};
pub use labelling::Labelling;
pub use parts::{language_scores, mixed, reversed, unknown_tokens, with_language_model, with_table};
pub use texts::{Texts, Word};
