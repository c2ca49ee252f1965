//! Bytes that are gathered in memory up to a limit, and past it in a temporary file that has no name.

use std::io::Write;

use memmap2::Mmap;
use tempfile::{SpooledData, SpooledTempFile};

use crate::{Array, Error, Result};

pub struct Spool {
    file: SpooledTempFile,
    /// Names the contents in error messages.
    what: &'static str,
}

impl Spool {
    pub fn new(what: &'static str, memory_bytes: usize) -> Self {
        Self { file: SpooledTempFile::new(memory_bytes), what }
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| Error::no_scratch(self.what, &error))
    }

    pub fn finish(self) -> Result<Array<u8>> {
        match self.file.into_inner() {
            SpooledData::InMemory(bytes) => Ok(bytes.into_inner().into()),
            // SAFETY: the file has no name, and this is its only handle.
            SpooledData::OnDisk(file) => Array::spooled(unsafe { Mmap::map(&file)? }),
        }
    }
}
