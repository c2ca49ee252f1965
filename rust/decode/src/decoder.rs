use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use ssmt_base::{Error, Progress, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::coverage::WINDOW;
use crate::derivation::{Derivation, Pieces};
use crate::features::{COPIED, DISTORTION, EXTRA, Model};
use crate::input::Input;
use crate::lattice::Lattice;
use crate::nbest::Paths;
use crate::options::{Options, PhraseFilter};
use crate::orientation::OrientationRule;
use crate::search::Search;
use crate::stateful::{MAX_STATEFUL, StatefulFeature, States};

pub const WIDEST_BEAM: usize = 100_000;
/// Extensions scored in full for each hypothesis that is kept.
const POPS_PER_HYPOTHESIS: usize = 6;
/// About what a context model takes off for each word that a jump passes.
const COST_PER_JUMPED_WORD: f32 = 0.8;
/// For a second search, when the first leaves a list short.
const WIDER_MARGIN: f64 = 5.0;
const LARGEST_WEIGHT: f32 = 1e6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// Hypotheses kept for each number of covered words. The other limits of the search grow with it.
    pub beam: usize,
    /// The longest jump between phrases, in source words.
    pub distortion_limit: usize,
    /// Translations tried for each source phrase and table.
    pub table_limit: usize,
    #[serde(default)]
    pub orientations: OrientationRule,
}

impl Default for Settings {
    fn default() -> Self {
        Self { beam: 40, distortion_limit: 6, table_limit: 20, orientations: OrientationRule::Covered }
    }
}

/// A model with its weights and settings, checked and ready.
#[derive(Clone)]
pub struct Decoder<'a> {
    pub(crate) model: Model<'a>,
    pub(crate) weights: Vec<f32>,
    /// The context model's weights for word choice and for jumps, or zeros if there is none.
    pub(crate) context_weights: [f32; 2],
    pub(crate) settings: Settings,
    pub(crate) pop_limit: usize,
    /// How far below the best an edge, or a scored hypothesis, may rank and still be kept.
    pub(crate) margin: f64,
    pub(crate) jump_estimate: f32,
    pub(crate) filter: Option<&'a dyn PhraseFilter>,
}

/// One thread's buffers and cached options, which serve one decoder.
pub struct Workspace<'a> {
    decoder: &'a Decoder<'a>,
    options: Options<'a>,
    search: Search,
    paths: Paths,
    pieces: Pieces,
}

