//! The best way of cutting two documents into beads.

use ssmt_base::{Progress, Result};

use crate::band::Band;
use crate::bead::{Bead, MOST_SENTENCES, Node, SHAPES};
use crate::lattice::{Edge, GAPS, IMPOSSIBLE, MATCH, START, Transitions};

/// The path and its score. `edges` gives those that end at a node, and `gap` scores a sentence of a side that is left alone.
pub fn best_path<Edges: Iterator<Item = Edge>>(
    band: &Band,
    transitions: &Transitions,
    edges: impl Fn(Node, usize) -> Edges,
    gap: impl Fn(usize, usize) -> f64,
    progress: &Progress,
) -> Result<(Vec<Bead>, f64)> {
    // Scores are kept only for the rows that a bead can reach back to. A node's score for a state is that of
    // leaving it for that state, and its trace is the state to leave it from, for each, and then its best match.
    let widest = band.rows().map(|row| band.columns(row).len()).max().unwrap_or(1);
    let kept = (widest * (MOST_SENTENCES + 2)).next_power_of_two();
    let (mut leaving, mut traces) = (vec![IMPOSSIBLE; kept], Vec::with_capacity(band.size()));
    let mut reached = START;
    for (index, node) in band.nodes().enumerate() {
        let from = |shape, state: usize| {
            band.before(node, shape).map_or(f64::NEG_INFINITY, |before| leaving[before & (kept - 1)][state])
        };
        let mut trace = [0_u8; 4];
        if index > 0 {
            reached = IMPOSSIBLE;
            for side in (0..2).filter(|&side| band.before(node, GAPS[side]).is_some()) {
                reached[side] = from(GAPS[side], side) + gap(side, node[side] - 1);
            }
            for edge in edges(node, index) {
                let score = from(edge.shape(), MATCH) + f64::from(edge.score);
                if score > reached[MATCH] {
                    (reached[MATCH], trace[3]) = (score, edge.shape);
                }
            }
        }
        leaving[index & (kept - 1)] = std::array::from_fn(|next| {
            let (state, score) =
                highest(std::array::from_fn(|state| reached[state] + transitions[state][next]));
            trace[next] = state as u8;
            score
        });
        traces.push(trace);
        progress.check()?;
    }
    let ((mut state, score), mut node, mut index) = (highest(reached), band.end(), band.size() - 1);
    let mut beads = Vec::new();
    while index > 0 {
        let shape = if state == MATCH { SHAPES[traces[index][3] as usize] } else { GAPS[state] };
        let bead = Bead::ending_at(node, shape);
        index = band.before(node, shape).expect("a trace stays in the band");
        (node, state) = (bead.start(), traces[index][state] as usize);
        beads.push(bead);
    }
    beads.reverse();
    Ok((beads, score))
}

#[inline]
fn highest(scores: [f64; 3]) -> (usize, f64) {
    (0..2).fold(
        (MATCH, scores[MATCH]),
        |best, state| {
            if scores[state] > best.1 { (state, scores[state]) } else { best }
        },
    )
}
