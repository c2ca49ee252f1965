//! N-best lists: the best paths through the search graph that differ in their words.
//!
//! A path is followed back from the goal along the best arcs. Each other arc on the way starts a deviant path
//! whose score is known, so paths are found best first. If two paths reach a node with the same words, they can
//! only yield the same translations, so the later is dropped. The list is thus exact however ambiguous the graph.

use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Result};
use ssmt_phrase::{EMPTY_HASH, extend_hash};

use crate::lattice::Lattice;
use crate::options::Options;

/// The last part of a path: an arc, as an index into all arcs of the graph, followed by the suffix `rest`.
#[derive(Clone, Copy)]
struct Suffix {
    arc: u32,
    rest: u32,
    /// The hash of the suffix's target words.
    hash: u64,
}

/// The best path that takes an arc and then a suffix. It is one integer, so that the heap compares it quickly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DeviantPath(i128);

/// Turns the bits of a float into an integer of the same order, and back.
#[inline(always)]
fn ordered(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}

impl DeviantPath {
    #[inline(always)]
    fn new(score: f64, arc: usize, rest: u32) -> Self {
        Self(i128::from(ordered(score.to_bits() as i64)) << 64 | i128::from(rest) << 32 | arc as i128)
    }

    #[inline(always)]
    fn parts(self) -> (f64, usize, u32) {
        (f64::from_bits(ordered((self.0 >> 64) as i64) as u64), self.0 as u32 as usize, (self.0 >> 32) as u32)
    }
}

#[derive(Default)]
pub struct Paths {
    /// The first suffix is the empty one.
    suffixes: Vec<Suffix>,
    deviant_paths: BinaryHeap<DeviantPath>,
    /// For each suffix so far, a hash of its words and of the node where it starts.
    seen: FxHashSet<u64>,
}

impl Paths {
    pub fn reset(&mut self, lattice: &Lattice) {
        self.suffixes.clear();
        self.suffixes.push(Suffix { arc: 0, rest: 0, hash: EMPTY_HASH });
        self.seen.clear();
        self.deviant_paths.clear();
        let arcs = lattice.incoming.range(lattice.goal());
        let best = arcs.take(1).map(|arc| DeviantPath::new(lattice.score(lattice.goal()), arc, 0));
        self.deviant_paths.extend(best);
    }

    /// The score of the next path, and its arcs in order.
    #[inline(never)]
    pub fn next(
        &mut self,
        lattice: &Lattice,
        options: &Options,
        progress: &Progress,
    ) -> Result<Option<(f64, impl Iterator<Item = usize> + Clone)>> {
        let arcs = lattice.incoming.items();
        while let Some((score, mut arc, mut rest)) = self.deviant_paths.pop().map(DeviantPath::parts) {
            progress.check()?;
            let mut node = if rest == 0 { lattice.goal() } else { self.start(lattice, rest) };
            let mut hash = self.suffixes[rest as usize].hash;
            while node != 0 {
                if arc + 1 < lattice.incoming.range(node).end {
                    let score = score + (arcs[arc + 1].score - arcs[arc].score);
                    self.deviant_paths.push(DeviantPath::new(score, arc + 1, rest));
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
