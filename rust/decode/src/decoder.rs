use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use ssmt_base::{Error, Progress, Result, WordId};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::coverage::WINDOW;
use crate::derivation::{ArcOutputs, Derivation};
use crate::features::{COPIED, DISTORTION, EXTRA, Model};
use crate::input::Input;
use crate::nbest::Paths;
use crate::options::{OptionFilter, Options, PhraseFilter};
use crate::orientation::OrientationRule;
use crate::search::{Pruning, Search};
use crate::stateful::{MAX_STATEFUL, PhrasePair, StatefulFeature, States};

pub const WIDEST_BEAM: usize = 100_000;
/// This is about what the context model's jump score loses for each word that a jump passes.
const COST_PER_JUMPED_WORD: f32 = 0.8;
/// A word that is still to be jumped costs at least this share of the weights' size. Tuning can make the distortion
/// weight positive, and leave the cost of jumps to their orientations.
const LEAST_JUMP_COST: f32 = 0.025;
/// If an n-best list comes out short, the search is repeated with a beam threshold this many times wider.
const THRESHOLD_WIDENING: f64 = 5.0;
/// That search passes over the translations that are listed or score higher, but over at most this many.
const MOST_UNWANTED: usize = 1000;
/// Weights are limited to this size, so that no sum of weighted scores overflows a 32-bit float.
const LARGEST_WEIGHT: f32 = 1e6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// About the number of hypotheses kept in each stack; see `Pruning`.
    pub beam: usize,
    /// The longest jump between phrases, in source words.
    pub distortion_limit: usize,
    /// The number of translation options tried for each source phrase in each table.
    pub table_limit: usize,
    #[serde(default)]
    pub orientations: OrientationRule,
}

impl Default for Settings {
    fn default() -> Self {
        Self { beam: 40, distortion_limit: 6, table_limit: 20, orientations: OrientationRule::Covered }
    }
}

/// A model with its weights and search settings, all of which have been checked.
#[derive(Clone)]
pub struct Decoder<'a> {
    pub(crate) model: Model<'a>,
    pub(crate) weights: Vec<f32>,
    /// The context model's weights for word choice and for jumps, or zeros if there is none.
    pub(crate) context_weights: [f32; 2],
    /// See [`Model::word_features`].
    pub(crate) word_features: [usize; 2],
    pub(crate) settings: Settings,
    pub(crate) pruning: Pruning,
    pub(crate) jump_estimate: f32,
    pub(crate) filter: Option<&'a dyn PhraseFilter>,
}

/// One thread's buffers and cached translation options, for use with one decoder.
pub struct Workspace<'a> {
    pub(crate) decoder: &'a Decoder<'a>,
    pub(crate) options: Options<'a>,
    search: Search,
    paths: Paths,
    outputs: ArcOutputs,
}

