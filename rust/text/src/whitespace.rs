//! Splitting at white space alone.

use std::ops::Range;

use crate::characters::is_space;

pub fn split(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut at) = (0, 0);
    std::iter::from_fn(move || {
        while start < line.len() {
            at = next_candidate(line.as_bytes(), at);
            let word = start..at;
            let c = line[at..].chars().next().unwrap_or(' ');
            at += c.len_utf8();
            if is_space(c) {
                start = at;
                if !word.is_empty() {
                    return Some(word);
                }
            }
        }
        None
    })
}

/// The next byte that may start a space in UTF-8 (0 to 0x20, 0xC2, 0xE0 to 0xE3), or the end.
/// Eight bytes a step cover most words, which spares the mispredicted exit of a loop over bytes.
#[inline]
fn next_candidate(bytes: &[u8], mut at: usize) -> usize {
    const EACH: u64 = u64::MAX / 0xFF;
    // Sets the top bit of the first byte under the limit; a borrow can only disturb later bytes.
    let under = |block: u64, limit: u64| block.wrapping_sub(EACH * limit) & !block & (EACH * 0x80);
    while at < bytes.len() {
        let block = u64::from_le_bytes(bytes[at..].first_chunk().copied().unwrap_or_else(|| {
            std::array::from_fn(|offset| bytes.get(at + offset).copied().unwrap_or(b' '))
        }));
        let found = under(block, 0x21) | under(block ^ (EACH * 0xC2), 1) | under(block ^ (EACH * 0xE0), 4);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    bytes.len()
}
