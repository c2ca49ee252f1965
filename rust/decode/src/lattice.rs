//! The search graph. Node 0 is the empty hypothesis, the last node is the goal, and arcs lead forward.

use std::ops::Range;

use ssmt_base::{Ragged, WordId};

use crate::options::Options;

#[derive(Clone, Debug)]
pub struct Arc {
    pub from: u32,
    /// The source words translated; empty on arcs into the goal.
    pub span: Range<u32>,
    pub(crate) option: u32,
    /// Of the best path that ends with this arc.
    pub score: f64,
}

impl Arc {
    #[inline]
    pub(crate) fn words<'a>(&self, options: &'a Options) -> &'a [WordId] {
        if self.span.is_empty() { &[] } else { options.store.words(self.option) }
    }
}

#[derive(Default)]
pub struct Lattice {
    /// For each node the arcs into it, best first. Only the best is kept unless alternatives are asked for.
    pub incoming: Ragged<Arc>,
}

impl Lattice {
    pub fn goal(&self) -> usize {
        self.incoming.len() - 1
    }

    /// Of the best path to a node.
    pub fn score(&self, node: usize) -> f64 {
        self.incoming[node].first().map_or(0.0, |arc| arc.score)
    }
}
