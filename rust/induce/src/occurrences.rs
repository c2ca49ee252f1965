//! An index of where each word occurs in a text.

use ssmt_base::{Ragged, WordId};

/// A word's positions are sampled down to this many, since more hardly change its context vector.
const MOST_OCCURRENCES: usize = 300;

pub struct Occurrences {
    /// For each word, an even sample of its sentence numbers and positions.
    pub places: Vec<Vec<[u32; 2]>>,
    pub counts: Vec<f32>,
    /// The number of tokens, but at least one, so that it can divide.
    pub total: f32,
}

impl Occurrences {
    pub fn new(text: &Ragged<WordId>, words: usize) -> Self {
        let counts = text.word_counts(words);
        let (mut places, mut seen) = (vec![Vec::new(); words], vec![0; words]);
        for (sentence, words) in (0..).zip(text.iter()) {
            for (position, word) in (0..).zip(words.iter().map(|&word| word as usize)) {
                if places[word].len() * counts[word] <= seen[word] * MOST_OCCURRENCES {
                    places[word].push([sentence, position]);
                }
                seen[word] += 1;
            }
        }
        let counts = counts.into_iter().map(|count| count as f32).collect();
        Self { places, counts, total: text.items().len().max(1) as f32 }
    }

    pub fn count(&self, word: WordId) -> f32 {
        self.counts.get(word as usize).copied().unwrap_or(0.0)
    }

    pub fn frequency(&self, word: WordId) -> f32 {
        self.count(word) / self.total
    }
}
