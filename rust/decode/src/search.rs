//! Beam search over stacks of hypotheses that cover equally many source words.
//!
//! Extending a hypothesis by a span is an edge, and is cheap to rank, since only the stateful features are
//! still estimates. A stack is filled from its edges best first, so most are never scored in full.

use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use ssmt_base::{Progress, Result};
use ssmt_phrase::{ORIENTATIONS, Orientation};

use crate::coverage::Coverage;
use crate::decoder::Decoder;
use crate::features::DISTORTION;
use crate::future::Future;
use crate::lattice::{Arc, Lattice};
use crate::options::Options;
use crate::orientation::{Blocks, OrientationRule, Trail};
use crate::stateful::States;

const MEMO_SLOTS: usize = 1 << 11;
const NO_OPTION: u32 = u32::MAX;

/// Hypotheses that agree on this have the same futures.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Context {
    pub coverage: Coverage,
    pub trail: Trail,
    next_key: u64,
    pub states: States,
}

/// Scores are 64-bit: in a long line, 32 bits could no longer tell hypotheses apart.
#[derive(Clone, Copy, Default)]
struct Hypothesis {
    context: Context,
    score: f64,
    future: f64,
    next_reordering: [f32; ORIENTATIONS],
}

#[derive(Clone, Copy)]
struct Edge {
    /// The parent's score with what the move costs.
    score: f64,
    future: f64,
    /// `future` with the jumps that must still be made.
    outlook: f64,
    parent: u32,
    start: u32,
    end: u32,
    option: u32,
    options_end: u32,
    orientation: Orientation,
}

/// The edges into a stack that is yet to be filled.
#[derive(Default)]
struct Agenda {
    edges: Vec<Edge>,
    best: Option<f64>,
}

struct Candidate {
    hypothesis: Hypothesis,
    rank: f64,
    arc: Arc,
}

#[derive(Clone, Copy, Default)]
struct Memo {
    key: Option<(u32, States)>,
    score: f32,
    next: States,
}

#[derive(Default)]
pub struct Search {
    pub lattice: Lattice,
    pub blocks: Blocks,
    future: Future,
    /// By lattice node.
    hypotheses: Vec<Hypothesis>,
    /// A ring, by covered words.
    agendas: Vec<Agenda>,
    queue: Vec<u64>,
    candidates: Vec<Candidate>,
    by_context: HashTable<u32>,
    /// Recombined arcs, by candidate.
    alternatives: Vec<(u32, Arc)>,
    order: Vec<u64>,
    memos: Vec<Memo>,
}

/// Sorts by how little `score` falls short of `best`, and then by lowest index.
#[inline]
fn priority(score: f64, best: f64, index: usize) -> u64 {
    let bits = ((score - best) as f32).to_bits();
    let ordered = if bits >> 31 == 0 { bits | 1 << 31 } else { !bits };
    u64::from(ordered) << 32 | u64::from(!(index as u32))
}

#[inline]
fn index_of(priority: u64) -> usize {
    !(priority as u32) as usize
}

impl Search {
    pub fn context(&self, node: u32) -> &Context {
        &self.hypotheses[node as usize].context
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
        self.agendas.resize_with(options.longest_span() + 1, Agenda::default);
        for agenda in &mut self.agendas {
            agenda.edges.clear();
            agenda.best = None;
        }
        self.blocks.reset();
        self.memos.clear();
        self.memos.resize(MEMO_SLOTS, Memo::default());
        let mut empty = Hypothesis { future: self.future.until(0, None), ..Hypothesis::default() };
        for (state, (feature, _)) in empty.context.states.iter_mut().zip(decoder.stateful()) {
            *state = feature.start();
        }
        self.hypotheses.clear();
        self.hypotheses.push(empty);
        self.lattice.incoming.clear();
        self.lattice.incoming.push([]);

        let mut stack = 0..1;
        for covered in 0..length {
            for node in stack {
                self.add_edges(decoder, options, node, covered);
            }
            self.fill_stack(decoder, options, covered + 1, alternatives);
            stack = self.prune_stack(decoder);
            progress.check()?;
        }
        let end = length as u32;
        let to_goal = |node: usize| Arc {
            from: node as u32,
            span: end..end,
            option: NO_OPTION,
            score: self.hypotheses[node].score,
        };
        self.lattice.incoming.push(stack.map(to_goal));
        Ok(())
    }

