//! Pairs of sentences that are sure enough to confine the search to a corridor between them.

use crate::bead::Node;

/// Two pairs support each other if they are in order and near on each side, which is within this many sentences.
const NEAR: [usize; 2] = [5, 100];
/// Retrieval finds a smaller share of the pairs in a long document, and chance brings fewer together. So the distance
/// is the one at which chance supports one pair in this many.
const PAIRS_PER_CHANCE_SUPPORT: usize = 300;
/// Chance seldom makes a run of this many pairs that support each other.
const SHORTEST_RUN: usize = 3;

/// The longest chain in both documents' order, of the pairs that lie in runs. The pairs must be sorted, and
/// are of a document with this many `targets`.
pub fn anchors(pairs: &[Node], targets: usize) -> Vec<Node> {
    let distance = (targets / PAIRS_PER_CHANCE_SUPPORT).isqrt().clamp(NEAR[0], NEAR[1]);
    let supports = |a: Node, b: Node| (0..2).all(|side| a[side] < b[side] && b[side] - a[side] <= distance);
    let near_before = |index: usize| {
        let near = (0..index).rev().take_while(move |&other| pairs[other][0] + distance >= pairs[index][0]);
        near.filter(move |&other| supports(pairs[other], pairs[index]))
    };
    // These are the longest runs that end at each pair, and that start there.
    let (mut ending, mut starting) = (vec![1; pairs.len()], vec![1; pairs.len()]);
    for index in 0..pairs.len() {
        ending[index] += near_before(index).map(|other| ending[other]).max().unwrap_or(0);
    }
    for index in (0..pairs.len()).rev() {
        near_before(index).for_each(|other| starting[other] = starting[other].max(starting[index] + 1));
    }
    let in_runs = (0..pairs.len()).filter(|&index| ending[index] + starting[index] > SHORTEST_RUN);
    longest_chain(&in_runs.map(|index| pairs[index]).collect::<Vec<_>>())
}

/// The longest subsequence whose targets increase, by patience sorting.
pub fn longest_chain(pairs: &[Node]) -> Vec<Node> {
    // By length less one, the chain of that length with the lowest last target.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end][1] < pair[1]);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut chain: Vec<_> = backwards.map(|index| pairs[index]).collect();
    chain.reverse();
    chain
}
