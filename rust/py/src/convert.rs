use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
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

pub fn borrowed(lines: &[PyBackedStr]) -> Vec<&str> {
    lines.iter().map(|line| &**line).collect()
}

pub fn tokenizer(tokenized: bool) -> Tokenizer {
    if tokenized { Tokenizer::Whitespace } else { Tokenizer::Unicode }
}

/// The weights of a batch of pairs, whose sides must be equally long.
pub fn pair_weights(sources: usize, targets: usize, weights: Option<Vec<f32>>) -> PyResult<Vec<f32>> {
    let weights = weights.unwrap_or_else(|| vec![1.0; sources]);
    if sources != targets || weights.len() != sources {
        return Err(InputError::new_err("a batch needs a target and a weight for each source"));
    }
    Ok(weights)
}
