//! EM over a corpus.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use ssmt_base::{Corpus, Error, Link, Pair, Progress, Ragged, Result, WordId, check_links};

use crate::accumulator::{Accumulator, Events};
use crate::aligner::Aligner;
use crate::breaks::{BreakCounter, Breaks};
use crate::budget::Budget;
use crate::counts::Counts;
use crate::dictionary::Dictionary;
use crate::expectation::Expectation;
use crate::forms::{Form, Forms};
use crate::ibm4;
use crate::inference::Inference;
use crate::parameters::{Parameters, WordOrder};
use crate::profile::Profile;
use crate::schedule::{self, FINAL_DISCOUNT, Pass};
use crate::settings::{Method, Settings, Sides};

/// A parallel task takes this many cells (source words times target words), so its events stay in cache.
const CELLS_PER_TASK: usize = 1 << 15;
/// Events are summed after this many tasks, which bounds the memory that they take.
const TASKS_PER_BATCH: usize = 96;

/// What to train on.
pub struct Training<'a> {
    pub corpus: &'a Corpus,
    pub settings: Settings,
    pub dictionary: &'a Dictionary,
    /// Links known to be right: a row for each pair, or no rows.
    pub forced: &'a Ragged<Link>,
    /// A model to update. Its method must be that of `settings`.
    pub start: Option<&'a Aligner>,
    /// Training stops with an error if the model outgrows this.
    pub model_bytes: usize,
}

/// The corpus's words, as the model knows them.
struct CorpusWords {
    /// By side and the corpus's id.
    ids: [Vec<WordId>; 2],
    /// By side and the model's id.
    forms: [Vec<Form>; 2],
}

fn cells(pair: &Pair) -> usize {
    pair.source.len() * pair.target.len()
}

