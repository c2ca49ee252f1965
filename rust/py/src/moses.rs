use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use ssmt_decode::{DISTORTION_PENALTY, PHRASE_PENALTY, UNKNOWN_WORD_PENALTY, WORD_PENALTY};
use ssmt_moses::{Export, Import};

use crate::convert::{borrowed, from_json, to_python};
use crate::job::Job;
use crate::streams::{CallWriter, ChunkReader};
use crate::translator::Translator;

/// The number of the first line, and the lines.
type Batch = (usize, Vec<PyBackedStr>);

#[pyclass(module = "ssmt._core")]
pub struct MosesImport(Import);

#[pymethods]
impl MosesImport {
    /// ssmt's names for Moses' four penalties, for the reordering features and for the standard table scores.
    #[staticmethod]
    fn feature_names() -> ([&'static str; 4], [[&'static str; 4]; 2], &'static [&'static str]) {
        let penalties = [UNKNOWN_WORD_PENALTY, WORD_PENALTY, PHRASE_PENALTY, DISTORTION_PENALTY];
        (penalties, ssmt_decode::reordering_names(), &ssmt_phrase::SCORE_NAMES[..4])
    }

    #[new]
    fn new(
        orientations: &str,
        distortion_limit: usize,
        table_limit: usize,
        weights: BTreeMap<String, f32>,
    ) -> PyResult<Self> {
        let orientations = from_json(orientations)?;
        let search =
            ssmt_decode::Settings { orientations, distortion_limit, table_limit, ..Default::default() };
        Ok(Self(Import::new(search, weights)))
    }

    fn read_arpa(&mut self, py: Python, job: &Job, name: &str, arpa: ChunkReader) -> PyResult<usize> {
        job.run(py, |progress| self.0.read_arpa(name, arpa, progress))
    }

    fn read_reordering(&mut self, py: Python, job: &Job, batch: Batch, spec: &str) -> PyResult<()> {
        let spec = from_json(spec)?;
        job.run(py, |_| self.0.read_reordering(&borrowed(&batch.1), batch.0, spec))
    }

    fn read_phrases(&mut self, py: Python, job: &Job, batch: Batch, spec: &str) -> PyResult<()> {
        let spec = from_json(spec)?;
        job.run(py, |_| self.0.read_phrases(&borrowed(&batch.1), batch.0, &spec))
    }

    fn end_table(&mut self, py: Python, job: &Job, spec: &str) -> PyResult<()> {
        let spec = from_json(spec)?;
        job.run(py, |progress| self.0.end_table(&spec, progress))
    }

    fn finish(&mut self) -> PyResult<Translator> {
        self.0.finish().map(Translator).map_err(to_python)
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct MosesExport(Export);

#[pymethods]
impl MosesExport {
    #[new]
    fn new(model: &Translator) -> Self {
        Self(Export::new(&model.0))
    }

    fn source_line(&self, line: &str) -> String {
        self.0.source_line(line)
    }

    fn write_language_model(&self, py: Python, job: &Job, name: &str, write: CallWriter) -> PyResult<()> {
        job.run(py, |progress| self.0.write_language_model(name, write, progress))
    }

    fn write_phrases(&self, py: Python, job: &Job, name: &str, write: CallWriter) -> PyResult<()> {
        job.run(py, |progress| self.0.write_phrases(name, write, progress))
    }

    fn write_reordering(&self, py: Python, job: &Job, sides: Vec<usize>, write: CallWriter) -> PyResult<()> {
        job.run(py, |progress| self.0.write_reordering(&sides, write, progress))
    }
}
