//! The search graph. Node 0 is the empty hypothesis, the last node is the goal, and arcs lead forward.

use std::ops::Range;

use ssmt_base::{Ragged, WordId};

use crate::options::Options;

#[derive(Clone, Debug)]
pub struct Arc {
    pub from: u32,
    /// The source words translated; empty on arcs into the goal.
    pub span: Range<u32>,
    pub option: u32,
    /// The score of the best path that ends with this arc.
    pub score: f64,
}

impl Arc {
    #[inline]
    pub fn words<'a>(&self, options: &'a Options) -> &'a [WordId] {
        if self.span.is_empty() { &[] } else { options.store.words(self.option) }
    }
}

#[derive(Default)]
pub struct Lattice {
    /// The arcs into each node, best first. Recombined arcs are kept only for an n-best list.
    pub incoming: Ragged<Arc>,
}

impl Lattice {
    pub fn goal(&self) -> usize {
        self.incoming.len() - 1
    }

    /// The score of the best path to a node.
    pub fn score(&self, node: usize) -> f64 {
        self.incoming[node].first().map_or(0.0, |arc| arc.score)
    }
}
