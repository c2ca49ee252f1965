//! Morphological variants: source words that share a stem and differ in an affix. Boosted trees, trained on
//! pairs of known words, estimate the probability that two variants mean the same.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use ssmt_base::{Progress, Ragged, Result, WordId};
use ssmt_boost::{fit, predict, sigmoid};

use crate::{Lexicon, best, summed};

/// Variants must keep within these limits, in letters. Looser ones would pair unrelated words.
const SHORTEST_STEM: usize = 3;
const LONGEST_AFFIX: usize = 6;
/// A word is compared with this many words on each side in sorted order, which keeps the time linear.
const NEIGHBOURS_COMPARED: usize = 24;
const PAIR_FEATURES: usize = 7;
/// These two bound the time: the variants used for each word, and the pairs that the trees train on.
const VARIANTS_KEPT: usize = 8;
const MOST_TRAINING_PAIRS: usize = 20_000;
/// The trees' prediction counts as this many pairs, so that a frequent affix rule's own record prevails.
const PRIOR_WEIGHT: f32 = 2.0;
/// Target words that share this many first letters count as one meaning, so that inflections agree.
const MEANING_LETTERS: usize = 4;

/// A hash of the two affixes in which two variants differ.
pub type AffixRule = u64;

#[derive(Clone, Copy)]
pub struct Variant {
    pub word: WordId,
    pub rule: AffixRule,
    /// The probability that the two words mean the same.
    pub prob: f32,
}

pub struct Variants {
    /// The variants of each word, with the probabilities that the trees predict.
    by_word: Vec<Vec<Variant>>,
    /// Pairs of known words, with their affix rule and the agreement of their translations, from 0 to 1.
    examples: Vec<([WordId; 2], AffixRule, f32)>,
}

/// For each affix rule, the summed agreement and the number of the pairs that follow it.
pub struct RuleCounts(FxHashMap<AffixRule, [f32; 2]>);

/// For each word, the others that begin alike, with the length of the shared stem.
fn sharing_stem(spellings: &Ragged<char>) -> Vec<Vec<(WordId, usize)>> {
    let mut order: Vec<_> = (0..spellings.len()).filter(|&word| !spellings[word].is_empty()).collect();
    order.par_sort_by_key(|&word| &spellings[word]);
    let mut found = vec![Vec::new(); spellings.len()];
    for (at, &word) in order.iter().enumerate() {
        for &other in order[at + 1..].iter().take(NEIGHBOURS_COMPARED) {
            let (a, b) = (&spellings[word], &spellings[other]);
            let stem = a.iter().zip(b).take_while(|(a, b)| a == b).count();
            if stem < SHORTEST_STEM {
                break;
            }
            if a.len().max(b.len()) - stem <= LONGEST_AFFIX.min(stem + 1) {
                found[word].push((other as WordId, stem));
                found[other].push((word as WordId, stem));
            }
        }
    }
    found
}

fn agreement(lexicon: &Lexicon, words: [WordId; 2]) -> f32 {
    let meaning = |phrase| {
        let head = &lexicon.monolingual.words[1][lexicon.head(phrase)];
        &head[..head.char_indices().nth(MEANING_LETTERS).map_or(head.len(), |(at, _)| at)]
    };
    let [a, b] =
        words.map(|word| summed(lexicon.options(word).iter().map(|&(phrase, p)| (meaning(phrase), p))));
    let shared: f32 = a.iter().map(|(meaning, p)| b.get(meaning).map_or(0.0, |q| p.min(*q))).sum();
    (2.0 * shared).min(1.0)
}

