//! The table of future costs against a search of every segmentation.

#[path = "../src/future_cost.rs"]
mod future;

/// All that `future` reads of a sentence's options.
mod options {
    pub struct Span {
        pub end: usize,
        pub estimate: f32,
    }

    pub struct Options(pub Vec<Vec<Span>>);

    impl Options {
        pub fn starting_at(&self, start: usize) -> &[Span] {
            &self.0[start]
        }
    }
}

use future::FutureCosts;
use options::{Options, Span};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

fn best(options: &Options, start: usize, end: usize) -> f64 {
    if start == end {
        return 0.0;
    }
    let inside = options.starting_at(start).iter().filter(|span| span.end <= end);
    inside
        .map(|span| f64::from(span.estimate) + best(options, span.end, end))
        .fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn gaps_and_tails_get_their_best_segmentation() {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut future = FutureCosts::default();
    for _ in 0..500 {
        let (length, limit) = (rng.random_range(0..11), rng.random_range(0..12));
        // A span has none, one or two entries, so some stretches cannot be covered. Sums of eighths are exact.
        let mut spans_from = |start: usize| {
            let ends = (start + 1..=length.min(start + 4)).flat_map(|end| [end, end]);
            let span = |end| {
                rng.random_bool(0.4).then(|| Span { end, estimate: rng.random_range(-80..20) as f32 / 8.0 })
            };
            ends.filter_map(span).collect()
        };
        let options = Options((0..length).map(&mut spans_from).collect());
        future.estimate(&options, length, limit);
        for start in 0..=length {
            assert_eq!(future.until(start, None), best(&options, start, length));
            for end in start..=length.min(start + limit) {
                assert_eq!(future.until(start, Some(end)), best(&options, start, end));
            }
        }
    }
}
