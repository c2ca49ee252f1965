//! Cutting arrays into parts that threads can fill.

use std::ops::Range;

use rayon::prelude::*;
use ssmt_base::{Progress, Result};

/// A task has this many items, and checks [`Progress`] once.
pub const ITEMS_PER_TASK: usize = 1 << 14;
/// A task has fewer contexts than items, since one context may have thousands of extensions.
pub const CONTEXTS_PER_TASK: usize = 1 << 10;

pub fn ranges(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    (0..len).step_by(step).map(move |start| start..len.min(start + step))
}

pub fn split<T>(mut items: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map(|len| items.split_off_mut(..len).expect("the lengths add up to the whole")).collect()
}

pub fn update_each<T: Copy + Send>(
    items: &mut [T],
    progress: &Progress,
    update: impl Fn(T) -> T + Sync,
) -> Result<()> {
    items.par_chunks_mut(ITEMS_PER_TASK).try_for_each(|items| {
        items.iter_mut().for_each(|item| *item = update(*item));
        progress.check()
    })
}
