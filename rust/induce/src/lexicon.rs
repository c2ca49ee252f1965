//! The bilingual lexicon in a phrase table: the translation options and counts of single words.

use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::{MonolingualData, Phrase, WordPair, best, is_plain_word};

/// A word keeps only this many translation options, since the rest are mostly alignment noise.
const OPTIONS_KEPT: usize = 8;

#[derive(Clone)]
pub struct Lexicon<'a> {
    pub monolingual: &'a MonolingualData<'a>,
    /// For each source word, its translations with their probabilities, likeliest first.
    options: Vec<Vec<(Phrase, f32)>>,
    /// The corpus count of each source word (side 0) and target word (side 1).
    counts: [Vec<f32>; 2],
    /// The sum of each side's counts.
    pub totals: [f32; 2],
}

impl<'a> Lexicon<'a> {
    /// Leaves out the source words that are not `visible`.
    pub fn new(
        word_pairs: &[Vec<WordPair>],
        monolingual: &'a MonolingualData,
        visible: impl Fn(WordId) -> bool,
    ) -> Self {
        let (mut all_options, mut counts) = (Vec::new(), [Vec::new(), vec![0.0; monolingual.words[1].len()]]);
        for (word, word_pairs) in (0..).zip(word_pairs) {
            // Each occurrence is in the table once bare, and again with each run of unlinked words beside it.
            let mut phrases: FxHashMap<Phrase, f32> = FxHashMap::default();
            for pair in word_pairs.iter().filter(|_| visible(word)) {
                let most = phrases.entry(pair.phrase).or_default();
                *most = most.max(pair.row.count);
            }
            let mut options = best(phrases, usize::MAX);
            let total = options.iter().map(|option| option.1).sum();
            for (phrase, count) in &mut options {
                phrase.words().iter().for_each(|&word| counts[1][word as usize] += *count);
                *count /= total;
            }
            options.truncate(OPTIONS_KEPT);
            all_options.push(options);
            counts[0].push(total);
        }
        Self {
            monolingual,
            options: all_options,
            totals: counts.each_ref().map(|counts| counts.iter().sum()),
            counts,
        }
    }

    pub fn options(&self, word: WordId) -> &[(Phrase, f32)] {
        &self.options[word as usize]
    }

    /// How often the corpus had a word of one side.
    pub fn count(&self, side: usize, word: WordId) -> f32 {
        self.counts[side].get(word as usize).copied().unwrap_or(0.0)
    }

    pub fn knows(&self, word: WordId) -> bool {
        !self.options(word).is_empty()
    }

    pub fn known(&self) -> impl Iterator<Item = WordId> {
        (0..self.options.len() as WordId).filter(|&word| self.knows(word))
    }

    /// The most informative word of a phrase, taken to be its rarest.
    pub fn head(&self, phrase: Phrase) -> WordId {
        let words = phrase.words().iter().rev().copied();
        words.min_by_key(|&word| self.count(1, word) as u64).unwrap_or(phrase.last())
    }

    /// How well a phrase translates a known word, from 0 to 1.
    pub fn correctness(&self, word: WordId, phrase: Phrase) -> f32 {
        self.options(word).iter().map(|&(option, probability)| probability * phrase.overlap(option)).sum()
    }

    /// How far a known word is its own translation, from 0 to 1.
    pub fn copy_rate(&self, word: WordId) -> f32 {
        self.correctness(word, self.monolingual.copy(word))
    }

    /// Whether the target text or the corpus shows that a word belongs to the target language.
    pub fn is_attested(&self, word: WordId) -> bool {
        self.monolingual.occurrences[1].count(word) + self.count(1, word) > 0.0
    }

    pub fn attested_words(&self) -> impl Iterator<Item = WordId> {
        let targets = self.monolingual.words[1];
        (0..targets.len() as WordId).filter(|&word| self.is_attested(word) && is_plain_word(&targets[word]))
    }

    /// The inverse and the direct translation probability.
    pub fn probabilities(&self, word: WordId, phrase: Phrase) -> [f32; 2] {
        let direct =
            self.options(word).iter().find(|option| option.0 == phrase).map_or(0.0, |option| option.1);
        let count = direct * self.count(0, word);
        [count / self.count(1, self.head(phrase)).max(f32::MIN_POSITIVE), direct]
    }
}
