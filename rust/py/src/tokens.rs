//! Tokenisers, which Python knows by their names.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use ssmt_text::{Tokenizer, UnspacedTokens};

use crate::convert::{self, Pairs};
use crate::job::Job;

/// The tokeniser for raw text that is written as these pairs are.
#[pyfunction]
pub fn learn_tokenizer(py: Python, job: &Job, pairs: Pairs, by_characters: bool) -> PyResult<String> {
    let unspaced = if by_characters { UnspacedTokens::Characters } else { UnspacedTokens::Words };
    job.run(py, |_| Ok(pairs.with(|lines, _| Tokenizer::learn(lines, unspaced)).to_string()))
}

/// The start and end of each token of a source line or a target line, in characters.
#[pyfunction]
#[pyo3(signature = (line, tokenizer, *, is_target = false))]
pub fn token_offsets(line: PyBackedStr, tokenizer: &str, is_target: bool) -> PyResult<Vec<(usize, usize)>> {
    let tokenizer = convert::tokenizer(tokenizer)?;
    let tokens = if is_target { tokenizer.reversed() } else { tokenizer }.tokens(&line);
    Ok(tokens.into_iter().map(|token| (token.chars.start, token.chars.end)).collect())
}
