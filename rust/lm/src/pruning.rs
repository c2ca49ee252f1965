//! Drops the n-grams that the text has too seldom, as `lmplz --prune` does.

use ssmt_base::{Error, Progress, Result};

use crate::counting::Counted;
use crate::ngrams::{FIRST_WORD, Level};

/// Whether each n-gram of one order stays.
pub type Kept = Vec<bool>;

/// Thresholds may not fall with the order, so that a kept n-gram's context and suffix are kept too.
pub fn check_thresholds(thresholds: &[u32], order: usize) -> Result<()> {
    if thresholds.len() > order || !thresholds.is_sorted() {
        return Err(Error::Input(format!(
            "the pruning thresholds {thresholds:?} do not fit; give at most {order}, one for each order, \
             and none below the one before it"
        )));
    }
    Ok(())
}

/// Marks the n-grams to keep, from raw counts, or returns `None` if no threshold is above zero.
pub fn mark(orders: &[Counted], thresholds: &[u32]) -> Option<Vec<Kept>> {
    let last = thresholds.last().filter(|&&last| last > 0)?;
    let mark = |(index, counted): (usize, &Counted)| {
        let threshold = thresholds.get(index).unwrap_or(last);
        counted.counts.iter().map(|count| count > threshold).collect()
    };
    let mut kept: Vec<Kept> = orders.iter().enumerate().map(mark).collect();
    kept[0][..FIRST_WORD as usize].fill(true);
    Some(kept)
}

pub fn remove(levels: &mut [Level], kept: &[Kept], progress: &Progress) -> Result<()> {
    let (mut lower_kept, mut lower_ranks) = (&[true][..], vec![0]);
    for (Level { ngrams, log_probs, backoffs }, kept) in levels.iter_mut().zip(kept) {
        // How many stay before each n-gram, and at last in all.
        let mut ranks = Vec::with_capacity(kept.len() + 1);
        let total = kept.iter().fold(0, |rank, &stays| {
            ranks.push(rank);
            rank + u32::from(stays)
        });
        ranks.push(total);
        retain(&mut ngrams.last_symbols, kept);
        retain(&mut ngrams.suffixes, kept);
        retain(log_probs, kept);
        retain(&mut ngrams.starts, lower_kept);
        retain(backoffs, lower_kept);
        ngrams.suffixes.iter_mut().for_each(|suffix| *suffix = lower_ranks[*suffix as usize]);
        ngrams.starts.iter_mut().for_each(|start| *start = ranks[*start as usize]);
        (lower_kept, lower_ranks) = (kept, ranks);
        progress.check()?;
    }
    Ok(())
}

/// Keeps the marked items, and any beyond the end of `kept`.
fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next().is_none_or(|&stays| stays));
    items.shrink_to_fit();
}
