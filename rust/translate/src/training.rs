//! From text and links to a translator's parts.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use ssmt_base::{
    Array, Chunk, Link, Pair, Progress, Ragged, Result, Vocabulary, WordId, check_links, memory,
};
use ssmt_context::{ContextModel, LinkedPair};
use ssmt_phrase::{Evidence, Interpolation, PhraseTable, WordParts};
use ssmt_text::folded;

use crate::numbering::Numbering;
use crate::polarity;
use crate::pruning::{PruningLevel, language_model};
use crate::related_forms::RelatedForms;
use crate::sequence_training::{classes, sequence_models};
use crate::training_data::TrainingData;
use crate::translator::Translator;
use crate::word_scores::word_scores;

/// The context model's passes over the corpus.
const CONTEXT_PASSES: usize = 4;
/// Words are numbered by frequency, and those below this id are taken for function words.
pub(crate) const FUNCTION_WORDS: WordId = 50;

/// Mixes two tables in proportion to how often each has seen a source phrase.
pub const BY_COUNTS: Interpolation = Interpolation { share: 0.5, by_counts: 1.0, fill: 1.0 };

#[derive(Clone, Copy, Deserialize)]
pub struct TrainingSettings {
    pub order: usize,
    pub phrase_length: usize,
    pub distortion_limit: usize,
    /// Gives the target words a score for each style of the corpus, which only a dev set of other text can choose from.
    #[serde(default)]
    pub has_styles: bool,
    /// Leaves out every part but the language models and a phrase table with the basic scores.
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
        let phrase_settings = ssmt_phrase::Settings {
            max_length: settings.phrase_length,
            has_omissions: !settings.is_basic,
            ..Default::default()
        };
        let dictionary = numbering.pairs(self.dictionary.clone());
        let used = used_pairs(&pairs, links)?;
        let text = numbering.text(1, self.target_text.clone());
        let lines = text
            .iter()
            .zip(pairs.len()..)
            .filter(|(words, index)| !words.is_empty() && !held_out.contains(index));
        let unseen: Vec<_> = lines.map(|(words, _)| words).collect();
        let words = numbering.words.each_ref().map(|words| &**words);
        let classes = (!settings.is_basic).then(|| classes(&used, &unseen, words, progress)).transpose()?;

        let estimate = |sentences: &mut dyn Iterator<Item = &[WordId]>| {
            let sentences = sentences.map(|words| words.iter().copied());
            language_model(pairs.source.items(), &sentences.collect(), settings.order, progress)
        };
        let counted = || -> Result<_> {
            let parts = (!settings.is_basic).then(|| word_parts(words));
            let evidence = Evidence { parts: parts.as_ref(), first_synthetic: None };
            let table = phrases((&pairs, links), &dictionary, evidence, phrase_settings, progress)?;
            let sequence_models = match &classes {
                Some(classes) => sequence_models(&used, &unseen, classes, progress)?,
                None => Vec::new(),
            };
            let mut language_models = vec![("lm".into(), estimate(&mut used.iter().map(|pair| pair.1))?)];
            if !text.items().is_empty() {
                language_models.push(("target_text_lm".into(), estimate(&mut unseen.iter().copied())?));
            }
            // A model that is only tuned never checks its translations.
            let learn = || polarity::learn(&used, words, progress);
            let polarity = held_out.is_empty().then(learn).transpose()?.unwrap_or_default();
            Ok((table, sequence_models, language_models, polarity))
        };
        // The networks learn on one thread each, so they start first, and the counting fills the other threads.
        let context =
            || classes.as_ref().map(|classes| context_model(&used, classes, CONTEXT_PASSES, progress));
        let (context, counted) = memory::join(context, counted);
        let (table, sequence_models, language_models, polarity) = counted?;
        let related_forms =
            (!settings.is_basic).then(|| RelatedForms::learn(&table, words, progress)).transpose()?;
        let styled: Vec<_> = used.iter().map(|pair| pair.1).filter(|_| settings.has_styles).collect();
        let word_scores =
            (!settings.is_basic).then(|| word_scores(&styled, words[1], progress)).transpose()?;
        let [source_words, target_words] = numbering.words;
        let mut translator = Translator {
            related_forms,
            word_scores,
            guessed_words: Array::default(),
            learned: Default::default(),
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
}

pub(crate) fn used_pairs<'a>(pairs: &'a Chunk, links: &'a Ragged<Link>) -> Result<Vec<LinkedPair<'a>>> {
    check_links::count(links.len(), pairs.len())?;
    check_links::bounds(pairs, links.iter(), 0)?;
    let used =
        (0..pairs.len()).filter(|&index| pairs.weights[index] > 0.0 && !pairs.target[index].is_empty());
    Ok(used.map(|index| (&pairs.source[index], &pairs.target[index], &links[index])).collect())
}

pub(crate) fn context_model(
    pairs: &[LinkedPair],
    classes: &[Array<u32>; 2],
    passes: usize,
    progress: &Progress,
) -> Result<ContextModel> {
    ContextModel::train(pairs, classes.each_ref().map(|classes| &**classes), passes, progress)
}

/// The entries of a dictionary join the pairs from which phrases are extracted.
pub(crate) fn phrases(
    (pairs, links): (&Chunk, &Ragged<Link>),
    dictionary: &Chunk,
    evidence: Evidence,
    settings: ssmt_phrase::Settings,
    progress: &Progress,
) -> Result<PhraseTable> {
    let pruning = PruningLevel::of(pairs.source.items(), pairs.target.items()).phrase_pruning();
    if dictionary.is_empty() {
        return ssmt_phrase::estimate_packed((pairs, links), evidence, settings, pruning, progress);
    }
    // Tuning decides how far the entries can be trusted, as it does for machine translations.
    let evidence = Evidence { first_synthetic: evidence.first_synthetic.or(Some(pairs.len())), ..evidence };
    let (mut all, mut all_links) = (pairs.clone(), links.clone());
    for Pair { source, target, weight } in (0..dictionary.len()).map(|index| dictionary.pair(index)) {
        if source.len().max(target.len()) <= settings.max_length {
            all.source.push(source.iter().copied());
            all.target.push(target.iter().copied());
            all.weights.push(weight);
            let [from, to] = [source, target].map(content_words);
            all_links.push(from.iter().flat_map(|&i| to.iter().map(move |&j| [i, j])));
        }
    }
    ssmt_phrase::estimate_packed((&all, &all_links), evidence, settings, pruning, progress)
}

/// The positions of a term's words, without such frequent ones as the `to` of `to eat`, unless it has no others. Links to
/// those would make them look like translations of everything.
fn content_words(term: &[WordId]) -> Vec<u32> {
    let has_content = term.iter().any(|&word| word >= FUNCTION_WORDS);
    (0..).zip(term).filter(|&(_, &word)| !has_content || word >= FUNCTION_WORDS).map(|(at, _)| at).collect()
}

pub fn word_parts([sources, targets]: [&Vocabulary; 2]) -> WordParts {
    WordParts::new(sources.iter().map(folded), targets.iter().map(folded))
}
