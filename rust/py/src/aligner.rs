use pyo3::prelude::*;
use ssmt_base::{Link, Ragged};

#[pyclass(frozen, module = "ssmt._core")]
pub struct Aligner(pub ssmt_align::Aligner);

/// The links of a whole corpus, kept in the core.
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
}
