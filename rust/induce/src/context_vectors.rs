//! Context vectors (Rapp 1999): words that occur among the same words tend to mean the same.
//! A context's weight is its log count times its pointwise mutual information with the word.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use ssmt_base::{Ragged, UNKNOWN, WordId};

use crate::occurrences::Occurrences;
use crate::scores::SparseSums;
use crate::{best, summed};

/// Only this many contexts of a word, and words of a context, are kept, which bounds the time to compare.
pub const CONTEXTS_KEPT: usize = 250;
const WORDS_PER_CONTEXT: usize = 200;

/// A hash of the words of a context and of where they stand.
type Context = u32;
/// The weights of a word's contexts, scaled to unit length.
pub type ContextVector = Vec<(Context, f32)>;

#[derive(Clone, Copy)]
pub enum Window {
    /// The two words on each side, in their places, alone and in pairs.
    Ordered,
    /// The words within this distance, in any order.
    Around(usize),
}

impl Window {
    fn contexts(self, words: &[WordId], at: usize, out: &mut Vec<Context>) {
        match self {
            Self::Ordered => {
                let word = |step| words.get(at.wrapping_add_signed(step)).copied().unwrap_or(UNKNOWN);
                let places = [[-2, -2], [-1, -1], [1, 1], [2, 2], [-2, -1], [-1, 1], [1, 2]];
                let hash = |steps: [isize; 2]| FxBuildHasher.hash_one((steps, steps.map(word))) as Context;
                out.extend(places.map(hash));
            }
            Self::Around(reach) => {
                let around = &words[at.saturating_sub(reach)..words.len().min(at + reach + 1)];
                out.extend(around.iter().filter(|&&word| word != words[at]));
            }
        }
    }

    /// The vector of each word. `glosses` is the text with its words replaced by target words.
    pub fn vectors(
        self,
        occurrences: &Occurrences,
        glosses: &Ragged<WordId>,
        shared_with: Option<&InvertedIndex>,
    ) -> Vec<ContextVector> {
        let count = |contexts: &mut Vec<Context>, places: &Vec<[u32; 2]>| -> ContextVector {
            contexts.clear();
            for &[sentence, at] in places {
                self.contexts(&glosses[sentence as usize], at as usize, contexts);
            }
            contexts.sort_unstable();
            contexts.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f32)).collect()
        };
        let mut vectors: Vec<_> = occurrences.places.par_iter().map_init(Vec::new, count).collect();
        let totals = summed(vectors.iter().flatten().copied());
        let total: f64 = totals.values().map(|&count| f64::from(count)).sum();
        vectors.par_iter_mut().for_each(|vector| {
            let share = (f64::from(vector.iter().map(|context| context.1).sum::<f32>()) / total) as f32;
            let usable = |context| shared_with.is_none_or(|index| index.0.contains_key(context));
            let weights = vector.iter().filter(|(context, _)| usable(context)).map(|&(context, count)| {
                (context, count.ln_1p() * (count / (share * (totals[&context] + 4.0))).ln())
            });
            *vector = normalised(best(weights.filter(|context| context.1 > 0.0), CONTEXTS_KEPT));
        });
        vectors
    }
}

pub fn normalised(mut vector: ContextVector) -> ContextVector {
    let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    vector.iter_mut().for_each(|(_, weight)| *weight /= length);
    vector
}

/// For each context, the words in whose vectors it weighs most.
pub struct InvertedIndex(FxHashMap<Context, Vec<(WordId, f32)>>);

impl InvertedIndex {
    pub fn new(vectors: &[ContextVector], occurrences: &Occurrences) -> Self {
        let mut words: FxHashMap<Context, Vec<_>> = FxHashMap::default();
        for (word, vector) in (0..).zip(vectors) {
            // A word seen once or twice matches by chance.
            let count = occurrences.count(word);
            let reliability = count / (count + 2.0);
            vector.iter().for_each(|&(context, weight)| {
                words.entry(context).or_default().push((word, weight * reliability))
            });
        }
        for words in words.values_mut().filter(|words| words.len() > WORDS_PER_CONTEXT) {
            *words = best(words.drain(..), WORDS_PER_CONTEXT);
        }
        Self(words)
    }

    /// Fills `cosines` with the cosine between `vector` and that of each indexed word.
    pub fn compare(&self, vector: &ContextVector, cosines: &mut SparseSums) {
        cosines.clear();
        for (context, weight) in vector {
            let words = self.0.get(context).into_iter().flatten();
            words.for_each(|&(word, own)| cosines.add(word, weight * own));
        }
    }
}
