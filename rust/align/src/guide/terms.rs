//! The terms of a link's log odds. None names a word or a language, and they treat both sides alike.
//!
//! Their names and weights are in `python/ssmt/alignment/guide.py`. A saved model refers to them by position,
//! so change them only under a new version.

use ssmt_base::Link;

use super::Similarities;
use super::evidence::{Direction, entry, link_at};
use crate::inspection::{Grid, Inspection, WordFacts};

/// Two terms are of the link itself, and each of the others is a sum over its two words.
const OF_LINK: usize = 2;
const OF_WORD: usize = 17;
pub const TERMS: usize = OF_LINK + OF_WORD;

/// A link is scored if its mean posterior passes this, or else gets no probability.
const MIN_POSTERIOR: f32 = 0.01;
// It is also scored if its word's other links sum to less than the first, and a neighbour's passes the second.
const MAX_OTHER_LINKS: f32 = 0.9;
const MIN_NEIGHBOUR: f32 = 0.3;
/// Between these log frequencies a word turns from rare, as content words are, to frequent.
const RARE_TO_FREQUENT: [f32; 2] = [-7.5, -3.5];
/// The corpus is taken to have this many more tokens, so that a tiny one has rare words too.
const UNSEEN_TOKENS: f32 = 1000.0;
// Longer words, and words with more links, count as these.
const MAX_LENGTH: usize = 30;
const MAX_FERTILITY: f32 = 3.0;

pub struct Word {
    /// From 0 to 1.
    rare: f32,
    is_punctuation: f32,
    log_length: f32,
    log_null: f32,
    /// The sum of its agreed links, and of the posteriors with which other words choose it.
    linked: f32,
    fertility: f32,
}

impl Word {
    pub fn new(spelling: &str, facts: &WordFacts, corpus_tokens: f32) -> Self {
        let log_frequency = ((facts.occurrences + 0.5) / (corpus_tokens + UNSEEN_TOKENS)).ln();
        let [rare, frequent] = RARE_TO_FREQUENT;
        Self {
            rare: ((frequent - log_frequency) / (frequent - rare)).clamp(0.0, 1.0),
            is_punctuation: (!spelling.chars().any(char::is_alphanumeric)).into(),
            log_length: (spelling.chars().count().clamp(1, MAX_LENGTH) as f32).ln(),
            log_null: facts.null.ln(),
            linked: 0.0,
            fertility: 0.0,
        }
    }
}

/// Scores the links of one pair.
pub struct Scorer<'a> {
    words: [Vec<Word>; 2],
    directions: &'a [Direction; 2],
    similarities: &'a Similarities,
    /// The joint aligner's results without the encoder.
    joint: &'a Inspection,
}

impl<'a> Scorer<'a> {
    pub fn new(
        words: [Vec<Word>; 2],
        directions: &'a [Direction; 2],
        similarities: &'a Similarities,
        joint: &'a Inspection,
    ) -> Self {
        let mut pair = Self { words, directions, similarities, joint };
        for link in pair.links() {
            let (agreed, posteriors) = (pair.agreed(link), pair.posteriors(link));
            for side in 0..2 {
                let word = &mut pair.words[side][link[side] as usize];
                word.linked += agreed;
                word.fertility = (word.fertility + posteriors[1 - side]).min(MAX_FERTILITY);
            }
        }
        pair
    }

    pub fn probabilities(&self, weights: &[f32; TERMS]) -> Grid {
        let probability = |link: Link| {
            let log_odds: f32 =
                self.terms(link).iter().zip(weights).map(|(term, weight)| term * weight).sum();
            1.0 / (1.0 + (-log_odds).exp())
        };
        let values = self.links().map(|link| if self.is_candidate(link) { probability(link) } else { 0.0 });
        Grid { values: values.collect(), columns: self.words[1].len() }
    }

    fn links(&self) -> impl Iterator<Item = Link> + use<> {
        let [rows, columns] = self.words.each_ref().map(Vec::len);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| link_at(0, row, column)))
    }

    fn posteriors(&self, link: Link) -> [f32; 2] {
        [0, 1].map(|side| entry(&self.directions[side].posteriors, side, link).clamp(0.0, 1.0))
    }

    fn mean(&self, link: Link) -> f32 {
        self.posteriors(link).iter().sum::<f32>() / 2.0
    }

    fn agreed(&self, link: Link) -> f32 {
        let [one, other] = self.posteriors(link);
        one.min(other)
    }

    /// `value` of the link from the word that is `steps` further on `side`, or 0 if there is no such word.
    fn beside(&self, side: usize, mut link: Link, steps: i32, value: impl Fn(Link) -> f32) -> f32 {
        link[side] = link[side].wrapping_add_signed(steps);
        if (link[side] as usize) < self.words[side].len() { value(link) } else { 0.0 }
    }

    /// The agreed links to the partner from the previous word, the next, and the one after that.
    fn neighbours(&self, side: usize, link: Link) -> [f32; 3] {
        [-1, 1, 2].map(|steps| self.beside(side, link, steps, |link| self.agreed(link)))
    }

    fn word(&self, side: usize, link: Link) -> &Word {
        &self.words[side][link[side] as usize]
    }

    fn other_links(&self, side: usize, link: Link) -> f32 {
        (self.word(side, link).linked - self.agreed(link)).clamp(0.0, 1.0)
    }

    fn is_candidate(&self, link: Link) -> bool {
        let may_attach = |side: usize| {
            self.other_links(side, link) < MAX_OTHER_LINKS
                && self.neighbours(side, link).iter().any(|&neighbour| neighbour > MIN_NEIGHBOUR)
        };
        self.mean(link) > MIN_POSTERIOR || may_attach(0) || may_attach(1)
    }

    fn terms(&self, link: Link) -> [f32; TERMS] {
        let joint = (self.joint.agreed[0].at(link) + self.joint.agreed[1].at(link)) / 2.0;
        let [of_source, of_target] = [0, 1].map(|side| self.terms_of_word(side, link));
        std::array::from_fn(|index| match index.checked_sub(OF_LINK) {
            None => [1.0, joint][index],
            Some(index) => of_source[index] + of_target[index],
        })
    }

    /// A word's partner is the link's other word. It is free if it has no other link.
    fn terms_of_word(&self, side: usize, link: Link) -> [f32; OF_WORD] {
        let (word, partner) = (self.word(side, link), self.word(1 - side, link));
        let cosine = |link: Link| self.similarities.of_subwords.at(link);
        let behind_best =
            |side: usize| self.directions[side].best_cosines[link[side] as usize] - cosine(link);
        let log_odds = ((self.mean(link) + MIN_POSTERIOR) / (1.0 - self.mean(link) + MIN_POSTERIOR)).ln();
        let [previous, next, second_next] = self.neighbours(side, link);
        let (free, next_cosine) = (1.0 - self.other_links(side, link), self.beside(side, link, 1, cosine));
        [
            log_odds,
            log_odds * word.rare,
            log_odds * next,
            self.posteriors(link)[side] * word.log_null,
            entry(&self.directions[side].softmax, side, link) * self.similarities.of_words.at(link),
            behind_best(side) * partner.rare,
            free * partner.rare,
            next * free * partner.rare,
            next * partner.log_length,
            second_next * partner.log_length,
            previous * free * word.rare,
            previous * free * behind_best(1 - side),
            previous * partner.fertility,
            next_cosine,
            next_cosine * word.fertility,
            self.beside(side, link, 1, |link| 1.0 - self.word(side, link).rare),
            partner.is_punctuation * (1.0 - word.is_punctuation),
        ]
    }
}
