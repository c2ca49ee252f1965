//! Parsing that phrase tables and reordering tables have in common.

use rayon::prelude::*;
use ssmt_base::{Error, Result};
use ssmt_phrase::{EMPTY_HASH, extend_hash};

/// Log probabilities are floored at this value, as they are in Moses.
pub const LOWEST_SCORE: f32 = -100.0;
const LINES_PER_TASK: usize = 2048;

/// An error says what is wrong with a line and how to correct it. The caller adds the line number.
pub type Parsed<T> = std::result::Result<T, String>;

/// Moses splits at spaces and tabs alone, so a word may hold any other white space.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_ascii_whitespace()
}

/// The fields between `|||`, followed by endless empty ones.
pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::repeat_with(move || {
        let mut bars = rest.match_indices('|').map(|(at, _)| at);
        let end = bars.find(|&at| rest[at..].starts_with("|||")).unwrap_or(rest.len());
        let field = rest[..end].trim_ascii();
        rest = rest.get(end + 3..).unwrap_or_default();
        field
    })
}

/// A hash of a pair that ignores spacing. About 1 in 400,000 tables of ten million pairs has a collision.
pub fn pair_key(source: &str, target: &str) -> u64 {
    let hash = |hash, word: &str| xxhash_rust::xxh3::xxh3_64_with_seed(word.as_bytes(), hash);
    words(target).fold(extend_hash(words(source).fold(EMPTY_HASH, hash), 0), hash)
}

/// Calls `take` with the logarithm of each of exactly `count` probabilities.
pub fn log_scores(field: &str, count: usize, mut take: impl FnMut(f32)) -> Parsed<()> {
    let mut found = 0;
    for text in words(field) {
        let probability = text.parse().ok().filter(|number| (0.0..=f32::MAX).contains(number));
        let probability: f32 = probability.ok_or_else(|| {
            format!("'{text:.40}' is not a probability; scores must be numbers from 0 up, not logarithms")
        })?;
        found += 1;
        if found <= count {
            take(probability.ln().max(LOWEST_SCORE));
        }
    }
    if found != count {
        return Err(format!(
            "{found} scores where moses.ini gives {count}; a line is 'source ||| target ||| scores'"
        ));
    }
    Ok(())
}

/// Parses batches of lines in parallel, each into a `T`, and skips blank lines. `first` is the first line's number.
pub fn parse_batches<'a, T: Default + Send>(
    lines: &[&'a str],
    first: usize,
    parse: impl Fn(&'a str, &mut T) -> Parsed<()> + Sync,
) -> Result<Vec<T>> {
    let parse_batch = |(batch, lines): (usize, &[&'a str])| {
        let mut parsed = T::default();
        for (number, line) in (first + batch * LINES_PER_TASK..).zip(lines) {
            if !line.trim_ascii().is_empty() {
                parse(line, &mut parsed)
                    .map_err(|problem| Error::Input(format!("line {number}: {problem}")))?;
            }
        }
        Ok(parsed)
    };
    // All results are collected first, so that the error is that of the first bad line at any thread count.
    let batches: Vec<_> = lines.par_chunks(LINES_PER_TASK).enumerate().map(parse_batch).collect();
    batches.into_iter().collect()
}
