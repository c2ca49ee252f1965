//! All that the joint model knows of a pair, for aligners that learn from labelled pairs.

use fearless_simd::{Level, dispatch, prelude::*};
use ssmt_base::{Link, Pair, WordId};

use crate::forms::LEVELS;
use crate::inference::Inference;
use crate::linking::Linker;
use crate::matrix::Matrix;
use crate::profile::Profile;

/// A value for each link, with a row for each source word.
#[derive(Clone, Default)]
pub struct Grid {
    pub values: Vec<f32>,
    pub columns: usize,
}

impl Grid {
    #[inline(always)]
    pub fn at(&self, [i, j]: Link) -> f32 {
        self.values[i as usize * self.columns + j as usize]
    }

    #[inline(always)]
    fn copy(&mut self, matrix: &Matrix) {
        self.columns = matrix.columns();
        self.values.clear();
        (0..matrix.rows()).for_each(|row| self.values.extend_from_slice(matrix.row(row)));
    }
}

#[derive(Clone, Copy)]
pub struct WordFacts {
    /// Of the folded word, or `UNKNOWN`. The more frequent a word was, the lower its id.
    pub id: WordId,
    pub ending: WordId,
    pub occurrences: f32,
    /// The share of its links that the model could not have predicted.
    pub novelty: f32,
    /// How much likelier than the average word it is to have no link.
    pub null: f32,
    /// A hashed set of its letter pairs.
    pub letters: u64,
}

/// Arrays of two are by side; for grids, by the side that the direction emits.
#[derive(Default)]
pub struct Inspection {
    pub words: [Vec<WordFacts>; 2],
    /// Each HMM's posteriors alone, and after it has heard the other's.
    pub alone: [Grid; 2],
    pub coupled: [Grid; 2],
    /// Emissions as ratios to plain frequency.
    pub evidence: [Grid; 2],
    /// Expected link counts of the two words, and of their short stems.
    pub counts: [Grid; 2],
    pub score: f32,
    inference: Inference,
    transposed: Matrix,
}

impl Linker<'_> {
    /// The model is a joint one, and can align the pair.
    pub fn inspect(&self, pair: Pair, forced: &[Link], inspection: &mut Inspection) {
        let model = &self.aligner.models[0];
        let profiles = [(0, pair.source), (1, pair.target)].map(|(side, ids)| {
            ids.iter().map(|&id| &self.profiles[0][side][id as usize]).collect::<Vec<_>>()
        });
        for (side, facts) in inspection.words.iter_mut().enumerate() {
            let totals = &model.lexicon.levels[0].totals[side];
            facts.clear();
            facts.extend(profiles[side].iter().map(|&&Profile { form, novelty, null, .. }| WordFacts {
                id: form.ids[0],
                ending: form.ids[LEVELS - 1],
                occurrences: totals.get(form.ids[0] as usize).map_or(0.0, |totals| totals.occurrences),
                novelty,
                null,
                letters: form.letters,
            }));
        }
        let Inspection { alone, coupled, evidence, counts, inference, transposed, .. } = inspection;
        dispatch!(Level::new(), simd => {
            inference.run(simd, model, &[0, 1], [&profiles[0], &profiles[1]], forced);
            copy_both(simd, inference.posteriors.each_ref(), transposed, alone);
            copy_both(simd, inference.emissions.evidence.each_ref().map(|side| &side.links), transposed, evidence);
            inference.couple(simd);
            copy_both(simd, inference.posteriors.each_ref(), transposed, coupled);
        });
        counts[0].copy(&inference.emissions.counts[0]);
        counts[1].copy(&inference.emissions.counts[2]);
        inspection.score = inference.score();
    }
}

#[inline(always)]
fn copy_both<S: Simd>(simd: S, matrices: [&Matrix; 2], transposed: &mut Matrix, grids: &mut [Grid; 2]) {
    transposed.transpose_from(simd, matrices[1]);
    grids[0].copy(matrices[0]);
    grids[1].copy(transposed);
}
