//! Checks of links that a user supplies.

use crate::{Chunk, Error, Link, Result};

pub fn count(lines: usize, pairs: usize) -> Result<()> {
    if lines == pairs {
        return Ok(());
    }
    Err(Error::Input(format!("{lines} lines of links for {pairs} sentence pairs; give one line a pair")))
}

/// `first` is the number of pairs before the chunk.
pub fn bounds<'a>(chunk: &Chunk, rows: impl Iterator<Item = &'a [Link]>, first: usize) -> Result<()> {
    for (index, links) in rows.take(chunk.len()).enumerate() {
        let (source, target) = (chunk.source[index].len(), chunk.target[index].len());
        if let Some([i, j]) = links.iter().find(|&&[i, j]| i as usize >= source || j as usize >= target) {
            return Err(Error::Input(format!(
                "line {}: link {i}-{j} is outside a pair of {source} and {target} words; \
                 links count from 0, source first",
                first + index + 1
            )));
        }
    }
    Ok(())
}
