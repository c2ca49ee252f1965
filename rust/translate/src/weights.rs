//! A translator's default weights, and the weights that make up for a model that is scaled down or left out.

use crate::sequence_training::SEQUENCE_MODELS;
use crate::translator::Translator;
use crate::word_scores::{LETTERS, LETTERS_PER_UNIT};

/// The language models of words share this weight equally before tuning.
const DEFAULT_LANGUAGE_MODEL_WEIGHT: f64 = 0.44;
/// A word model is harsher on each word than the sequence models whose weight it takes over. The word penalty's
/// weight falls by this much for each unit that they lose, which gave the best dev BLEU on three language pairs.
const WORD_PENALTY_PER_UNIT: f64 = 2.6;
const USUAL_LETTERS: f64 = 4.5;
/// Translators of release 0.2.0 have this further sequence model, with this equivalent weight.
const BILINGUAL_CLASS_MODEL: (&str, f64) = ("bilingual_class_lm", 0.55);

impl Translator {
    /// The starting point of tuning, and the weights of a model that is not tuned.
    pub fn default_weights(&self) -> Vec<f32> {
        let mut model = Self { weights: self.model().default_weights(), ..self.clone() };
        let share = DEFAULT_LANGUAGE_MODEL_WEIGHT / self.language_models.len() as f64;
        self.language_models.iter().for_each(|(name, _)| model.change_weight(name, |_| share));
        SEQUENCE_MODELS.iter().for_each(|kind| model.change_weight(kind.name, |_| kind.default_weight));
        model.change_weight(crate::learning::CACHE_LM, |_| self.weight(crate::learning::CACHE_LM));
        model.weights
    }

    /// A feature that the model lacks has the weight zero.
    pub fn weight(&self, feature: &str) -> f64 {
        self.feature_names().iter().position(|name| name == feature).map_or(0.0, |at| self.weights[at].into())
    }

    pub fn change_weight(&mut self, feature: &str, change: impl FnOnce(f64) -> f64) {
        if let Some(at) = self.feature_names().iter().position(|name| name == feature) {
            self.weights[at] = change(self.weights[at].into()) as f32;
        }
    }

    /// The weight with which a language model of words would stand in for the sequence models.
    fn equivalent_weight(&self) -> f64 {
        let kinds = SEQUENCE_MODELS.iter().map(|kind| (kind.name, kind.equivalent_weight));
        kinds.chain([BILINGUAL_CLASS_MODEL]).map(|(name, worth)| worth * self.weight(name)).sum()
    }

    /// The weight of all n-gram models together. It is the unit in which other weights are set after tuning.
    pub fn language_model_weight(&self) -> f64 {
        let of_words: f64 = self.language_models.iter().map(|(name, _)| self.weight(name).abs()).sum();
        of_words + self.equivalent_weight().abs()
    }

    /// Multiplies the weights of all n-gram models, so that a language model of words can take over the rest.
    pub fn with_language_models_scaled(&self, factor: f64) -> Self {
        let mut scaled = self.clone();
        let lost = (1.0 - factor) * self.equivalent_weight();
        scaled.change_weight(ssmt_decode::WORD_PENALTY, |weight| weight - WORD_PENALTY_PER_UNIT * lost);
        for (name, _) in self.model().stateful {
            scaled.change_weight(name, |weight| factor * weight);
        }
        scaled
    }

    /// Reordering weights that were tuned beside the context model are useless without it, so they are replaced.
    pub fn without_context(&self) -> Self {
        let (mut plain, unit) = (self.modified(|model| model.context = None), self.language_model_weight());
        for (name, share) in ssmt_decode::reordering_weights_without_context() {
            plain.change_weight(&name, |weight| if self.context.is_some() { share * unit } else { weight });
        }
        plain
    }

    /// The word penalty takes over the weight of the words' lengths. Learned pairs are left out too.
    pub fn without_word_features(&self) -> Self {
        let mut plain = self
            .modified(|model| (model.related_forms, model.word_scores, model.learned) = Default::default());
        plain.change_weight(ssmt_decode::WORD_PENALTY, |weight| {
            weight + self.weight(LETTERS) * USUAL_LETTERS / f64::from(LETTERS_PER_UNIT)
        });
        plain.guessed_words = Default::default();
        plain
    }

    /// The translator with only the kinds of model that Moses has. Its language models get the others' weight.
    pub fn with_moses_features(&self) -> Self {
        let mut plain = self.with_language_models_scaled(0.0).modified(|model| model.sequence_models.clear());
        plain.polarity = Default::default();
        let share = self.equivalent_weight() / self.language_models.len() as f64;
        for (name, _) in &self.language_models {
            plain.change_weight(name, |_| self.weight(name) + share);
        }
        plain.without_context().without_word_features()
    }
}
