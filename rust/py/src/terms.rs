use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use ssmt_terms::Entry;

use crate::aligner::AlignedBatch;
use crate::convert::{self, Pairs, borrowed, from_json};
use crate::job::Job;
use crate::translator::Translator;

#[pyclass(module = "ssmt._core")]
pub struct Concordance(ssmt_terms::Concordance);

#[pymethods]
impl Concordance {
    #[new]
    fn new(tokenizer: &str) -> PyResult<Self> {
        Ok(Self(ssmt_terms::Concordance::new(convert::tokenizer(tokenizer)?)))
    }

    #[staticmethod]
    fn of_translator(py: Python, job: &Job, model: &Translator) -> PyResult<Self> {
        job.run(py, |progress| ssmt_terms::Concordance::of_translator(&model.0, progress)).map(Self)
    }

    /// `aligned` must be these pairs, split by this object's tokeniser.
    fn add_pairs(&mut self, py: Python, job: &Job, pairs: Pairs, aligned: &AlignedBatch) -> PyResult<()> {
        job.run(py, |_| {
            let links =
                aligned.batch.alignments.iter().map(|one| one.links.iter().map(|link| link.0).collect());
            pairs.with(|lines, weights| self.0.add_pairs(lines, links.collect(), &weights));
            Ok(())
        })
    }

    fn add_general_text(&mut self, py: Python, job: &Job, lines: Vec<PyBackedStr>) -> PyResult<()> {
        job.run(py, |_| {
            self.0.add_general_text(&borrowed(&lines));
            Ok(())
        })
    }

    fn terms(&self, py: Python, job: &Job, settings: &str) -> PyResult<Vec<Entry>> {
        let settings = from_json(settings)?;
        job.run(py, |progress| self.0.terms(settings, progress))
    }
}
