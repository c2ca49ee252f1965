//! The best paths through a lattice that differ in their words.
//!
//! Paths are found lazily (Huang and Chiang 2005). Two paths into one node with the same words have the
//! same futures, so the worse is dropped there, and the list is exact however ambiguous the lattice is.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Result};
use ssmt_phrase::{EMPTY_HASH, extend_hash};

use crate::lattice::{Arc, Lattice};
use crate::options::Options;

/// An arc into a node, after the `rank`-th best path to the arc's start.
#[derive(Clone, Copy, PartialEq)]
struct Path {
    score: f64,
    arc: u32,
    rank: u32,
}

impl Eq for Path {}

impl Ord for Path {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(other.arc.cmp(&self.arc))
    }
}

impl PartialOrd for Path {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Default)]
struct Node {
    /// Each with the hash of its words.
    found: Vec<(Path, u64)>,
    frontier: BinaryHeap<Path>,
    /// The path last taken from the frontier, whose successor is not yet in it.
    pending: Option<Path>,
}

impl Node {
    fn is_exhausted(&self) -> bool {
        self.frontier.is_empty() && self.pending.is_none()
    }
}

#[derive(Default)]
pub struct Paths {
    /// For each lattice node, one more than its place in `nodes`, or zero if no path has visited it.
    places: Vec<u32>,
    nodes: Vec<Node>,
    visited: usize,
    seen: FxHashSet<(u32, u64)>,
}

impl Paths {
    pub fn reset(&mut self, lattice: &Lattice) {
        self.places.clear();
        self.places.resize(lattice.incoming.len(), 0);
        self.visited = 0;
        self.seen.clear();
    }

    fn node(&mut self, lattice: &Lattice, id: usize) -> &mut Node {
        if self.places[id] == 0 {
            self.visited += 1;
            self.places[id] = self.visited as u32;
            self.nodes.resize_with(self.nodes.len().max(self.visited), Node::default);
            let node = &mut self.nodes[self.visited - 1];
            node.found.clear();
            node.frontier.clear();
            node.pending = None;
            let arcs = (0..).zip(&lattice.incoming[id]);
            node.frontier.extend(arcs.map(|(index, arc)| Path { score: arc.score, arc: index, rank: 0 }));
            if id == 0 {
                node.found.push((Path { score: 0.0, arc: 0, rank: 0 }, EMPTY_HASH));
            }
        }
        &mut self.nodes[self.places[id] as usize - 1]
    }

    /// Finds the `rank`-th path to the goal, if there is one. The stack stands in for recursion, whose
    /// depth would be the length of the sentence.
    fn find(&mut self, lattice: &Lattice, options: &Options, rank: usize, progress: &Progress) -> Result<()> {
        let mut wanted = vec![(lattice.goal(), rank)];
        while let Some(&(id, rank)) = wanted.last() {
            progress.check()?;
            let node = self.node(lattice, id);
            if node.found.len() > rank || node.is_exhausted() {
                wanted.pop();
                continue;
            }
            let pending = node.pending;
            let path = match pending {
                Some(taken) => Path { rank: taken.rank + 1, ..taken },
                None => *node.frontier.peek().expect("the node is not exhausted"),
            };
            let arc = &lattice.incoming[id][path.arc as usize];
            let tail = self.node(lattice, arc.from as usize);
            let prefix = tail.found.get(path.rank as usize).copied();
            if prefix.is_none() && !tail.is_exhausted() {
                wanted.push((arc.from as usize, path.rank as usize));
                continue;
            }
            let node = &mut self.nodes[self.places[id] as usize - 1];
            node.pending = None;
            let Some((prefix, hash)) = prefix else { continue };
            if pending.is_some() {
                let score = arc.score + (prefix.score - lattice.score(arc.from as usize));
                node.frontier.push(Path { score, ..path });
            } else {
                node.pending = node.frontier.pop();
                let words = if arc.span.is_empty() { &[] } else { options.words(arc.option) };
                let hash = words.iter().copied().fold(hash, extend_hash);
                if self.seen.insert((id as u32, hash)) {
                    node.found.push((path, hash));
                }
            }
        }
        Ok(())
    }

    /// Writes the arcs of the `rank`-th path in order, and returns its score.
    pub fn get<'a>(
        &mut self,
        (lattice, options): (&'a Lattice, &Options),
        mut rank: usize,
        arcs: &mut Vec<&'a Arc>,
        progress: &Progress,
    ) -> Result<Option<f64>> {
        self.find(lattice, options, rank, progress)?;
        let mut id = lattice.goal();
        let Some(&(whole, _)) = self.node(lattice, id).found.get(rank) else { return Ok(None) };
        arcs.clear();
        while id != 0 {
            let (path, _) = self.node(lattice, id).found[rank];
            let arc = &lattice.incoming[id][path.arc as usize];
            if !arc.span.is_empty() {
                arcs.push(arc);
            }
            (id, rank) = (arc.from as usize, path.rank as usize);
        }
        arcs.reverse();
        Ok(Some(whole.score))
    }
}
