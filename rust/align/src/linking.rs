//! From a model and a pair's words to its links. A pair's links depend on nothing else in its batch.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;
use serde::Deserialize;
use ssmt_base::{Chunk, Corpus, Error, Link, Pair, Progress, Ragged, Result, Vocabulary, WordId};
use strum::VariantNames;

use crate::aligner::Aligner;
use crate::inference::Inference;
use crate::profile::Profile;
use crate::refinement::{self, Cues, Refinement};
use crate::settings::{Method, Settings};
use crate::symmetrize::{Heuristic, symmetrize};

// A parallel task gets at least this many words or pairs, since waking a thread for fewer is a loss.
const WORDS_PER_TASK: usize = 256;
const PAIRS_PER_TASK: usize = 16;
/// A link is kept if it is likelier than not, unless the method has a tuned threshold.
pub const DEFAULT_THRESHOLD: f32 = 0.5;

/// Which links to keep.
#[derive(Clone, Copy, Debug, Deserialize, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Selection {
    /// Those whose mean posterior passes the threshold.
    Posterior,
    /// Those whose probability passes it, once a last model has weighed each link's words and neighbours.
    Refined,
    /// The best link of each target word, as fast_align prints by default.
    Forward,
    /// The best link of each source word.
    Reverse,
    /// This variant comes last, and goes by the names of the heuristics.
    #[serde(untagged)]
    Heuristic(Heuristic),
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Linking {
    /// If this is absent, the model's best selection applies.
    pub selection: Option<Selection>,
    /// If this is absent, the selections of best links keep each one that is likelier than null.
    pub threshold: Option<f32>,
}

impl Linking {
    /// Fills in the defaults, which gave each method its lowest alignment error on development sets.
    fn rule(self, method: Method) -> (Selection, Option<f32>) {
        // IBM models 1 and 2 have no jump model, so only grow-diag lets a link depend on its neighbours.
        let grow = Selection::Heuristic(Heuristic::GrowDiag);
        match (self.selection, self.threshold, method) {
            (None, None, Method::Ibm1) => (grow, Some(0.3)),
            (None, None, Method::Ibm2) => (grow, Some(0.4)),
            (selection, threshold, _) => (selection.unwrap_or(Selection::Posterior), threshold),
        }
    }
}

fn posterior_threshold(settings: &Settings) -> f32 {
    match settings.method {
        Method::Ibm1 => 0.35,
        Method::Joint | Method::Ibm2 => 0.45,
        _ => settings.chosen.map_or(DEFAULT_THRESHOLD, |chosen| chosen.threshold),
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alignment {
    /// The links in sorted order, each with its posterior.
    pub links: Vec<(Link, f32)>,
    /// The mean log likelihood ratio of a word; `None` if a side is empty or too long.
    pub score: Option<f32>,
}

impl Alignment {
    pub fn force(&mut self, links: &[Link]) {
        if !links.is_empty() {
            self.links.splice(..0, links.iter().map(|&link| (link, 1.0)));
            self.links.sort_by_key(|&(link, _)| link);
            self.links.dedup_by_key(|&mut (link, _)| link);
        }
    }
}

/// A model with the profiles of some text's words.
pub struct Linker<'a> {
    pub(crate) aligner: &'a Aligner,
    /// By model, side and the text's word id.
    pub(crate) profiles: Vec<[Vec<Profile>; 2]>,
    /// By side and the text's word id, if the model refines its links.
    pub(crate) cues: Option<[Vec<Cues>; 2]>,
}

impl Aligner {
    pub fn linker(&self, words: [&Vocabulary; 2]) -> Linker<'_> {
        let profiles = self.models.iter().map(|model| {
            [0, 1].map(|side| {
                let ids = (0..words[side].len() as WordId).into_par_iter().with_min_len(WORDS_PER_TASK);
                ids.map(|id| Profile::new(&model.lexicon, side, self.forms[side].look_up(&words[side][id])))
                    .collect()
            })
        });
        let profiles: Vec<[Vec<_>; 2]> = profiles.collect();
        let cues = self.breaks.as_ref().map(|breaks| {
            [0, 1].map(|side| {
                let (lexicon, breaks) = (&self.models[0].lexicon, &breaks[side]);
                let known = profiles[0][side].par_iter().enumerate().with_min_len(WORDS_PER_TASK);
                known
                    .map(|(id, profile)| {
                        Cues::new(&words[side][id as WordId], profile, lexicon, side, breaks)
                    })
                    .collect()
            })
        });
        Linker { aligner: self, profiles, cues }
    }

    pub fn link_corpus(
        &self,
        corpus: &Corpus,
        linking: Linking,
        progress: &Progress,
    ) -> Result<Ragged<Link>> {
        let linker = self.linker([&corpus.source_words, &corpus.target_words]);
        let mut links = Ragged::default();
        progress.begin("aligning", corpus.len());
        for chunk in corpus.chunks() {
            for alignment in linker.link(&*chunk?, &Ragged::default(), linking, progress)? {
                links.push(alignment.links.into_iter().map(|(link, _)| link));
            }
        }
        Ok(links)
    }
}

