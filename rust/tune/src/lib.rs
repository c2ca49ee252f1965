//! Tuning of log-linear weights towards BLEU and chrF.
//!
//! The caller decodes a development set, adds the n-best lists to a [`Pool`], gets new weights from [`minimum_risk`], [`mira`] or
//! [`mert`], and decodes again.

mod candidates;
mod envelope;
mod line_search;
mod mert;
mod metric;
mod mira;
mod pool;
mod references;
mod risk;
mod sentence_statistics;

pub use candidates::{Candidate, Spellings};
pub use line_search::{Step, line_search};
pub use mert::mert;
pub use mira::mira;
pub use pool::{Pool, PoolUpdate};
pub use risk::{expected_score, minimum_risk};
pub use sentence_statistics::{bleu_statistics, chrf_statistics};
