//! Phrase extraction, scoring and tables.
//!
//! Phrase pairs are never all in memory at once. They are extracted, sorted and scored in groups that share
//! their first word: once by target word for the target phrases' totals, then by source word.

mod aligned;
mod estimate;
mod extract;
mod marginals;
mod orientation;
mod scoring;
mod table;

pub use estimate::{LONGEST_PHRASE, Settings, estimate};
pub use extract::{EMPTY_HASH, extend_hash};
pub use orientation::{ORIENTATIONS, Orientation};
pub use table::{
    CopyReordering, Entry, PhraseTable, Reordering, SourcePhrase, TableBuilder, TablePart, Translation,
};
