//! The HMMs with an encoder's similarities among their evidence.

use fearless_simd::{Level, dispatch};
use ssmt_base::Link;

use crate::inspection::{Grid, Inspection};
use crate::matrix::Matrix;

/// Cosines are divided by this before the softmax, since they differ only a little.
const TEMPERATURE: f32 = 0.05;
/// A link's evidence is its softmax among the emitted word's links, to this power. That chooses the link.
const SOFTMAX_POWER: f32 = 1.5;
// It also grows by this rate with the cosine's lead over a middling one. That decides against null.
const COSINE_RATE: f32 = 12.0;
const MIDDLING_COSINE: f32 = 0.4;
// The lexicon's evidence is raised by this much and flattened by this power, so that it vetoes no link.
const LEXICON_FLOOR: f32 = 0.016;
const LEXICON_POWER: f32 = 0.6;
// Null's evidence is this factor times the word's null rate, to this power.
const NULL_FACTOR: f32 = 2e-4;
const NULL_POWER: f32 = 1.75;
/// Evidence is at least this, which keeps clear of denormal numbers.
const LEAST_EVIDENCE: f32 = 1e-12;

/// What one direction makes of a pair. Both matrices have a row for each emitted word.
pub struct Direction {
    pub posteriors: Matrix,
    pub softmax: Matrix,
    /// The highest cosine of each emitted word.
    pub best_cosines: Vec<f32>,
}

/// The link of a row and a column, in a matrix whose rows are the words of `side`.
pub fn link_at(side: usize, row: usize, column: usize) -> Link {
    if side == 0 { [row as u32, column as u32] } else { [column as u32, row as u32] }
}

/// Sets each entry of a matrix whose rows are the words of `side`.
pub fn fill(matrix: &mut Matrix, side: usize, value: impl Fn(Link) -> f32) {
    for row in 0..matrix.rows() {
        for (column, entry) in matrix.row_mut(row).iter_mut().enumerate() {
            *entry = value(link_at(side, row, column));
        }
    }
}

pub fn entry(matrix: &Matrix, side: usize, link: Link) -> f32 {
    matrix.row(link[side] as usize)[link[1 - side] as usize]
}

/// Runs both HMMs and the agreement step again, on the pair that was inspected last.
pub fn run_guided(cosines: &Grid, forced: &[Link], inspection: &mut Inspection) -> [Direction; 2] {
    let Inspection { words, evidence: lexical, inference, .. } = inspection;
    let mut directions = [0, 1].map(|side| {
        let (mut softmax, mut best_cosines) = (Matrix::default(), Vec::new());
        softmax.reset(words[side].len(), words[1 - side].len());
        fill(&mut softmax, side, |link| cosines.at(link));
        for row in 0..softmax.rows() {
            best_cosines.push(to_softmax(softmax.row_mut(row)));
        }
        let evidence = &mut inference.emissions.evidence[side];
        fill(&mut evidence.links, side, |link| {
            let of_lexicon = (lexical[side].at(link) + LEXICON_FLOOR).powf(LEXICON_POWER);
            let of_cosine = (COSINE_RATE * (cosines.at(link) - MIDDLING_COSINE)).exp();
            of_lexicon * of_cosine * entry(&softmax, side, link).powf(SOFTMAX_POWER) + LEAST_EVIDENCE
        });
        evidence.nulls = words[side].iter().map(|word| NULL_FACTOR * word.null.powf(NULL_POWER)).collect();
        Direction { posteriors: Matrix::default(), softmax, best_cosines }
    });
    inference.emissions.force(forced);
    dispatch!(Level::new(), simd => {
        inference.run_hmms(simd);
        inference.agree(simd);
    });
    for (direction, posteriors) in directions.iter_mut().zip(&inference.posteriors) {
        direction.posteriors.clone_from(posteriors);
    }
    directions
}

/// Replaces cosines by their softmax, and returns the highest of them.
fn to_softmax(cosines: &mut [f32]) -> f32 {
    let best = cosines.iter().copied().fold(f32::MIN, f32::max);
    cosines.iter_mut().for_each(|value| *value = ((*value - best) / TEMPERATURE).exp());
    let total: f32 = cosines.iter().sum();
    cosines.iter_mut().for_each(|value| *value /= total);
    best
}
