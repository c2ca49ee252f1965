//! A cursor over the non-blank lines of a file, which keeps the line number for messages.

use std::fmt::Display;
use std::io::{BufRead, Read};

use ssmt_base::{Error, Result};

const MAX_LINE_BYTES: u64 = 1 << 24;

pub fn error_at(line: usize, problem: impl Display) -> Error {
    Error::Input(format!("line {line}: {problem}"))
}

pub struct Lines<R> {
    input: R,
    line: Vec<u8>,
    pub number: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Result<Self> {
        let mut lines = Self { input, line: Vec::new(), number: 0 };
        lines.advance()?;
        Ok(lines)
    }

    /// The line without surrounding white space. It is empty only at the end of the file.
    pub fn current(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    pub fn advance(&mut self) -> Result<()> {
        loop {
            self.line.clear();
            let bytes = (&mut self.input).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)?;
            self.number += usize::from(bytes > 0 || self.number == 0);
            if bytes as u64 == MAX_LINE_BYTES {
                return Err(self.error("the line is longer than 16 MiB; give an ARPA text file"));
            }
            if bytes == 0 || !self.current().is_empty() {
                return Ok(());
            }
        }
    }

    /// Steps over a line that must be there.
    pub fn expect(&mut self, line: &str) -> Result<()> {
        match self.current() {
            found if found == line.as_bytes() => self.advance(),
            [] => Err(self.error(format!("the file ends before {line}; copy it again"))),
            _ => Err(self.error(format!("expected {line}; correct the line"))),
        }
    }

    pub fn error(&self, problem: impl Display) -> Error {
        error_at(self.number, problem)
    }
}
