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
    rows.take(chunk.len()).enumerate().try_for_each(|(index, links)| {
        of_pair(links, [chunk.source[index].len(), chunk.target[index].len()], first + index + 1)
    })
}

/// Checks the links of one pair whose sides have these lengths. `number` counts from 1.
pub fn of_pair(links: &[Link], [source, target]: [usize; 2], number: usize) -> Result<()> {
    match links.iter().find(|&&[i, j]| i as usize >= source || j as usize >= target) {
        None => Ok(()),
        Some([i, j]) => Err(Error::Input(format!(
            "pair {number}: link {i}-{j} is outside its {source} and {target} words; \
             links count from 0, source first"
        ))),
    }
}
