use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::convert::borrowed;
use crate::job::Job;

/// Each hypothesis comes with its references.
#[pyfunction]
pub fn bleu_statistics(
    py: Python,
    job: &Job,
    lines: Vec<(PyBackedStr, Vec<PyBackedStr>)>,
) -> PyResult<Vec<Vec<u32>>> {
    job.run(py, |_| {
        Ok(lines
            .par_iter()
            .map(|(line, others)| ssmt_tune::bleu_statistics(line, &borrowed(others)))
            .collect())
    })
}

/// Each hypothesis comes with one reference.
#[pyfunction]
pub fn chrf_statistics(
    py: Python,
    job: &Job,
    lines: Vec<(PyBackedStr, PyBackedStr)>,
) -> PyResult<Vec<Vec<u32>>> {
    job.run(py, |_| {
        Ok(lines.par_iter().map(|(line, other)| ssmt_tune::chrf_statistics(line, other)).collect())
    })
}
