//! Learns from the corpus which words are function words, and which neighbours mark the ends of a noun phrase.
//!
//! In any language, the words that keep one translation are mostly nouns. They seed a model of what stands before and after a
//! noun, such as an article and a comma. Words that have such neighbours, and whose translations have too, are the next seeds.

use ssmt_base::{Progress, Result, WordId};

use crate::concordance::Concordance;
use crate::text::BOUNDARY;
use crate::word_counts::WordCounts;

const ROUNDS: usize = 4;
/// At most this many of the commonest words, and this share of a small vocabulary, are told apart as neighbours.
const COMMON_WORDS: usize = 100;
const COMMON_SHARE: f32 = 0.15;
/// A seed needs this count.
const RELIABLE_COUNT: f32 = 3.0;
/// One neighbour gives at most this much evidence against a noun phrase, as a log ratio.
const STRONGEST_EVIDENCE: f32 = -2.5;
/// A function word makes up at least this share of the text.
const FUNCTION_WORD_RATE: f32 = 1.5e-4;
/// Adjectives have the neighbours of neither class, but are longer than function words. So each bit by which a word and its
/// translation together exceed the usual length adds this much evidence of a content word, which needs the last figure in all.
const EVIDENCE_PER_BIT: f32 = 0.06;
const USUAL_BITS: f32 = 40.0;
const LEAST_CONTENT_EVIDENCE: f32 = -1.0;
/// A word is part of a name or compound, whatever its neighbours suggest, if it has one neighbour with this Dice coefficient
/// in this share of its occurrences.
const BOUND_DICE: f32 = 0.5;
const BOUND_SHARE: f32 = 0.7;
/// A word is steady if this share of its occurrences have one translation. If the two have so many bits, it is a content word.
const STEADY_CONSISTENCY: f32 = 0.7;
const LONG_BITS: f32 = 47.0;
/// A connector is among this many of the commonest words, and is not steady, as `and` and `not` are.
const CONNECTOR_RANK: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Mark,
    Number,
    /// A function word that may stand inside a term, as `of` does.
    Connector,
    Function,
    Content,
}

/// The words of one side. Each list is by word.
pub struct WordClasses {
    pub classes: Vec<Class>,
    pub words: WordCounts,
    /// The log ratio in favour of a noun phrase if the word stands before it, and after it.
    pub as_neighbour: [Vec<f32>; 2],
    /// The mean of that over the word's own neighbours on the left, and on the right.
    pub as_end: [Vec<f32>; 2],
    /// The share of nouns that have the word, or one of its group, before them and after them.
    pub share_beside_nouns: [Vec<f32>; 2],
    ranks: Vec<usize>,
}

pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

pub fn learn(concordance: &Concordance, progress: &Progress) -> Result<[WordClasses; 2]> {
    let count = |side| WordClasses::new(concordance, side);
    let mut sides: [_; 2] = rayon::join(|| count(0), || count(1)).into();
    let partner_bits = [0, 1].map(|side| sides[side].words.mean_of_partners(&sides[1 - side].words.bits));
    let mut nounness = sides.each_ref().map(|side| vec![0.0; side.classes.len()]);
    for round in 0..ROUNDS {
        progress.check()?;
        let own = [0, 1].map(|side| sides[side].fit_neighbours(&nounness[side], round == 0));
        for (side, classes) in sides.iter_mut().enumerate() {
            let of_partners = classes.words.mean_of_partners(&own[1 - side]);
            nounness[side] = own[side].iter().zip(of_partners).map(|(own, other)| own + other).collect();
            classes.classify(&nounness[side], &partner_bits[side]);
        }
    }
    Ok(sides)
}

impl WordClasses {
    pub fn class(&self, word: WordId) -> Class {
        self.classes[word as usize]
    }

    /// Whether it is a content word, or may be one that was taken for a function word.
    pub fn may_end_term(&self, word: WordId) -> bool {
        self.class(word) == Class::Content
            || self.class(word) == Class::Function && self.ranks[word as usize] >= COMMON_WORDS
    }

    fn is_word(&self, word: usize) -> bool {
        !matches!(self.classes[word], Class::Mark | Class::Number)
    }

    fn new(concordance: &Concordance, side: usize) -> Self {
        let words = WordCounts::of(concordance, side);
        let class = |word: &str| match word {
            _ if word.starts_with(char::is_numeric) => Class::Number,
            _ if word.contains(char::is_alphabetic) => Class::Content,
            _ => Class::Mark,
        };
        let classes = Vec::from_iter(concordance.sides[side].words.iter().map(class));
        let mut by_count = Vec::from_iter((0..classes.len()).filter(|&word| classes[word] == Class::Content));
        by_count.sort_by(|&a, &b| words.counts[b].total_cmp(&words.counts[a]));
        let mut ranks = vec![usize::MAX; classes.len()];
        by_count.iter().enumerate().for_each(|(rank, &word)| ranks[word] = rank);
        let (as_neighbour, as_end, share_beside_nouns) = Default::default();
        Self { classes, words, as_neighbour, as_end, share_beside_nouns, ranks }
    }

