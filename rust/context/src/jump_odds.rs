//! From the scores of the network for jumps to probabilities.
//!
//! A network can be sure and wrong on text that is unlike its corpus, so a share of the probability goes to keeping
//! the order. Around a new word it is trusted as far as the corpus had rare words to learn from. Several new words
//! that are copied are mostly a name or a quotation, and keep their order.

use std::array;

use serde::{Deserialize, Serialize};

use crate::network::bounded;
use crate::steps::{JUMP_CLASSES, jump_class};

const TRUST: f32 = 0.98;
/// With this many words that occur once, the network gets half of that trust around new words.
const HALF_TRUSTED_WORDS: f32 = 50.0;
/// Of the share that goes to it. The other jumps share the rest.
const ORDER_KEPT: f32 = 0.95;

#[derive(Clone, Serialize, Deserialize)]
pub struct JumpOdds {
    /// The share of each class in the whole corpus, for departures and for arrivals.
    usual: [[f32; JUMP_CLASSES]; 2],
    /// At a new word, or next to one.
    trust_near_new: f32,
}

impl JumpOdds {
    /// `counts` are of the network's outcomes.
    pub fn new(counts: &[usize], single_words: usize) -> Self {
        let shares = |kind: usize| {
            let counts = &counts[kind * JUMP_CLASSES..][..JUMP_CLASSES];
            let total = (counts.iter().sum::<usize>() + JUMP_CLASSES) as f32;
            array::from_fn(|class| (counts[class] + 1) as f32 / total)
        };
        let evidence = single_words as f32 / (single_words as f32 + HALF_TRUSTED_WORDS);
        Self { usual: [0, 1].map(shares), trust_near_new: TRUST * evidence }
    }

    /// Replaces the scores of all outcomes at a word by log probabilities. Of it and its two neighbours, `new` were
    /// never seen, and `copied` of those are not translated.
    #[inline]
    pub fn normalise(&self, scores: &mut [f32], new: usize, copied: usize) {
        // The network's share, and that of keeping the order. The rest follows the corpus as a whole.
        let (trust, caution) = match (new, copied) {
            (0, _) => (TRUST, 1.0 - TRUST),
            (_, 0) => (self.trust_near_new, 1.0 - TRUST),
            (_, 1) => (self.trust_near_new, 1.0 - (TRUST + self.trust_near_new) / 2.0),
            _ => (0.0, 1.0),
        };
        let cautious = |class| {
            let others = (1.0 - ORDER_KEPT) / (JUMP_CLASSES - 1) as f32;
            caution * if class == jump_class(0, 0) { ORDER_KEPT } else { others }
        };
        for (scores, usual) in scores.as_chunks_mut::<JUMP_CLASSES>().0.iter_mut().zip(&self.usual) {
            let odds: [_; JUMP_CLASSES] = array::from_fn(|class| usual[class] * scores[class].exp());
            let scale = trust / odds.iter().sum::<f32>();
            let rest = |class: usize| cautious(class) + (1.0 - trust - caution).max(0.0) * usual[class];
            *scores = array::from_fn(|class| bounded((scale * odds[class] + rest(class)).ln()));
        }
    }
}