impl Variants {
    /// Words with an empty spelling are left out. Reversed spellings give the variants by prefix.
    pub fn new(spellings: &Ragged<char>, lexicon: &Lexicon, seed: u64, progress: &Progress) -> Result<Self> {
        let sharing_stem = sharing_stem(spellings);
        let rule = |word: usize, (other, stem): (WordId, usize)| {
            FxBuildHasher.hash_one((&spellings[word][stem..], &spellings[other as usize][stem..]))
        };
        let pairs =
            || sharing_stem.iter().enumerate().flat_map(|(word, all)| all.iter().map(move |&o| (word, o)));
        let uses = summed(pairs().map(|(word, other)| (rule(word, other), 1.0)));
        let features = |word: usize, (other, stem): (WordId, usize)| -> [f32; PAIR_FEATURES] {
            let [own, others] = [word, other as usize].map(|word| (spellings[word].len() - stem) as f32);
            let competitors =
                sharing_stem[word].iter().filter(|competitor| competitor.1 >= stem).count() as f32;
            let (stem, used) = (stem as f32, uses[&rule(word, (other, stem))].ln());
            let share = stem / (stem + own.max(others));
            [share.powi(3) * (0.3 + 0.1 * used).min(0.9), stem, own, others, share, used, competitors]
        };
        let is_example =
            |&(word, (other, _)): &(usize, _)| lexicon.knows(word as WordId) && lexicon.knows(other);
        let known: Vec<_> = pairs().filter(is_example).collect();
        let examples: Vec<_> = (known.par_iter())
            .map(|&(word, other)| ([word as WordId, other.0], rule(word, other)))
            .map(|(words, rule)| (words, rule, agreement(lexicon, words)))
            .collect();
        let step = known.len().div_ceil(MOST_TRAINING_PAIRS).max(1);
        let rows: Vec<_> = known.iter().step_by(step).map(|&(word, other)| features(word, other)).collect();
        let labels: Vec<_> = examples.iter().step_by(step).map(|example| example.2).collect();
        let trees = fit(&rows.iter().map(|row| &row[..]).collect::<Vec<_>>(), &labels, seed, progress)?;
        let by_word = (sharing_stem.par_iter().enumerate())
            .map(|(word, all)| {
                let rows: Vec<_> = all.iter().map(|&other| features(word, other)).collect();
                let log_odds = predict(&trees, rows.as_flattened(), PAIR_FEATURES);
                let variant = |(&other, log_odds): (&(WordId, usize), f32)| Variant {
                    word: other.0,
                    rule: rule(word, other),
                    prob: sigmoid(log_odds),
                };
                all.iter().zip(log_odds).map(variant).collect()
            })
            .collect();
        Ok(Self { by_word, examples })
    }

    /// The pairs whose words the lexicon knows.
    pub fn examples(&self, lexicon: &Lexicon) -> impl Iterator<Item = ([WordId; 2], AffixRule, f32)> {
        self.examples.iter().copied().filter(|(words, ..)| words.iter().all(|&word| lexicon.knows(word)))
    }

    pub fn rules(&self, lexicon: &Lexicon) -> RuleCounts {
        let mut rules: FxHashMap<AffixRule, [f32; 2]> = FxHashMap::default();
        for (_, rule, agreement) in self.examples(lexicon) {
            let [agreed, pairs] = rules.entry(rule).or_default();
            (*agreed, *pairs) = (*agreed + agreement, *pairs + 1.0);
        }
        RuleCounts(rules)
    }

    /// The `wanted` variants that most probably mean the same as the word, best first.
    pub fn closest(&self, word: WordId, rules: &RuleCounts, wanted: impl Fn(WordId) -> bool) -> Vec<Variant> {
        let all = &self.by_word[word as usize];
        let probs =
            all.iter().enumerate().filter(|(_, variant)| wanted(variant.word)).map(|(at, variant)| {
                let [agreed, pairs] = rules.0.get(&variant.rule).copied().unwrap_or_default();
                (at, (agreed + PRIOR_WEIGHT * variant.prob) / (pairs + PRIOR_WEIGHT))
            });
        best(probs, VARIANTS_KEPT).into_iter().map(|(at, prob)| Variant { prob, ..all[at] }).collect()
    }
}
