//! Beam search over stacks of hypotheses that cover equally many source words.
//!
//! As in cube pruning, expansions are ranked by an estimate, and only the best are scored in full. Each stack is
//! filled in four tight loops: `moves` finds the spans that may follow, `selection` takes the best expansions up
//! to the pop limit, `scoring` adds the stateful features, and `stack` recombines and prunes the results.

mod moves;
mod pruning;
mod scoring;
mod selection;
mod sorting;
mod stack;

use ssmt_base::{Progress, Result};
use ssmt_phrase::ORIENTATIONS;

use crate::context_scores::Exit;
use crate::coverage::Coverage;
use crate::decoder::Decoder;
use crate::future_cost::FutureCosts;
use crate::lattice::{Arc, Lattice};
use crate::options::Options;
use crate::orientation::{Blocks, ReorderingHistory};
use crate::stateful::States;
use moves::{Agendas, Group};
pub use pruning::Pruning;
use scoring::Scoring;
use selection::Selection;
use stack::Stack;

const NO_OPTION: u32 = u32::MAX;

/// Hypotheses are recombined if they agree on this and on their scores for the next phrase's orientation.
#[derive(Clone, Copy, Default)]
pub struct HypothesisState {
    pub coverage: Coverage,
    pub history: ReorderingHistory,
    pub states: States,
    pub exit: Exit,
}

/// Scores are 64-bit: in a long line, 32 bits could no longer tell hypotheses apart.
#[derive(Clone, Copy, Default)]
struct Hypothesis {
    state: HypothesisState,
    /// Its score with each orientation of the next phrase.
    scores: [f64; ORIENTATIONS],
}

/// A hypothesis expanded by one translation option, before recombination and pruning.
#[derive(Clone, Copy, Default)]
struct Candidate {
    parent: u32,
    /// An index into the stack's moves.
    move_id: u32,
    option: u32,
    stateful_score: f32,
    states: States,
    score: f64,
    /// The recombination key. Candidates that must not be recombined share it about once in 2^64.
    key: u64,
}

#[derive(Default)]
pub struct Search {
    pub lattice: Lattice,
    pub blocks: Blocks,
    future: FutureCosts,
    /// Indexed by the node of the search graph.
    hypotheses: Vec<Hypothesis>,
    agendas: Agendas,
    selection: Selection,
    scoring: Scoring,
    stack: Stack,
    candidates: Vec<Candidate>,
}

impl Search {
    pub fn state(&self, node: u32) -> &HypothesisState {
        &self.hypotheses[node as usize].state
    }

    pub fn run(
        &mut self,
        decoder: &Decoder,
        options: &Options,
        alternatives: bool,
        progress: &Progress,
    ) -> Result<()> {
        let length = options.next_walls.len();
        self.future.estimate(options, length, decoder.settings.distortion_limit);
        self.agendas.reset(options.longest_span());
        self.blocks.reset();
        self.scoring.reset(decoder);
        let mut empty = Hypothesis::default();
        empty.state.states = options.first_states;
        self.hypotheses.clear();
        self.hypotheses.push(empty);
        self.lattice.incoming.clear();
        self.lattice.incoming.push([]);
        self.stack.groups.clear();
        self.stack.groups.push(Group { nodes: 0..1, future: self.future.until(0, None) });

        let mut first = 0;
        for covered in 0..length {
            for group in &self.stack.groups {
                let (sentence, parents) = ((options, &self.future), (group, &self.hypotheses[..]));
                self.agendas.add_moves(decoder, sentence, &mut self.blocks, parents, covered);
            }
            let (agenda, is_last) = (self.agendas.of(covered + 1), covered + 1 == length);
            self.selection.select(decoder, options, agenda, &self.hypotheses, &mut self.candidates);
            self.scoring.score(decoder, options, (&agenda.moves, &self.hypotheses), &mut self.candidates);
            if is_last {
                scoring::finish(decoder, options, &mut self.candidates);
            }
            first = self.hypotheses.len();
            self.stack.prune(decoder, &agenda.moves, &self.candidates, is_last);
            let graph = (&mut self.hypotheses, &mut self.lattice);
            self.stack.add_nodes(options, (&agenda.moves, &self.candidates), graph, alternatives);
            agenda.clear();
            progress.check()?;
        }
        let end = length as u32;
        let to_goal = |node| Arc {
            from: node as u32,
            span: end..end,
            option: NO_OPTION,
            score: self.lattice.score(node),
        };
        let mut arcs: Vec<_> = (first..self.hypotheses.len()).map(to_goal).collect();
        arcs.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.lattice.incoming.push(arcs);
        Ok(())
    }
}
