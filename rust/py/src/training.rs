use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::aligner::Links;
use crate::convert::{borrowed, from_json, pair_weights, tokenizer};
use crate::job::Job;
use crate::translator::Translator;

/// Phrase extraction needs the whole corpus in memory, so nothing is gained by spilling it.
const NO_BUDGET: usize = usize::MAX;

#[pyclass(module = "ssmt._core")]
pub struct TrainingData(pub ssmt_translate::TrainingData);

#[pymethods]
impl TrainingData {
    #[new]
    fn new(tokenized: bool) -> Self {
        Self(ssmt_translate::TrainingData::new(tokenizer(tokenized), NO_BUDGET))
    }

    #[staticmethod]
    fn extending(model: &Translator) -> Self {
        Self(ssmt_translate::TrainingData::extending(&model.0, NO_BUDGET))
    }

    fn add_pairs(
        &mut self,
        py: Python,
        job: &Job,
        sources: Vec<PyBackedStr>,
        targets: Vec<PyBackedStr>,
        weights: Option<Vec<f32>>,
    ) -> PyResult<()> {
        let weights = pair_weights(sources.len(), targets.len(), weights)?;
        job.run(py, |_| self.0.add_pairs(&borrowed(&sources), &borrowed(&targets), weights))
    }

    fn add_target_text(&mut self, py: Python, job: &Job, lines: Vec<PyBackedStr>) -> PyResult<()> {
        job.run(py, |_| {
            self.0.add_target_text(&borrowed(&lines));
            Ok(())
        })
    }

    fn align(&self, py: Python, job: &Job, settings: &str, threshold: f32) -> PyResult<Links> {
        let settings = from_json(settings)?;
        job.run(py, |progress| {
            let corpus = &self.0.corpus;
            let aligner = ssmt_align::train(corpus, settings, progress)?;
            let profiles = aligner.profiles([&corpus.source_words, &corpus.target_words]);
            let mut links = ssmt_base::Ragged::default();
            for chunk in corpus.chunks() {
                for row in aligner.align(&profiles, &*chunk?, threshold, progress)?.iter() {
                    links.push(row.iter().map(|link| link.0));
                }
            }
            Ok(Links(links))
        })
    }

    fn train(
        &self,
        py: Python,
        job: &Job,
        links: &Links,
        held_out: Vec<usize>,
        settings: &str,
    ) -> PyResult<Translator> {
        let settings = from_json(settings)?;
        job.run(py, |progress| self.0.train(&links.0, &held_out, settings, progress)).map(Translator)
    }

    fn retrain(&self, py: Python, job: &Job, model: &Translator, links: &Links) -> PyResult<Translator> {
        job.run(py, |progress| self.0.retrain(&model.0, &links.0, progress)).map(Translator)
    }
}

#[pyclass(module = "ssmt._core")]
pub struct Tuning(ssmt_translate::Tuning);

#[pymethods]
impl Tuning {
    #[new]
    fn new(
        py: Python,
        job: &Job,
        model: &Translator,
        sources: Vec<PyBackedStr>,
        references: Vec<Vec<PyBackedStr>>,
    ) -> PyResult<Self> {
        let references: Vec<_> = references.iter().map(|lines| borrowed(lines)).collect();
        job.run(py, |_| ssmt_translate::Tuning::new(&model.0, &borrowed(&sources), &references)).map(Self)
    }

    /// The BLEU of the best translations, and how many candidates are new.
    fn decode(&mut self, py: Python, job: &Job, weights: Vec<f32>, count: usize) -> PyResult<(f64, usize)> {
        job.run(py, |progress| self.0.decode(&weights, count, progress)).map(|added| (added.bleu, added.new))
    }

    fn optimize(
        &self,
        py: Python,
        job: &Job,
        optimizer: &str,
        weights: Vec<f32>,
        seed: u64,
    ) -> PyResult<Vec<f32>> {
        let optimizer = from_json(&format!("{optimizer:?}"))?;
        job.run(py, |progress| self.0.optimize(optimizer, &weights, seed, progress))
    }
}
