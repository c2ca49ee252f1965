//! Finds the orientations of a phrase pair in the training data, for the lexicalised reordering model.
//!
//! Orientation is hierarchical (Galley and Manning 2008): the neighbour may be a block of any size.

use std::ops::Range;

use crate::aligned::Token;

pub const ORIENTATIONS: usize = 4;
/// A neighbouring block has at most this many target words, which bounds the time spent on each pair.
const LARGEST_BLOCK: usize = 16;

/// A phrase's position in the source, relative to the phrase translated before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    Monotone,
    Swap,
    JumpForward,
    JumpBack,
}

/// The pair's orientation, and that of the pair after it.
pub fn orientations([source, target]: [&[Token]; 2], spans: [Range<usize>; 2]) -> [Orientation; 2] {
    let [own, translation] = spans;
    let before = (0..translation.start).rev().map(|position| (position, target[position]));
    let after = (translation.end..target.len()).map(|position| (position, target[position]));
    [neighbour(source, &own, before, false), neighbour(source, &own, after, true)]
}

/// Grows a block away from the pair along `outward` until it touches the pair's source words.
fn neighbour(
    source: &[Token],
    own: &Range<usize>,
    outward: impl Iterator<Item = (usize, Token)>,
    is_next: bool,
) -> Orientation {
    let unlinked = |words: &[Token]| words.iter().take(LARGEST_BLOCK).all(|token| !token.is_linked());
    let (mut first, mut end, mut low, mut high) = (usize::MAX, 0, usize::MAX, 0);
    let mut in_order = None;
    for (position, token) in outward.take(LARGEST_BLOCK).filter(|(_, token)| token.is_linked()) {
        (first, end) = (first.min(token.first.into()), end.max(token.end.into()));
        (low, high) = (low.min(position), high.max(position + 1));
        let gap = if first >= own.end { own.end..first } else { end..own.start };
        let in_order = *in_order.get_or_insert((first >= own.end) == is_next);
        if (first < own.end && end > own.start) || end - first > 2 * LARGEST_BLOCK {
            break;
        }
        let inside = |token: &Token| usize::from(token.first) >= low && usize::from(token.end) <= high;
        if unlinked(&source[gap]) && source[first..end].iter().all(inside) {
            return if in_order { Orientation::Monotone } else { Orientation::Swap };
        }
    }
    match in_order {
        None if unlinked(if is_next { &source[own.end..] } else { &source[..own.start] }) => {
            Orientation::Monotone
        }
        None | Some(true) => Orientation::JumpForward,
        Some(false) => Orientation::JumpBack,
    }
}
