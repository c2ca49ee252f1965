use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use ssmt_base::{Link, Ragged, check_links};

use crate::aligner::AlignedBatch;
use crate::convert::{borrowed, from_name, to_python};
use crate::job::Job;

/// The links of many pairs, kept in the core.
#[pyclass(module = "ssmt._core")]
pub struct Links(pub Ragged<Link>);

#[pymethods]
impl Links {
    #[new]
    fn new() -> Self {
        Self(Ragged::default())
    }

    fn append(&mut self, mut links: Vec<Link>) {
        links.sort_unstable();
        links.dedup();
        self.0.push(links);
    }

    fn extend(&mut self, aligned: &AlignedBatch) {
        for alignment in &aligned.batch.alignments {
            self.0.push(alignment.links.iter().map(|&(link, _)| link));
        }
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

#[pyfunction]
pub fn check_bounds(links: Vec<Link>, lengths: [usize; 2], number: usize) -> PyResult<()> {
    check_links::of_pair(&links, lengths, number).map_err(to_python)
}

#[pyfunction]
pub fn symmetrize(first: Vec<Link>, second: Vec<Link>, heuristic: &str) -> PyResult<Vec<(u32, u32)>> {
    Ok(ssmt_align::symmetrize(&first, &second, from_name(heuristic)?).into_iter().map(Into::into).collect())
}

#[pyfunction]
pub fn merge_pharaoh(
    py: Python,
    job: &Job,
    first: Vec<PyBackedStr>,
    second: Vec<PyBackedStr>,
    heuristic: &str,
    invert: bool,
) -> PyResult<Option<String>> {
    let heuristic = from_name(heuristic)?;
    job.run(py, |_| Ok(ssmt_align::pharaoh::merge(&borrowed(&first), &borrowed(&second), heuristic, invert)))
}