impl<'a> Decoder<'a> {
    pub fn new(model: Model<'a>, weights: &[f32], settings: Settings) -> Result<Self> {
        let require = |holds: bool, message: String| if holds { Ok(()) } else { Err(Error::Input(message)) };
        let features = model.feature_names().len();
        require(weights.len() == features, format!("the model needs {features} weights"))?;
        require(
            weights.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT),
            format!("weights must be numbers from -{LARGEST_WEIGHT} to {LARGEST_WEIGHT}"),
        )?;
        require(
            (1..=WIDEST_BEAM).contains(&settings.beam),
            format!("the beam must be from 1 to {WIDEST_BEAM}"),
        )?;
        require(
            settings.distortion_limit <= WINDOW,
            format!("the distortion limit must be from 0 to {WINDOW}"),
        )?;
        require(settings.table_limit > 0, "the table limit must be at least 1".into())?;
        require(
            (model.factors.len()..=MAX_STATEFUL).contains(&model.stateful.len()),
            format!("a model has at most {MAX_STATEFUL} language and sequence models"),
        )?;
        // The margin follows the size of the weights, so that scaling them changes nothing.
        let usual = weights.iter().enumerate().filter(|(feature, _)| ![COPIED, EXTRA].contains(feature));
        let size = usual.map(|(_, weight)| f64::from(weight.abs())).sum::<f64>().max(1e-6);
        let beam = settings.beam as f64;
        let context_weights =
            model.context.map_or([0.0; 2], |_| model.context_features().map(|at| weights[at]));
        Ok(Self {
            model,
            weights: weights.to_vec(),
            context_weights,
            settings,
            pop_limit: POPS_PER_HYPOTHESIS * settings.beam,
            margin: size * (0.35 * beam.ln_1p() + beam / 1000.0),
            // A jump that is still to come also costs its orientations.
            jump_estimate: 2.0 * (weights[DISTORTION] - COST_PER_JUMPED_WORD * context_weights[1]).min(0.0),
            filter: None,
        })
    }

    pub fn with_filter(self, filter: &'a dyn PhraseFilter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    #[inline]
    pub(crate) fn stateful(&self) -> impl Iterator<Item = (&'a dyn StatefulFeature, f32)> {
        let weights = &self.weights[self.weights.len() - self.model.stateful.len()..];
        self.model.stateful.iter().zip(weights).map(|(&(_, feature), &weight)| (feature, weight))
    }

    pub(crate) fn finish(&self, states: &States) -> f32 {
        self.stateful().zip(states).map(|((feature, weight), &state)| weight * feature.finish(state)).sum()
    }

    pub fn workspace(&self) -> Workspace<'_> {
        Workspace {
            decoder: self,
            options: Options::default(),
            search: Search::default(),
            paths: Paths::default(),
            pieces: Pieces::default(),
        }
    }

    /// Decodes in parallel, and gives what `finish` makes of each input's index and n-best list.
    pub fn decode_all<T: Send>(
        &self,
        inputs: &[Input],
        count: usize,
        progress: &Progress,
        finish: impl Fn(usize, Vec<Derivation>) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.share_out(inputs.len(), progress, |workspace, index| {
            Ok(finish(index, workspace.decode(&inputs[index], count, progress)?))
        })
    }

    /// Does `jobs` numbered jobs in parallel, starting them in order, and gives their results.
    pub fn share_out<T: Send>(
        &self,
        jobs: usize,
        progress: &Progress,
        job: impl Fn(&mut Workspace, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        // One long task a thread, so that each keeps its cache of options.
        let next = AtomicUsize::new(0);
        let work = |_| {
            let (mut workspace, mut done) = (self.workspace(), Vec::new());
            for index in
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < jobs)
            {
                done.push((index, job(&mut workspace, index)?));
                progress.advance(1)?;
            }
            Ok(done)
        };
        let threads = rayon::current_num_threads().min(jobs);
        let parts: Vec<Vec<_>> = (0..threads).into_par_iter().map(work).collect::<Result<_>>()?;
        let mut done: Vec<_> = parts.into_iter().flatten().collect();
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}

impl Workspace<'_> {
    /// Up to `count` translations that differ in their words, best first.
    pub fn decode(&mut self, input: &Input, count: usize, progress: &Progress) -> Result<Vec<Derivation>> {
        self.options.collect(self.decoder, input, progress)?;
        let mut derivations = self.search(self.decoder, count, progress)?;
        // A sure model leaves few rivals within the margin. Those beyond it only follow, so the list starts the same.
        if let Some(last) = derivations.last().map(|last| last.score).filter(|_| derivations.len() < count) {
            let lenient = Decoder { margin: WIDER_MARGIN * self.decoder.margin, ..self.decoder.clone() };
            let mut further = self.search(&lenient, count.saturating_add(derivations.len()), progress)?;
            let listed: FxHashSet<_> = derivations.iter().map(|found| &found.words).collect();
            further.retain(|found| found.score <= last && !listed.contains(&found.words));
            derivations.append(&mut further);
            derivations.truncate(count);
        }
        Ok(derivations)
    }

    fn search(&mut self, decoder: &Decoder, count: usize, progress: &Progress) -> Result<Vec<Derivation>> {
        self.search.run(decoder, &self.options, count > 1, progress)?;
        self.paths.reset(&self.search.lattice);
        self.pieces.reset(&self.search);
        let mut derivations = Vec::new();
        while derivations.len() < count
            && let Some((score, arcs)) = self.paths.next(&self.search.lattice, &self.options, progress)?
        {
            derivations.push(self.pieces.derivation((decoder, &self.options, &self.search), arcs, score));
        }
        Ok(derivations)
    }

    /// Of the last sentence decoded. It has alternative arcs if more than one translation was asked for.
    pub fn lattice(&self) -> &Lattice {
        &self.search.lattice
    }

    /// The target words of an arc of that lattice.
    pub fn words(&self, arc: &crate::Arc) -> &[ssmt_base::WordId] {
        arc.words(&self.options)
    }
}
