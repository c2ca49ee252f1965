//! Learns the factor by which a corpus's translators convert a unit, such as miles, or francs counted in fives.

use ssmt_quantity::{is_conversion, unmatched_values};

use crate::sentence::Sentence;

// A factor must explain this many distinct changes of a number, and this share of them all.
const FEWEST_CHANGES: usize = 3;
const LEAST_SHARE: f64 = 0.2;
/// Small numbers have simple ratios by chance, so the larger of two must reach this.
const SMALLEST_VALUE: f64 = 20.0;
/// Years and page numbers that are a little off all have a ratio near 1, so a factor must be beyond this.
const SMALLEST_FACTOR: f64 = 1.3;
/// Only pairs with at most this many unmatched numbers a side show which became which.
const MOST_UNMATCHED: usize = 2;

/// The ratio of a target's number to its source's, if one is far commoner than chance.
pub fn learn_factor(pairs: &[[Sentence; 2]]) -> Option<f64> {
    let mut changes = Vec::new();
    for pair in pairs {
        let [sources, targets] = unmatched_values([pair[0].line, pair[1].line]);
        if sources.len() == targets.len() && sources.len() <= MOST_UNMATCHED {
            changes.extend(sources.into_iter().zip(targets).map(<[f64; 2]>::from));
        }
    }
    changes.retain(|&[from, to]| from.min(to) > 0.0 && from.max(to) >= SMALLEST_VALUE);
    changes.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    changes.dedup();
    let explained = |factor| changes.iter().filter(|&&change| is_conversion(change, factor)).count();
    let factors = changes
        .iter()
        .map(|[from, to]| to / from)
        .filter(|factor| factor.max(factor.recip()) > SMALLEST_FACTOR);
    let (count, factor) =
        factors.map(|factor| (explained(factor), factor)).max_by_key(|&(count, _)| count)?;
    (count >= FEWEST_CHANGES && count as f64 >= LEAST_SHARE * changes.len() as f64).then_some(factor)
}
