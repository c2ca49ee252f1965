//! Tuning of log-linear weights towards BLEU.
//!
//! The caller decodes a development set, adds the n-best lists to a [`Pool`], gets new weights from [`mira`] or
//! [`mert`], and decodes again.

mod bleu;
mod candidates;
mod envelope;
mod line_search;
mod mert;
mod mira;
mod pool;
mod references;

pub use candidates::Candidate;
pub use line_search::{Step, line_search};
pub use mert::mert;
pub use mira::mira;
pub use pool::{Added, Pool};
