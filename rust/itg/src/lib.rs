//! The block ITG aligner (Haghighi and others 2009), which learns from labelled pairs.
//!
//! The joint HMM proposes links, boosted trees score each from its features, a second stage rescores the
//! plausible ones, and a log-linear model over block ITG alignments weighs them against one another.
//! The constants were tuned on development data.

mod associations;
mod blocks;
mod candidates;
mod chart;
mod classes;
mod folds;
mod forest;
mod forests;
mod gold_rates;
mod layout;
mod link_features;
mod model;
mod pair_forest;
mod pruning;
mod rescoring;
mod self_training;
mod semiring;
mod sentence;
mod shortlist;
mod spelling;
mod training;
mod word_kinds;

pub use blocks::{Block, blocks};
pub use chart::Chart;
pub use forest::{Forest, Pruning};
pub use forests::{Expectation, Forests};
pub use model::{BlockItg, Decoding, Parameters};
pub use semiring::{Best, Dual, LeastLoss, Semiring, Weight};
pub use sentence::{Extras, Text};
pub use training::{Gold, Settings, Training};
