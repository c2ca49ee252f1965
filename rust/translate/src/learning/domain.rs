//! Whether a sentence is like the learned ones. Their style would harm the translations of any other kind of text.

use std::sync::{Arc, OnceLock};

use ssmt_base::WordId;

use super::layered::Layered;
use crate::translator::Translator;

/// The corpus's word frequencies count as this many learned words, so that a few corrections make no domain.
const PRIOR_WORDS: f32 = 10_000.0;
/// One word's log likelihood ratio is limited to this size.
const LARGEST_EVIDENCE: f32 = 1.5;
/// A sentence is of another domain if the mean ratio of its words is lower than this.
const LEAST_EVIDENCE: f32 = -0.1;

/// A unigram model of the learned sources.
#[derive(Clone, Default)]
pub struct Domain {
    counts: Layered<WordId, f32>,
    total: f32,
    /// The number of source words in the corpus. It is 0 for an imported table without counts.
    corpus_total: Arc<OnceLock<f32>>,
}

impl Domain {
    pub fn add(&mut self, words: &[WordId]) {
        self.total += words.len() as f32;
        for &word in words {
            self.counts.insert(word, self.counts.get(&word).unwrap_or(&0.0) + 1.0);
        }
    }
}

impl Translator {
    /// Takes a sentence's words as the learned pairs number them, and as the vocabulary does.
    pub(super) fn is_of_learned_domain(&self, words: &[WordId], ids: &[WordId]) -> bool {
        let Domain { counts, total, corpus_total } = &self.learned.domain;
        let corpus_total = *corpus_total
            .get_or_init(|| (0..self.source_words.len() as WordId).map(|word| self.count(word)).sum());
        let evidence = |(word, &id): (&WordId, &WordId)| {
            let expected = (self.count(id) + 0.5) / corpus_total;
            let ratio = (counts.get(word).unwrap_or(&0.0) / expected + PRIOR_WORDS) / (total + PRIOR_WORDS);
            ratio.ln().clamp(-LARGEST_EVIDENCE, LARGEST_EVIDENCE)
        };
        corpus_total == 0.0
            || words.iter().zip(ids).map(evidence).sum::<f32>() >= LEAST_EVIDENCE * words.len() as f32
    }
}