impl Linker<'_> {
    /// `forced` has a row for each pair, or no rows, and its links are inside their pairs.
    pub fn link(
        &self,
        chunk: &Chunk,
        forced: &Ragged<Link>,
        linking: Linking,
        progress: &Progress,
    ) -> Result<Vec<Alignment>> {
        let (level, refined_threshold) = (Level::new(), self.refined_threshold(linking)?);
        let link = |(inference, refinement): &mut (Inference, Refinement), index: usize| {
            let (pair, forced) = (chunk.pair(index), forced.get(index).unwrap_or_default());
            let mut alignment = Alignment::default();
            if self.aligner.settings.can_align([pair.source.len(), pair.target.len()]) {
                alignment = dispatch!(level, simd => {
                    let score = self.infer(simd, pair, forced, inference);
                    let links = if let Some(threshold) = refined_threshold {
                        let mut links = self.refine(simd, pair, inference, refinement);
                        links.retain(|&(_, probability)| probability > threshold);
                        links
                    } else {
                        select(simd, inference, linking, &self.aligner.settings)
                    };
                    Alignment { links, score: Some(score) }
                });
            }
            alignment.force(forced);
            progress.advance(1).map(|()| alignment)
        };
        let pairs = (0..chunk.len()).into_par_iter().with_min_len(PAIRS_PER_TASK);
        pairs.map_init(Default::default, link).collect()
    }

    fn corpus_words(&self) -> f32 {
        self.aligner.models[0].lexicon.overall[0].occurrences
    }

    /// The threshold for refined links, if those are what `linking` selects.
    fn refined_threshold(&self, linking: Linking) -> Result<Option<f32>> {
        match (linking.selection, self.cues.is_some()) {
            (Some(Selection::Refined), false) => Err(Error::Input(
                "only a joint aligner trained by ssmt 0.6 or later has refined links; select posterior"
                    .into(),
            )),
            (Some(Selection::Refined) | None, true) => {
                Ok(Some(linking.threshold.unwrap_or(refinement::THRESHOLD.at(self.corpus_words()))))
            }
            _ => Ok(None),
        }
    }

    /// The plausible links with their refined probabilities, or none if the model does not refine.
    #[inline(always)]
    pub(crate) fn refine<S: Simd>(
        &self,
        simd: S,
        pair: Pair,
        inference: &mut Inference,
        refinement: &mut Refinement,
    ) -> Vec<(Link, f32)> {
        let Some(cues) = &self.cues else { return Vec::new() };
        let words = [(0, pair.source), (1, pair.target)]
            .map(|(side, ids)| ids.iter().map(|&id| &cues[side][id as usize]).collect::<Vec<_>>());
        refinement.run(simd, inference, [&words[0], &words[1]], self.corpus_words())
    }

    /// Leaves both directions' posteriors in `inference`, and returns the pair's score.
    #[inline(always)]
    fn infer<S: Simd>(&self, simd: S, pair: Pair, forced: &[Link], inference: &mut Inference) -> f32 {
        let method = self.aligner.settings.method;
        let models = self.aligner.models.iter().zip(&self.profiles);
        for ((model, profiles), sides) in models.zip(method.emitted_sides()) {
            let words = |side: usize, ids: &[WordId]| {
                ids.iter().map(|&id| &profiles[side][id as usize]).collect::<Vec<_>>()
            };
            inference.run(simd, model, sides, [&words(0, pair.source), &words(1, pair.target)], forced);
        }
        if method == Method::Joint {
            inference.agree(simd);
        }
        inference.score()
    }
}

#[inline(always)]
pub(crate) fn select<S: Simd>(
    simd: S,
    inference: &mut Inference,
    linking: Linking,
    settings: &Settings,
) -> Vec<(Link, f32)> {
    let (selection, threshold) = linking.rule(settings.method);
    let mut links = Vec::with_capacity(inference.posteriors[0].rows() + 8);
    match selection {
        Selection::Posterior | Selection::Refined => {
            let mean = inference.mean(simd);
            for row in 0..mean.rows() {
                let keep = |column: usize, posterior| links.push(([row as u32, column as u32], posterior));
                mean.above(simd, row, threshold.unwrap_or(posterior_threshold(settings)), keep);
            }
        }
        Selection::Forward => links = best_links(simd, inference, 1, threshold),
        Selection::Reverse => links = best_links(simd, inference, 0, threshold),
        Selection::Heuristic(heuristic) => {
            let one_way = |side| -> Vec<Link> {
                best_links(simd, inference, side, threshold).into_iter().map(|(link, _)| link).collect()
            };
            links.extend(symmetrize(&one_way(1), &one_way(0), heuristic).into_iter().map(|link| {
                let posterior = |side: usize| {
                    inference.posteriors[side].row(link[side] as usize)[link[1 - side] as usize]
                };
                (link, (posterior(0) + posterior(1)).min(2.0) / 2.0)
            }));
        }
    }
    links
}

#[inline(always)]
fn best_links<S: Simd>(
    simd: S,
    inference: &Inference,
    side: usize,
    threshold: Option<f32>,
) -> Vec<(Link, f32)> {
    let posteriors = &inference.posteriors[side];
    let mut links = Vec::with_capacity(posteriors.rows());
    for row in 0..posteriors.rows() {
        let (sum, column, best) = posteriors.summary(simd, row);
        if best > threshold.unwrap_or(1.0 - sum) {
            let mut link = [row as u32, column as u32];
            link.swap(0, side);
            links.push((link, best.min(1.0)));
        }
    }
    links.sort_unstable_by_key(|&(link, _)| link);
    links
}
