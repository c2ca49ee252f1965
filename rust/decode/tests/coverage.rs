//! The sliding window against one flag for each word.

#[path = "../src/coverage.rs"]
mod coverage;

use std::collections::HashMap;

use coverage::{Coverage, WINDOW};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_phrase::Orientation;

const LENGTH: usize = 150;

fn first(covered: &[bool], from: usize, value: bool) -> Option<usize> {
    (from..covered.len()).find(|&position| covered[position] == value)
}

fn orientation(covered: &[bool], last_end: usize, start: usize, end: usize) -> Orientation {
    match start >= last_end {
        true if covered[last_end..start].contains(&false) => Orientation::JumpForward,
        true => Orientation::Monotone,
        false if covered[end..last_end].contains(&false) => Orientation::JumpBack,
        false => Orientation::Swap,
    }
}

#[test]
fn the_window_matches_plain_flags() {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut windows = HashMap::new();
    for round in 0..300 {
        let (limit, longest) = ([2, 6, WINDOW][round % 3], [1, 3, 10, 50][round % 4]);
        // The words past the end stay free.
        let mut covered = vec![false; LENGTH + 3 * WINDOW];
        let (mut coverage, mut last_end, mut first_gap) = (Coverage::default(), 0, 0);
        while first_gap < LENGTH {
            let start = first_gap + rng.random_range(0..limit);
            let end = start + rng.random_range(1..=longest);
            if end > LENGTH
                || covered[start..end].contains(&true)
                || (start > first_gap && end > first_gap + limit)
            {
                continue;
            }
            assert_eq!(
                coverage.orientation(last_end, start, end),
                orientation(&covered, last_end, start, end)
            );
            covered[start..end].fill(true);
            (coverage, last_end, first_gap) =
                (coverage.with(start, end), end, first(&covered, 0, false).unwrap());

            assert_eq!(coverage.first_gap(), first_gap);
            assert_eq!(coverage.ahead(), covered[first_gap..].iter().filter(|&&flag| flag).count());
            for position in first_gap.saturating_sub(3)..first_gap + 2 * WINDOW {
                assert_eq!(Some(coverage.next_free(position)), first(&covered, position, false));
                assert_eq!(coverage.is_free(position), !covered[position]);
                if position >= first_gap {
                    assert_eq!(coverage.next_covered(position), first(&covered, position, true));
                }
            }
            // Recombination needs the same words to give the same value, in whatever order they came.
            assert_eq!(*windows.entry(covered.clone()).or_insert(coverage.key(1)), coverage.key(1));
        }
    }
}
