//! Selecting text for a domain by the difference of two cross-entropies (Moore and Lewis 2010).

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use ssmt_base::{Error, Progress, Ragged, Result, Vocabulary, WordId};
use ssmt_text::Tokenizer;

use super::{LINES_PER_TASK, decimal_sum, look_up};
use crate::LanguageModel;

/// As in the paper, the vocabulary is the words that the domain has this often. All others share one id.
const LEAST_COUNT: usize = 2;

pub struct DomainSelector {
    tokenizer: Tokenizer,
    words: Vocabulary,
    domain: LanguageModel,
    /// Models of two samples of the pool. A model overrates its own lines, so the second scores the first's.
    general: [LanguageModel; 2],
    first_sample: FxHashSet<String>,
}

impl DomainSelector {
    /// `samples` are two random draws from the pool, with no blank lines.
    pub fn train(
        domain: &[&str],
        samples: [&[&str]; 2],
        tokenizer: Tokenizer,
        order: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let tokenizer = super::fitted(tokenizer, domain);
        let (mut all_words, mut words) = (Vocabulary::default(), Vocabulary::default());
        let text = all_words.encode(domain, |line, words| tokenizer.source_words(line, words));
        let counts = text.word_counts(all_words.len());
        for (word, _) in all_words.iter().zip(counts).filter(|&(_, count)| count >= LEAST_COUNT) {
            words.intern(word);
        }
        if words.is_empty() {
            return Err(Error::Input("no word occurs twice in the domain's text; give more of it".into()));
        }
        let estimate = |lines| LanguageModel::estimate(&encode(lines, tokenizer, &words), order, progress);
        let (domain, general) = (estimate(domain)?, [estimate(samples[0])?, estimate(samples[1])?]);
        let first_sample = samples[0].iter().map(|&line| line.into()).collect();
        Ok(Self { tokenizer, words, domain, general, first_sample })
    }

    /// Each line's log likelihood ratio per token, domain against pool. A blank line gets minus infinity.
    pub fn scores(&self, lines: &[&str], progress: &Progress) -> Result<Vec<f64>> {
        let task = |lines: &[&str]| {
            progress.check()?;
            let sentences = encode(lines, self.tokenizer, &self.words);
            let score = |model: &LanguageModel, text: &Ragged<_>| model.score_sentences(text, model.start());
            let (domain, general) = (score(&self.domain, &sentences), score(&self.general[0], &sentences));
            let difference = |row: usize| {
                let general = if self.first_sample.contains(lines[row]) {
                    decimal_sum(&score(&self.general[1], &[sentences[row].to_vec()].into_iter().collect())[0])
                } else {
                    decimal_sum(&general[row])
                };
                match domain[row].len() {
                    1 => f64::NEG_INFINITY,
                    tokens => (decimal_sum(&domain[row]) - general) / tokens as f64,
                }
            };
            Ok((0..lines.len()).map(difference).collect())
        };
        Ok(lines.par_chunks(LINES_PER_TASK).map(task).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }
}

fn encode(lines: &[&str], tokenizer: Tokenizer, words: &Vocabulary) -> Ragged<WordId> {
    let (mut sentences, rare) = (look_up(lines, tokenizer, words), words.len() as WordId);
    sentences.items_mut().iter_mut().for_each(|word| *word = rare.min(*word));
    sentences
}
