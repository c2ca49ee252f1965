//! Collects lines of text and estimates a [`TextModel`] from them.

use serde::Deserialize;
use ssmt_base::{Chunk, Corpus, Error, Progress, Ragged, Result, Vocabulary, WordId};
use ssmt_text::Tokenizer;

use super::{TextModel, fitted};
use crate::LanguageModel;
use crate::model::check_order;
use crate::pruning::{Pruning, check_thresholds};

#[derive(Deserialize)]
pub struct TrainingSettings {
    pub tokenized: bool,
    pub order: usize,
    /// See [`Pruning::thresholds`].
    pub prune: Vec<u32>,
}

pub struct TrainingText {
    settings: TrainingSettings,
    tokenizer: Tokenizer,
    /// Only its source side is used.
    corpus: Corpus,
}

impl TrainingText {
    pub fn new(settings: TrainingSettings) -> Result<Self> {
        check_order(settings.order)?;
        check_thresholds(&settings.prune, settings.order)?;
        Ok(Self { tokenizer: Tokenizer::new(settings.tokenized), settings, corpus: Corpus::within_cap() })
    }

    /// The numbers of tokens and of distinct words so far.
    pub fn sizes(&self) -> [usize; 2] {
        [self.corpus.tokens(), self.corpus.source_words.len()]
    }

    /// Lines without words are left out. The first lines that have words show how raw text is written.
    pub fn add(&mut self, lines: &[&str]) -> Result<()> {
        if self.corpus.source_words.is_empty() {
            self.tokenizer = fitted(self.tokenizer, lines);
        }
        let (tokenizer, words) = (self.tokenizer, &mut self.corpus.source_words);
        let sentences = words.encode(lines, |line, words| tokenizer.source_words(line, words));
        let source: Ragged<_> =
            sentences.iter().filter(|words| !words.is_empty()).map(|words| words.iter().copied()).collect();
        self.corpus.push(Chunk { weights: vec![1.0; source.len()], source, target: Ragged::default() })
    }

    pub fn train(self, progress: &Progress) -> Result<TextModel> {
        let Self { settings, tokenizer, corpus } = self;
        if corpus.is_empty() {
            return Err(Error::Input("the text has no words; give a sentence a line".into()));
        }
        let by_frequency = corpus.words_by_frequency(0, 0)?;
        let sentences = renumbered(&corpus, &by_frequency, progress)?;
        let old_words = { corpus }.source_words;
        let ngrams = LanguageModel::estimate_pruned(
            &sentences,
            settings.order,
            Pruning::by_counts(&settings.prune),
            progress,
        )?;
        // Pruned words are the rarest, so they come last.
        let mut words = Vocabulary::default();
        for &old in &by_frequency[..ngrams.word_limit() as usize] {
            words.intern(&old_words[old]);
        }
        Ok(TextModel { tokenizer, words, ngrams })
    }
}

fn renumbered(corpus: &Corpus, old_ids: &[WordId], progress: &Progress) -> Result<Ragged<WordId>> {
    let mut new_ids = vec![0; old_ids.len()];
    (0..).zip(old_ids).for_each(|(new, &old)| new_ids[old as usize] = new);
    let mut sentences = Ragged::default();
    for chunk in corpus.chunks() {
        chunk?.source.iter().for_each(|words| sentences.push(words.iter().map(|&old| new_ids[old as usize])));
        progress.check()?;
    }
    Ok(sentences)
}