    fn add_edges(&mut self, decoder: &Decoder, options: &Options, node: usize, covered: usize) {
        let hypothesis = &self.hypotheses[node];
        let Context { coverage, trail, .. } = hypothesis.context;
        let (last_end, rule) = (trail.last_end as usize, decoder.settings.orientations);
        let (first_gap, limit) = (coverage.first_gap(), decoder.settings.distortion_limit);
        let jump_cost = decoder.weights[DISTORTION];
        let wall = options.next_walls[first_gap];
        // A phrase away from the first gap must end near enough to jump back to it.
        let last_start = (first_gap + limit.saturating_sub(1)).min(last_end + limit).min(wall - 1);
        let mut gap_start = first_gap;
        while gap_start <= last_start {
            let gap_end = coverage.next_covered(gap_start);
            let elsewhere = hypothesis.future - self.future.until(gap_start, gap_end);
            let room = gap_end.unwrap_or(wall).min(wall);
            for start in gap_start..room.min(last_start + 1) {
                let last = if start == first_gap { room } else { room.min(first_gap + limit) };
                let before = elsewhere + f64::from(self.future.gap(gap_start, start));
                let jump = jump_cost * start.abs_diff(last_end) as f32;
                for span in options.starting_at(start).iter().take_while(|span| span.end <= last) {
                    let [orientation, next] =
                        rule.orientations((coverage, trail), &self.blocks, start as u32, span.end as u32);
                    let score =
                        hypothesis.score + f64::from(jump + hypothesis.next_reordering[next as usize]);
                    let future = before + self.future.until(span.end, gap_end);
                    let ahead = coverage.ahead();
                    let jumps_left = if start == first_gap {
                        ahead
                    } else {
                        span.end - first_gap + ahead + span.end - start
                    };
                    let outlook = future + f64::from(decoder.jump_estimate * jumps_left as f32);
                    let rank = score + outlook + f64::from(span.oriented[orientation as usize]);
                    let slot = (covered + span.end - start) % self.agendas.len();
                    let agenda = &mut self.agendas[slot];
                    let best = agenda.best.unwrap_or(rank).max(rank);
                    if rank >= best - decoder.margin {
                        agenda.best = Some(best);
                        agenda.edges.push(Edge {
                            score,
                            future,
                            outlook,
                            parent: node as u32,
                            start: start as u32,
                            end: span.end as u32,
                            option: span.options.start,
                            options_end: span.options.end,
                            orientation,
                        });
                    }
                }
            }
            let Some(gap_end) = gap_end else { break };
            gap_start = coverage.next_free(gap_end);
        }
    }

    fn fill_stack(&mut self, decoder: &Decoder, options: &Options, covered: usize, alternatives: bool) {
        self.candidates.clear();
        self.by_context.clear();
        self.alternatives.clear();
        let slot = covered % self.agendas.len();
        let Some(best) = self.agendas[slot].best.take() else { return };
        let mut edges = std::mem::take(&mut self.agendas[slot].edges);
        let ranked = |edge: &Edge, index: usize| {
            let option = &options.all[edge.option as usize];
            let rank = edge.score
                + edge.outlook
                + f64::from(option.estimate + option.reordering[0][edge.orientation as usize]);
            (rank >= best - decoder.margin).then(|| priority(rank, best, index))
        };
        self.queue.clear();
        self.queue.extend(edges.iter().enumerate().filter_map(|(index, edge)| ranked(edge, index)));
        let mut queue = BinaryHeap::from(std::mem::take(&mut self.queue));
        for _ in 0..decoder.pop_limit {
            let Some(mut top) = queue.peek_mut() else { break };
            let index = index_of(*top);
            let edge = &mut edges[index];
            let candidate = self.extend(decoder, options, edge);
            self.recombine(candidate, alternatives);
            edge.option += 1;
            match (edge.option < edge.options_end).then(|| ranked(edge, index)).flatten() {
                Some(next) => *top = next,
                None => drop(std::collections::binary_heap::PeekMut::pop(top)),
            }
        }
        self.queue = queue.into_vec();
        edges.clear();
        self.agendas[slot].edges = edges;
    }

