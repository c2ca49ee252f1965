//! Words compared by the company that they keep (Rapp 1999).

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use ssmt_base::{Ragged, UNKNOWN, WordId};

use crate::occurrences::Occurrences;
use crate::scores::{Sums, best, summed};

pub const CONTEXTS_KEPT: usize = 250;
const WORDS_PER_CONTEXT: usize = 200;

/// A hash of the words of a context and of where they stand.
type Context = u32;
/// The weights of a word's contexts, with a length of one.
pub type Profile = Vec<(Context, f32)>;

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

    /// By word. `glosses` is the text with its words in the target language.
    pub fn profiles(
        self,
        occurrences: &Occurrences,
        glosses: &Ragged<WordId>,
        within: Option<&Index>,
    ) -> Vec<Profile> {
        let count = |contexts: &mut Vec<Context>, places: &Vec<[u32; 2]>| -> Profile {
            contexts.clear();
            for &[sentence, at] in places {
                self.contexts(&glosses[sentence as usize], at as usize, contexts);
            }
            contexts.sort_unstable();
            contexts.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f32)).collect()
        };
        let mut profiles: Vec<_> = occurrences.places.par_iter().map_init(Vec::new, count).collect();
        let totals = summed(profiles.iter().flatten().copied());
        let total: f64 = totals.values().map(|&count| f64::from(count)).sum();
        profiles.par_iter_mut().for_each(|profile| {
            let share = (f64::from(profile.iter().map(|context| context.1).sum::<f32>()) / total) as f32;
            let usable = |context| within.is_none_or(|index| index.0.contains_key(context));
            let weights = profile.iter().filter(|(context, _)| usable(context)).map(|&(context, count)| {
                (context, count.ln_1p() * (count / (share * (totals[&context] + 4.0))).ln())
            });
            *profile = normalised(best(weights.filter(|context| context.1 > 0.0), CONTEXTS_KEPT));
        });
        profiles
    }
}

pub fn normalised(mut profile: Profile) -> Profile {
    let length = profile.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    profile.iter_mut().for_each(|(_, weight)| *weight /= length);
    profile
}

/// By context, the words in whose profiles it weighs most.
pub struct Index(FxHashMap<Context, Vec<(WordId, f32)>>);

impl Index {
    pub fn new(profiles: &[Profile], occurrences: &Occurrences) -> Self {
        let mut words: FxHashMap<Context, Vec<_>> = FxHashMap::default();
        for (word, profile) in (0..).zip(profiles) {
            // A word seen once or twice matches by chance.
            let count = occurrences.count(word);
            let trust = count / (count + 2.0);
            profile.iter().for_each(|&(context, weight)| {
                words.entry(context).or_default().push((word, weight * trust))
            });
        }
        for words in words.values_mut().filter(|words| words.len() > WORDS_PER_CONTEXT) {
            *words = best(words.drain(..), WORDS_PER_CONTEXT);
        }
        Self(words)
    }

    /// Replaces `cosines` with those of a profile and each word.
    pub fn compare(&self, profile: &Profile, cosines: &mut Sums) {
        cosines.clear();
        for (context, weight) in profile {
            self.0
                .get(context)
                .into_iter()
                .flatten()
                .for_each(|&(word, own)| cosines.add(word, weight * own));
        }
    }
}
