//! Builds a translator from the files of a Moses system.

use std::collections::BTreeMap;
use std::io::BufRead;

use rayon::prelude::*;
use serde::Deserialize;
use ssmt_base::{Error, Progress, Result, Vocabulary};
use ssmt_decode::{Settings, StatefulFeature, WORD_PENALTY};
use ssmt_lm::LanguageModel;
use ssmt_phrase::{CopyReordering, Entry, PhraseTable, TableBuilder, TablePart};
use ssmt_translate::Translator;

use crate::lines::pair_key;
use crate::pairs::Pairs;
use crate::reorderings::{ReorderingSpec, Reorderings};

/// A source phrase keeps this many times the table limit, since new weights would rank its translations differently.
const KEPT_PER_TABLE_LIMIT: usize = 2;
const MOST_TRANSLATIONS: usize = u16::MAX as usize;

#[derive(Clone, Deserialize)]
pub struct TableSpec {
    pub name: String,
    pub score_names: Vec<String>,
    /// Moses' `table-limit`.
    pub limit: usize,
    /// Moses' `max-phrase-length`.
    pub longest_source: usize,
}

/// Takes the language models and the reordering tables first, and then the phrase tables one by one. Messages
/// about a file's contents start with `line N: `.
#[derive(Default)]
pub struct Import {
    search: Settings,
    /// The weights, by ssmt's feature names.
    weights: BTreeMap<String, f32>,
    words: [Vocabulary; 2],
    language_models: Vec<(String, LanguageModel)>,
    reorderings: Reorderings,
    pairs: Pairs,
    tables: Vec<(String, PhraseTable)>,
}

impl Import {
    pub fn new(search: Settings, weights: BTreeMap<String, f32>) -> Self {
        Self { search, weights, ..Self::default() }
    }

    /// Reads a language model and returns its order.
    pub fn read_arpa(&mut self, name: &str, arpa: impl BufRead, progress: &Progress) -> Result<usize> {
        let model = LanguageModel::read_arpa(arpa, &mut self.words[1], progress)?;
        let order = model.order();
        self.language_models.push((name.into(), model));
        Ok(order)
    }

    /// Reads a batch of lines of a reordering table. `first` is the line number of the first.
    pub fn read_reordering(&mut self, lines: &[&str], first: usize, spec: ReorderingSpec) -> Result<()> {
        self.reorderings.read(lines, first, spec)
    }

    /// Reads a batch of lines of a phrase table. Call [`Self::end_table`] after the last batch.
    pub fn read_phrases(&mut self, lines: &[&str], first: usize, spec: &TableSpec) -> Result<()> {
        self.pairs.read((lines, first), (spec.score_names.len(), spec.longest_source), &mut self.words)
    }

    fn weight(&self, feature: &str) -> f32 {
        self.weights.get(feature).copied().unwrap_or(0.0)
    }

    /// Returns the estimated score by which Moses and the decoder rank a phrase's translation options.
    fn estimator(&self, spec: &TableSpec) -> impl Fn(&Entry) -> f32 {
        let scores: Vec<_> =
            spec.score_names.iter().map(|score| self.weight(&format!("{}.{score}", spec.name))).collect();
        let models: Vec<_> =
            self.language_models.iter().map(|(name, model)| (self.weight(name), model)).collect();
        let word = self.weight(WORD_PENALTY);
        move |entry| {
            let language =
                models.iter().map(|(weight, model)| weight * model.extend(model.no_context(), entry.words).0);
            let table = scores.iter().zip(entry.scores).map(|(weight, score)| weight * score);
            word * entry.words.len() as f32 + table.chain(language).sum::<f32>()
        }
    }

    pub fn end_table(&mut self, spec: &TableSpec, progress: &Progress) -> Result<()> {
        let pairs = std::mem::take(&mut self.pairs);
        if pairs.sources.is_empty() {
            return Err(Error::Input("the table has no phrase pairs; check the path".into()));
        }
        // Moses' training sorts its tables, but its decoder takes any order.
        let mut order: Vec<_> = (0..pairs.sources.len()).collect();
        order.par_sort_by_key(|&pair| &pairs.sources[pair]);
        let mut table = TablePart::exact();
        let (estimate, kept) = (self.estimator(spec), spec.limit.saturating_mul(KEPT_PER_TABLE_LIMIT));
        let mut entries = Vec::new();
        progress.begin("indexing phrases", order.len());
        for group in order.chunk_by(|&a, &b| pairs.sources[a] == pairs.sources[b]) {
            if spec.limit.min(group.len()) > MOST_TRANSLATIONS {
                return Err(Error::Input(format!(
                    "a phrase has more than {MOST_TRANSLATIONS} translations to try; set a lower table-limit"
                )));
            }
            entries.clear();
            entries.extend(group.iter().map(|&pair| (0.0, pairs.entry(pair, &self.reorderings))));
            if entries.len() > kept.min(MOST_TRANSLATIONS) {
                entries.iter_mut().for_each(|(score, entry)| *score = estimate(entry));
                entries.sort_by(|a, b| b.0.total_cmp(&a.0));
                entries.truncate(kept.min(MOST_TRANSLATIONS));
            }
            table.begin_phrase(&pairs.sources[group[0]], pairs.source_count(group[0]), entries.len());
            entries.iter().for_each(|(_, entry)| table.push_translation(entry));
            progress.advance(group.len())?;
        }
        drop(estimate);
        let mut copies = Vec::new();
        // Moses looks up the orientations of an unknown word as those of any pair.
        for word in std::mem::take(&mut self.reorderings.copied_words) {
            let id = self.words[0].intern(&word);
            if order.binary_search_by_key(&&[id][..], |&pair| &pairs.sources[pair]).is_err() {
                let reordering = self.reorderings.get(pair_key(&word, &word));
                copies.push(CopyReordering { word: id, reordering });
            }
        }
        drop(entries);
        drop(pairs);
        let table =
            TableBuilder { score_names: spec.score_names.clone(), parts: vec![table] }.finish(progress)?;
        let limit = Some(spec.limit).filter(|&limit| limit != self.search.table_limit);
        self.tables.push((spec.name.clone(), table.with_limit_and_copies(limit, copies)));
        Ok(())
    }

    pub fn finish(&mut self) -> Result<Translator> {
        let (tables, models) = (std::mem::take(&mut self.tables), std::mem::take(&mut self.language_models));
        let translator = Translator::tokenized(std::mem::take(&mut self.words), tables, models, self.search);
        translator.with_weights(translator.feature_names().iter().map(|name| self.weight(name)).collect())
    }
}
