//! Translators with a part added, mixed in or reversed.

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, WordId};
use ssmt_lm::LanguageModel;
use ssmt_phrase::{DIRECT_LEXICAL, Interpolation, PhraseTable, SCORE_NAMES};
use ssmt_translate::Translator;

/// An imported model may lack a language model, or the four standard phrase scores that are mixed and inverted.
pub fn can_adapt(model: &Translator) -> bool {
    !model.language_models.is_empty()
        && model.tables[0].1.score_names().iter().any(|name| name == SCORE_NAMES[DIRECT_LEXICAL])
}

/// Adds a part, in place of any with the same name.
fn put<T>(parts: &mut Vec<(String, T)>, name: &str, part: T) {
    parts.retain(|(other, _)| other != name);
    parts.push((name.into(), part));
}

pub fn with_language_model(
    model: &Translator,
    name: &str,
    text: &Ragged<WordId>,
    order: usize,
    progress: &Progress,
) -> Result<Translator> {
    let estimated = ssmt_translate::language_model(&[], text, order, progress)?;
    Ok(model.modified(|model| put(&mut model.language_models, name, estimated)))
}

pub fn with_table(model: &Translator, name: &str, table: &PhraseTable) -> Translator {
    model.modified(|model| put(&mut model.tables, name, table.clone()))
}

/// Interpolates the model's first phrase table with `added`.
pub fn mixed(
    model: &Translator,
    added: &PhraseTable,
    blend: Interpolation,
    progress: &Progress,
) -> Result<Translator> {
    let (mut mixed, kept) = (model.clone(), model.phrase_settings.translations_kept);
    mixed.tables[0].1 = ssmt_phrase::mixture(&model.tables[0].1, added, blend, kept, progress)?;
    Ok(mixed)
}

/// A model that translates `text` from the target language into the source language. It has no language model yet.
pub fn reversed(model: &Translator, text: &Ragged<WordId>, progress: &Progress) -> Result<Translator> {
    let (name, table) = &model.tables[0];
    let inverted =
        ssmt_phrase::inverted(table, text, ssmt_decode::Settings::default().table_limit, progress)?;
    // The letters that a pair expects are those of its old target side.
    let mut plain = model.without_context().without_word_features();
    plain.change_weight(&format!("{name}.letters"), |_| 0.0);
    Ok(plain.modified(|reversed| {
        reversed.tables = vec![(name.clone(), inverted)];
        reversed.language_models.clear();
        // Its ids would not fit the swapped vocabularies.
        reversed.dictionary = Default::default();
        reversed.sequence_models.clear();
        reversed.polarity = Default::default();
        std::mem::swap(&mut reversed.source_words, &mut reversed.target_words);
    }))
}

/// For each language model, the probability of each word and sentence end, with zero for an out-of-vocabulary word.
pub fn word_probabilities(model: &Translator, text: &Ragged<WordId>) -> Vec<Vec<f64>> {
    let scores = |(_, language): &(String, LanguageModel)| {
        let mut probabilities = Vec::with_capacity(text.items().len() + text.len());
        for words in text.iter() {
            let mut state = language.start();
            for &word in words {
                let score;
                (score, state) = language.score(state, word);
                probabilities.push(if language.knows(word) { f64::from(score).exp() } else { 0.0 });
            }
            probabilities.push(f64::from(language.end(state)).exp());
        }
        probabilities
    };
    model.language_models.par_iter().map(scores).collect()
}
