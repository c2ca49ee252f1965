//! Predicts the function words around an induced translation ("would", "of the") and its reordering scores.
//! It backs off from pairs with the same translation, to source words with the same ending, to all words.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use ssmt_phrase::{DIRECT_LEXICAL, INSERTED, INVERSE_LEXICAL, ORIENTATION_PRIOR, ORIENTATIONS, Reordering};

use crate::inflection::ending;
use crate::word_pairs::FunctionWords;
use crate::{Lexicon, Phrase, WordPair, best, summed};

/// Endings of up to this many letters form groups, which covers most inflections.
const LONGEST_ENDING: usize = 4;
/// In backing off, the broader group counts as this many examples, so a few cannot decide alone.
const SMOOTHING: f32 = 4.0;
/// A group keeps only this many choices of function words, since rarer ones are seldom among the likeliest.
const KEPT_PER_GROUP: usize = 10;
/// Word translation probabilities are raised to this floor, so that their logarithms are finite.
const LEAST_PROBABILITY: f32 = 0.01;

/// A hash of what a group of word pairs shares: a source ending or a translation.
type GroupKey = u64;

/// The groups of a word pair, from the broadest to the narrowest.
fn group_keys(word: &str, phrase: Phrase) -> impl Iterator<Item = GroupKey> {
    let letters = 0..=LONGEST_ENDING.min(word.chars().count());
    let endings = letters.map(|letters| FxBuildHasher.hash_one(ending(word, letters)));
    endings.chain([FxBuildHasher.hash_one(phrase)])
}

/// Weighted sums over the phrase pairs that have the same function words.
#[derive(Clone, Copy, Default)]
struct Counts {
    weight: f32,
    orientations: [[f32; ORIENTATIONS]; 2],
}

#[derive(Default)]
struct Group {
    weight: f32,
    attached: Vec<(FunctionWords, Counts)>,
}

pub struct FunctionWordModel {
    groups: FxHashMap<GroupKey, Group>,
    /// For each choice of function words, its weight and the weighted sums of [`Attachment::extras`].
    extras: FxHashMap<FunctionWords, (f32, [f32; 3])>,
}

pub struct Attachment {
    pub around: FunctionWords,
    pub probability: f32,
    pub reordering: Reordering,
    /// What the function words add to the inverse and direct lexical weights, and to the unlinked words.
    pub extras: [f32; 3],
}

impl FunctionWordModel {
    pub fn new(word_pairs: &[Vec<WordPair>], lexicon: &Lexicon) -> Self {
        let mut counts: FxHashMap<(GroupKey, FunctionWords), Counts> = FxHashMap::default();
        let mut extras: FxHashMap<FunctionWords, (f32, [f32; 3])> = FxHashMap::default();
        for (word, word_pairs) in (0..).zip(word_pairs) {
            // Induced words are rare, so frequent words are weighted down.
            let damping = lexicon.count(0, word).powf(-0.75);
            for WordPair { phrase, around, row } in word_pairs {
                let weight = row.count * damping;
                let own = lexicon.probabilities(word, *phrase).map(|own| own.max(LEAST_PROBABILITY).ln());
                let scores = row.scores;
                let added =
                    [scores[INVERSE_LEXICAL] - own[0], scores[DIRECT_LEXICAL] - own[1], scores[INSERTED]];
                let (total, sums) = extras.entry(*around).or_default();
                *total += weight;
                sums.iter_mut().zip(added).for_each(|(sum, added)| *sum += weight * added);
                let orientations = row.reordering.log_probabilities().map(|side| side.map(f32::exp));
                for key in group_keys(&lexicon.monolingual.words[0][word], *phrase) {
                    let counts = counts.entry((key, *around)).or_default();
                    counts.weight += weight;
                    let sums = counts.orientations.as_flattened_mut().iter_mut();
                    sums.zip(orientations.as_flattened()).for_each(|(sum, seen)| *sum += weight * seen);
                }
            }
        }
        let mut groups: FxHashMap<_, Group> = FxHashMap::default();
        for ((key, around), counts) in counts {
            let group = groups.entry(key).or_default();
            group.weight += counts.weight;
            group.attached.push((around, counts));
        }
        for group in groups.values_mut() {
            group.attached.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight).then(a.0.cmp(&b.0)));
            group.attached.truncate(KEPT_PER_GROUP);
        }
        Self { groups, extras }
    }

    /// The `count` likeliest choices of function words for a word's translation.
    pub fn of(&self, word: &str, phrase: Phrase, count: usize) -> Vec<Attachment> {
        let groups: Vec<_> = group_keys(word, phrase).filter_map(|key| self.groups.get(&key)).collect();
        let (mut shares, mut left) = (Vec::new(), 1.0);
        for group in groups.iter().rev() {
            left /= group.weight + SMOOTHING;
            shares.extend(group.attached.iter().map(|(around, counts)| (*around, counts.weight * left)));
            left *= SMOOTHING;
        }
        let attachment = |(around, probability): (FunctionWords, f32)| {
            let mut means = [ORIENTATION_PRIOR; 2];
            let seen = groups.iter().filter_map(|group| group.attached.iter().find(|own| own.0 == around));
            for (_, Counts { weight, orientations }) in seen {
                for (mean, sum) in means.as_flattened_mut().iter_mut().zip(orientations.as_flattened()) {
                    *mean = (sum + SMOOTHING * *mean) / (weight + SMOOTHING);
                }
            }
            let (total, sums) = self.extras[&around];
            let reordering = Reordering::from_probabilities(means);
            Attachment { around, probability, reordering, extras: sums.map(|sum| sum / total) }
        };
        best(summed(shares), count).into_iter().map(attachment).collect()
    }
}
