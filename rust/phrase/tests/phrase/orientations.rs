use ssmt_base::{Link, WordId};
use ssmt_phrase::Orientation::{JumpBack, JumpForward, Monotone, Swap};
use ssmt_phrase::{ORIENTATIONS, Orientation, Translation};

use crate::scores::for_random_tables;
use crate::{LinkedPair, pair, table, translation};

/// The counts that every pair starts with.
const PRIOR: [f32; ORIENTATIONS] = [1.4, 0.16, 0.28, 0.16];

#[track_caller]
fn assert_counted(found: &Translation, seen: impl IntoIterator<Item = ([Orientation; 2], f32)>) {
    let mut counts = [PRIOR; 2];
    for ([own, next], weight) in seen {
        counts[0][own as usize] += weight;
        counts[1][next as usize] += weight;
    }
    let expected = counts.map(|counts| counts.map(|count| (count / counts.iter().sum::<f32>()).ln()));
    let found = found.reordering().log_probabilities();
    // They are stored in steps of 1/24.
    let close = |(found, expected): (&f32, &f32)| (found - expected).abs() < 0.5 / 24.0 + 1e-4;
    assert!(found.as_flattened().iter().zip(expected.as_flattened()).all(close), "{found:?}, {expected:?}");
}

/// Each word is named by its position, and `expected` has the orientations around each link.
#[track_caller]
fn assert_orientations(links: &[Link], expected: &[[Orientation; 2]]) {
    let [source, target]: [Vec<WordId>; 2] =
        [0, 1].map(|side| (0..=links.iter().map(|link| link[side]).max().unwrap()).collect());
    let table = table(&[LinkedPair { weight: 5.0, ..pair(&source, &target, links) }], 1);
    assert_eq!(links.len(), expected.len());
    for (&[i, j], &seen) in links.iter().zip(expected) {
        assert_counted(&translation(&table, &[i], &[j]), [(seen, 5.0)]);
    }
}

#[test]
fn words_in_order_are_monotone_across_unlinked_words() {
    assert_orientations(&[[0, 0], [1, 1], [2, 2]], &[[Monotone; 2]; 3]);
    assert_orientations(&[[1, 2], [4, 3], [5, 6]], &[[Monotone; 2]; 3]);
}

#[test]
fn a_swapped_block_is_monotone_to_its_neighbours() {
    assert_orientations(
        &[[0, 0], [1, 2], [2, 1], [3, 3]],
        &[[Monotone, Monotone], [Swap, JumpForward], [JumpForward, Swap], [Monotone, Monotone]],
    );
}

#[test]
fn a_word_swaps_with_a_block_longer_than_any_phrase() {
    assert_orientations(
        &[[0, 3], [1, 0], [2, 1], [3, 2]],
        &[[Swap, JumpForward], [JumpForward, Monotone], [Monotone, Monotone], [Monotone, JumpBack]],
    );
}

#[test]
fn an_inside_out_order_has_only_jumps() {
    assert_orientations(
        &[[0, 2], [1, 0], [2, 3], [3, 1]],
        &[[JumpBack, JumpForward], [JumpForward; 2], [JumpForward; 2], [JumpForward, JumpBack]],
    );
}

#[test]
fn orientations_match_a_search_for_neighbouring_blocks() {
    for_random_tables(|_, table, oracle| {
        for ([source, target], occurrences) in &oracle.consistent {
            let seen = occurrences.iter().map(|one| (one.orientations(), one.pair.weight));
            assert_counted(&translation(table, source, target), seen);
        }
    });
}
