//! Shares out the work of extraction: words among passes over the corpus, and tasks among threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use ssmt_base::{InOrder, Result, WordId};

/// A pass gathers about one item for this many tokens. Ordinary text then has some fifteen passes of phrase pairs, and
/// its most frequent word fills one by itself, so more would save no memory.
const TOKENS_PER_ITEM: usize = 4;
/// Passes with fewer items would save little memory.
const FEWEST_ITEMS: usize = 1 << 18;

pub struct Pass {
    pub words: Range<WordId>,
    /// How often they occur.
    pub tokens: usize,
}

/// Cuts the words, whose counts are given, into runs with about equally many items.
pub fn passes(word_counts: &[usize], items_per_token: f64) -> Vec<Pass> {
    let most_items = (word_counts.iter().sum::<usize>() / TOKENS_PER_ITEM).max(FEWEST_ITEMS);
    let most_tokens = (most_items as f64 / items_per_token.max(1.0)) as usize;
    let mut passes: Vec<Pass> = Vec::new();
    for (word, &tokens) in (0..).zip(word_counts).filter(|&(_, &tokens)| tokens > 0) {
        match passes.last_mut().filter(|pass| pass.tokens + tokens <= most_tokens) {
            Some(pass) => (pass.words.end, pass.tokens) = (word + 1, pass.tokens + tokens),
            None => passes.push(Pass { words: word..word + 1, tokens }),
        }
    }
    passes
}

/// Runs `work` on the tasks in parallel. `take` gets their results in order, and as early as it can, so that few wait
/// in memory.
pub fn in_order<Task: Send, T: Send>(
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(Task) -> Result<T> + Sync,
    take: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let queue = Mutex::new((InOrder::default(), take));
    tasks.enumerate().par_bridge().try_for_each(|(number, task)| {
        let result = work(task)?;
        let (waiting, take) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.add(number, result).try_for_each(take)
    })
}
