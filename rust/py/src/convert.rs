use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ssmt_base::Error;
use ssmt_text::Tokenizer;

pyo3::import_exception!(ssmt.errors, InputError);
pyo3::import_exception!(ssmt.errors, ModelError);

pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::Input(message) => InputError::new_err(message),
        Error::Model(message) => ModelError::new_err(message),
        Error::Io(error) => error.into(),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
    }
}

/// Settings cross as JSON, so that their fields are named once on each side.
pub fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| InputError::new_err(format!("bad setting: {error}")))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("settings have string keys")
}

/// The variant of an enum that has this name.
pub fn from_name<T: DeserializeOwned>(name: &str) -> PyResult<T> {
    from_json(&to_json(&name))
}

pub fn borrowed(lines: &[PyBackedStr]) -> Vec<&str> {
    lines.iter().map(|line| &**line).collect()
}

pub fn floats(bytes: &PyBackedBytes) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&value| f32::from_ne_bytes(value)).collect()
}

/// A tokeniser crosses as the name that models store.
pub fn tokenizer(name: &str) -> PyResult<Tokenizer> {
    name.parse().map_err(InputError::new_err)
}

/// A batch of sentence pairs: sources, targets and perhaps weights, equally many.
pub struct Pairs {
    lines: [Vec<PyBackedStr>; 2],
    weights: Vec<f32>,
}

impl FromPyObject<'_, '_> for Pairs {
    type Error = PyErr;

    fn extract(batch: Borrowed<PyAny>) -> PyResult<Self> {
        let (sources, targets, weights): (Vec<_>, Vec<_>, Option<Vec<_>>) = batch.extract()?;
        let weights = weights.unwrap_or_else(|| vec![1.0; sources.len()]);
        if sources.len() != targets.len() || sources.len() != weights.len() {
            return Err(InputError::new_err("a batch needs a target and a weight for each source"));
        }
        Ok(Self { lines: [sources, targets], weights })
    }
}

impl Pairs {
    pub fn with<T>(&self, work: impl FnOnce([&[&str]; 2], Vec<f32>) -> T) -> T {
        work([&borrowed(&self.lines[0]), &borrowed(&self.lines[1])], self.weights.clone())
    }
}

/// Extra link features: the number of channels, and each pair's grids as the bytes of 32-bit floats.
pub struct Extras(pub ssmt_itg::Extras);

impl FromPyObject<'_, '_> for Extras {
    type Error = PyErr;

    fn extract(extras: Borrowed<PyAny>) -> PyResult<Self> {
        let (channels, pairs): (usize, Vec<PyBackedBytes>) = extras.extract()?;
        Ok(Self(ssmt_itg::Extras { channels, pairs: pairs.iter().map(floats).collect() }))
    }
}
