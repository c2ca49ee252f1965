//! Learns which words and endings must have a counterpart in a translation, without knowing either language.
//!
//! A negation is nearly always on both sides of a sentence pair or on neither, but its words are often linked wrongly or
//! not at all, so many phrase pairs lose or invent one. A [`MarkerGroup`] is a set of markers in each language that
//! behaves so: `ne`, `pas` and `jamais` with `not`, `no` and `never`. Nothing tells which group is negation, so the few
//! that the links serve worst are all kept. The others are mostly pronouns and conjunctions.

mod candidates;
mod details;
mod group;
mod growing;
mod learning;
mod markers;
mod neighbours;
mod noisy_or;
mod phrases;
mod sample;

pub use group::{Demand, MarkerGroup};
pub use learning::learn;
pub use markers::Markers;
