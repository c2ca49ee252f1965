//! Rust's reading and writing traits over Python objects, which do the opening and the compression.
//!
//! They attach to Python for each call, so they work inside [`crate::job::Job::run`]. A Python exception travels
//! inside the [`io::Error`], and [`crate::convert::to_python`] raises it again unchanged.

use std::io::{self, BufRead, Read, Write};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyIterator};

/// Extracted from an iterable of `bytes`, such as `InputFile.chunks()`.
pub struct ChunkReader {
    chunks: Py<PyIterator>,
    chunk: Vec<u8>,
    used: usize,
}

impl FromPyObject<'_, '_> for ChunkReader {
    type Error = PyErr;

    fn extract(chunks: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self { chunks: chunks.try_iter()?.unbind(), chunk: Vec::new(), used: 0 })
    }
}

impl ChunkReader {
    fn fetch(&mut self, py: Python) -> PyResult<()> {
        for chunk in self.chunks.bind(py).clone() {
            (self.chunk, self.used) = (chunk?.extract::<PyBackedBytes>()?.to_vec(), 0);
            if !self.chunk.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

impl BufRead for ChunkReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.used == self.chunk.len() {
            Python::attach(|py| self.fetch(py)).map_err(io::Error::other)?;
        }
        Ok(&self.chunk[self.used..])
    }

    fn consume(&mut self, bytes: usize) {
        self.used += bytes;
    }
}

impl Read for ChunkReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.fill_buf()?.read(buffer)?;
        self.consume(bytes);
        Ok(bytes)
    }
}

/// Extracted from a function that takes all the `bytes` it is given, such as a buffered file's `write`.
/// Every write is a Python call, so small ones need a [`io::BufWriter`].
#[derive(FromPyObject)]
pub struct CallWriter(Py<PyAny>);

impl Write for CallWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Python::attach(|py| self.0.call1(py, (PyBytes::new(py, bytes),)).map(drop))
            .map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
