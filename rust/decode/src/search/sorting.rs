//! Filtering and ordering without branches on scores, which no processor can predict.

#[inline(always)]
pub fn push_if<T>(items: &mut Vec<T>, wanted: bool, item: T) {
    let len = items.len();
    items.push(item);
    items.truncate(len + usize::from(wanted));
}

/// A sort key that orders by descending score, measured from `best`, and then by ascending index.
#[inline(always)]
pub fn priority(score: f64, best: f64, index: usize) -> u64 {
    let shortfall = ((best - score) as f32).abs();
    u64::from(shortfall.to_bits()) << 32 | index as u64
}

#[inline(always)]
pub fn index_of(priority: u64) -> usize {
    priority as u32 as usize
}

/// Keeps the first `count` by priority, in no particular order. Those before `settled` are known to be among them.
#[inline]
pub fn keep_first(priorities: &mut Vec<u64>, settled: usize, count: usize) {
    if priorities.len() > count {
        priorities[settled..].select_nth_unstable(count - settled);
        priorities.truncate(count);
    }
}
