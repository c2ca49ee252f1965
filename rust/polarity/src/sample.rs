//! The sentence pairs that markers are learned from.

use rustc_hash::FxHashSet;
use ssmt_base::{Link, WordId};

/// Markers are frequent, so more pairs than this would only cost time.
const MOST_PAIRS: usize = 12_000;
/// Nearly every longer sentence has a marker, whatever its translation has.
const MOST_WORDS: usize = 100;

/// A source sentence, its translation and their links.
pub type LinkedPair<'a> = (&'a [WordId], &'a [WordId], &'a [Link]);

/// Pairs from all over the corpus. A repeated pair is taken once, since it is no new evidence.
pub fn sample<'a>(pairs: &[LinkedPair<'a>]) -> Vec<LinkedPair<'a>> {
    let (count, mut seen) = (pairs.len().min(MOST_PAIRS), FxHashSet::default());
    let spread = (0..count).map(|index| pairs[index * pairs.len() / count]);
    spread
        .filter(|&(source, target, _)| {
            source.len().max(target.len()) <= MOST_WORDS && seen.insert((source, target))
        })
        .collect()
}
