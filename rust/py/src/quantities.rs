use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use ssmt_quantity::Quantities;

use crate::convert::{Pairs, borrowed, from_json};
use crate::job::Job;
use crate::translator::Translator;

#[pyfunction]
pub fn guess_language(py: Python, lines: Vec<PyBackedStr>) -> Option<(&'static str, bool)> {
    py.detach(|| ssmt_quantity::guess_language(&borrowed(&lines)))
}

#[pyfunction]
pub fn with_quantities(
    py: Python,
    job: &Job,
    model: &Translator,
    pairs: Pairs,
    locales: &str,
) -> PyResult<Translator> {
    let locales = from_json(locales)?;
    let quantities =
        job.run(py, |_| Ok(Arc::new(pairs.with(|lines, _| Quantities::learn(lines, locales)))))?;
    Ok(Translator(ssmt_translate::Translator { quantities, ..model.0.clone() }))
}
