//! Drops the n-grams that the text has too seldom, as `lmplz --prune` does, and those that add little to shorter ones.

use rayon::prelude::*;
use ssmt_base::{Error, Progress, Result};

use crate::counting::Counted;
use crate::ngrams::{FIRST_WORD, Level};

/// Which n-grams a model leaves out. By default it keeps all.
#[derive(Clone, Copy, Default)]
pub struct Pruning<'a> {
    /// An n-gram must occur more often than the threshold of its order. The last one holds for the higher orders too.
    pub thresholds: &'a [u32],
    /// Drops an n-gram of at least this many words if a shorter one inside it occurs only once. The shorter one
    /// comes from the same place in the text, and so favours the same words. An n-gram with one word fewer is dropped
    /// if its middle, without its first and last word, occurs only once. Bigrams always stay.
    pub shortest_redundant: Option<usize>,
}

impl<'a> Pruning<'a> {
    pub fn by_counts(thresholds: &'a [u32]) -> Self {
        Self { thresholds, shortest_redundant: None }
    }
}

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

/// Marks the n-grams to keep, from raw counts, or returns `None` if the pruning can drop nothing.
pub fn mark(orders: &[Counted], Pruning { thresholds, shortest_redundant }: Pruning) -> Option<Vec<Kept>> {
    let last = *thresholds.last().unwrap_or(&0);
    let mark = |(index, Counted { ngrams, counts }): (usize, &Counted)| {
        let threshold = *thresholds.get(index).unwrap_or(&last);
        let mut kept: Kept = counts.iter().map(|&count| count > threshold).collect();
        if index == 0 {
            kept[..FIRST_WORD as usize].fill(true);
        } else if let Some(shortest) =
            shortest_redundant.filter(|&shortest| index >= 2 && index + 2 >= shortest)
        {
            let (shorter, middles) = (&orders[index - 1], &orders[index - 2]);
            let is_repeated = |context: usize, ngram: usize| match index + 1 >= shortest {
                true => shorter.counts[context] > 1 && shorter.counts[ngrams.suffixes[ngram] as usize] > 1,
                false => middles.counts[shorter.ngrams.suffixes[context] as usize] > 1,
            };
            for context in 0..ngrams.context_count() {
                ngrams
                    .extensions(context..context + 1)
                    .for_each(|ngram| kept[ngram] &= is_repeated(context, ngram));
            }
        }
        kept
    };
    (last > 0 || shortest_redundant.is_some()).then(|| orders.par_iter().enumerate().map(mark).collect())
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
