//! Phrase extraction, scoring and tables.
//!
//! Phrase pairs are never all in memory at once. Each pass over the corpus extracts and sorts those that start with a
//! range of words: first by target word, for the target phrases' totals, and then by source word, to score them.

mod aligned;
mod estimate;
mod extract;
mod inversion;
mod letters;
mod lexical;
mod marginals;
mod mixture;
mod occurrences;
mod orientation;
mod passes;
mod pruning;
mod rows;
mod scores;
mod scoring;
mod table;

pub use estimate::{Evidence, LONGEST_PHRASE, Settings, estimate, estimate_packed, estimate_with};
pub use extract::{EMPTY_HASH, extend_hash};
pub use inversion::inverted;
pub use letters::{WordParts, expected_letters, letter_ngrams};
pub use mixture::{Interpolation, mixture, partial_mixture};
pub use orientation::{ORIENTATIONS, Orientation};
pub use pruning::Pruning;
pub use rows::{Columns, Row};
pub use scores::{
    DIRECT, DIRECT_LEXICAL, INSERTED, INVERSE_LEXICAL, SCORE_NAMES, UNATTESTED, default_weight, pruning_score,
};
pub use scoring::ORIENTATION_PRIOR;
pub use table::{
    CopyReordering, Entry, PhraseTable, Reordering, SourcePhrase, TableBuilder, TablePart, Translation,
};
