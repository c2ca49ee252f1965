use pyo3::prelude::*;

#[pyclass(module = "ssmt._core")]
pub struct ShiftSearch(ssmt_sentences::ShiftSearch);

#[pymethods]
impl ShiftSearch {
    #[new]
    fn new() -> Self {
        Self(Default::default())
    }

    /// Takes the lines themselves, whose lengths in characters Python already knows.
    fn add(&mut self, sources: Vec<Bound<PyAny>>, targets: Vec<Bound<PyAny>>) -> PyResult<()> {
        for (source, target) in sources.iter().zip(&targets) {
            self.0.add([source.len()?, target.len()?]);
        }
        Ok(())
    }

    /// The number of shifted pairs, the evidence for them, and the start and the offset of their main run.
    fn best(&self) -> (usize, f64, usize, isize) {
        let (path, evidence) = self.0.best();
        (path.shifted, evidence, path.main.start, path.main.offset)
    }

    fn correlation(&self) -> f64 {
        self.0.correlation()
    }
}
