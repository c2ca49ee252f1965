//! Estimates parts of a trained translator anew, from its corpus and further pairs.

use ssmt_base::{Chunk, Error, Link, Progress, Ragged, Result, WordId};
use ssmt_phrase::{
    Columns, DIRECT, Evidence, LONGEST_PHRASE, Row, SCORE_NAMES, SourcePhrase, default_weight,
    partial_mixture,
};
use ssmt_text::folded;

use crate::guesses::GuessedWord;
use crate::numbering::Numbering;
use crate::polarity;
use crate::related_forms::RelatedForms;
use crate::sequence_training::classes;
use crate::training::{BY_COUNTS, context_model, phrases, used_pairs, word_parts};
use crate::training_data::TrainingData;
use crate::translator::Translator;

/// Self-training retrains the context model in every round, and further passes add little.
const RETRAINING_PASSES: usize = 2;

impl TrainingData {
    /// `model` with its first table and all that rests on word links estimated anew from this data, which extends it.
    /// Its n-gram models stay.
    pub fn retrain(
        &self,
        model: &Translator,
        links: &Ragged<Link>,
        progress: &Progress,
    ) -> Result<Translator> {
        let (model, pairs) = self.extended(model)?;
        let (used, words) = (used_pairs(&pairs, links)?, [&*model.source_words, &*model.target_words]);
        let context =
            |_| context_model(&used, &classes(&used, &[], words, progress)?, RETRAINING_PASSES, progress);
        let (context, retrained) = rayon::join(
            || model.context.as_ref().map(context),
            || model.with_phrases_from((&pairs, links), None, progress),
        );
        let polarity = polarity::learn(&used, words, progress)?.into();
        Ok(Translator { context: context.transpose()?, polarity, ..retrained? })
    }

    /// `model` with the phrases of this data, whose pairs from `first_synthetic` on are machine translations. Its other
    /// parts stay, since they gained nothing from such pairs on dev sets.
    pub fn with_synthetic_pairs(
        &self,
        model: &Translator,
        links: &Ragged<Link>,
        held_out: &[usize],
        first_synthetic: usize,
        progress: &Progress,
    ) -> Result<Translator> {
        let (model, mut pairs) = self.extended(model)?;
        held_out
            .iter()
            .filter(|&&index| index < first_synthetic)
            .for_each(|&index| pairs.weights[index] = 0.0);
        let mut retrained = model.with_phrases_from((&pairs, links), Some(first_synthetic), progress)?;
        let (name, table) = &retrained.tables[0];
        let is_new = |word| !model.translates(word) || model.guess_probability(word) == Some(0.0);
        let guessed = |word: WordId| {
            let best = table.find(&[word]).filter(|_| is_new(word))?.next()?;
            let is_copy = |target| folded(&model.target_words[target]) == folded(&model.source_words[word]);
            // A word that is still copied has no guess, and keeps its related forms.
            let is_translated = !best.linked_words().any(is_copy);
            is_translated.then(|| GuessedWord {
                word,
                probability: Row::new(best, Columns::of(table)).scores[DIRECT].exp().min(1.0),
            })
        };
        let guessed: Vec<_> = (0..model.source_words.len() as WordId).filter_map(guessed).collect();
        let (known, names) = (model.feature_names(), retrained.feature_names());
        for (feature, weight) in
            names.iter().zip(&mut retrained.weights).filter(|(feature, _)| !known.contains(feature))
        {
            *weight = default_weight(&feature[name.len() + 1..]);
        }
        retrained.add_guessed_words(guessed);
        Ok(retrained)
    }

    /// The model with this data's new words, and the pairs in its ids.
    fn extended(&self, model: &Translator) -> Result<(Translator, Chunk)> {
        let numbering =
            Numbering::by_frequency(&self.corpus, [model.source_words.len(), model.target_words.len()])?;
        let pairs = numbering.pairs(self.corpus.gather()?);
        let [source_words, target_words] = numbering.words;
        let mut extended = Translator { source_words, ..model.clone() };
        extended.extend_target_words(target_words);
        Ok((extended, pairs))
    }
}

impl Translator {
    /// Replaces the first table. What adaptation had mixed into it is mixed into the new one.
    fn with_phrases_from(
        &self,
        corpus: (&Chunk, &Ragged<Link>),
        first_synthetic: Option<usize>,
        progress: &Progress,
    ) -> Result<Self> {
        let (name, old) = &self.tables[0];
        let is_lost = |score: &&String| {
            !SCORE_NAMES.contains(&score.as_str()) && self.weight(&format!("{name}.{score}")) != 0.0
        };
        if let Some(score) = old.score_names().iter().find(is_lost) {
            return Err(Error::Input(format!(
                "retraining cannot compute the imported phrase score {name}.{score}; \
                 set its weight to 0, or use a method that does not retrain"
            )));
        }
        // An imported table may have longer phrases than the default.
        let max_length = self.phrase_settings.max_length.max(old.longest().min(LONGEST_PHRASE));
        let settings = ssmt_phrase::Settings { max_length, ..self.phrase_settings };
        let words = [&*self.source_words, &*self.target_words];
        let parts = self.word_scores.as_ref().map(|_| word_parts(words));
        let evidence = Evidence { parts: parts.as_ref(), first_synthetic };
        let mut table = phrases(corpus, &self.dictionary, evidence, settings, progress)?;
        // Machine translations hold many guessed cognates, and say nothing new about endings.
        let related_forms = match &self.related_forms {
            Some(_) if first_synthetic.is_none() => Some(RelatedForms::learn(&table, words, progress)?),
            old => old.clone(),
        };
        if let Some(adapted) = old.amendments() {
            // The copy that stands for a failed guess must not compete with a translation that has been found since.
            let is_current = |phrase: &SourcePhrase| {
                let words: Vec<_> = phrase.words().collect();
                !matches!(words[..], [word] if self.guess_probability(word) == Some(0.0))
                    || table.find(&words).is_none()
            };
            table = partial_mixture(
                &table,
                (adapted, is_current),
                BY_COUNTS,
                settings.translations_kept,
                progress,
            )?;
        }
        Ok(self.modified(|model| {
            (model.tables[0].1, model.phrase_settings, model.related_forms) = (table, settings, related_forms)
        }))
    }
}