impl Training<'_> {
    /// The model's words, the counts that each of its models starts from, and the corpus's words.
    fn prepare(&self, progress: &Progress) -> Result<(Arc<[Forms; 2]>, Vec<Counts>, CorpusWords)> {
        let mut forms = self.start.map(|start| (*start.forms).clone()).unwrap_or_default();
        let [source, target] = &mut forms;
        let ids = rayon::join(|| self.learn(0, source, progress), || self.learn(1, target, progress));
        let priors = (0..self.settings.method.emitted_sides().len())
            .map(|model| {
                let earlier = self.start.map(|start| start.models[model].counts.clone());
                self.dictionary.added_to(&earlier.unwrap_or_default(), &mut forms)
            })
            .collect();
        let known = CorpusWords { ids: [ids.0?, ids.1?], forms: forms.each_ref().map(Forms::all) };
        Ok((Arc::new(forms), priors, known))
    }

    pub fn run(&self, progress: &Progress) -> Result<Aligner> {
        if let Some(start) = self.start.filter(|start| start.settings.chosen.is_some()) {
            return self.one_pass(start, false, progress)?.supervised();
        }
        if matches!(self.settings.method, Method::Mixture | Method::Emd) {
            return Err(Error::Input("the mixture and EMD need labelled pairs; give some".into()));
        }
        let (forms, mut priors, known) = self.prepare(progress)?;
        let models = self.settings.method.emitted_sides();
        let passes = schedule::passes(self.settings.method, self.check_corpus()?, self.start.is_some());
        if self.settings.method == Method::Ibm4 && self.start.is_none() {
            let classes = self.word_classes(&known, progress)?;
            for (prior, sides) in priors.iter_mut().zip(models) {
                prior.ibm4 = Some(ibm4::Counts::new(sides[0], classes.clone()));
            }
        }
        let reads: f64 = passes.iter().map(|pass| pass.share).sum();
        progress.begin("training the aligner", (reads * (self.corpus.len() * models.len()) as f64) as usize);
        let train = |(&sides, prior): (&Sides, &Counts)| {
            let (mut counts, mut budget) = (prior.clone(), self.budget(&known));
            for pass in &passes {
                let parameters = Parameters::estimate(counts, &known.forms, pass.order, pass.discount)?;
                let is_tentative = pass.is_tentative;
                let expectation =
                    Expectation { parameters: &parameters, sides, is_tentative, is_labelled: false };
                counts = self.count(pass, expectation, &known, prior, &mut budget, progress)?;
            }
            Parameters::estimate(counts, &known.forms, passes[passes.len() - 1].order, FINAL_DISCOUNT)
        };
        let models = models.iter().zip(&priors).map(train).collect::<Result<_>>()?;
        let pairs = self.corpus.len() + self.start.map_or(0, |start| start.pairs);
        let breaks = self.count_breaks(&forms, &known, progress)?;
        Ok(Aligner { settings: self.settings, pairs, forms, models, gold: Vec::new(), guide: None, breaks })
    }

    /// An update adds to its model's counts, and gives none to a model that has none.
    fn count_breaks(
        &self,
        forms: &[Forms; 2],
        known: &CorpusWords,
        progress: &Progress,
    ) -> Result<Option<[Breaks; 2]>> {
        let empty = (self.settings.method == Method::Joint).then(Default::default);
        let Some(earlier) = self.start.map_or(empty, |start| start.breaks.clone()) else { return Ok(None) };
        let mut counters = [0, 1].map(|side| BreakCounter::new(forms[side].words().iter(), &earlier[side]));
        for chunk in self.corpus.chunks() {
            let chunk = chunk?;
            counters.par_iter_mut().enumerate().for_each(|(side, counter)| {
                for pair in
                    (0..chunk.len()).map(|index| chunk.pair(index)).filter(|pair| self.is_usable(pair))
                {
                    let words = [pair.source, pair.target][side].iter();
                    counter.add(words.map(|&word| known.ids[side][word as usize]), pair.weight);
                }
            });
            progress.check()?;
        }
        Ok(Some(counters.map(BreakCounter::finish)))
    }

    /// Runs one E-step and M-step from `start`, an IBM model 4, and adds the new counts to its own.
    pub(crate) fn one_pass(
        &self,
        start: &Aligner,
        is_labelled: bool,
        progress: &Progress,
    ) -> Result<Aligner> {
        let (forms, priors, known) = self.prepare(progress)?;
        self.check_corpus()?;
        progress.begin("training the aligner", self.corpus.len() * priors.len());
        // Gold links are not discounted, since one occurrence is reliable.
        let discount = if is_labelled { 0.0 } else { FINAL_DISCOUNT };
        let pass = Pass::main(WordOrder::Cepts, 1.0, discount);
        let train = |((parameters, &sides), prior)| {
            let expectation = Expectation { parameters, sides, is_tentative: false, is_labelled };
            let counts = self.count(&pass, expectation, &known, prior, &mut self.budget(&known), progress)?;
            Parameters::estimate(counts, &known.forms, pass.order, pass.discount)
        };
        let directions = start.models.iter().zip(start.settings.method.emitted_sides());
        let models = directions.zip(&priors).map(train).collect::<Result<_>>()?;
        let settings =
            Settings { method: start.settings.method, chosen: start.settings.chosen, ..self.settings };
        let pairs = self.corpus.len() + start.pairs;
        Ok(Aligner { settings, pairs, forms, models, gold: start.gold.clone(), guide: None, breaks: None })
    }

    fn word_classes(&self, known: &CorpusWords, progress: &Progress) -> Result<[ibm4::Classes; 2]> {
        let learn = |side: usize| {
            let words = (side, &known.ids[side][..], known.forms[side].len());
            ibm4::Classes::learn(self.corpus, |pair| self.is_usable(pair), words, progress)
        };
        let (source, target) = rayon::join(|| learn(0), || learn(1));
        Ok([source?, target?])
    }

    /// Adds a side's words to `forms`, most frequent first, and returns their ids there.
    fn learn(&self, side: usize, forms: &mut Forms, progress: &Progress) -> Result<Vec<WordId>> {
        let words = [&self.corpus.source_words, &self.corpus.target_words][side];
        let mut ids = vec![0; words.len()];
        for word in self.corpus.words_by_frequency(side, 0)? {
            ids[word as usize] = forms.learn(&words[word]);
            progress.check()?;
        }
        Ok(ids)
    }

    fn is_usable(&self, pair: &Pair) -> bool {
        pair.weight > 0.0 && self.settings.can_align([pair.source.len(), pair.target.len()])
    }

    /// Checks the forced links against the corpus, and returns the number of cells to train on.
    fn check_corpus(&self) -> Result<f64> {
        if !self.forced.is_empty() {
            check_links::count(self.forced.len(), self.corpus.len())?;
        }
        let (mut total, mut first) = (0, 0);
        for chunk in self.corpus.chunks() {
            let chunk = chunk?;
            check_links::bounds(&chunk, (first..self.forced.len()).map(|index| &self.forced[index]), first)?;
            let pairs = (0..chunk.len()).map(|index| chunk.pair(index));
            total += pairs.filter(|pair| self.is_usable(pair)).map(|pair| cells(&pair)).sum::<usize>();
            first += chunk.len();
        }
        Ok(total as f64)
    }

    /// The E-step.
    fn count(
        &self,
        pass: &Pass,
        expectation: Expectation,
        known: &CorpusWords,
        prior: &Counts,
        budget: &mut Budget,
        progress: &Progress,
    ) -> Result<Counts> {
        let lexicon = &expectation.parameters.lexicon;
        let profiles: [Vec<_>; 2] = [0, 1].map(|side| {
            known.forms[side].par_iter().map(|&form| Profile::new(lexicon, side, form)).collect()
        });
        let level = Level::new();
        let observe = |inference: &mut Inference, (pairs, events): (&&[(usize, Pair)], &mut Events)| {
            events.clear();
            let mut words = [Vec::new(), Vec::new()];
            for (index, pair) in *pairs {
                for (side, ids) in [pair.source, pair.target].into_iter().enumerate() {
                    words[side].clear();
                    words[side]
                        .extend(ids.iter().map(|&id| &profiles[side][known.ids[side][id as usize] as usize]));
                }
                let observed =
                    ([&words[0][..], &words[1]], self.forced.get(*index).unwrap_or_default(), pair.weight);
                dispatch!(level, simd => expectation.observe(simd, observed, inference, events));
            }
            progress.advance(pairs.len())
        };

        let words = known.forms.each_ref().map(Vec::len);
        let mut accumulator = Accumulator::new(words, prior);
        let mut runs: Vec<_> = std::iter::repeat_with(Events::default).take(TASKS_PER_BATCH).collect();
        let mut first = 0;
        for chunk in self.corpus.chunks() {
            let chunk = chunk?;
            let numbered = (0..chunk.len()).map(|index| (first + index, chunk.pair(index)));
            let pairs: Vec<_> =
                numbered.filter(|(index, pair)| pass.reads(*index) && self.is_usable(pair)).collect();
            for tasks in split_into_tasks(&pairs).chunks(TASKS_PER_BATCH) {
                tasks.par_iter().zip(&mut runs).try_for_each_init(Inference::default, observe)?;
                accumulator.add(&runs[..tasks.len()]);
            }
            first += chunk.len();
            if pass.is_opening {
                budget.note_opening(accumulator.distinct_pairs());
            } else {
                let read = pass.share * first as f64 / self.corpus.len() as f64;
                budget.check(accumulator.distinct_pairs(), read, first == self.corpus.len())?;
            }
        }
        Ok(accumulator.finish())
    }

    fn budget(&self, known: &CorpusWords) -> Budget {
        Budget::new(self.model_bytes, known.forms.iter().map(Vec::len).sum())
    }
}

fn split_into_tasks<'a>(pairs: &'a [(usize, Pair<'a>)]) -> Vec<&'a [(usize, Pair<'a>)]> {
    let mut size = 0;
    let ends_task = |(_, pair): &(usize, Pair)| {
        size = if size >= CELLS_PER_TASK { 0 } else { size } + cells(pair);
        size >= CELLS_PER_TASK
    };
    pairs.split_inclusive(ends_task).collect()
}
