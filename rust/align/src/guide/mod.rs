//! Links from a joint aligner and an encoder's similarities, with no labelled pairs.
//!
//! The similarities first guide both HMMs, as evidence beside the lexicon's. A logistic model then scores each
//! link, mostly so that a word with no translation of its own joins its neighbour's link.

mod evidence;
mod terms;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ssmt_base::{
    Chunk, Error, Link, ModelFile, ModelWriter, Pair, Progress, Ragged, Result, Vocabulary, consistent,
};

use crate::aligner::Aligner;
use crate::inspection::{Grid, Inspection};
use crate::linking::{Alignment, Linking, Selection, select};
use crate::settings::{Method, Settings};
use terms::{Scorer, TERMS, Word};

const VERSION: u32 = 1;

/// What a model stores of its encoder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Guide {
    /// The encoder's name or folder.
    encoder: String,
    weights: [f32; TERMS],
    threshold: f32,
}

impl Guide {
    pub(crate) fn store(&self, aligner: &str, writer: &mut ModelWriter) {
        writer.json(&format!("{aligner}.guide"), VERSION, self);
    }

    pub(crate) fn restore(aligner: &str, file: &ModelFile, method: Method) -> Result<Option<Self>> {
        let name = format!("{aligner}.guide");
        if !file.has(&name) {
            return Ok(None);
        }
        consistent(&name, method == Method::Joint)?;
        file.json(&name, VERSION).map(Some)
    }
}

impl Aligner {
    pub fn guide(&self) -> Option<&Guide> {
        self.guide.as_ref()
    }

    pub fn with_guide(&self, guide: Option<Guide>) -> Result<Self> {
        if guide.is_some() && self.settings.method != Method::Joint {
            return Err(Error::Input("an encoder guides only the joint aligner".into()));
        }
        Ok(Self { guide, ..self.clone() })
    }
}

/// The cosines of a pair's words. The caller gives them in this order, end to end, and row by row.
struct Similarities {
    /// A soft maximum over the two words' subwords.
    of_subwords: Grid,
    /// Those of the words' mean vectors.
    of_words: Grid,
}

/// An aligner that has a guide, ready for the pairs of some text.
pub struct Guided<'a> {
    aligner: &'a Aligner,
    guide: &'a Guide,
    words: &'a [Vocabulary; 2],
    /// The number of tokens on each side of the training corpus.
    corpus_tokens: [f32; 2],
}

impl<'a> Guided<'a> {
    pub fn new(aligner: &'a Aligner, words: &'a [Vocabulary; 2]) -> Option<Self> {
        let guide = aligner.guide.as_ref()?;
        let totals = aligner.models[0].lexicon.levels[0].totals.each_ref();
        let corpus_tokens =
            totals.map(|words| words.iter().map(|word| f64::from(word.occurrences)).sum::<f64>() as f32);
        Some(Self { aligner, guide, words, corpus_tokens })
    }

    /// Refuses `similarities` unless they start with two grids of numbers for each pair that can be aligned.
    pub fn check(settings: &Settings, chunk: &Chunk, similarities: &[Vec<f32>]) -> Result<()> {
        let fits = |index: usize| {
            let lengths = [chunk.source[index].len(), chunk.target[index].len()];
            let values = similarities.get(index).and_then(|values| values.get(..2 * lengths[0] * lengths[1]));
            !settings.can_align(lengths) || values.is_some_and(|values| values.iter().all(|x| x.is_finite()))
        };
        if (0..chunk.len()).all(fits) {
            return Ok(());
        }
        Err(Error::Input("the encoder gave no number for some words; choose another encoder".into()))
    }

    /// `forced` has a row for each pair, or no rows, and its links are inside their pairs.
    pub fn link(
        &self,
        chunk: &Chunk,
        similarities: &[Vec<f32>],
        forced: &Ragged<Link>,
        mut linking: Linking,
        progress: &Progress,
    ) -> Result<Vec<Alignment>> {
        let (settings, linker) = (&self.aligner.settings, self.aligner.linker(self.words.each_ref()));
        Self::check(settings, chunk, similarities)?;
        if matches!(linking.selection, None | Some(Selection::Posterior | Selection::Refined)) {
            linking.threshold.get_or_insert(self.guide.threshold);
        }
        let link = |inspection: &mut Inspection, index: usize| {
            let (pair, forced) = (chunk.pair(index), forced.get(index).unwrap_or_default());
            let mut alignment = Alignment::default();
            if settings.can_align([pair.source.len(), pair.target.len()]) {
                linker.inspect(pair, forced, inspection);
                let probabilities = self.probabilities(pair, forced, &similarities[index], inspection);
                let inference = &mut inspection.inference;
                for (side, posteriors) in inference.posteriors.iter_mut().enumerate() {
                    evidence::fill(posteriors, side, |link| probabilities.at(link));
                }
                let links = dispatch!(Level::new(), simd => select(simd, inference, linking, settings));
                alignment = Alignment { links, score: Some(inspection.score) };
            }
            alignment.force(forced);
            progress.advance(1).map(|()| alignment)
        };
        (0..chunk.len()).into_par_iter().map_init(Inspection::default, link).collect()
    }

    /// Returns each link's probability, and moves the agreed posteriors of the pair's `inspection` halfway to
    /// it. As features of a block ITG, those blends do better than either part. The probabilities also replace
    /// the refined ones, which know nothing of the encoder.
    pub fn blend(
        &self,
        pair: Pair,
        forced: &[Link],
        similarities: &[f32],
        inspection: &mut Inspection,
    ) -> Grid {
        let probabilities = self.probabilities(pair, forced, similarities, inspection);
        for agreed in &mut inspection.agreed {
            for (posterior, probability) in agreed.values.iter_mut().zip(&probabilities.values) {
                *posterior = (*posterior + probability) / 2.0;
            }
        }
        let columns = pair.target.len() as u32;
        let links = (0..pair.source.len() as u32).flat_map(|i| (0..columns).map(move |j| [i, j]));
        inspection.refined =
            links.zip(probabilities.values.iter().copied()).filter(|link| link.1 > 0.0).collect();
        probabilities
    }

    fn probabilities(
        &self,
        pair: Pair,
        forced: &[Link],
        values: &[f32],
        inspection: &mut Inspection,
    ) -> Grid {
        let (cells, columns) = (pair.source.len() * pair.target.len(), pair.target.len());
        let grid = |index: usize| Grid { values: values[index * cells..][..cells].to_vec(), columns };
        let similarities = Similarities { of_subwords: grid(0), of_words: grid(1) };
        let directions = evidence::run_guided(&similarities.of_subwords, forced, inspection);
        let words = [(0, pair.source), (1, pair.target)].map(|(side, ids)| {
            let facts = ids.iter().zip(&inspection.words[side]);
            facts
                .map(|(&id, facts)| Word::new(&self.words[side][id], facts, self.corpus_tokens[side]))
                .collect()
        });
        Scorer::new(words, &directions, &similarities, inspection).probabilities(&self.guide.weights)
    }
}
