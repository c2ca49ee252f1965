use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ssmt_base::{Chunk, Error, ModelFile, ModelWriter, Result, Stored, Vocabulary, WordId};
use ssmt_context::ContextModel;
use ssmt_decode::{Decoder, Factor, Model, OrientationRule, StatefulFeature};
use ssmt_lm::LanguageModel;
use ssmt_phrase::PhraseTable;
use ssmt_text::{CasingCounts, Recaser, Tokenizer};

use crate::sequence::SequenceModel;

const KIND: &str = "translator";
const VERSION: u32 = 1;
/// Of settings with one of Moses' rules for orientations, which a reader of version 1 would ignore.
const MOSES_VERSION: u32 = 2;
/// Of settings that name sequence models.
const SEQUENCE_VERSION: u32 = 3;
/// Of settings of a model with a context model.
const CONTEXT_VERSION: u32 = 4;
const CONTEXT: &str = "context";
/// A smaller section is verified whole in a few hundredths of a second.
const PAGED_BYTES: usize = 64 << 20;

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
    /// The user's terms, which retraining needs again.
    pub dictionary: Arc<Chunk>,
    /// The first is the table of the parallel corpus.
    pub tables: Vec<(String, PhraseTable)>,
    pub language_models: Vec<(String, LanguageModel)>,
    pub sequence_models: Vec<(String, SequenceModel)>,
    pub context: Option<ContextModel>,
    /// In the order of [`Self::feature_names`].
    pub weights: Vec<f32>,
}

/// Weights are saved by name, so a later release can add features without moving the old ones.
#[derive(Serialize, Deserialize)]
struct Contents {
    tokenizer: Tokenizer,
    phrases: ssmt_phrase::Settings,
    search: ssmt_decode::Settings,
    notes: String,
    tables: Vec<String>,
    language_models: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sequence_models: Vec<String>,
    weights: BTreeMap<String, f32>,
    #[serde(default)]
    dictionary: Vec<(Vec<WordId>, Vec<WordId>, f32)>,
}

fn names<T>(parts: &[(String, T)]) -> Vec<String> {
    parts.iter().map(|(name, _)| name.clone()).collect()
}

fn restore_all<T: Stored>(names: Vec<String>, file: &ModelFile) -> Result<Vec<(String, T)>> {
    names.into_iter().map(|name| T::restore(&name, file).map(|part| (name, part))).collect()
}

impl Translator {
    /// A model of tokenised text, from parts made elsewhere. Its weights are all zero.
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
            dictionary: Arc::default(),
            tables,
            language_models,
            sequence_models: Vec::new(),
            context: None,
            weights: Vec::new(),
        };
        translator.weights = vec![0.0; translator.feature_names().len()];
        translator
    }

    fn model(&self) -> Model<'_> {
        Model {
            tables: self.tables.iter().map(|(name, table)| (name.as_str(), table)).collect(),
            context: self.context.as_ref(),
            stateful: (self.language_models.iter().map(|(name, model)| (name, model)))
                .chain(self.sequence_models.iter().map(|(name, model)| (name, &model.ngrams)))
                .map(|(name, model)| (name.as_str(), model as &dyn StatefulFeature))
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

    pub fn writer(&self) -> ModelWriter<'_> {
        let mut writer = ModelWriter::new(KIND);
        let contents = Contents {
            tokenizer: self.tokenizer,
            phrases: self.phrase_settings,
            search: self.search,
            notes: self.notes.clone(),
            tables: names(&self.tables),
            language_models: names(&self.language_models),
            sequence_models: names(&self.sequence_models),
            weights: self.feature_names().into_iter().zip(self.weights.iter().copied()).collect(),
            dictionary: (0..self.dictionary.len())
                .map(|index| self.dictionary.pair(index))
                .map(|term| (term.source.to_vec(), term.target.to_vec(), term.weight))
                .collect(),
        };
        let version = match self.search.orientations {
            _ if self.context.is_some() => CONTEXT_VERSION,
            _ if !self.sequence_models.is_empty() => SEQUENCE_VERSION,
            OrientationRule::Covered => VERSION,
            _ => MOSES_VERSION,
        };
        writer.json("settings", version, &contents);
        self.source_words.store("source_words", &mut writer);
        self.target_words.store("target_words", &mut writer);
        self.recaser.store("recaser", &mut writer);
        self.tables.iter().for_each(|(name, table)| table.store(name, &mut writer));
        self.language_models.iter().for_each(|(name, model)| model.store(name, &mut writer));
        self.sequence_models.iter().for_each(|(name, model)| model.store(name, &mut writer));
        self.context.iter().for_each(|model| model.store(CONTEXT, &mut writer));
        writer.add_page_checksums(PAGED_BYTES);
        writer
    }

    pub fn read(file: &ModelFile) -> Result<Self> {
        file.expect_kind(KIND)?;
        let version = file.version("settings", CONTEXT_VERSION)?;
        let contents: Contents = file.json("settings", version)?;
        let mut dictionary = Chunk::default();
        for (source, target, weight) in contents.dictionary {
            dictionary.source.push(source);
            dictionary.target.push(target);
            dictionary.weights.push(weight);
        }
        let mut translator = Self {
            tokenizer: contents.tokenizer,
            phrase_settings: contents.phrases,
            search: contents.search,
            notes: contents.notes,
            source_words: Arc::new(Vocabulary::restore("source_words", file)?),
            target_words: Arc::new(Vocabulary::restore("target_words", file)?),
            recaser: Arc::new(Recaser::restore("recaser", file)?),
            dictionary: Arc::new(dictionary),
            tables: restore_all(contents.tables, file)?,
            language_models: restore_all(contents.language_models, file)?,
            sequence_models: restore_all(contents.sequence_models, file)?,
            context: (version == CONTEXT_VERSION)
                .then(|| ContextModel::restore(CONTEXT, file))
                .transpose()?,
            weights: Vec::new(),
        };
        let weight = |name: String| contents.weights.get(&name).copied().ok_or_else(|| Error::damaged(&name));
        translator.weights = translator.feature_names().into_iter().map(weight).collect::<Result<_>>()?;
        let Chunk { source, target, .. } = &*translator.dictionary;
        let terms = [(source, &translator.source_words), (target, &translator.target_words)];
        let are_known =
            terms.iter().all(|(ids, words)| ids.items().iter().all(|&id| (id as usize) < words.len()));
        ssmt_base::consistent("settings", are_known && !translator.tables.is_empty())?;
        Ok(translator)
    }
}
