//! Bytes that are gathered in memory up to a limit, and past it in a temporary file that has no name.

use std::io::{BufWriter, Write};

use memmap2::Mmap;
use tempfile::{SpooledData, SpooledTempFile};

use crate::{Array, Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

pub struct Spool {
    file: BufWriter<SpooledTempFile>,
    bytes: u64,
    /// Names the contents in error messages.
    what: &'static str,
}

impl Spool {
    pub fn new(what: &'static str, memory_bytes: usize) -> Self {
        Self {
            file: BufWriter::with_capacity(BUFFER_BYTES, SpooledTempFile::new(memory_bytes)),
            bytes: 0,
            what,
        }
    }

    /// How many bytes have been appended.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes += bytes.len() as u64;
        self.file.write_all(bytes).map_err(|error| Error::no_scratch(self.what, &error))
    }

    pub fn finish(self) -> Result<Array<u8>> {
        let file = self.file.into_inner().map_err(|error| Error::no_scratch(self.what, error.error()))?;
        match file.into_inner() {
            SpooledData::InMemory(bytes) => Ok(bytes.into_inner().into()),
            // SAFETY: the file has no name, and this is its only handle.
            SpooledData::OnDisk(file) => Array::spooled(unsafe { Mmap::map(&file)? }),
        }
    }
}
