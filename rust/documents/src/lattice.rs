//! The ways of cutting two documents into beads, and the probability of each bead.
//!
//! A path's state says whether its last bead was a source gap, a target gap or a match, so that a missing chapter
//! costs much less than as many missing sentences.

use ssmt_base::{Progress, Ragged, Result};

use crate::band::Band;
use crate::bead::{Bead, Node, SHAPES};
use crate::viterbi::best_path;

/// The states 0 and 1 follow a gap that holds a sentence of that side, and this one follows a match.
pub const MATCH: usize = 2;
pub const GAPS: [[usize; 2]; 2] = [[1, 0], [0, 1]];
/// The log probability of each state after each.
pub type Transitions = [[f64; 3]; 3];
pub const IMPOSSIBLE: [f64; 3] = [f64::NEG_INFINITY; 3];
pub const START: [f64; 3] = [f64::NEG_INFINITY, f64::NEG_INFINITY, 0.0];

/// Less probability than this is not passed back, which spares most nodes their exponentials.
const NEGLIGIBLE: f64 = 1e-12;

/// A bead with both sides, which is listed at the node where it ends.
#[derive(Clone, Copy)]
pub struct Edge {
    /// An index into [`SHAPES`].
    pub shape: u8,
    pub score: f32,
}

impl Edge {
    pub fn shape(self) -> [usize; 2] {
        SHAPES[self.shape as usize]
    }
}

#[inline]
fn log_add(a: f64, b: f64) -> f64 {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if low > high - 20.0 { high + (low - high).exp().ln_1p() } else { high }
}

/// A band with the scored edges of each of its nodes.
#[derive(Clone)]
pub struct Lattice {
    pub band: Band,
    pub edges: Ragged<Edge>,
}

/// What the forward-backward algorithm expects of a lattice.
pub struct Posteriors {
    /// The same lattice, with each edge's probability as its score.
    pub lattice: Lattice,
    /// By side and the sentence's place in its document, the probability that it is left alone.
    pub gaps: [Vec<f32>; 2],
    /// By node, the probability that the path passes through it.
    pub nodes: Vec<f32>,
    /// The expected count of each state after each.
    pub transitions: [[f64; 3]; 3],
    pub log_likelihood: f64,
}

impl Lattice {
    /// The bead of each edge.
    pub fn beads(&self) -> impl Iterator<Item = Bead> {
        (self.band.nodes().zip(self.edges.iter()))
            .flat_map(|(node, edges)| edges.iter().map(move |edge| Bead::ending_at(node, edge.shape())))
    }

    pub fn posteriors(mut self, transitions: &Transitions) -> Posteriors {
        let band = &self.band;
        let sum = |term: &dyn Fn(usize) -> f64| log_add(log_add(term(0), term(1)), term(2));
        let (mut reached, mut leaving) = (vec![IMPOSSIBLE; band.size()], vec![IMPOSSIBLE; band.size()]);
        reached[0] = START;
        for (index, node) in band.nodes().enumerate() {
            let here = &mut reached[index];
            for side in 0..2 {
                band.before(node, GAPS[side]).inspect(|&before| here[side] = leaving[before][side]);
            }
            for edge in &self.edges[index] {
                let before = band.before(node, edge.shape()).expect("an edge starts in the band");
                here[MATCH] = log_add(here[MATCH], leaving[before][MATCH] + f64::from(edge.score));
            }
            leaving[index] = std::array::from_fn(|next| sum(&|state| here[state] + transitions[state][next]));
        }
        let log_likelihood = sum(&|state| reached[band.size() - 1][state]);

        // Going back, each state's probability is shared among the ways into it, in proportion to their scores.
        let start = band.start();
        let mut gaps = [0, 1].map(|side| vec![0.0; band.end()[side] - start[side]]);
        let (mut nodes, mut counts) = (vec![0.0; band.size()], [[0.0; 3]; 3]);
        let mut left = vec![[0.0_f64; 3]; band.size()];
        for (node, index) in band.nodes().rev().zip((0..band.size()).rev()) {
            let mut shares = [0.0; 3];
            if index == band.size() - 1 {
                shares = reached[index].map(|score| (score - log_likelihood).exp());
            }
            for next in (0..3).filter(|&next| left[index][next] > NEGLIGIBLE) {
                for state in 0..3 {
                    let odds = reached[index][state] + transitions[state][next] - leaving[index][next];
                    let share = left[index][next] * odds.exp();
                    shares[state] += share;
                    counts[state][next] += share;
                }
            }
            nodes[index] = shares.iter().sum::<f64>() as f32;
            for side in 0..2 {
                if let Some(before) = band.before(node, GAPS[side]) {
                    left[before][side] += shares[side];
                    gaps[side][node[side] - 1 - start[side]] += shares[side] as f32;
                }
            }
            for edge in self.edges.row_mut(index) {
                let before = band.before(node, edge.shape()).expect("an edge starts in the band");
                let odds = leaving[before][MATCH] + f64::from(edge.score) - reached[index][MATCH];
                let share = if shares[MATCH] > 0.0 { shares[MATCH] * odds.exp() } else { 0.0 };
                left[before][MATCH] += share;
                edge.score = share as f32;
            }
        }
        Posteriors { lattice: self, gaps, nodes, transitions: counts, log_likelihood }
    }
}

impl Posteriors {
    /// Each bead with both sides, and its probability.
    pub fn matches(&self) -> impl Iterator<Item = (Bead, f32)> {
        self.lattice.beads().zip(self.lattice.edges.items().iter().map(|edge| edge.score))
    }

    fn gap(&self, side: usize, sentence: usize) -> f32 {
        self.gaps[side][self.gaps[side].len() - (self.lattice.band.end()[side] - sentence)]
    }

    pub fn of_node(&self, node: Node) -> f32 {
        self.lattice.band.index(node).map_or(0.0, |index| self.nodes[index])
    }

    pub fn of_bead(&self, bead: &Bead) -> f32 {
        if let Some(side) = GAPS.iter().position(|&shape| shape == bead.shape()) {
            return self.gap(side, bead.0[side].start).min(1.0);
        }
        let edges = self.lattice.band.index(bead.end()).map_or(&[][..], |index| &self.lattice.edges[index]);
        edges.iter().find(|edge| edge.shape() == bead.shape()).map_or(0.0, |edge| edge.score.min(1.0))
    }

    /// The path with the most beads that are expected to be right, less `cost` for each bead.
    pub fn minimum_risk_path(&self, cost: f32, progress: &Progress) -> Result<Vec<Bead>> {
        let edges = |_, index: usize| {
            self.lattice.edges[index].iter().map(|edge| Edge { score: edge.score - cost, ..*edge })
        };
        let gap = |side, sentence| f64::from(self.gap(side, sentence) - cost);
        Ok(best_path(&self.lattice.band, &[[0.0; 3]; 3], edges, gap, progress)?.0)
    }
}
