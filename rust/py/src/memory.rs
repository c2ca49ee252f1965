use pyo3::prelude::*;
use ssmt_base::memory::{Allocator, Cap};

use crate::convert::to_python;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[pyclass(unsendable, module = "ssmt._core")]
pub struct MemoryCap(Option<Cap>);

#[pymethods]
impl MemoryCap {
    #[new]
    fn new(megabytes: usize) -> PyResult<Self> {
        Ok(Self(Some(Cap::new(megabytes).map_err(to_python)?)))
    }

    fn close(&mut self) {
        self.0.take();
    }
}
