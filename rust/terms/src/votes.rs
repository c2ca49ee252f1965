//! Weighted votes, whose winner does not depend on the order of a hash table.

/// Each different key with its summed weight, in the order of the keys.
pub fn tally<Key: Ord>(votes: impl IntoIterator<Item = (Key, f32)>) -> Vec<(Key, f32)> {
    let mut votes = Vec::from_iter(votes);
    votes.sort_by(|a, b| a.0.cmp(&b.0));
    votes.dedup_by(|next, first| {
        let is_same = next.0 == first.0;
        if is_same {
            first.1 += next.1;
        }
        is_same
    });
    votes
}

/// The key with the most weight, or the last of several.
pub fn winner<Key: Ord>(votes: impl IntoIterator<Item = (Key, f32)>) -> Option<(Key, f32)> {
    tally(votes).into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
}
