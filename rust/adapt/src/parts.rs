//! Models with a part added or changed.

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, WordId};
use ssmt_lm::LanguageModel;
use ssmt_phrase::{Blend, PhraseTable};
use ssmt_translate::Translator;

/// Features keep their weights by name, and new ones get none.
fn changed(model: &Translator, change: impl FnOnce(&mut Translator)) -> Translator {
    let (names, mut changed) = (model.feature_names(), model.clone());
    change(&mut changed);
    let weight = |name: &String| names.iter().position(|old| old == name).map_or(0.0, |at| model.weights[at]);
    changed.weights = changed.feature_names().iter().map(weight).collect();
    changed
}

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
    let estimated = LanguageModel::estimate(text, order, progress)?;
    Ok(changed(model, |model| put(&mut model.language_models, name, estimated)))
}

pub fn with_table(model: &Translator, name: &str, table: &PhraseTable) -> Translator {
    changed(model, |model| put(&mut model.tables, name, table.clone()))
}

/// `added` goes into the model's first table.
pub fn mixed(
    model: &Translator,
    added: &PhraseTable,
    blend: Blend,
    progress: &Progress,
) -> Result<Translator> {
    let (mut mixed, kept) = (model.clone(), model.phrase_settings.translations_kept);
    mixed.tables[0].1 = ssmt_phrase::mixture(&model.tables[0].1, added, blend, kept, progress)?;
    Ok(mixed)
}

/// A model that translates `text` back. It has no language model yet.
pub fn reversed(model: &Translator, text: &Ragged<WordId>, progress: &Progress) -> Result<Translator> {
    let (name, table) = &model.tables[0];
    let inverted =
        ssmt_phrase::inverted(table, text, ssmt_decode::Settings::default().table_limit, progress)?;
    Ok(changed(model, |reversed| {
        reversed.tables = vec![(name.clone(), inverted)];
        reversed.language_models.clear();
        // Its ids would not fit the swapped vocabularies.
        reversed.dictionary = Default::default();
        reversed.sequence_models.clear();
        reversed.context = None;
        std::mem::swap(&mut reversed.source_words, &mut reversed.target_words);
    }))
}

/// The tokens of a line that no table translates on their own, each with its position.
pub fn unknown_tokens(model: &Translator, line: &str) -> Vec<(usize, String)> {
    let (input, tokens) = model.input(line, &model.target_words);
    let is_unknown =
        |at: usize| model.tables.iter().all(|(_, table)| table.find(&input.words[at..=at]).is_none());
    let unknown = tokens.into_iter().enumerate().filter(|(at, token)| !token.protected && is_unknown(*at));
    unknown.map(|(at, token)| (at, line[token.bytes].into())).collect()
}

/// By language model, the probability of each word of the text and of each end; zero for a word that it lacks.
pub fn language_scores(model: &Translator, text: &Ragged<WordId>) -> Vec<Vec<f64>> {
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