    #[inline]
    fn extend(&mut self, decoder: &Decoder, options: &Options, edge: &Edge) -> Candidate {
        let (parent, option) =
            (&self.hypotheses[edge.parent as usize].context, &options.all[edge.option as usize]);
        let key = (edge.option, parent.states);
        let memo = &mut self.memos[FxBuildHasher.hash_one(key) as usize % MEMO_SLOTS];
        if memo.key != Some(key) {
            *memo = Memo { key: Some(key), score: 0.0, next: parent.states };
            for (state, (feature, weight)) in memo.next.iter_mut().zip(decoder.stateful()) {
                let (score, next) = feature.extend(*state, options.words(edge.option));
                memo.score += weight * score;
                *state = next;
            }
        }
        let coverage = parent.coverage.with(edge.start as usize, edge.end as usize);
        let mut gain = option.score + option.reordering[0][edge.orientation as usize] + memo.score;
        let (mut outlook, rule) = (edge.outlook, decoder.settings.orientations);
        if coverage.first_gap() == options.next_walls.len() {
            let last = if rule == OrientationRule::Covered {
                option.reordering[1][Orientation::Monotone as usize]
            } else {
                0.0
            };
            gain += decoder.finish(&memo.next) + last;
            outlook = 0.0;
        }
        let score = edge.score + f64::from(gain);
        Candidate {
            hypothesis: Hypothesis {
                context: Context {
                    coverage,
                    trail: rule.after((coverage, parent.trail), &mut self.blocks, edge.start, edge.end),
                    next_key: option.next_key,
                    states: memo.next,
                },
                score,
                future: edge.future,
                next_reordering: option.reordering[1],
            },
            rank: score + outlook,
            arc: Arc { from: edge.parent, span: edge.start..edge.end, option: edge.option, score },
        }
    }

    #[inline]
    fn recombine(&mut self, mut new: Candidate, alternatives: bool) {
        let candidates = &mut self.candidates;
        let context = new.hypothesis.context;
        let hash = FxBuildHasher.hash_one(context);
        match self.by_context.find(hash, |&index| candidates[index as usize].hypothesis.context == context) {
            Some(&index) => {
                let old = &mut candidates[index as usize];
                if new.hypothesis.score > old.hypothesis.score {
                    std::mem::swap(old, &mut new);
                }
                if alternatives {
                    self.alternatives.push((index, new.arc));
                }
            }
            None => {
                let rehash =
                    |&index: &u32| FxBuildHasher.hash_one(candidates[index as usize].hypothesis.context);
                self.by_context.insert_unique(hash, candidates.len() as u32, rehash);
                candidates.push(new);
            }
        }
    }

    /// Turns the best candidates into lattice nodes, best first, and returns those.
    fn prune_stack(&mut self, decoder: &Decoder) -> std::ops::Range<usize> {
        let best = self.candidates.iter().map(|candidate| candidate.rank).fold(f64::NEG_INFINITY, f64::max);
        let near = self
            .candidates
            .iter()
            .enumerate()
            .filter(|(_, candidate)| candidate.rank >= best - decoder.margin);
        self.order.clear();
        self.order.extend(near.map(|(index, candidate)| !priority(candidate.rank, best, index)));
        self.order.sort_unstable();
        self.alternatives.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.score.total_cmp(&a.1.score)));
        let first = self.hypotheses.len();
        for &key in self.order.iter().take(decoder.settings.beam) {
            let index = index_of(!key);
            let Candidate { hypothesis, arc, .. } = &self.candidates[index];
            let from = self.alternatives.partition_point(|(owner, _)| (*owner as usize) < index);
            let others = self.alternatives[from..].iter().take_while(|(owner, _)| *owner as usize == index);
            self.hypotheses.push(*hypothesis);
            self.lattice.incoming.push(std::iter::once(arc).chain(others.map(|(_, arc)| arc)).cloned());
        }
        first..self.hypotheses.len()
    }
}
