//! Corpus BLEU from additive statistics, as sacreBLEU computes it by default.

use std::array;
use std::iter::Sum;
use std::ops::Add;

pub const ORDERS: usize = 4;

/// BLEU's sufficient statistics. Sums of whole counts are exact, and so do not depend on the order of adding.
#[derive(Clone, Copy, Default)]
pub struct Statistics {
    pub matches: [f64; ORDERS],
    /// The number of n-grams of each order in the hypotheses. The first is their length.
    pub ngrams: [f64; ORDERS],
    pub reference_length: f64,
}

/// One order's share of a geometric mean over all orders.
pub fn fourth_root(value: f64) -> f64 {
    value.sqrt().sqrt()
}

impl Statistics {
    /// BLEU on the scale from 0 to 100.
    pub fn bleu(&self) -> f64 {
        if self.matches[0] == 0.0 || self.ngrams[ORDERS - 1] == 0.0 {
            return 0.0;
        }
        // Exponential smoothing: successive orders without a match count as 1/2, 1/4 and 1/8 of a match.
        let mut smoothing = 1.0;
        let matches = self.matches.map(|matches| {
            if matches > 0.0 {
                return matches;
            }
            smoothing /= 2.0;
            smoothing
        });
        100.0 * fourth_root(matches.iter().product()) * self.length_factor()
    }

    /// The part of BLEU that does not depend on matches: the brevity penalty and the precisions' denominators.
    pub fn length_factor(&self) -> f64 {
        let brevity_penalty = (1.0 - self.reference_length / self.ngrams[0]).min(0.0).exp();
        brevity_penalty / fourth_root(self.ngrams.iter().product())
    }

    pub fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            matches: array::from_fn(|order| operation(self.matches[order], other.matches[order])),
            ngrams: array::from_fn(|order| operation(self.ngrams[order], other.ngrams[order])),
            reference_length: operation(self.reference_length, other.reference_length),
        }
    }
}

impl Add for Statistics {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, f64::add)
    }
}

impl Sum for Statistics {
    fn sum<Parts: Iterator<Item = Self>>(parts: Parts) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}
