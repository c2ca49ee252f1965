//! From text and links to a translator's parts.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use ssmt_base::{Array, Chunk, Error, Link, Pair, Progress, Ragged, Result, WordId, check_links};
use ssmt_context::{ContextModel, LinkedPair};
use ssmt_lm::LanguageModel;
use ssmt_phrase::{Blend, LONGEST_PHRASE, PhraseTable, SCORE_NAMES};

use crate::numbering::Numbering;
use crate::polarity;
use crate::sequence_training::{classes, sequence_models};
use crate::training_data::TrainingData;
use crate::translator::Translator;

/// The context model's passes over the corpus.
const CONTEXT_PASSES: usize = 4;
/// Self-training retrains in every round, and further passes add little.
const RETRAINING_PASSES: usize = 2;

/// Mixes two tables in proportion to how often each has seen a source phrase.
pub const BY_COUNTS: Blend = Blend { share: 0.5, by_counts: 1.0, fill: 1.0 };

#[derive(Clone, Copy, Deserialize)]
pub struct TrainingSettings {
    pub order: usize,
    pub phrase_length: usize,
    pub distortion_limit: usize,
    /// A phrase table that outgrows this many bytes of memory moves to disk.
    pub table_bytes: Option<usize>,
    /// Leaves out the sequence and context models.
    #[serde(default)]
    pub is_basic: bool,
}

impl TrainingData {
    /// A translator with the default weights. It learns nothing from the `held_out` pairs, so that its weights can
    /// be tuned on them. The lines of the target text are numbered after the pairs, and can be held out too.
    pub fn train(
        &self,
        links: &Ragged<Link>,
        held_out: &[usize],
        settings: TrainingSettings,
        progress: &Progress,
    ) -> Result<Translator> {
        let numbering = Numbering::by_frequency(&self.corpus, [0, 0])?;
        let mut pairs = numbering.pairs(self.corpus.gather()?);
        let held_out: FxHashSet<_> = held_out.iter().copied().collect();
        held_out
            .iter()
            .filter(|&&index| index < self.corpus.len())
            .for_each(|&index| pairs.weights[index] = 0.0);
        let phrase_settings =
            ssmt_phrase::Settings { max_length: settings.phrase_length, ..Default::default() };
        let dictionary = numbering.pairs(self.dictionary.clone());
        let used = used_pairs(&pairs, links)?;
        let text = numbering.text(1, self.target_text.clone());
        let lines = text
            .iter()
            .zip(pairs.len()..)
            .filter(|(words, index)| !words.is_empty() && !held_out.contains(index));
        let unseen: Vec<_> = lines.map(|(words, _)| words).collect();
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
                Some(classes) => sequence_models(&used, &unseen, classes, progress)?,
                None => Vec::new(),
            };
            let mut language_models = vec![("lm".into(), estimate(&mut used.iter().map(|pair| pair.1))?)];
            if !text.items().is_empty() {
                language_models.push(("target_text_lm".into(), estimate(&mut unseen.iter().copied())?));
            }
            // A model that is only tuned never checks its translations.
            let learn = || polarity::learn(&used, numbering.words.each_ref().map(|words| &**words), progress);
            let polarity = held_out.is_empty().then(learn).transpose()?.unwrap_or_default();
            Ok((table, sequence_models, language_models, polarity))
        };
        // The networks learn on one thread each, so they start first, and the counting fills the other threads.
        let context =
            || classes.as_ref().map(|classes| context_model(&used, classes, CONTEXT_PASSES, progress));
        let (context, counted) = rayon::join(context, counted);
        let (table, sequence_models, language_models, polarity) = counted?;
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
            quantities: Arc::default(),
            dictionary: Arc::new(dictionary),
            tables: vec![("phrases".into(), table)],
            language_models,
            sequence_models,
            context: context.transpose()?,
            polarity: polarity.into(),
            weights: Vec::new(),
        };
        translator.weights = translator.default_weights();
        Ok(translator)
    }

    /// `model` with its first table and any context model estimated anew from this data, which extends it.
    /// What adaptation had mixed into that table is mixed into the new one.
    pub fn retrain(
        &self,
        model: &Translator,
        links: &Ragged<Link>,
        progress: &Progress,
    ) -> Result<Translator> {
        let (name, old) = &model.tables[0];
        let is_lost = |score: &&String| {
            !SCORE_NAMES.contains(&score.as_str()) && model.weight(&format!("{name}.{score}")) != 0.0
        };
        if let Some(score) = old.score_names().iter().find(is_lost) {
            return Err(Error::Input(format!(
                "retraining cannot compute the imported phrase score {name}.{score}; \
                 set its weight to 0, or use a method that does not retrain"
            )));
        }
        // An imported table may have longer phrases than the default.
        let max_length = model.phrase_settings.max_length.max(old.longest().min(LONGEST_PHRASE));
        let settings = ssmt_phrase::Settings { max_length, ..model.phrase_settings };
        let numbering =
            Numbering::by_frequency(&self.corpus, [model.source_words.len(), model.target_words.len()])?;
        let pairs = numbering.pairs(self.corpus.gather()?);
        let (used, sizes) = (used_pairs(&pairs, links)?, numbering.words.each_ref().map(|words| words.len()));
        let context =
            |_| context_model(&used, &classes(&used, &[], sizes, progress)?, RETRAINING_PASSES, progress);
        let (context, table) = rayon::join(
            || model.context.as_ref().map(context),
            || phrases((&pairs, links), &model.dictionary, (settings, usize::MAX), progress),
        );
        let (context, mut table) = (context.transpose()?, table?);
        if let Some(adapted) = old.amendments() {
            table = ssmt_phrase::mixture(&table, adapted, BY_COUNTS, settings.translations_kept, progress)?;
        }
        let polarity = polarity::learn(&used, numbering.words.each_ref().map(|words| &**words), progress)?;
        Ok(model.modified(|retrained| {
            retrained.polarity = polarity.into();
            (retrained.context, retrained.tables[0].1, retrained.phrase_settings) =
                (context, table, settings);
            [retrained.source_words, retrained.target_words] = numbering.words;
        }))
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

/// A dictionary entry is only a prior for the aligner, unless the corpus lacks one of its source words. Then it is the
/// only translation of that word, and joins the pairs from which phrases are extracted.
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
