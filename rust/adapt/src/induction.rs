//! Bilingual lexicon induction from monolingual text, and the translator that it gives.

use std::sync::Arc;

use ssmt_base::{Progress, Result, Vocabulary};
use ssmt_induce::{Capitals, Clue, MonolingualData};
use ssmt_phrase::PhraseTable;
use ssmt_translate::{BY_COUNTS, GuessedWord, Translator};

use crate::monolingual::MonolingualText;
use crate::parts::mixed;

/// A source word, its occurrences in the text, and its induced translations with the probability that each is right.
pub type InducedWord = (String, usize, Vec<(String, f32)>);

pub struct InducedLexicon {
    /// The text's target vocabulary, followed by the words that induction coined.
    target_words: Arc<Vocabulary>,
    table: PhraseTable,
    guessed: Vec<GuessedWord>,
    pub words: Vec<InducedWord>,
}

impl InducedLexicon {
    pub fn new(text: &MonolingualText, clues: &[Clue], seed: u64, progress: &Progress) -> Result<Self> {
        let (model, copies) = (&text.model, &text.copies[0]);
        let (vocabularies, capitals) = ([&*model.source_words, &*model.target_words], text.capitals());
        let monolingual = MonolingualData::new(vocabularies, text.sentences.each_ref(), copies, &capitals);
        let induced = ssmt_induce::induce(&model.tables[0].1, &monolingual, clues, seed, progress)?;
        let model = Translator { target_words: Arc::new(induced.target_words), ..model.clone() };
        let counts = text.sentences[0].word_counts(model.source_words.len());
        let words = induced.learned.iter().filter_map(|learned| {
            let word = learned.word;
            // A word that is only ever copied has learned nothing worth listing.
            learned.terms().find(|term| term.0 != [copies[word as usize]])?;
            let terms =
                learned.terms().map(|(term, chance)| (model.detokenized(term.iter().copied()), chance));
            Some((model.source_words[word].into(), counts[word as usize], terms.collect()))
        });
        let guessed = (induced.learned.iter())
            .map(|learned| GuessedWord { word: learned.word, probability: learned.probability });
        Ok(Self {
            guessed: guessed.collect(),
            words: words.collect(),
            target_words: model.target_words,
            table: induced.table,
        })
    }

    /// `model`, which has the text's vocabularies, with the induced translations in its phrase table.
    pub fn added_to(&self, model: &Translator, progress: &Progress) -> Result<Translator> {
        let mut extended = model.clone();
        extended.extend_target_words(self.target_words.clone());
        extended.add_guessed_words(self.guessed.iter().copied());
        mixed(&extended, &self.table, BY_COUNTS, progress)
    }
}

impl MonolingualText {
    /// Counts how each source word is capitalised, which tells names from common words.
    fn capitals(&self) -> Vec<Capitals> {
        let mut capitals = vec![Capitals::default(); self.model.source_words.len()];
        for (line, words) in self.source_lines.iter().zip(self.sentences[0].iter()) {
            let mut starts = true;
            for (token, &word) in self.model.tokenizer.tokens(line).into_iter().zip(words) {
                let (text, counts) = (&line[token.bytes], &mut capitals[word as usize]);
                let has_case = !self.model.tokenizer.is_caseless(text);
                counts.inside[0] += u32::from(!starts);
                counts.inside[1] += u32::from(has_case && !starts && text.starts_with(char::is_uppercase));
                counts.inner += u32::from(
                    has_case && text.split('-').any(|part| part.chars().skip(1).any(char::is_uppercase)),
                );
                counts.altered += u32::from(text != &self.model.source_words[word]);
                starts =
                    text.ends_with(['.', '!', '?', ':']) || starts && !text.contains(char::is_alphanumeric);
            }
        }
        capitals
    }
}
