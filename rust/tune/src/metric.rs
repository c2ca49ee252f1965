//! The metric that tuning maximises, from additive statistics: BLEU plus chrF.
//!
//! BLEU alone gives nothing for a right stem with a wrong ending, so in a language with long words it prefers to leave
//! such words out.

use std::array;
use std::iter::Sum;
use std::ops::Add;

use bytemuck::{Pod, Zeroable};

pub const ORDERS: usize = 4;
pub const CHARACTER_ORDERS: usize = 6;
/// chrF counts recall this many times as much as precision.
const BETA_SQUARED: f64 = 4.0;
/// With a higher weight, Europarl lost BLEU on its dev set. With a lower one, the small languages lost chrF.
const CHRF_WEIGHT: f64 = 0.6;
/// chrF favours recall, and would pad the output. The score falls once that is this many times the references' length.
const MOST_WORDS: f64 = 1.02;
const MOST_CHARACTERS: f64 = 1.04;
/// Slopes are taken over this share of each count.
const SLOPE_STEP: f64 = 0.01;

fn excess_penalty(length: f64, reference_length: f64, most: f64) -> f64 {
    (most - length / reference_length.max(1.0)).min(0.0).exp()
}

/// The character n-grams of all orders together. The orders have nearly equal totals, so this is close to chrF's mean.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct CharacterNgrams {
    pub matches: f64,
    pub hypothesis: f64,
    pub reference: f64,
}

impl CharacterNgrams {
    pub fn count(characters: u32) -> f64 {
        (0..CHARACTER_ORDERS as u32).map(|order| characters.saturating_sub(order)).sum::<u32>().into()
    }

    /// chrF's part of the score, as a share of 1.
    pub fn weighted_chrf(self) -> f64 {
        let f_score =
            (1.0 + BETA_SQUARED) * self.matches / (BETA_SQUARED * self.reference + self.hypothesis).max(1.0);
        CHRF_WEIGHT * f_score * excess_penalty(self.hypothesis, self.reference, MOST_CHARACTERS)
    }

    pub fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            matches: operation(self.matches, other.matches),
            hypothesis: operation(self.hypothesis, other.hypothesis),
            reference: operation(self.reference, other.reference),
        }
    }
}

/// The sufficient statistics. Sums of whole counts are exact, and so do not depend on the order of adding.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Statistics {
    pub matches: [f64; ORDERS],
    /// The number of n-grams of each order in the hypotheses. The first is their length.
    pub ngrams: [f64; ORDERS],
    pub reference_length: f64,
    pub characters: CharacterNgrams,
}

/// One order's share of a geometric mean over all orders.
pub fn fourth_root(value: f64) -> f64 {
    value.sqrt().sqrt()
}

impl Statistics {
    /// What tuning maximises, on BLEU's scale.
    pub fn score(&self) -> f64 {
        (self.bleu() + 100.0 * self.characters.weighted_chrf()) * self.verbosity_penalty()
    }

    fn counts(&self) -> &[f64] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn scaled(self, factor: f64) -> Self {
        self.combine(self, |count, _| factor * count)
    }

    pub fn dot(&self, other: &Self) -> f64 {
        self.counts().iter().zip(other.counts()).map(|(a, b)| a * b).sum()
    }

    /// The slope of the score along each count. Central differences also round off the corners of the length penalties.
    pub fn slopes(&self) -> Self {
        let mut slopes = Self::default();
        let entries: &mut [f64] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut slopes));
        for (at, (slope, count)) in
            entries.iter_mut().zip(self.counts()).enumerate().filter(|(_, (_, count))| **count > 0.0)
        {
            let step = SLOPE_STEP * count;
            let moved = |by: f64| {
                let mut moved = *self;
                bytemuck::cast_slice_mut::<_, f64>(std::slice::from_mut(&mut moved))[at] += by;
                moved.score()
            };
            *slope = (moved(step) - moved(-step)) / (2.0 * step);
        }
        slopes
    }

    pub fn verbosity_penalty(&self) -> f64 {
        excess_penalty(self.ngrams[0], self.reference_length, MOST_WORDS)
    }

    /// BLEU as sacreBLEU computes it by default, from 0 to 100.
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
            characters: self.characters.combine(other.characters, &operation),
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