    /// Compares the neighbours of the seeds with those of all words. Gives each word's evidence of being a noun.
    fn fit_neighbours(&mut self, nounness: &[f32], is_first: bool) -> Vec<f32> {
        let words = 0..self.classes.len();
        let common = COMMON_WORDS.min((COMMON_SHARE * words.len() as f32) as usize);
        let is_common =
            |word: usize| self.ranks[word] < common && (is_first || self.classes[word] != Class::Content);
        let groups = Vec::from_iter(words.clone().map(|word| match self.classes[word] {
            Class::Mark => common,
            Class::Number => common + 1,
            _ if is_common(word) => self.ranks[word],
            _ => common + 2,
        }));
        // A seed weighs as the root of its count, so that a few frequent nouns do not decide alone.
        let seeds = Vec::from_iter(words.clone().map(|word| match self.words.counts[word] {
            count if count < RELIABLE_COUNT || is_common(word) => 0.0,
            count => {
                self.words.consistency[word].powi(2) * sigmoid(3.0 * nounness[word] - 1.0) / count.sqrt()
            }
        }));
        for end in 0..2 {
            let pairs = self
                .words
                .bigrams
                .iter()
                .map(|(pair, count)| (pair[1 - end] as usize, pair[end] as usize, *count));
            let pairs = Vec::from_iter(pairs.filter(|&(word, ..)| self.is_word(word)));
            let (mut of_seeds, mut of_all) = (vec![0.0; common + 3], vec![0.0; common + 3]);
            for &(word, neighbour, count) in &pairs {
                of_seeds[groups[neighbour]] += f64::from(seeds[word] * count);
                of_all[groups[neighbour]] += f64::from(count);
            }
            let [of_seeds, of_all] = [of_seeds, of_all].map(|counts| {
                let total = counts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
                Vec::from_iter(counts.iter().map(|count| (count / total + 1e-4) as f32))
            });
            let ratio = |&group: &usize| (of_seeds[group] / of_all[group]).ln().max(STRONGEST_EVIDENCE);
            self.as_neighbour[end] = groups.iter().map(ratio).collect();
            self.share_beside_nouns[end] = groups.iter().map(|&group| of_seeds[group]).collect();
            // Each word starts with one neutral neighbour.
            let mut sums = vec![[0.0, 1.0]; words.len()];
            for &(word, neighbour, count) in &pairs {
                sums[word] =
                    [sums[word][0] + count * self.as_neighbour[end][neighbour], sums[word][1] + count];
            }
            self.as_end[end] = sums.into_iter().map(|[sum, count]| sum / count).collect();
        }
        words.map(|word| self.as_end[0][word] + self.as_end[1][word]).collect()
    }

    fn classify(&mut self, nounness: &[f32], partner_bits: &[f32]) {
        let mut is_bound = vec![false; self.classes.len()];
        for &(pair, count) in self.words.bigrams.iter().filter(|(pair, _)| !pair.contains(&BOUNDARY)) {
            let pair = pair.map(|word| word as usize);
            if 2.0 * count >= BOUND_DICE * (self.words.counts[pair[0]] + self.words.counts[pair[1]])
                && pair.iter().all(|&word| self.is_word(word))
            {
                pair.iter()
                    .for_each(|&word| is_bound[word] |= count >= BOUND_SHARE * self.words.counts[word]);
            }
        }
        let class = |word: usize| {
            let bits = self.words.bits[word] + partner_bits[word];
            let (length, is_steady) =
                (EVIDENCE_PER_BIT * (bits - USUAL_BITS), self.words.consistency[word] >= STEADY_CONSISTENCY);
            let is_frequent =
                self.words.counts[word] >= RELIABLE_COUNT.max(FUNCTION_WORD_RATE * self.words.total);
            if !self.is_word(word) {
                self.classes[word]
            } else if !is_frequent
                || is_bound[word]
                || is_steady && bits >= LONG_BITS
                || nounness[word] + length >= LEAST_CONTENT_EVIDENCE
            {
                Class::Content
            } else if self.ranks[word] < CONNECTOR_RANK && !is_steady {
                Class::Connector
            } else {
                Class::Function
            }
        };
        self.classes = (0..self.classes.len()).map(class).collect();
    }
}
