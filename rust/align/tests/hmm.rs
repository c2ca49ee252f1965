//! Forward-backward against a sum over every alignment, and its matrices against plain loops.

#![allow(dead_code, reason = "the modules are included whole")]

#[path = "../src/hmm.rs"]
mod hmm;
#[path = "../src/matrix.rs"]
mod matrix;

use fearless_simd::{Level, dispatch};
use hmm::{Evidence, Hmm, MAX_JUMP, NULL_RUN, SHORT_JUMPS, Transitions};
use matrix::{LANES, Matrix};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

fn random_matrix(rng: &mut Pcg64, rows: usize, columns: usize) -> Matrix {
    let mut matrix = Matrix::default();
    matrix.reset(rows, columns);
    for row in 0..rows {
        matrix.row_mut(row).fill_with(|| rng.random_range(-4.0_f32..2.0).exp());
    }
    matrix
}

struct Case {
    /// By jump and given word.
    moves: Matrix,
    transitions: Transitions,
    evidence: Evidence,
}

impl Case {
    fn random(rng: &mut Pcg64, emitted: usize, given: usize) -> Self {
        let moves = random_matrix(rng, SHORT_JUMPS + 1, given);
        let mut with_margins = Matrix::default();
        with_margins.reset(SHORT_JUMPS + 1, given.next_multiple_of(LANES) + 2 * LANES);
        for tap in 0..=SHORT_JUMPS {
            with_margins.row_mut(tap)[LANES..][..given].copy_from_slice(moves.row(tap));
        }
        let mut transitions = Transitions::default();
        transitions.set_moves(&with_margins);
        transitions.edges = random_matrix(rng, 2, given);
        transitions.arrivals =
            (0..emitted).map(|_| std::array::from_fn(|_| rng.random_range(0.2..2.0))).collect();
        let nulls = (0..emitted).map(|_| rng.random_range(0.01..0.5)).collect();
        Self { moves, transitions, evidence: Evidence { links: random_matrix(rng, emitted, given), nulls } }
    }

    fn weight(&self, alignment: &[Option<usize>]) -> f64 {
        let (mut weight, mut at) = (1.0, None);
        for (step, &link) in alignment.iter().enumerate() {
            let Some(to) = link else {
                let run = if step > 0 && alignment[step - 1].is_none() { NULL_RUN } else { 1.0 };
                weight *= f64::from(self.evidence.nulls[step] * run);
                continue;
            };
            let jump = match at.replace(to) {
                None => self.transitions.edges.row(0)[to],
                Some(from) => {
                    let by = |tap: usize| self.moves.row(tap)[from] * self.transitions.arrivals[step][tap];
                    by(SHORT_JUMPS)
                        + if from.abs_diff(to) <= MAX_JUMP { by(to + MAX_JUMP - from) } else { 0.0 }
                }
            };
            weight *= f64::from(jump * self.evidence.links.row(step)[to]);
        }
        weight * at.map_or(1.0, |last| f64::from(self.transitions.edges.row(1)[last]))
    }
}

#[test]
fn posteriors_and_likelihood_equal_a_sum_over_all_alignments() {
    let mut rng = Pcg64::seed_from_u64(1);
    let (mut hmm, mut posteriors) = (Hmm::default(), Matrix::default());
    for (emitted, given) in
        [(1, 1), (1, 20), (7, 2), (5, 5), (4, 9), (3, 16), (3, 17), (3, 35), (2, 70), (6, 1)]
    {
        let case = Case::random(&mut rng, emitted, given);
        let (mut total, mut expected) = (0.0, vec![vec![0.0; given]; emitted]);
        for code in 0..(given + 1).pow(emitted as u32) {
            let digit = |step| (code / (given + 1).pow(step as u32) % (given + 1)).checked_sub(1);
            let alignment: Vec<_> = (0..emitted).map(digit).collect();
            let weight = case.weight(&alignment);
            total += weight;
            for (sums, link) in expected.iter_mut().zip(alignment) {
                link.inspect(|&to| sums[to] += weight);
            }
        }
        for level in [Level::baseline(), Level::new()] {
            dispatch!(level, simd => hmm.run(simd, &case.transitions, &case.evidence, &mut posteriors));
            assert!((f64::from(hmm.log_likelihood()) - total.ln()).abs() < 1e-4, "{emitted} by {given}");
            for (step, sums) in expected.iter().enumerate() {
                for (found, sum) in posteriors.row(step).iter().zip(sums) {
                    assert!((f64::from(*found) - sum / total).abs() < 1e-5, "{emitted} by {given}");
                }
            }
        }
    }
}

#[test]
fn a_long_pair_neither_overflows_nor_vanishes() {
    let case = Case::random(&mut Pcg64::seed_from_u64(2), 600, 500);
    let (mut hmm, mut posteriors) = (Hmm::default(), Matrix::default());
    dispatch!(Level::new(), simd => hmm.run(simd, &case.transitions, &case.evidence, &mut posteriors));
    assert!(hmm.log_likelihood().is_finite());
    assert!((0..600).all(|step| (0.5..1.001).contains(&posteriors.row(step).iter().sum::<f32>())));
}

#[test]
fn transposing_and_row_summaries_agree_with_loops() {
    let mut rng = Pcg64::seed_from_u64(3);
    let mut transposed = Matrix::default();
    for _ in 0..40 {
        let (rows, columns) = (rng.random_range(1..50), rng.random_range(1..50));
        let matrix = random_matrix(&mut rng, rows, columns);
        dispatch!(Level::new(), simd => transposed.transpose_from(simd, &matrix));
        for column in 0..columns {
            let expected: Vec<_> = (0..rows).map(|row| matrix.row(row)[column]).collect();
            assert_eq!(transposed.row(column), expected);
            let (sum, at, most) = dispatch!(Level::new(), simd => transposed.summary(simd, column));
            assert!((sum - expected.iter().sum::<f32>()).abs() < 1e-3);
            assert_eq!((expected[at], most), (most, expected.iter().copied().fold(0.0, f32::max)));
        }
    }
}
