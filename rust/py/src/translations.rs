use pyo3::prelude::*;
use ssmt_align::Translation;

use crate::aligner::{AlignedBatch, Aligner};
use crate::convert::from_json;
use crate::job::Job;
use crate::translator::Translator;

#[pyclass(module = "ssmt._core")]
pub struct LinkCounts(ssmt_align::LinkCounts);

#[pymethods]
impl LinkCounts {
    #[new]
    fn new() -> Self {
        Self(Default::default())
    }

    #[staticmethod]
    fn of_model(py: Python, job: &Job, model: &Aligner) -> PyResult<Self> {
        job.run(py, |progress| ssmt_align::LinkCounts::of_model(&model.base, progress)).map(Self)
    }

    #[staticmethod]
    fn of_translator(py: Python, job: &Job, model: &Translator) -> PyResult<Self> {
        let mut counts = ssmt_align::LinkCounts::default();
        job.run(py, |_| {
            ssmt_terms::word_translations(&model.0, |words, count| counts.add_words(words, count.into()));
            Ok(())
        })?;
        Ok(Self(counts))
    }

    fn add(&mut self, py: Python, job: &Job, aligned: &AlignedBatch, weights: Vec<f64>) -> PyResult<()> {
        job.run(py, |progress| self.0.add(&aligned.batch, &weights, progress))
    }

    /// Takes the counts, and leaves this object empty.
    fn finish(&mut self, py: Python, job: &Job) -> PyResult<Translations> {
        job.run(py, |_| Ok(Translations(std::mem::take(&mut self.0).finish())))
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct Translations(ssmt_align::Translations);

#[pymethods]
impl Translations {
    fn sources(&self) -> Vec<&str> {
        self.0.sources()
    }

    fn of(&self, source: &str, pruning: &str) -> PyResult<Vec<Translation<'_>>> {
        Ok(self.0.of(source, from_json(pruning)?))
    }
}
