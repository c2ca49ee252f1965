//! Source words that differ only at one end, and how likely they are to mean the same.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use ssmt_base::{Progress, Ragged, Result, Vocabulary, WordId};
use ssmt_boost::{fit, predict, sigmoid};

use crate::lexicon::Lexicon;
use crate::scores::{best, summed};

const SHORTEST_STEM: usize = 3;
const LONGEST_AFFIX: usize = 6;
/// Words compared on each side of a word, in the order of spelling.
const REACH: usize = 24;
const SHAPE_FEATURES: usize = 7;
const KIN_KEPT: usize = 8;
const PAIRS_LEARNED_FROM: usize = 20_000;
/// In pairs: the weight of what a pair's shape predicts, against what its own rule has shown.
const SHAPE_WEIGHT: f32 = 2.0;
/// Target words that share this many first letters count as one meaning.
const MEANING_LETTERS: usize = 4;

/// A hash of what one word ends in and what the other has instead.
pub type Rule = u64;

#[derive(Clone, Copy)]
pub struct Relative {
    pub word: WordId,
    pub rule: Rule,
    /// That the two words mean the same.
    pub chance: f32,
}

pub struct Kinship {
    /// By word, with the chances that the shapes of the pairs predict.
    relatives: Vec<Vec<Relative>>,
    /// Pairs of known words, their rule, and how far they do mean the same.
    examples: Vec<([WordId; 2], Rule, f32)>,
}

/// By rule, the agreement and the number of the pairs that follow it.
pub struct Rules(FxHashMap<Rule, [f32; 2]>);

/// For each word, the others that begin alike, with the length of the shared stem.
fn alike(spellings: &Ragged<char>) -> Vec<Vec<(WordId, usize)>> {
    let mut order: Vec<_> = (0..spellings.len()).filter(|&word| !spellings[word].is_empty()).collect();
    order.par_sort_by_key(|&word| &spellings[word]);
    let mut found = vec![Vec::new(); spellings.len()];
    for (at, &word) in order.iter().enumerate() {
        for &other in order[at + 1..].iter().take(REACH) {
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

fn agreement(lexicon: &Lexicon, targets: &Vocabulary, words: [WordId; 2]) -> f32 {
    let meaning = |term| {
        let head = &targets[lexicon.head(term)];
        &head[..head.char_indices().nth(MEANING_LETTERS).map_or(head.len(), |(at, _)| at)]
    };
    let [a, b] = words.map(|word| summed(lexicon.senses(word).iter().map(|&(term, p)| (meaning(term), p))));
    let shared: f32 = a.iter().map(|(meaning, p)| b.get(meaning).map_or(0.0, |q| p.min(*q))).sum();
    (2.0 * shared).min(1.0)
}

impl Kinship {
    /// Words that take no part have an empty spelling. Reversed spellings give the kin by prefixes.
    pub fn new(
        spellings: &Ragged<char>,
        lexicon: &Lexicon,
        targets: &Vocabulary,
        seed: u64,
        progress: &Progress,
    ) -> Result<Self> {
        let alike = alike(spellings);
        let rule = |word: usize, (other, stem): (WordId, usize)| {
            FxBuildHasher.hash_one((&spellings[word][stem..], &spellings[other as usize][stem..]))
        };
        let pairs = || alike.iter().enumerate().flat_map(|(word, all)| all.iter().map(move |&o| (word, o)));
        let uses = summed(pairs().map(|(word, other)| (rule(word, other), 1.0)));
        let shape = |word: usize, (other, stem): (WordId, usize)| -> [f32; SHAPE_FEATURES] {
            let [own, others] = [word, other as usize].map(|word| (spellings[word].len() - stem) as f32);
            let rivals = alike[word].iter().filter(|rival| rival.1 >= stem).count() as f32;
            let (stem, used) = (stem as f32, uses[&rule(word, (other, stem))].ln());
            let share = stem / (stem + own.max(others));
            [share.powi(3) * (0.3 + 0.1 * used).min(0.9), stem, own, others, share, used, rivals]
        };
        let is_example =
            |&(word, (other, _)): &(usize, _)| lexicon.knows(word as WordId) && lexicon.knows(other);
        let known: Vec<_> = pairs().filter(is_example).collect();
        let examples: Vec<_> = (known.par_iter())
            .map(|&(word, other)| {
                let words = [word as WordId, other.0];
                (words, rule(word, other), agreement(lexicon, targets, words))
            })
            .collect();
        let step = known.len().div_ceil(PAIRS_LEARNED_FROM).max(1);
        let rows: Vec<_> = known.iter().step_by(step).map(|&(word, other)| shape(word, other)).collect();
        let labels: Vec<_> = examples.iter().step_by(step).map(|example| example.2).collect();
        let trees = fit(&rows.iter().map(|row| &row[..]).collect::<Vec<_>>(), &labels, seed, progress)?;
        let relatives = (alike.par_iter().enumerate())
            .map(|(word, all)| {
                let rows: Vec<_> = all.iter().map(|&other| shape(word, other)).collect();
                let log_odds = predict(&trees, rows.as_flattened(), SHAPE_FEATURES);
                let relative = |(&other, log_odds): (&(WordId, usize), f32)| Relative {
                    word: other.0,
                    rule: rule(word, other),
                    chance: sigmoid(log_odds),
                };
                all.iter().zip(log_odds).map(relative).collect()
            })
            .collect();
        Ok(Self { relatives, examples })
    }

    /// The pairs whose words the lexicon knows.
    pub fn examples(&self, lexicon: &Lexicon) -> impl Iterator<Item = ([WordId; 2], Rule, f32)> {
        self.examples.iter().copied().filter(|(words, ..)| words.iter().all(|&word| lexicon.knows(word)))
    }

    pub fn rules(&self, lexicon: &Lexicon) -> Rules {
        let mut rules: FxHashMap<Rule, [f32; 2]> = FxHashMap::default();
        for (_, rule, agreement) in self.examples(lexicon) {
            let [agreed, pairs] = rules.entry(rule).or_default();
            (*agreed, *pairs) = (*agreed + agreement, *pairs + 1.0);
        }
        Rules(rules)
    }

    /// Closest first.
    pub fn closest(&self, word: WordId, rules: &Rules, wanted: impl Fn(WordId) -> bool) -> Vec<Relative> {
        let all = &self.relatives[word as usize];
        let chances = all.iter().enumerate().filter(|(_, kin)| wanted(kin.word)).map(|(at, kin)| {
            let [agreed, pairs] = rules.0.get(&kin.rule).copied().unwrap_or_default();
            (at, (agreed + SHAPE_WEIGHT * kin.chance) / (pairs + SHAPE_WEIGHT))
        });
        best(chances, KIN_KEPT).into_iter().map(|(at, chance)| Relative { chance, ..all[at] }).collect()
    }
}