impl<'a> Decoder<'a> {
    pub fn new(model: Model<'a>, weights: &[f32], settings: Settings) -> Result<Self> {
        let (Settings { beam, distortion_limit, .. }, features) = (settings, model.feature_names().len());
        let are_bounded = weights.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT);
        let stateful_fit = (model.factors.len()..=MAX_STATEFUL).contains(&model.stateful.len());
        let require = |holds: bool, message: String| if holds { Ok(()) } else { Err(Error::Input(message)) };
        require(weights.len() == features, format!("the model needs {features} weights"))?;
        require(are_bounded, format!("weights must be numbers from -{LARGEST_WEIGHT} to {LARGEST_WEIGHT}"))?;
        require((1..=WIDEST_BEAM).contains(&beam), format!("the beam must be from 1 to {WIDEST_BEAM}"))?;
        require(distortion_limit <= WINDOW, format!("the distortion limit must be from 0 to {WINDOW}"))?;
        require(settings.table_limit > 0, "the table limit must be at least 1".into())?;
        require(stateful_fit, format!("a model has at most {MAX_STATEFUL} language and sequence models"))?;
        // Features that few options have, or that are small, do not count towards the weights' size.
        let of_words = model.word_features()[0]..features - model.stateful.len();
        let counted = weights
            .iter()
            .enumerate()
            .filter(|(feature, _)| ![COPIED, EXTRA].contains(feature) && !of_words.contains(feature));
        let size = counted.map(|(_, weight)| f64::from(weight.abs())).sum::<f64>().max(1e-6);
        let context_weights =
            model.context.map_or([0.0; 2], |_| model.context_features().map(|at| weights[at]));
        let jump = weights[DISTORTION] - COST_PER_JUMPED_WORD * context_weights[1];
        // Without the context model's scores, ranks say too little to narrow the search by.
        let (pruning, least_jump_cost) = match model.context {
            Some(_) => (Pruning::adaptive(beam, size), LEAST_JUMP_COST * size as f32),
            None => (Pruning::fixed(beam, size), 0.0),
        };
        Ok(Self {
            word_features: model.word_features(),
            model,
            weights: weights.to_vec(),
            context_weights,
            settings,
            pruning,
            // The future cost of a jump is doubled, because the jump will also pay for its orientations.
            jump_estimate: (2.0 * jump).min(-least_jump_cost),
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

    /// The stateful features' states after the first words of a translation.
    pub(crate) fn states_after(&self, target: &[WordId], is_muted: bool) -> States {
        let (mut states, first_factor) =
            (States::default(), self.model.stateful.len() - self.model.factors.len());
        for (number, (feature, _)) in self.stateful().enumerate() {
            let mut symbols = Vec::new();
            match number.checked_sub(first_factor) {
                Some(at) => self.model.factors[at]
                    .symbols(PhrasePair { source: &[], target, links: &[] }, &mut symbols),
                None => symbols.extend(target),
            }
            states[number] =
                feature.extend(if is_muted { feature.muted() } else { feature.start() }, &symbols).1;
        }
        states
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
            outputs: ArcOutputs::default(),
        }
    }

    /// Decodes in parallel. `finish` gets each input's index and n-best list, and its results are returned.
    pub fn decode_all<T: Send>(
        &self,
        inputs: &[Input],
        count: usize,
        progress: &Progress,
        finish: impl Fn(usize, Vec<Derivation>) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.run_in_parallel(inputs.len(), progress, |workspace, index| {
            Ok(finish(index, workspace.decode(&inputs[index], count, progress)?))
        })
    }

    /// Runs `job` in parallel on the indices below `jobs`, starting them in order, and returns the results.
    pub fn run_in_parallel<T: Send>(
        &self,
        jobs: usize,
        progress: &Progress,
        job: impl Fn(&mut Workspace, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        // Each thread runs one long task, so that it keeps its cache of translation options.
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
    /// The n-best list: up to `count` translations that differ in their words, best first.
    pub fn decode(&mut self, input: &Input, count: usize, progress: &Progress) -> Result<Vec<Derivation>> {
        self.decode_filtered(input, None, count, progress)
    }

    /// The n-best list of the translations whose options the filter admits. A word that has no option left is copied.
    pub fn decode_filtered(
        &mut self,
        input: &Input,
        filter: Option<&dyn OptionFilter>,
        count: usize,
        progress: &Progress,
    ) -> Result<Vec<Derivation>> {
        self.options.collect(self.decoder, input, filter, progress)?;
        let mut derivations = self.search(self.decoder, count, |_| true, progress)?;
        // Few hypotheses may lie within the beam threshold. A wider search only appends to the list, so its first
        // entries do not depend on `count`.
        if let Some(last) = derivations.last().map(|last| last.score).filter(|_| derivations.len() < count) {
            let pruning = self.decoder.pruning.widened(THRESHOLD_WIDENING);
            let wider = Decoder { pruning, ..self.decoder.clone() };
            let listed: FxHashSet<_> = derivations.iter().map(|found| &found.words).collect();
            let is_further = |found: &Derivation| found.score <= last && !listed.contains(&found.words);
            let mut further = self.search(&wider, count, is_further, progress)?;
            derivations.append(&mut further);
            derivations.truncate(count);
        }
        Ok(derivations)
    }

    /// The best `count` translations that are wanted.
    fn search(
        &mut self,
        decoder: &Decoder,
        count: usize,
        is_wanted: impl Fn(&Derivation) -> bool,
        progress: &Progress,
    ) -> Result<Vec<Derivation>> {
        self.search.run(decoder, &self.options, count > 1, progress)?;
        self.paths.reset(&self.search.lattice);
        self.outputs.reset(&self.search);
        let (mut derivations, mut unwanted) = (Vec::new(), 0);
        while derivations.len() < count
            && unwanted < MOST_UNWANTED
            && let Some((score, arcs)) = self.paths.next(&self.search.lattice, &self.options, progress)?
        {
            let found = self.outputs.derivation((decoder, &self.options, &self.search), arcs, score);
            if is_wanted(&found) {
                derivations.push(found);
            } else {
                unwanted += 1;
            }
        }
        Ok(derivations)
    }
}
