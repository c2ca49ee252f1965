//! From text and links to a translator's parts.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use ssmt_align::{Dictionary, Linking, Method, Training};
use ssmt_base::{Chunk, Corpus, Link, Pair, Progress, Ragged, Result, WordId, check_links};
use ssmt_lm::LanguageModel;
use ssmt_phrase::PhraseTable;
use ssmt_text::{CasingCounts, Tokenizer};

use crate::numbering::Numbering;
use crate::sequence_training::sequence_models;
use crate::translator::Translator;

#[derive(Clone, Copy, Deserialize)]
pub struct TrainingSettings {
    pub order: usize,
    pub phrase_length: usize,
    pub distortion_limit: usize,
}

/// The text that a translator learns from, as word ids.
pub struct TrainingData {
    tokenizer: Tokenizer,
    corpus: Corpus,
    /// In the ids of the corpus.
    dictionary: Chunk,
    target_text: Ragged<WordId>,
    casing: CasingCounts,
    /// Of both sides of the corpus.
    tokens: usize,
}

impl TrainingData {
    pub fn new(tokenizer: Tokenizer) -> Self {
        // Phrase extraction needs the whole corpus in memory, so nothing is gained by spilling it.
        let corpus = Corpus::new(usize::MAX);
        Self {
            tokenizer,
            corpus,
            dictionary: Chunk::default(),
            target_text: Ragged::default(),
            casing: CasingCounts::default(),
            tokens: 0,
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
        self.tokens += chunk.source.items().len() + chunk.target.items().len();
        self.corpus.push(chunk)
    }

    /// The tokens of the corpus, those of the target text, and the distinct words of both languages.
    pub fn sizes(&self) -> [usize; 3] {
        let words = self.corpus.source_words.len() + self.corpus.target_words.len();
        [self.tokens, self.target_text.items().len(), words]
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

    /// Trains an aligner on the corpus, and gives the links to extract phrases from.
    pub fn align(&self, method: Method, threshold: f32, progress: &Progress) -> Result<Ragged<Link>> {
        let words = [self.corpus.source_words.clone(), self.corpus.target_words.clone()];
        let training = Training {
            corpus: &self.corpus,
            settings: ssmt_align::Settings { method, ..Default::default() },
            dictionary: &Dictionary { words, entries: self.dictionary.clone() },
            forced: &Ragged::default(),
            start: None,
            model_bytes: usize::MAX,
        };
        training.run(progress)?.link_corpus(
            &self.corpus,
            Linking { threshold: Some(threshold), ..Linking::default() },
            progress,
        )
    }

    /// A translator whose weights are all zero. The `held_out` pairs are kept from it, and their target
    /// sentences from its extra target text, so that weights can be tuned on them.
    pub fn train(
        &self,
        links: &Ragged<Link>,
        held_out: &[usize],
        settings: TrainingSettings,
        progress: &Progress,
    ) -> Result<Translator> {
        let numbering = Numbering::by_frequency(&self.corpus, [0, 0])?;
        let mut pairs = numbering.pairs(self.corpus.gather()?);
        let mut references = FxHashSet::default();
        for &index in held_out.iter().filter(|&&index| index < self.corpus.len()) {
            pairs.weights[index] = 0.0;
            references.insert(&pairs.target[index]);
        }
        let phrase_settings =
            ssmt_phrase::Settings { max_length: settings.phrase_length, ..Default::default() };
        let dictionary = numbering.pairs(self.dictionary.clone());
        let table = phrases((&pairs, links), &dictionary, phrase_settings, progress)?;

        let used: Vec<_> = (0..pairs.len())
            .filter(|&index| pairs.weights[index] > 0.0 && !pairs.target[index].is_empty())
            .map(|index| (&pairs.source[index], &pairs.target[index], &links[index]))
            .collect();
        let text = numbering.text(1, self.target_text.clone());
        let unseen: Vec<_> =
            text.iter().filter(|words| !words.is_empty() && !references.contains(words)).collect();
        let sizes = numbering.words.each_ref().map(|words| words.len());
        let sequence_models = sequence_models(&used, &unseen, sizes, progress)?;

        let estimate = |sentences: &mut dyn Iterator<Item = &[WordId]>| {
            let sentences = sentences.map(|words| words.iter().copied());
            LanguageModel::estimate(&sentences.collect(), settings.order, progress)
        };
        let mut language_models = vec![("lm".into(), estimate(&mut used.iter().map(|pair| pair.1))?)];
        if !text.items().is_empty() {
            language_models.push(("target_text_lm".into(), estimate(&mut unseen.into_iter())?));
        }
        let [source_words, target_words] = numbering.words;
        let mut translator = Translator {
            tokenizer: self.tokenizer,
            phrase_settings,
            search: ssmt_decode::Settings {
                distortion_limit: settings.distortion_limit,
                ..Default::default()
            },
            notes: "{}".into(),
            source_words,
            target_words,
            recaser: Arc::new(self.casing.finish()),
            dictionary: Arc::new(dictionary),
            tables: vec![("phrases".into(), table)],
            language_models,
            sequence_models,
            weights: Vec::new(),
        };
        translator.weights = vec![0.0; translator.feature_names().len()];
        Ok(translator)
    }

    /// `model` with its first table estimated anew from this data, which extends it.
    pub fn retrain(
        &self,
        model: &Translator,
        links: &Ragged<Link>,
        progress: &Progress,
    ) -> Result<Translator> {
        let numbering =
            Numbering::by_frequency(&self.corpus, [model.source_words.len(), model.target_words.len()])?;
        let pairs = numbering.pairs(self.corpus.gather()?);
        let mut retrained = model.clone();
        retrained.tables[0].1 = phrases((&pairs, links), &model.dictionary, model.phrase_settings, progress)?;
        [retrained.source_words, retrained.target_words] = numbering.words;
        Ok(retrained)
    }
}

/// A dictionary's terms are only a prior, unless the corpus lacks one of their words: then they are the one
/// way to translate it, and join the pairs that phrases are taken from.
fn phrases(
    (pairs, links): (&Chunk, &Ragged<Link>),
    dictionary: &Chunk,
    settings: ssmt_phrase::Settings,
    progress: &Progress,
) -> Result<PhraseTable> {
    if dictionary.is_empty() {
        return ssmt_phrase::estimate(pairs, links, settings, progress);
    }
    check_links::count(links.len(), pairs.len())?;
    let used = pairs.source.iter().zip(&pairs.weights).filter(|&(_, &weight)| weight > 0.0);
    let seen: FxHashSet<_> = used.flat_map(|(words, _)| words).collect();
    let (mut pairs, mut links) = (pairs.clone(), links.clone());
    for Pair { source, target, weight } in (0..dictionary.len()).map(|index| dictionary.pair(index)) {
        if source.len().max(target.len()) <= settings.max_length
            && source.iter().any(|word| !seen.contains(word))
        {
            pairs.source.push(source.iter().copied());
            pairs.target.push(target.iter().copied());
            pairs.weights.push(weight);
            links.push((0..source.len() as u32).flat_map(|i| (0..target.len() as u32).map(move |j| [i, j])));
        }
    }
    ssmt_phrase::estimate(&pairs, &links, settings, progress)
}
