//! Links as lines of `i-j`, many at a time.

use std::fmt::Write;

use rayon::prelude::*;
use ssmt_base::Link;

use crate::symmetrize::{Heuristic, symmetrize};

const LINES_PER_TASK: usize = 256;
/// A position has at most this many digits, so that it always fits 32 bits.
const MAX_DIGITS: usize = 9;

/// A line for each item.
pub fn lines<T: Sync, L: IntoIterator<Item = Link>>(
    items: &[T],
    links_of: impl Fn(&T) -> L + Sync,
) -> String {
    let texts = items.par_chunks(LINES_PER_TASK).map(|items| {
        let mut text = String::new();
        for item in items {
            for (index, [i, j]) in links_of(item).into_iter().enumerate() {
                let _ = write!(text, "{}{i}-{j}", if index == 0 { "" } else { " " });
            }
            text.push('\n');
        }
        text
    });
    texts.collect::<Vec<_>>().concat()
}

/// Symmetrises lines pair by pair, then swaps the sides if asked. Gives `None` if a line is not just links.
pub fn merge(first: &[&str], second: &[&str], heuristic: Heuristic, invert: bool) -> Option<String> {
    let merged = first.par_iter().zip(second).with_min_len(LINES_PER_TASK).map(|(first, second)| {
        let mut links = symmetrize(&parse(first)?, &parse(second)?, heuristic);
        if invert {
            links.iter_mut().for_each(|link| link.reverse());
            links.sort_unstable();
        }
        Some(links)
    });
    Some(lines(&merged.collect::<Option<Vec<_>>>()?, Vec::clone))
}

fn parse(line: &str) -> Option<Vec<Link>> {
    let mut links = Vec::with_capacity(line.len() / 4 + 1);
    for token in line.as_bytes().split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()) {
        let dash = token.iter().position(|&byte| byte == b'-')?;
        links.push([position(&token[..dash])?, position(&token[dash + 1..])?]);
    }
    Some(links)
}

fn position(digits: &[u8]) -> Option<u32> {
    if !(1..=MAX_DIGITS).contains(&digits.len()) {
        return None;
    }
    digits.iter().try_fold(0, |value, &digit| Some(10 * value + char::from(digit).to_digit(10)?))
}
