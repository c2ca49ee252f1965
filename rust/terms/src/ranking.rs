//! Ranks terms by how much more often the text has them than general language does.

use rustc_hash::FxHashMap;
use ssmt_base::{Error, Progress, Result, UNKNOWN};

use crate::concordance::{Concordance, SOURCE};
use crate::selection::{Settings, Term, select};
use crate::word_classes::{self, Class, WordClasses};

/// In general language, longer phrases are rarer (Zipf's law of abbreviation). The rate that is expected starts at the first
/// figure, and halves with so many bits of length.
const SHORTEST_RATE: f32 = 1e-3;
const HALVING_BITS: f32 = 10.0;
/// Beside general text, that expectation counts as this many words.
const PRIOR_WORDS: f32 = 20_000.0;
/// This is added to the general rate, so that chance absences do not lift rare phrases to the top.
const RATE_FLOOR: f32 = 5e-6;
/// This is taken off each count, since the first occurrence of a phrase says nothing of its rate.
const DISCOUNT: f32 = 1.0;
/// The word frequencies of two texts in one language overlap by far more than this, and those of two languages by less.
const LEAST_OVERLAP: f32 = 0.1;

/// A term, a translation, its probability, the term's count and its score.
pub type Entry = (String, String, f32, f32, f32);

impl Concordance {
    /// The terms, most typical first, each with its likeliest translation first.
    pub fn terms(&self, settings: Settings, progress: &Progress) -> Result<Vec<Entry>> {
        let classes = word_classes::learn(self, progress)?;
        self.check_general_text(&classes[SOURCE])?;
        let terms = select(self, &classes, settings, progress)?;
        let (words, general_words) = (self.source_length(), self.general.items().len() as f32);
        let score = |term: &Term, general_count: f32| {
            let prior = SHORTEST_RATE * (-term.bits / HALVING_BITS).exp2();
            let general = (general_count + PRIOR_WORDS * prior) / (general_words + PRIOR_WORDS) + RATE_FLOOR;
            let [count, free_count] =
                [term.count, term.free_count].map(|count| (count - DISCOUNT).max(count / 4.0));
            term.termhood * free_count.ln_1p() * (count / words / general).ln_1p()
        };
        let general_counts = self.general_counts(&terms);
        let mut scored = Vec::from_iter(
            terms.into_iter().zip(general_counts).map(|(term, count)| (score(&term, count), term)),
        );
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.spelling.cmp(&b.1.spelling)));
        let entries = scored.into_iter().flat_map(|(score, Term { spelling, translations, count, .. })| {
            translations
                .into_iter()
                .map(move |(target, probability)| (spelling.clone(), target, probability, count, score))
        });
        Ok(entries.collect())
    }

    fn general_counts(&self, terms: &[Term]) -> Vec<f32> {
        let mut longest = vec![0; self.sides[SOURCE].words.len()];
        for Term { words, .. } in terms {
            longest[words[0] as usize] = words.len().max(longest[words[0] as usize]);
        }
        let mut counts = FxHashMap::from_iter(terms.iter().map(|term| (term.words, 0_u64)));
        for rest in self.general.iter().flat_map(|row| (0..row.len()).map(move |start| &row[start..])) {
            for length in 1..=longest.get(rest[0] as usize).map_or(0, |&longest| longest.min(rest.len())) {
                counts.entry(&rest[..length]).and_modify(|count| *count += 1);
            }
        }
        terms.iter().map(|term| counts[term.words] as f32).collect()
    }

    fn check_general_text(&self, classes: &WordClasses) -> Result<()> {
        let mut counts = vec![0_u64; classes.words.counts.len()];
        self.general
            .items()
            .iter()
            .filter(|&&word| word != UNKNOWN)
            .for_each(|&word| counts[word as usize] += 1);
        let words =
            (0..counts.len()).filter(|&word| !matches!(classes.classes[word], Class::Mark | Class::Number));
        let general_words = self.general.items().len() as f32;
        let overlap: f32 = words
            .map(|word| {
                (counts[word] as f32 / general_words).min(classes.words.counts[word] / classes.words.total)
            })
            .sum();
        if general_words > 0.0 && overlap < LEAST_OVERLAP {
            let message =
                "the general text shares few words with the source; give ample text in the source language";
            return Err(Error::Input(message.into()));
        }
        Ok(())
    }
}
