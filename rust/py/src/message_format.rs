//! ICU messages, which a catalogue splits into their cases before it splits them into lines.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use ssmt_text::message_format::{Part, parts};

/// The start and end, in bytes of UTF-8, of each part that is not prose, and whether it is a value.
#[pyfunction]
pub fn message_format_parts(text: PyBackedStr) -> Vec<(usize, usize, bool)> {
    parts(&text).into_iter().map(|Part { bytes, is_value }| (bytes.start, bytes.end, is_value)).collect()
}
