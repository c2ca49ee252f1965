//! The best paths through a lattice that differ in their words.
//!
//! A path is followed back from the goal along best arcs, and each other arc on the way is a detour whose score
//! is known, so paths are found best first. Two paths that reach a node with the same words have the same
//! beginnings, so the later is dropped there, and the list is exact however ambiguous the lattice is.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Result};
use ssmt_phrase::{EMPTY_HASH, extend_hash};

use crate::lattice::Lattice;
use crate::options::Options;

/// The end of a path: an arc, as an index into all of the lattice's, and then the suffix `rest`.
#[derive(Clone, Copy)]
struct Suffix {
    arc: u32,
    rest: u32,
    /// Of its words.
    hash: u64,
}

/// The best path that takes `arc` and then the suffix `rest`.
#[derive(Clone, Copy, PartialEq)]
struct Detour {
    score: f64,
    arc: u32,
    rest: u32,
}

impl Eq for Detour {}

impl Ord for Detour {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(self.rest.cmp(&other.rest))
    }
}

impl PartialOrd for Detour {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Default)]
pub struct Paths {
    /// The first is empty.
    suffixes: Vec<Suffix>,
    detours: BinaryHeap<Detour>,
    /// Hashes of a suffix's words with the node that it starts at.
    seen: FxHashSet<u64>,
}

impl Paths {
    pub fn reset(&mut self, lattice: &Lattice) {
        self.suffixes.clear();
        self.suffixes.push(Suffix { arc: 0, rest: 0, hash: EMPTY_HASH });
        self.seen.clear();
        self.detours.clear();
        let arcs = lattice.incoming.range(lattice.goal());
        let best =
            arcs.take(1).map(|arc| Detour { score: lattice.score(lattice.goal()), arc: arc as u32, rest: 0 });
        self.detours.extend(best);
    }

    /// The score of the next path, and its arcs in order.
    pub fn next(
        &mut self,
        lattice: &Lattice,
        options: &Options,
        progress: &Progress,
    ) -> Result<Option<(f64, impl Iterator<Item = usize> + Clone)>> {
        let arcs = lattice.incoming.items();
        while let Some(Detour { score, arc, mut rest }) = self.detours.pop() {
            progress.check()?;
            let mut arc = arc as usize;
            let mut node = if rest == 0 { lattice.goal() } else { self.start(lattice, rest) };
            let mut hash = self.suffixes[rest as usize].hash;
            while node != 0 {
                if arc + 1 < lattice.incoming.range(node).end {
                    let score = score + (arcs[arc + 1].score - arcs[arc].score);
                    self.detours.push(Detour { score, arc: arc as u32 + 1, rest });
                }
                hash = arcs[arc].words(options).iter().copied().rfold(hash, extend_hash);
                node = arcs[arc].from as usize;
                if !self.seen.insert(extend_hash(hash, node as u32)) {
                    break;
                }
                self.suffixes.push(Suffix { arc: arc as u32, rest, hash });
                (arc, rest) = (lattice.incoming.range(node).start, self.suffixes.len() as u32 - 1);
                if node == 0 {
                    let suffixes = &self.suffixes;
                    let after =
                        |suffix: &&Suffix| (suffix.rest != 0).then(|| &suffixes[suffix.rest as usize]);
                    let path = std::iter::successors(suffixes.last(), after);
                    return Ok(Some((score, path.map(|suffix| suffix.arc as usize))));
                }
            }
        }
        Ok(None)
    }

    fn start(&self, lattice: &Lattice, suffix: u32) -> usize {
        lattice.incoming.items()[self.suffixes[suffix as usize].arc as usize].from as usize
    }
}
