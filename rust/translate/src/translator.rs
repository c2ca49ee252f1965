//! The parts of a translator, and the decoder that they make up.

use std::sync::Arc;

use ssmt_base::{Array, Chunk, Pair, Result, Vocabulary, WordId};
use ssmt_context::ContextModel;
use ssmt_decode::{Decoder, Factor, Model, StatefulFeature, WordScores};
use ssmt_lm::LanguageModel;
use ssmt_phrase::PhraseTable;
use ssmt_polarity::MarkerGroup;
use ssmt_quantity::Quantities;
use ssmt_text::{CasingCounts, Recaser, Tokenizer};

use crate::guesses::GuessedWord;
use crate::learning::{CACHE_LM, Learned};
use crate::related_forms::RelatedForms;
use crate::sequence::SequenceModel;

/// An immutable model. Clones share their parts.
#[derive(Clone)]
pub struct Translator {
    pub tokenizer: Tokenizer,
    pub phrase_settings: ssmt_phrase::Settings,
    pub search: ssmt_decode::Settings,
    /// What the Python layer records of the training, as JSON.
    pub notes: String,
    pub source_words: Arc<Vocabulary>,
    pub target_words: Arc<Vocabulary>,
    pub recaser: Arc<Recaser>,
    pub quantities: Arc<Quantities>,
    /// The entries of the user's dictionary, which retraining needs again.
    pub dictionary: Arc<Chunk>,
    /// The first is the table of the parallel corpus.
    pub tables: Vec<(String, PhraseTable)>,
    pub language_models: Vec<(String, LanguageModel)>,
    pub sequence_models: Vec<(String, SequenceModel)>,
    pub context: Option<ContextModel>,
    pub related_forms: Option<RelatedForms>,
    pub word_scores: Option<WordScores>,
    /// Sorted by word.
    pub guessed_words: Array<GuessedWord>,
    pub learned: Learned,
    /// The markers, such as those of negation, that must have a counterpart in a translation.
    pub polarity: Arc<[MarkerGroup]>,
    /// In the order of [`Self::feature_names`].
    pub weights: Vec<f32>,
}

impl Translator {
    /// A model of tokenised text, from imported parts. Its weights are all zero.
    pub fn tokenized(
        words: [Vocabulary; 2],
        tables: Vec<(String, PhraseTable)>,
        language_models: Vec<(String, LanguageModel)>,
        search: ssmt_decode::Settings,
    ) -> Self {
        let [source_words, target_words] = words.map(Arc::new);
        let mut translator = Self {
            tokenizer: Tokenizer::Whitespace,
            phrase_settings: ssmt_phrase::Settings::default(),
            search,
            notes: "{}".into(),
            source_words,
            target_words,
            recaser: Arc::new(CasingCounts::default().finish()),
            quantities: Arc::default(),
            dictionary: Arc::default(),
            tables,
            language_models,
            sequence_models: Vec::new(),
            context: None,
            related_forms: None,
            word_scores: None,
            guessed_words: Array::default(),
            learned: Learned::default(),
            polarity: Arc::default(),
            weights: Vec::new(),
        };
        translator.weights = vec![0.0; translator.feature_names().len()];
        translator
    }

    pub(crate) fn model(&self) -> Model<'_> {
        Model {
            tables: self.tables.iter().map(|(name, table)| (name.as_str(), table)).collect(),
            context: self.context.as_ref(),
            has_related_forms: self.related_forms.is_some(),
            word_scores: self.word_scores.as_ref(),
            stateful: (self
                .language_models
                .iter()
                .map(|(name, model)| (name.as_str(), model as &dyn StatefulFeature)))
            .chain((!self.learned.is_empty()).then_some((CACHE_LM, &self.learned.ngrams as _)))
            .chain(self.sequence_models.iter().map(|(name, model)| (name.as_str(), &model.ngrams as _)))
            .collect(),
            factors: self.sequence_models.iter().map(|(_, model)| model as &dyn Factor).collect(),
        }
    }

    pub fn feature_names(&self) -> Vec<String> {
        self.model().feature_names()
    }

    pub fn decoder(&self, weights: &[f32], beam: Option<usize>) -> Result<Decoder<'_>> {
        let settings = ssmt_decode::Settings { beam: beam.unwrap_or(self.search.beam), ..self.search };
        Ok(Decoder::new(self.model(), weights, settings)?.with_filter(self))
    }

    pub fn with_weights(&self, weights: Vec<f32>) -> Result<Self> {
        self.decoder(&weights, None)?;
        Ok(Self { weights, ..self.clone() })
    }

    /// A copy with some parts changed. Features keep their weights by name, and new ones get the weight zero.
    pub fn modified(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy.weights = copy.feature_names().iter().map(|name| self.weight(name) as f32).collect();
        copy
    }

    /// The pairs that were learned after training, in order.
    pub fn learned_pairs(&self) -> Vec<(&str, &str)> {
        self.learned.corrections().map(|pair| (&*pair.source, &*pair.target)).collect()
    }

    pub fn dictionary_entries(&self) -> Vec<(String, String, f32)> {
        let entry = |Pair { source, target, weight }| {
            let source = Vec::from_iter(source.iter().map(|&word| &self.source_words[word])).join(" ");
            (source, self.detokenized(target.iter().copied()), weight)
        };
        (0..self.dictionary.len()).map(|index| entry(self.dictionary.pair(index))).collect()
    }

    /// Whether a phrase table translates the word on its own.
    pub fn translates(&self, word: WordId) -> bool {
        self.tables.iter().any(|(_, table)| table.find(&[word]).is_some())
    }
}
