use ssmt_base::{Ragged, WordId};

/// Further occurrences hardly change what is known of a word's use.
const MOST_OCCURRENCES: usize = 300;

/// Where each word of a text stands.
pub struct Occurrences {
    /// By word, an even sample of its sentences and positions.
    pub places: Vec<Vec<[u32; 2]>>,
    pub counts: Vec<f32>,
    /// At least one.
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
