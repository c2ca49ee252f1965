//! What every stage shares: vocabularies, corpora as word ids, links, model files, progress and the cap on memory.

mod array;
pub mod check_links;
mod corpus;
mod error;
mod in_order;
pub mod memory;
mod model_file;
mod pages;
mod progress;
mod ragged;
mod vocabulary;
mod words;

pub use array::Array;
pub use corpus::{Chunk, Corpus, Pair};
pub use error::{Error, Result, consistent};
pub use in_order::InOrder;
pub use model_file::{ModelFile, ModelWriter, Stored};
pub use progress::{Progress, Stage};
pub use ragged::Ragged;
pub use vocabulary::{UNKNOWN, Vocabulary, WordId};
pub use words::Words;

/// A source position and a target position, counted from zero.
pub type Link = [u32; 2];
