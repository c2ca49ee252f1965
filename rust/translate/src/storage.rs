//! A translator's file.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ssmt_base::{Array, Chunk, Error, ModelFile, ModelWriter, Result, Stored, Vocabulary, WordId};
use ssmt_context::ContextModel;
use ssmt_polarity::MarkerGroup;
use ssmt_text::{Recaser, Tokenizer};

use crate::translator::Translator;

const KIND: &str = "translator";
/// The version of the settings. Each earlier one only lacks some fields, so the same code reads them all.
const VERSION: u32 = 6;
const CONTEXT: &str = "context";
const RELATED_FORMS: &str = "related_forms";
const WORD_SCORES: &str = "word_scores";
const GUESSED_WORDS: &str = "guessed_words";
const GUESSED_WORDS_VERSION: u32 = 1;
const LEARNED: &str = "learned";
const LEARNED_VERSION: u32 = 1;
const QUANTITIES: &str = "quantities";
const QUANTITIES_VERSION: u32 = 1;
/// Sections of this size get a checksum for each page. A smaller one is verified whole in hundredths of a second.
const PAGED_BYTES: usize = 64 << 20;

/// Weights are saved by name, so a later release can add features without moving the old ones.
#[derive(Serialize, Deserialize)]
struct Settings {
    tokenizer: Tokenizer,
    phrases: ssmt_phrase::Settings,
    search: ssmt_decode::Settings,
    notes: String,
    tables: Vec<String>,
    language_models: Vec<String>,
    #[serde(default)]
    sequence_models: Vec<String>,
    weights: BTreeMap<String, f32>,
    #[serde(default)]
    dictionary: Vec<(Vec<WordId>, Vec<WordId>, f32)>,
    #[serde(default)]
    polarity: Vec<MarkerGroup>,
    #[serde(default)]
    has_guesses: bool,
}

fn names<T>(parts: &[(String, T)]) -> Vec<String> {
    parts.iter().map(|(name, _)| name.clone()).collect()
}

fn restore_all<T: Stored>(names: Vec<String>, file: &ModelFile) -> Result<Vec<(String, T)>> {
    names.into_iter().map(|name| T::restore(&name, file).map(|part| (name, part))).collect()
}

/// A missing part is noticed by its weights.
fn optional<T: Stored>(name: &str, file: &ModelFile) -> Result<Option<T>> {
    file.has(name).then(|| T::restore(name, file)).transpose()
}

impl Translator {
    pub fn writer(&self) -> ModelWriter<'_> {
        let mut writer = ModelWriter::new(KIND);
        let settings = Settings {
            tokenizer: self.tokenizer,
            phrases: self.phrase_settings,
            search: self.search,
            notes: self.notes.clone(),
            polarity: self.polarity.to_vec(),
            has_guesses: !self.guessed_words.is_empty(),
            tables: names(&self.tables),
            language_models: names(&self.language_models),
            sequence_models: names(&self.sequence_models),
            weights: self.feature_names().into_iter().zip(self.weights.iter().copied()).collect(),
            dictionary: (0..self.dictionary.len())
                .map(|index| self.dictionary.pair(index))
                .map(|term| (term.source.to_vec(), term.target.to_vec(), term.weight))
                .collect(),
        };
        writer.json("settings", VERSION, &settings);
        self.source_words.store("source_words", &mut writer);
        self.target_words.store("target_words", &mut writer);
        self.recaser.store("recaser", &mut writer);
        if !self.quantities.is_empty() {
            writer.json(QUANTITIES, QUANTITIES_VERSION, &*self.quantities);
        }
        self.tables.iter().for_each(|(name, table)| table.store(name, &mut writer));
        self.language_models.iter().for_each(|(name, model)| model.store(name, &mut writer));
        self.sequence_models.iter().for_each(|(name, model)| model.store(name, &mut writer));
        self.context.iter().for_each(|model| model.store(CONTEXT, &mut writer));
        self.related_forms.iter().for_each(|forms| forms.store(RELATED_FORMS, &mut writer));
        self.word_scores.iter().for_each(|scores| scores.store(WORD_SCORES, &mut writer));
        if settings.has_guesses {
            writer.array(GUESSED_WORDS, GUESSED_WORDS_VERSION, &self.guessed_words);
        }
        if !self.learned.is_empty() {
            writer.json(LEARNED, LEARNED_VERSION, &Vec::from_iter(self.learned.corrections()));
        }
        writer.add_page_checksums(PAGED_BYTES);
        writer
    }

    pub fn read(file: &ModelFile) -> Result<Self> {
        file.expect_kind(KIND)?;
        let settings: Settings = file.json("settings", file.version("settings", VERSION)?)?;
        let mut dictionary = Chunk::default();
        for (source, target, weight) in settings.dictionary {
            dictionary.source.push(source);
            dictionary.target.push(target);
            dictionary.weights.push(weight);
        }
        let mut translator = Self {
            tokenizer: settings.tokenizer,
            phrase_settings: settings.phrases,
            search: settings.search,
            notes: settings.notes,
            polarity: settings.polarity.into(),
            source_words: Arc::new(Vocabulary::restore("source_words", file)?),
            target_words: Arc::new(Vocabulary::restore("target_words", file)?),
            recaser: Arc::new(Recaser::restore("recaser", file)?),
            quantities: match file.has(QUANTITIES) {
                true => Arc::new(file.json(QUANTITIES, QUANTITIES_VERSION)?),
                false => Arc::default(),
            },
            dictionary: Arc::new(dictionary),
            tables: restore_all(settings.tables, file)?,
            language_models: restore_all(settings.language_models, file)?,
            sequence_models: restore_all(settings.sequence_models, file)?,
            context: ContextModel::is_stored(CONTEXT, file)
                .then(|| ContextModel::restore(CONTEXT, file))
                .transpose()?,
            related_forms: optional(RELATED_FORMS, file)?,
            word_scores: optional(WORD_SCORES, file)?,
            guessed_words: match settings.has_guesses {
                true => file.array(GUESSED_WORDS, GUESSED_WORDS_VERSION)?,
                false => Array::default(),
            },
            learned: Default::default(),
            weights: Vec::new(),
        };
        if file.has(LEARNED) {
            translator.index_corrections(file.json(LEARNED, LEARNED_VERSION)?)?;
        }
        let weight = |name: String| settings.weights.get(&name).copied().ok_or_else(|| Error::damaged(&name));
        translator.weights = translator.feature_names().into_iter().map(weight).collect::<Result<_>>()?;
        let Chunk { source, target, .. } = &*translator.dictionary;
        let terms = [(source, &translator.source_words), (target, &translator.target_words)];
        let are_known =
            terms.iter().all(|(ids, words)| ids.items().iter().all(|&id| (id as usize) < words.len()))
                && translator
                    .guessed_words
                    .iter()
                    .all(|guessed| (guessed.word as usize) < translator.source_words.len())
                && translator.related_forms.as_ref().is_none_or(|forms| forms.fits(&translator.source_words));
        // A weight without its feature means that a part of the model is missing from the file.
        let is_whole = translator.weights.len() == settings.weights.len();
        ssmt_base::consistent("settings", are_known && is_whole && !translator.tables.is_empty())?;
        Ok(translator)
    }
}
