//! Turns the jump network's scores into smoothed probabilities.
//!
//! A network can be confidently wrong on text unlike its corpus, so it is interpolated with a distribution that
//! favours monotone order. Near an unknown word, its weight depends on how many singletons it was trained on. Several
//! unknown words that are copied through are mostly a name or a quotation, so there the network is not used.

use std::array;

use serde::{Deserialize, Serialize};

use crate::aligned_words::{JUMP_CLASSES, jump_class};
use crate::network::bounded;

/// This is the network's interpolation weight. The small remainder bounds the cost of keeping the source order.
const NETWORK_WEIGHT: f32 = 0.98;
/// With this many singletons in the corpus, the network gets half of its weight near unknown words.
const SINGLETONS_FOR_HALF_WEIGHT: f32 = 50.0;
/// This is the probability of a monotone step in the distribution that favours it. Other jumps share the rest.
const MONOTONE_PROBABILITY: f32 = 0.95;

#[derive(Clone, Serialize, Deserialize)]
pub struct JumpSmoothing {
    /// The relative frequency of each jump class in the corpus, for departures and for arrivals.
    usual: [[f32; JUMP_CLASSES]; 2],
    /// The network's interpolation weight at an unknown word or next to one.
    trust_near_new: f32,
}

impl JumpSmoothing {
    /// `counts` has the corpus count of each of the network's outcomes.
    pub fn new(counts: &[usize], singletons: usize) -> Self {
        let shares = |kind: usize| {
            let counts = &counts[kind * JUMP_CLASSES..][..JUMP_CLASSES];
            let total = (counts.iter().sum::<usize>() + JUMP_CLASSES) as f32;
            array::from_fn(|class| (counts[class] + 1) as f32 / total)
        };
        let evidence = singletons as f32 / (singletons as f32 + SINGLETONS_FOR_HALF_WEIGHT);
        Self { usual: [0, 1].map(shares), trust_near_new: NETWORK_WEIGHT * evidence }
    }

    /// Replaces the scores of all outcomes at a word by log probabilities. Among the word and its two neighbours,
    /// `unknown` are out of vocabulary, and `copied` of those are copied through.
    #[inline]
    pub fn normalise(&self, scores: &mut [f32], unknown: usize, copied: usize) {
        // These are the weights of the network and of the monotone distribution. The corpus frequencies get the rest.
        let (network, fallback) = match (unknown, copied) {
            (0, _) => (NETWORK_WEIGHT, 1.0 - NETWORK_WEIGHT),
            (_, 0) => (self.trust_near_new, 1.0 - NETWORK_WEIGHT),
            (_, 1) => (self.trust_near_new, 1.0 - (NETWORK_WEIGHT + self.trust_near_new) / 2.0),
            _ => (0.0, 1.0),
        };
        let monotone = |class| {
            let others = (1.0 - MONOTONE_PROBABILITY) / (JUMP_CLASSES - 1) as f32;
            fallback * if class == jump_class(0, 0) { MONOTONE_PROBABILITY } else { others }
        };
        for (scores, usual) in scores.as_chunks_mut::<JUMP_CLASSES>().0.iter_mut().zip(&self.usual) {
            let odds: [_; JUMP_CLASSES] = array::from_fn(|class| usual[class] * scores[class].exp());
            let scale = network / odds.iter().sum::<f32>();
            let rest = |class: usize| monotone(class) + (1.0 - network - fallback).max(0.0) * usual[class];
            *scores = array::from_fn(|class| bounded((scale * odds[class] + rest(class)).ln()));
        }
    }
}
