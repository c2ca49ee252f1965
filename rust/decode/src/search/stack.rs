//! Fills a stack from scored candidates: recombination, threshold and histogram pruning, and grouping by coverage.

use super::moves::{Group, Move};
use super::sorting::{index_of, keep_first, priority, push_if};
use super::{Candidate, Hypothesis, HypothesisState, Pruning};
use crate::decoder::Decoder;
use crate::lattice::{Arc, Lattice};
use crate::options::Options;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Stack {
    pub groups: Vec<Group>,
    /// A hash table of the best candidate for each key.
    slots: Vec<u32>,
    /// Linked lists of recombined candidates. Each list starts at the best candidate with its key.
    chains: Vec<u32>,
    /// Each candidate's score plus its future cost, or minus infinity if it was recombined into a better one.
    ranks: Vec<f64>,
    /// Sort keys of the candidates that survive pruning, with the candidate's index in the low bits.
    kept: Vec<u64>,
    arcs: Vec<Arc>,
}

impl Stack {
    #[inline(never)]
    pub fn prune(&mut self, decoder: &Decoder, moves: &[Move], candidates: &[Candidate], is_last: bool) {
        let full_future =
            |candidate: &Candidate| if is_last { 0.0 } else { moves[candidate.move_id as usize].full_future };
        self.ranks.clear();
        self.ranks.extend(candidates.iter().map(|candidate| candidate.score + full_future(candidate)));
        self.recombine(candidates);
        let best =
            self.ranks.iter().fold(f64::NEG_INFINITY, |best, &rank| if rank > best { rank } else { best });
        let Pruning { close, far } = decoder.pruning;
        let mut kept = std::mem::take(&mut self.kept);
        kept.clear();
        for (index, &rank) in self.ranks.iter().enumerate() {
            push_if(&mut kept, rank >= best - far.threshold, priority(rank, best, index));
        }
        let crowd = self.ranks.iter().filter(|&&rank| rank >= best - close.threshold).count();
        keep_first(&mut kept, 0, crowd.clamp(far.hypotheses, close.hypotheses));
        // Sorting by half of each move's key brings a group together. A collision merely splits a group.
        for entry in &mut kept {
            let index = index_of(*entry);
            *entry = moves[candidates[index].move_id as usize].key << 32 | index as u64;
        }
        kept.sort_unstable();
        self.kept = kept;
    }

    fn recombine(&mut self, candidates: &[Candidate]) {
        self.slots.clear();
        self.slots.resize((8 * candidates.len()).next_power_of_two(), NONE);
        self.chains.clear();
        self.chains.resize(candidates.len(), NONE);
        let (slots, chains, ranks) = (&mut self.slots[..], &mut self.chains[..], &mut self.ranks[..]);
        let mask = slots.len() - 1;
        for (new, candidate) in candidates.iter().enumerate() {
            let mut slot = candidate.key as usize & mask;
            while candidates.get(slots[slot] as usize).is_some_and(|old| old.key != candidate.key) {
                slot = (slot + 1) & mask;
            }
            let old = slots[slot] as usize;
            let Some(rival) = candidates.get(old) else {
                slots[slot] = new as u32;
                continue;
            };
            let (winner, loser) =
                std::hint::select_unpredictable(candidate.score > rival.score, (new, old), (old, new));
            (chains[loser], chains[winner]) = (chains[old], loser as u32);
            (slots[slot], ranks[loser]) = (winner as u32, f64::NEG_INFINITY);
        }
    }

    /// Adds the surviving candidates to the search graph as hypotheses, one group at a time.
    #[inline(never)]
    pub fn add_nodes(
        &mut self,
        options: &Options,
        (moves, candidates): (&[Move], &[Candidate]),
        (hypotheses, lattice): (&mut Vec<Hypothesis>, &mut Lattice),
        alternatives: bool,
    ) {
        let move_of = |entry: u64| &moves[candidates[index_of(entry)].move_id as usize];
        let arc = |&Candidate { parent, move_id, option, score, .. }: &Candidate| Arc {
            from: parent,
            span: moves[move_id as usize].span.clone(),
            option,
            score,
        };
        self.groups.clear();
        for group in self.kept.chunk_by(|&a, &b| move_of(a).key == move_of(b).key) {
            let (first, &Move { coverage, history, future, .. }) =
                (hypotheses.len() as u32, move_of(group[0]));
            self.groups.push(Group { nodes: first..first + group.len() as u32, future });
            for index in group.iter().map(|&entry| index_of(entry)) {
                let best @ &Candidate { option, states, score, .. } = &candidates[index];
                let scores =
                    options.store.all[option as usize].next_scores.map(|next| score + f64::from(next));
                let state = HypothesisState { coverage, history, states, exit: options.exit(option) };
                hypotheses.push(Hypothesis { state, scores });
                if alternatives && self.chains[index] != NONE {
                    let next =
                        |&index: &usize| (self.chains[index] != NONE).then(|| self.chains[index] as usize);
                    self.arcs.extend(
                        std::iter::successors(Some(index), next).map(|index| arc(&candidates[index])),
                    );
                    self.arcs[1..].sort_by(|a, b| b.score.total_cmp(&a.score));
                    lattice.incoming.push(self.arcs.drain(..));
                } else {
                    lattice.incoming.push([arc(best)]);
                }
            }
        }
    }
}
