//! A unigram model of words that backs off to their spelling, and from which words can be removed again.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

/// Spelling is modelled by n-grams of up to this many letters.
const ORDER: usize = 4;
/// The absolute discount of each count, for words and for letters.
const DISCOUNT: f32 = 0.8;
/// The spelling of a word that was seen this often adds next to nothing to its probability.
const FREQUENT: u32 = 3;
/// This many words of a vocabulary are enough to measure its cost.
const COSTED_WORDS: usize = 500;
const BOUNDARY: char = ' ';

#[derive(Clone, Copy, Default)]
struct Context {
    tokens: u32,
    types: u32,
}

impl Context {
    fn interpolate(self, count: u32, back_off: f32) -> f32 {
        if self.tokens == 0 {
            return back_off;
        }
        ((count as f32 - DISCOUNT).max(0.0) + DISCOUNT * self.types as f32 * back_off) / self.tokens as f32
    }

    /// Adds 1 or -1 to one of this context's counts, and tells whether its item appeared or vanished.
    fn change(&mut self, count: &mut u32, step: i32) -> bool {
        let before = *count;
        *count = count.wrapping_add_signed(step);
        self.tokens = self.tokens.wrapping_add_signed(step);
        let is_change = before == 0 || *count == 0;
        self.types = self.types.wrapping_add_signed(step * i32::from(is_change));
        is_change
    }
}

/// Each letter of a word and its end, with the keys of its contexts from the empty one up.
fn letters_in_context(spelling: &str) -> impl Iterator<Item = (char, [u64; ORDER])> {
    let mut contexts = [extended(0, BOUNDARY); ORDER];
    (0..ORDER).for_each(|order| {
        contexts[order] = if order == 0 { 0 } else { extended(contexts[order - 1], BOUNDARY) }
    });
    spelling.chars().chain([BOUNDARY]).map(move |letter| {
        let before = contexts;
        (1..ORDER).for_each(|order| contexts[order] = extended(before[order - 1], letter));
        (letter, before)
    })
}

fn extended(context: u64, letter: char) -> u64 {
    (context.rotate_left(23) ^ u64::from(letter)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The probability of a letter of which nothing is known. Han and Hangul have thousands.
fn unknown_letter(letter: char) -> f32 {
    if matches!(letter, '\u{3400}'..='\u{d7af}') { 1e-4 } else { 1e-2 }
}

/// A Kneser-Ney model of the letters in words.
#[derive(Default)]
pub struct Spelling {
    ngrams: FxHashMap<u64, u32>,
    contexts: FxHashMap<u64, Context>,
}

impl Spelling {
    /// A `step` of 1 adds the word, and one of -1 removes it.
    pub fn change(&mut self, word: &str, step: i32) {
        for (letter, contexts) in letters_in_context(word) {
            for &context in contexts.iter().rev() {
                let count = self.ngrams.entry(extended(context, letter)).or_default();
                if !self.contexts.entry(context).or_default().change(count, step) {
                    break;
                }
            }
        }
    }

    fn log_probability(&self, word: &str) -> f32 {
        let letter = |(letter, contexts): (char, [u64; ORDER])| {
            let mut probability = unknown_letter(letter);
            for context in contexts {
                let Some(totals) = self.contexts.get(&context) else { break };
                let count = self.ngrams.get(&extended(context, letter)).copied().unwrap_or(0);
                probability = totals.interpolate(count, probability);
            }
            probability.ln()
        };
        letters_in_context(word).map(letter).sum()
    }

    /// The cross-entropy of the words, in nats for each letter or end of a word.
    pub fn cost(&self, words: &BTreeSet<&str>) -> f32 {
        cost_per_letter(words, |word| self.log_probability(word))
    }

    /// The `cost` of words that the model holds, as if each were new to it.
    pub fn held_out_cost(&mut self, words: &BTreeSet<&str>) -> f32 {
        cost_per_letter(words, |word| {
            self.change(word, -1);
            let log_probability = self.log_probability(word);
            self.change(word, 1);
            log_probability
        })
    }
}

fn cost_per_letter(words: &BTreeSet<&str>, mut log_probability: impl FnMut(&str) -> f32) -> f32 {
    let (mut cost, mut letters) = (0.0, 0);
    for word in words.iter().step_by(1 + words.len() / COSTED_WORDS) {
        cost -= log_probability(word);
        letters += word.chars().count() + 1;
    }
    cost / letters.max(1) as f32
}

/// Spelling is learned from each distinct word once, so a repeated word says no more about it than a rare one.
#[derive(Default)]
pub struct WordModel {
    counts: FxHashMap<u64, u32>,
    totals: Context,
    pub spelling: Spelling,
}

impl WordModel {
    /// A `step` of 1 adds the word, and one of -1 removes it.
    pub fn change(&mut self, hash: u64, word: &str, step: i32) {
        if self.totals.change(self.counts.entry(hash).or_default(), step) {
            self.spelling.change(word, step);
        }
    }

    pub fn log_probability(&self, hash: u64, word: &str) -> f32 {
        match self.counts.get(&hash).copied().unwrap_or(0) {
            0 => self.log_novelty() + self.spelling.log_probability(word),
            count @ ..FREQUENT => {
                self.totals.interpolate(count, self.spelling.log_probability(word).exp()).ln()
            }
            count => self.totals.interpolate(count, 0.0).ln(),
        }
    }

    /// The log probability that a word is new.
    pub fn log_novelty(&self) -> f32 {
        self.totals.interpolate(0, 1.0).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_a_word_restores_the_model() {
        let (mut changed, mut plain) = (WordModel::default(), WordModel::default());
        let words = ["banana", "bandana", "an", "banana", "ananas"];
        let hash = |word: &str| xxhash_rust::xxh3::xxh3_64(word.as_bytes());
        for word in words {
            plain.change(hash(word), word, 1);
            changed.change(hash(word), word, 1);
        }
        for step in [1, -1] {
            ["an", "cabana", "cabana"].iter().for_each(|word| changed.change(hash(word), word, step));
        }
        for word in words.into_iter().chain(["cabana", "x"]) {
            assert_eq!(changed.log_probability(hash(word), word), plain.log_probability(hash(word), word));
        }
    }
}
