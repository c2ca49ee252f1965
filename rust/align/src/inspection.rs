//! The joint model's intermediate results for a sentence pair, which the block ITG uses as features.

use fearless_simd::{Level, dispatch, prelude::*};
use ssmt_base::{Link, Pair, WordId};

use crate::forms::LEVELS;
use crate::inference::Inference;
use crate::linking::Linker;
use crate::matrix::Matrix;
use crate::profile::Profile;
use crate::refinement::Refinement;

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
    /// The id of the lower-cased word, or `UNKNOWN`. The more frequent a word was, the lower its id.
    pub id: WordId,
    /// The ids of its first five letters and of its last three.
    pub stem: WordId,
    pub ending: WordId,
    pub occurrences: f32,
    /// Its back-off weight: the share of its links that the translation tables cannot predict.
    pub backoff: f32,
    /// How much likelier than the average word it is to have no link.
    pub null: f32,
    /// A hashed set of its letter bigrams.
    pub letters: u64,
    /// The log ratios to chance of how often it precedes punctuation or the end, and follows it or the start.
    pub breaks: [f32; 2],
}

/// Arrays of two are by side; for grids, by the side that the direction emits.
#[derive(Default)]
pub struct Inspection {
    pub words: [Vec<WordFacts>; 2],
    /// Each direction's posteriors before the agreement step, and after it.
    pub alone: [Grid; 2],
    pub agreed: [Grid; 2],
    /// The plausible links in sorted order, with their refined probabilities, if the model has those.
    pub refined: Vec<(Link, f32)>,
    /// Emissions as ratios to plain frequency.
    pub evidence: [Grid; 2],
    /// Expected link counts of the two words, and of their short stems.
    pub counts: [Grid; 2],
    pub score: f32,
    pub(crate) inference: Inference,
    transposed: Matrix,
    refinement: Refinement,
}

impl Linker<'_> {
    /// Fills `inspection`. The model must be a joint one, and both sides must have a length that it aligns.
    pub fn inspect(&self, pair: Pair, forced: &[Link], inspection: &mut Inspection) {
        let model = &self.aligner.models[0];
        let profiles = [(0, pair.source), (1, pair.target)].map(|(side, ids)| {
            ids.iter().map(|&id| &self.profiles[0][side][id as usize]).collect::<Vec<_>>()
        });
        for (side, facts) in inspection.words.iter_mut().enumerate() {
            let words = profiles[side].iter().zip([pair.source, pair.target][side]);
            facts.clear();
            facts.extend(words.map(|(&&Profile { form, backoff, null, .. }, &word)| WordFacts {
                id: form.ids[0],
                stem: form.ids[1],
                ending: form.ids[LEVELS - 1],
                occurrences: model.lexicon.occurrences(side, form.ids[0]),
                backoff,
                null,
                letters: form.letters,
                breaks: self.cues.as_ref().map_or([0.0; 2], |cues| cues[side][word as usize].breaks),
            }));
        }
        let Inspection {
            alone, agreed, refined, evidence, counts, inference, transposed, refinement, ..
        } = inspection;
        dispatch!(Level::new(), simd => {
            inference.run(simd, model, &[0, 1], [&profiles[0], &profiles[1]], forced);
            copy_both(simd, inference.posteriors.each_ref(), transposed, alone);
            copy_both(simd, inference.emissions.evidence.each_ref().map(|side| &side.links), transposed, evidence);
            inference.agree(simd);
            copy_both(simd, inference.posteriors.each_ref(), transposed, agreed);
            *refined = self.refine(simd, pair, inference, refinement);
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
