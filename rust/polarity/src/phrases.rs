//! The usual phrase around a marker, such as `できません` around `せ`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

const MOST_WORDS: usize = 5;

/// Widens the spans, which all hold the same words, while at least `share` of them go on with the same word and
/// `can_join` it. Gives the words.
pub fn widened<T: Copy + Ord>(
    mut spans: Vec<(&[T], Range<usize>)>,
    share: f32,
    can_join: impl Fn(T) -> bool,
) -> Vec<T> {
    for is_forward in [true, false] {
        let next = |(words, span): &(&[T], Range<usize>)| {
            let at = if is_forward { Some(span.end) } else { span.start.checked_sub(1) };
            at.and_then(|at| words.get(at).copied())
        };
        while let Some((word, count)) = commonest(spans.iter().filter_map(next))
            && spans[0].1.len() < MOST_WORDS
            && count as f32 >= share * (spans.len() + 1) as f32
            && can_join(word)
        {
            spans.retain(|span| next(span) == Some(word));
            for (_, span) in &mut spans {
                *span = if is_forward { span.start..span.end + 1 } else { span.start - 1..span.end };
            }
        }
    }
    spans.first().map_or_else(Vec::new, |(words, span)| words[span.clone()].to_vec())
}

/// The most frequent item and its count.
pub fn commonest<T: Copy + Ord>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count))
}
