use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ssmt_base::ModelWriter;

use crate::convert::to_python;
use crate::job::Job;

#[pyclass(frozen, module = "ssmt._core")]
pub struct ModelFile(pub ssmt_base::ModelFile);

#[pymethods]
impl ModelFile {
    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        ssmt_base::ModelFile::open(&path).map(Self).map_err(to_python)
    }

    #[staticmethod]
    fn from_bytes(data: &[u8]) -> PyResult<Self> {
        ssmt_base::ModelFile::from_bytes(data).map(Self).map_err(to_python)
    }

    fn deferring(&self) -> Option<Self> {
        self.0.has_page_checksums().then(|| Self(self.0.deferring()))
    }

    fn check(&self) -> PyResult<()> {
        self.0.check().map_err(to_python)
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    #[getter]
    fn kind(&self) -> &str {
        self.0.kind()
    }
}

/// Hands a model's bytes to a Python `write` function, on the caller's thread.
pub fn write_model<'a>(
    job: &Job,
    write: &Bound<PyAny>,
    writer: impl FnOnce() -> ModelWriter<'a> + Send,
) -> PyResult<()> {
    let py = write.py();
    job.run(py, |_| Ok(writer()))?.write(|bytes| {
        write.call1((PyBytes::new(py, bytes),))?;
        py.check_signals()
    })
}
