//! From text and links to a translator's parts.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use ssmt_base::{Array, Chunk, Link, Pair, Progress, Ragged, Result, WordId, check_links};
use ssmt_context::{ContextModel, LinkedPair};
use ssmt_lm::LanguageModel;
use ssmt_phrase::PhraseTable;

use crate::numbering::Numbering;
use crate::sequence_training::{classes, sequence_models};
use crate::training_data::TrainingData;
use crate::translator::Translator;

const CONTEXT_PASSES: usize = 4;
/// Self-training retrains in every round, and further passes add little.
const RETRAINING_PASSES: usize = 2;

#[derive(Clone, Copy, Deserialize)]
pub struct TrainingSettings {
    pub order: usize,
    pub phrase_length: usize,
    pub distortion_limit: usize,
    /// The most that the phrase table may take of the memory.
    pub table_bytes: Option<usize>,
    /// Only phrases and language models of words.
    #[serde(default)]
    pub is_basic: bool,
}

impl TrainingData {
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
        let used = used_pairs(&pairs, links)?;
        let text = numbering.text(1, self.target_text.clone());
        let unseen: Vec<_> =
            text.iter().filter(|words| !words.is_empty() && !references.contains(words)).collect();
        let sizes = numbering.words.each_ref().map(|words| words.len());
        let classes = (!settings.is_basic).then(|| classes(&used, &unseen, sizes, progress)).transpose()?;

        let estimate = |sentences: &mut dyn Iterator<Item = &[WordId]>| {
            let sentences = sentences.map(|words| words.iter().copied());
            LanguageModel::estimate(&sentences.collect(), settings.order, progress)
        };
        let counted = || -> Result<_> {
            let table_bytes = settings.table_bytes.unwrap_or(usize::MAX);
            let table = phrases((&pairs, links), &dictionary, (phrase_settings, table_bytes), progress)?;
            let sequence_models = match &classes {
                Some([_, classes]) => sequence_models(&used, &unseen, classes, progress)?,
                None => Vec::new(),
            };
            let mut language_models = vec![("lm".into(), estimate(&mut used.iter().map(|pair| pair.1))?)];
            if !text.items().is_empty() {
                language_models.push(("target_text_lm".into(), estimate(&mut unseen.iter().copied())?));
            }
            Ok((table, sequence_models, language_models))
        };
        // The networks learn on one thread each, so they start first, and the counting fills the other threads.
        let context =
            || classes.as_ref().map(|classes| context_model(&used, classes, CONTEXT_PASSES, progress));
        let (context, counted) = rayon::join(context, counted);
        let (table, sequence_models, language_models) = counted?;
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
            context: context.transpose()?,
            weights: Vec::new(),
        };
        translator.weights = vec![0.0; translator.feature_names().len()];
        Ok(translator)
    }

    /// `model` with its first table and any context model estimated anew from this data, which extends it.
    pub fn retrain(
        &self,
        model: &Translator,
        links: &Ragged<Link>,
        progress: &Progress,
    ) -> Result<Translator> {
        let numbering =
            Numbering::by_frequency(&self.corpus, [model.source_words.len(), model.target_words.len()])?;
        let pairs = numbering.pairs(self.corpus.gather()?);
        let (used, sizes) = (used_pairs(&pairs, links)?, numbering.words.each_ref().map(|words| words.len()));
        let context =
            |_| context_model(&used, &classes(&used, &[], sizes, progress)?, RETRAINING_PASSES, progress);
        let (context, table) = rayon::join(
            || model.context.as_ref().map(context),
            || phrases((&pairs, links), &model.dictionary, (model.phrase_settings, usize::MAX), progress),
        );
        let mut retrained = Translator { context: context.transpose()?, ..model.clone() };
        retrained.tables[0].1 = table?;
        [retrained.source_words, retrained.target_words] = numbering.words;
        Ok(retrained)
    }
}

fn used_pairs<'a>(pairs: &'a Chunk, links: &'a Ragged<Link>) -> Result<Vec<LinkedPair<'a>>> {
    check_links::count(links.len(), pairs.len())?;
    check_links::bounds(pairs, links.iter(), 0)?;
    let used =
        (0..pairs.len()).filter(|&index| pairs.weights[index] > 0.0 && !pairs.target[index].is_empty());
    Ok(used.map(|index| (&pairs.source[index], &pairs.target[index], &links[index])).collect())
}

fn context_model(
    pairs: &[LinkedPair],
    classes: &[Array<u32>; 2],
    passes: usize,
    progress: &Progress,
) -> Result<ContextModel> {
    ContextModel::train(pairs, classes.each_ref().map(|classes| &**classes), passes, progress)
}

/// A dictionary's terms are only a prior, unless the corpus lacks one of their words: then they are the one
/// way to translate it, and join the pairs that phrases are taken from.
fn phrases(
    (pairs, links): (&Chunk, &Ragged<Link>),
    dictionary: &Chunk,
    settings: (ssmt_phrase::Settings, usize),
    progress: &Progress,
) -> Result<PhraseTable> {
    if dictionary.is_empty() {
        return ssmt_phrase::estimate_within(pairs, links, settings, progress);
    }
    let used = pairs.source.iter().zip(&pairs.weights).filter(|&(_, &weight)| weight > 0.0);
    let seen: FxHashSet<_> = used.flat_map(|(words, _)| words).collect();
    let (mut pairs, mut links) = (pairs.clone(), links.clone());
    for Pair { source, target, weight } in (0..dictionary.len()).map(|index| dictionary.pair(index)) {
        if source.len().max(target.len()) <= settings.0.max_length
            && source.iter().any(|word| !seen.contains(word))
        {
            pairs.source.push(source.iter().copied());
            pairs.target.push(target.iter().copied());
            pairs.weights.push(weight);
            links.push((0..source.len() as u32).flat_map(|i| (0..target.len() as u32).map(move |j| [i, j])));
        }
    }
    ssmt_phrase::estimate_within(&pairs, &links, settings, progress)
}
