//! Finds the spans that a hypothesis may translate next, once for all hypotheses with the same coverage.

use std::ops::Range;

use ssmt_phrase::{EMPTY_HASH, ORIENTATIONS, Orientation};

use super::{Hypothesis, HypothesisState};
use crate::coverage::Coverage;
use crate::decoder::Decoder;
use crate::features::DISTORTION;
use crate::future_cost::FutureCosts;
use crate::options::Options;
use crate::orientation::{Blocks, ReorderingHistory};

/// The hypotheses of one stack that have the same coverage and reordering history.
#[derive(Clone)]
pub struct Group {
    pub nodes: Range<u32>,
    /// The future cost of the uncovered words.
    pub future: f64,
}

/// The expansion of a group's hypotheses by the options of one span: one cube of cube pruning.
pub struct Move {
    pub parents: Range<u32>,
    pub span: Range<u32>,
    pub options: Range<u32>,
    pub orientations: [Orientation; 2],
    pub jump: f32,
    /// The distortion score `jump`, plus an estimate of the context model's score for the jump.
    pub expected_jump: f32,
    /// The coverage after the move.
    pub coverage: Coverage,
    pub history: ReorderingHistory,
    /// A hash of the coverage and the reordering history.
    pub key: u64,
    pub future: f64,
    /// The future cost, plus an estimate for the jumps that must still be made.
    pub full_future: f64,
}

/// The estimated total score of an expansion, without the score of its option.
#[inline(always)]
pub fn base_rank(parent_score: f64, jump: f32, full_future: f64) -> f64 {
    parent_score + (f64::from(jump) + full_future)
}

/// The moves into a stack that is yet to be filled.
#[derive(Default)]
pub struct Agenda {
    pub moves: Vec<Move>,
    /// The highest estimated score of any expansion, from which the beam threshold is measured.
    pub best: f64,
}

impl Agenda {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.best = f64::NEG_INFINITY;
    }
}

/// A ring buffer of agendas, indexed by the number of covered words. Its size is a power of two.
#[derive(Default)]
pub struct Agendas(Vec<Agenda>);

impl Agendas {
    pub fn reset(&mut self, longest_span: usize) {
        self.0.resize_with(self.0.len().max((longest_span + 1).next_power_of_two()), Agenda::default);
        self.0.iter_mut().for_each(Agenda::clear);
    }

    #[inline]
    pub fn of(&mut self, covered: usize) -> &mut Agenda {
        let place = covered & (self.0.len() - 1);
        &mut self.0[place]
    }

    #[inline(never)]
    pub fn add_moves(
        &mut self,
        decoder: &Decoder,
        (options, future): (&Options, &FutureCosts),
        blocks: &mut Blocks,
        (group, hypotheses): (&Group, &[Hypothesis]),
        covered: usize,
    ) {
        let parents = &hypotheses[group.nodes.start as usize..group.nodes.end as usize];
        let best_scores = parents.iter().fold([f64::NEG_INFINITY; ORIENTATIONS], |best, parent| {
            std::array::from_fn(|next| {
                if parent.scores[next] > best[next] { parent.scores[next] } else { best[next] }
            })
        });
        let HypothesisState { coverage, history, .. } = parents[0].state;
        let (last_end, rule) = (history.last_end as usize, decoder.settings.orientations);
        let (first_gap, ahead, limit) =
            (coverage.first_gap(), coverage.ahead(), decoder.settings.distortion_limit);
        let (jump_cost, wall) = (decoder.weights[DISTORTION], options.next_walls[first_gap]);
        // A phrase that skips the first gap must end close enough to jump back to it within the distortion limit.
        let last_start = (first_gap + limit.saturating_sub(1)).min(last_end + limit).min(wall - 1);
        let mut gap_start = first_gap;
        while gap_start <= last_start {
            let gap_end = coverage.next_covered(gap_start);
            let elsewhere = group.future - future.until(gap_start, gap_end);
            let room = gap_end.unwrap_or(wall).min(wall);
            for start in gap_start..room.min(last_start + 1) {
                let last = if start == first_gap { room } else { room.min(first_gap + limit) };
                let before = elsewhere + f64::from(future.gap(gap_start, start));
                let jump = jump_cost * start.abs_diff(last_end) as f32;
                let scores = options.sentence.as_ref();
                let context_jump = scores.map(|scores| scores.relative_jump(history.last_end, start as u32));
                let expected_jump = jump + context_jump.unwrap_or(0.0);
                for span in options.starting_at(start).iter().take_while(|span| span.end <= last) {
                    let (from, to) = (start as u32, span.end as u32);
                    let orientations @ [own, next] = rule.orientations((coverage, history), blocks, from, to);
                    let future = before + future.until(span.end, gap_end);
                    let way_back = if start == first_gap { 0 } else { 2 * span.end - first_gap - start };
                    let full_future = future + f64::from(decoder.jump_estimate * (ahead + way_back) as f32);
                    let rank = base_rank(best_scores[next as usize], expected_jump, full_future)
                        + f64::from(span.ranks[own as usize]);
                    let agenda = self.of(covered + span.end - start);
                    if rank >= agenda.best - decoder.pruning.far.threshold {
                        agenda.best = if rank > agenda.best { rank } else { agenda.best };
                        let coverage = coverage.with(start, span.end);
                        let history = rule.after((coverage, history), blocks, from, to);
                        agenda.moves.push(Move {
                            parents: group.nodes.clone(),
                            span: from..to,
                            options: span.options.clone(),
                            orientations,
                            jump,
                            expected_jump,
                            coverage,
                            history,
                            key: history.key(coverage.key(EMPTY_HASH)),
                            future,
                            full_future,
                        });
                    }
                }
            }
            let Some(gap_end) = gap_end else { break };
            gap_start = coverage.next_free(gap_end);
        }
    }
}
