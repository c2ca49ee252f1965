//! IBM model 4 (Brown and others 1993; Och and Ney 2003), in one direction.
//!
//! Each given word emits a number of words, its cept. The first is placed relative to the previous cept, and
//! each other after the one before it. No dynamic program sums over such alignments, so `search` hill-climbs
//! from the HMM's best links, and takes counts from the neighbours of the alignment that it reaches.

mod candidates;
mod cepts;
mod classes;
mod counts;
mod distortion;
mod factor;
mod fertility;
mod insertion;
mod log_linear;
mod mixture;
mod model;
mod search;
mod smoothing;

pub use classes::Classes;
pub use counts::{Accumulator, Counts, Event};
pub use log_linear::{LogLinear, Weights};
pub use mixture::Mixture;
pub use model::Model;

use crate::hmm::Evidence;
use crate::matrix::Matrix;
use crate::profile::Profile;
use candidates::Candidates;
use model::Words;
use search::Search;

/// Neighbouring alignments with a smaller share of the probability are not counted, to save time.
const MIN_NEIGHBOUR: f64 = 1e-3;

/// Buffers that a thread reuses from pair to pair.
#[derive(Default)]
pub struct Ibm4 {
    words: Words,
    candidates: Candidates,
    search: Search,
}

impl Ibm4 {
    /// Takes the best links of the HMM's `posteriors`. Counting them gives the model its first parameters.
    pub fn start(&mut self, counts: &Counts, words: [&[&Profile]; 2], posteriors: &Matrix) {
        let ids = |side: usize| words[side].iter().map(|word| word.form.ids[0]);
        let Words { given, contexts, classes } = &mut self.words;
        given.clear();
        given.extend(ids(1 - counts.side));
        for (classes, side) in [(contexts, 1 - counts.side), (classes, counts.side)] {
            classes.clear();
            classes.extend(ids(side).map(|word| counts.classes[side].of(word)));
        }
        self.candidates.fill(posteriors);
        self.search.start(given.len(), &self.candidates.cepts);
    }

    /// Climbs from the start, and replaces the HMM's `posteriors`.
    pub fn climb(&mut self, model: &Model, evidence: &Evidence, posteriors: &mut Matrix) {
        self.search.climb(&self.candidates.cepts, &|factor| model.probability(&self.words, evidence, factor));
        self.search.fill_posteriors(posteriors);
    }

    /// The expected fertilities and distortions of the last pair.
    pub fn count(&self, weight: f32, events: &mut Vec<Event>) {
        self.search
            .count(MIN_NEIGHBOUR, |factor, count| events.extend(self.words.event(factor, count * weight)));
    }
}
