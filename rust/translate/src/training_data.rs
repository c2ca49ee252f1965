//! Reading and aligning the text that a translator learns from.

use ssmt_align::{Dictionary, Linking, Method, Selection, Training};
use ssmt_base::{Chunk, Corpus, Link, Progress, Ragged, Result, WordId};
use ssmt_text::{CasingCounts, Tokenizer};

use crate::translator::Translator;

/// This is lower than the threshold that gives the best AER, since an unlinked word multiplies the phrase pairs around it.
pub const LINK_THRESHOLD: f32 = 0.35;

/// The text as word ids.
pub struct TrainingData {
    pub tokenizer: Tokenizer,
    pub(crate) corpus: Corpus,
    /// The dictionary shares the corpus's vocabularies.
    pub(crate) dictionary: Chunk,
    pub(crate) target_text: Ragged<WordId>,
    pub(crate) casing: CasingCounts,
}

impl TrainingData {
    pub fn new(tokenizer: Tokenizer) -> Self {
        Self {
            tokenizer,
            corpus: Corpus::within_cap(),
            dictionary: Chunk::default(),
            target_text: Ragged::default(),
            casing: CasingCounts::default(),
        }
    }

    /// Keeps the model's word ids, so that new parts can stand beside its own.
    pub fn extending(model: &Translator) -> Self {
        let mut data = Self::new(model.tokenizer);
        data.corpus.source_words = (*model.source_words).clone();
        data.corpus.target_words = (*model.target_words).clone();
        data.dictionary = (*model.dictionary).clone();
        data
    }

    fn encode(&mut self, [sources, targets]: [&[&str]; 2], weights: Vec<f32>) -> Chunk {
        let tokenizer = self.tokenizer;
        let Corpus { source_words, target_words, .. } = &mut self.corpus;
        let (source, target) = rayon::join(
            || source_words.encode(sources, |line, words| tokenizer.source_words(line, words)),
            || target_words.encode(targets, |line, words| tokenizer.target_words(line, words)),
        );
        Chunk { source, target, weights }
    }

    pub fn add_pairs(&mut self, lines: [&[&str]; 2], weights: Vec<f32>) -> Result<()> {
        self.casing.observe(self.tokenizer, lines[1]);
        let chunk = self.encode(lines, weights);
        self.corpus.push(chunk)
    }

    /// The tokens of the corpus, those of the target text, and the distinct words of both languages.
    pub fn sizes(&self) -> [usize; 3] {
        let words = self.corpus.source_words.len() + self.corpus.target_words.len();
        [self.corpus.tokens(), self.target_text.items().len(), words]
    }

    pub fn add_dictionary(&mut self, lines: [&[&str]; 2], weights: Vec<f32>) {
        let entries = self.encode(lines, weights);
        self.dictionary.append(entries);
    }

    pub fn add_target_text(&mut self, lines: &[&str]) {
        let tokenizer = self.tokenizer;
        self.target_text.append(
            self.corpus.target_words.encode(lines, |line, words| tokenizer.target_words(line, words)),
        );
        self.casing.observe(tokenizer, lines);
    }

    /// Trains an aligner on the corpus, and gives the links to extract phrases from. The dictionary is not its
    /// prior, since the entries of a general one misled it about frequent words, and cost BLEU.
    pub fn align(&self, method: Method, threshold: f32, progress: &Progress) -> Result<Ragged<Link>> {
        let training = Training {
            corpus: &self.corpus,
            settings: ssmt_align::Settings { method, ..Default::default() },
            dictionary: &Dictionary::default(),
            forced: &Ragged::default(),
            start: None,
            model_bytes: usize::MAX,
        };
        training.run(progress)?.link_corpus(
            &self.corpus,
            Linking { selection: Some(Selection::Posterior), threshold: Some(threshold) },
            progress,
        )
    }
}
