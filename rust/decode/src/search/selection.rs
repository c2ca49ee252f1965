//! Cube pruning: chooses the expansions that are worth scoring in full, up to the pop limit.
//!
//! An edge pairs a hypothesis with a move and takes the span's options in order, so an option ranks no higher than
//! those before it. Cube pruning usually pops expansions from a heap. It is faster to take all above a threshold,
//! to lower the threshold until there are enough, and to drop the worst of those that were taken last.

use std::hint::select_unpredictable;

use ssmt_phrase::EMPTY_HASH;

use super::moves::{Agenda, base_rank};
use super::sorting::{index_of, keep_first, priority, push_if};
use super::{Candidate, Hypothesis, Pruning};
use crate::decoder::Decoder;
use crate::options::Options;

/// The threshold falls by this share of the beam threshold at a time. Larger steps take more expansions in vain.
const STEP: f64 = 0.13;

#[derive(Clone, Copy)]
struct Edge {
    base: f64,
    /// The estimated score of the expansion by `option`, which is the edge's next.
    rank: f64,
    parent: u32,
    move_id: u32,
    option: u32,
    options_end: u32,
    orientation: u8,
}

#[derive(Default)]
pub struct Selection {
    edges: Vec<Edge>,
    /// The edges whose next option is above the threshold.
    open: Vec<u32>,
    /// The edge and the option of each expansion that was taken.
    taken: Vec<[u32; 2]>,
    priorities: Vec<u64>,
}

impl Selection {
    #[inline(never)]
    pub fn select(
        &mut self,
        decoder: &Decoder,
        options: &Options,
        agenda: &Agenda,
        hypotheses: &[Hypothesis],
        candidates: &mut Vec<Candidate>,
    ) {
        let Pruning { close, far } = decoder.pruning;
        self.find_edges(options, agenda, hypotheses, agenda.best - far.threshold);
        self.taken.clear();
        self.priorities.clear();
        let mut depth = 0.0;
        for limit in [close, far] {
            while self.taken.len() < limit.pops && depth < limit.threshold {
                depth = limit.threshold.min(depth + STEP * far.threshold);
                let settled = self.taken.len();
                self.take_above(options, agenda.best, agenda.best - depth);
                keep_first(&mut self.priorities, settled, limit.pops);
            }
        }
        candidates.clear();
        candidates.extend(self.priorities.iter().map(|&priority| {
            let [edge, option] = self.taken[index_of(priority)];
            let Edge { parent, move_id, .. } = self.edges[edge as usize];
            Candidate { parent, move_id, option, key: EMPTY_HASH, ..Candidate::default() }
        }));
    }

    fn find_edges(&mut self, options: &Options, agenda: &Agenda, hypotheses: &[Hypothesis], floor: f64) {
        let mut edges = std::mem::take(&mut self.edges);
        edges.clear();
        for (move_id, found) in (0..).zip(&agenda.moves) {
            let [own, next] = found.orientations;
            let (option, options_end) = (found.options.start, found.options.end);
            let orientation = own as u8;
            let first = f64::from(options.store.all[option as usize].ranks[own as usize]);
            for parent in found.parents.clone() {
                let score = hypotheses[parent as usize].scores[next as usize];
                let base = base_rank(score, found.expected_jump, found.full_future);
                let edge =
                    Edge { base, rank: base + first, parent, move_id, option, options_end, orientation };
                push_if(&mut edges, edge.rank >= floor, edge);
            }
        }
        self.edges = edges;
    }

    fn take_above(&mut self, options: &Options, best: f64, threshold: f64) {
        self.open.resize(self.open.len().max(self.edges.len()), 0);
        let (edges, open) = (&mut self.edges[..], &mut self.open[..]);
        let mut count = 0;
        for (index, edge) in (0..).zip(&*edges) {
            open[count] = index;
            count += usize::from(edge.rank >= threshold);
        }
        while count > 0 {
            let first = self.taken.len();
            self.taken.resize(first + count, [0; 2]);
            self.priorities.resize(first + count, 0);
            let outputs = self.taken[first..].iter_mut().zip(&mut self.priorities[first..]);
            count = 0;
            for (place, (taken, key)) in outputs.enumerate() {
                let index = open[place];
                let edge = &mut edges[index as usize];
                (*taken, *key) = ([index, edge.option], priority(edge.rank, best, first + place));
                let has_more = edge.option + 1 < edge.options_end;
                edge.option += u32::from(has_more);
                let ranks = &options.store.all[edge.option as usize].ranks;
                let rank = edge.base + f64::from(ranks[usize::from(edge.orientation) % ranks.len()]);
                let cap = select_unpredictable(has_more, edge.rank.to_bits(), f64::NEG_INFINITY.to_bits());
                edge.rank = if rank < f64::from_bits(cap) { rank } else { f64::from_bits(cap) };
                open[count] = index;
                count += usize::from(edge.rank >= threshold);
            }
        }
    }
}
