use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::convert::{self, Pairs, borrowed, from_json, from_name};
use crate::job::Job;
use crate::links::Links;
use crate::translator::Translator;

#[pyclass(module = "ssmt._core")]
pub struct TrainingData(pub ssmt_translate::TrainingData);

#[pymethods]
impl TrainingData {
    #[new]
    fn new(tokenizer: &str) -> PyResult<Self> {
        Ok(Self(ssmt_translate::TrainingData::new(convert::tokenizer(tokenizer)?)))
    }

    #[staticmethod]
    fn extending(model: &Translator) -> Self {
        Self(ssmt_translate::TrainingData::extending(&model.0))
    }

    fn add_pairs(&mut self, py: Python, job: &Job, pairs: Pairs) -> PyResult<()> {
        job.run(py, |_| pairs.with(|lines, weights| self.0.add_pairs(lines, weights)))
    }

    fn add_dictionary(&mut self, py: Python, job: &Job, pairs: Pairs) -> PyResult<()> {
        job.run(py, |_| {
            pairs.with(|lines, weights| self.0.add_dictionary(lines, weights));
            Ok(())
        })
    }

    fn add_target_text(&mut self, py: Python, job: &Job, lines: Vec<PyBackedStr>) -> PyResult<()> {
        job.run(py, |_| {
            self.0.add_target_text(&borrowed(&lines));
            Ok(())
        })
    }

    #[getter]
    fn tokenizer(&self) -> String {
        self.0.tokenizer.to_string()
    }

    #[getter]
    fn sizes(&self) -> [usize; 3] {
        self.0.sizes()
    }

    fn merge_repeats(&mut self, py: Python, job: &Job, count: usize) -> PyResult<Vec<usize>> {
        job.run(py, |_| self.0.merge_repeats(count))
    }

    fn overlap(
        &self,
        py: Python,
        job: &Job,
        sources: Vec<PyBackedStr>,
        references: Vec<Vec<PyBackedStr>>,
    ) -> PyResult<(Vec<usize>, f64)> {
        let references: Vec<_> = references.iter().map(|lines| borrowed(lines)).collect();
        job.run(py, |_| self.0.overlap(&borrowed(&sources), &references))
    }

    fn overlong_and_singletons(&self, py: Python, job: &Job) -> PyResult<(Vec<usize>, f64)> {
        job.run(py, |_| self.0.overlong_and_singletons())
    }

    /// The first pairs keep their `given` links.
    fn align(&self, py: Python, job: &Job, method: &str, given: &Links) -> PyResult<Links> {
        let method = from_name(method)?;
        let found = job.run(py, |progress| self.0.align(method, ssmt_translate::LINK_THRESHOLD, progress))?;
        let rows = given.0.iter().chain(found.iter().skip(given.0.len()));
        Ok(Links(rows.map(|links| links.iter().copied()).collect()))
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

    /// The pairs from `first_synthetic` on are machine translations.
    fn with_synthetic_pairs(
        &self,
        py: Python,
        job: &Job,
        model: &Translator,
        links: &Links,
        held_out: Vec<usize>,
        first_synthetic: usize,
    ) -> PyResult<Translator> {
        job.run(py, |progress| {
            self.0.with_synthetic_pairs(&model.0, &links.0, &held_out, first_synthetic, progress)
        })
        .map(Translator)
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

    /// The best translations' score by the tuning metric, their BLEU, and how many candidates are new.
    fn decode(
        &mut self,
        py: Python,
        job: &Job,
        weights: Vec<f32>,
        count: usize,
        beam: Option<usize>,
    ) -> PyResult<(f64, f64, usize)> {
        job.run(py, |progress| self.0.decode(&weights, count, beam, progress))
            .map(|added| (added.score, added.bleu, added.new))
    }

    fn optimize(
        &self,
        py: Python,
        job: &Job,
        optimizer: &str,
        weights: Vec<f32>,
        seed: u64,
    ) -> PyResult<Vec<f32>> {
        let optimizer = from_name(optimizer)?;
        job.run(py, |progress| self.0.optimize(optimizer, &weights, seed, progress))
    }
}
