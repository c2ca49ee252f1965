//! The words of a sentence on either side, with ids for those that the model's vocabularies lack.

use ssmt_base::{UNKNOWN, Vocabulary, WordId, Words};
use ssmt_phrase::{EMPTY_HASH, extend_hash};
use ssmt_text::Tokenizer;

use crate::translator::Translator;

/// Each out-of-vocabulary word gets an id from its spelling, above those of any vocabulary. Two words share one about once
/// in a billion.
pub fn word_id(vocabulary: &Vocabulary, word: &str) -> WordId {
    match vocabulary.id(word) {
        UNKNOWN => hashed_id(word),
        known => known,
    }
}

fn hashed_id(word: &str) -> WordId {
    1 << 31 | (word.bytes().map(u32::from).fold(EMPTY_HASH, extend_hash) >> 34) as WordId
}

/// Paired tags are left out, as they are for the decoder.
#[derive(Default)]
pub struct Sentence {
    pub ids: Vec<WordId>,
    pub words: Words,
    /// The words as the text writes them.
    pub spellings: Words,
    /// Each word's index among all the text's tokens.
    pub tokens: Vec<usize>,
}

impl Sentence {
    fn new(
        tokenizer: Tokenizer,
        text: &str,
        words: &Words,
        hidden: &[[usize; 2]],
        id: impl Fn(&str) -> WordId,
    ) -> Self {
        let (tokens, mut sentence) = (tokenizer.tokens(text), Self::default());
        let mut is_shown = vec![true; tokens.len()];
        hidden.as_flattened().iter().for_each(|&tag| is_shown[tag] = false);
        for (at, (token, word)) in tokens.iter().zip(words.iter()).enumerate().filter(|(at, _)| is_shown[*at])
        {
            sentence.ids.push(id(word));
            sentence.words.push(word);
            sentence.spellings.push(&text[token.bytes.clone()]);
            sentence.tokens.push(at);
        }
        sentence
    }

    pub fn starts_sentence(&self, at: usize) -> bool {
        let ends_sentence = |word: &str| word.ends_with(['.', '!', '?', ':', '•', '–', '—', '*']);
        let mut before = (0..at).rev().map(|at| &self.spellings[at]);
        before
            .find(|word| ends_sentence(word) || word.contains(char::is_alphanumeric))
            .is_none_or(ends_sentence)
    }

    pub fn is_in_capitals(&self, at: usize) -> bool {
        self.spellings[at].chars().filter(|letter| letter.is_uppercase()).count() > 1
            && !self.spellings[at].contains(char::is_lowercase)
    }

    pub fn has_own_capital(&self, at: usize) -> bool {
        self.spellings[at].starts_with(char::is_uppercase) && !self.starts_sentence(at)
    }
}

impl Translator {
    /// Its ids do not depend on the vocabulary, so they are not the decoder's.
    pub(crate) fn source_sentence(&self, text: &str) -> Sentence {
        self.source_sentence_without(text, &self.tokenizer.layout(text).pairs)
    }

    pub(crate) fn source_sentence_without(&self, text: &str, hidden: &[[usize; 2]]) -> Sentence {
        let mut words = Words::default();
        self.tokenizer.source_words(text, &mut words);
        Sentence::new(self.tokenizer, text, &words, hidden, hashed_id)
    }

    pub(crate) fn target_sentence(&self, text: &str) -> Sentence {
        self.target_sentence_without(text, &self.tokenizer.reversed().layout(text).pairs)
    }

    pub(crate) fn target_sentence_without(&self, text: &str, hidden: &[[usize; 2]]) -> Sentence {
        let mut words = Words::default();
        self.tokenizer.target_words(text, &mut words);
        Sentence::new(self.tokenizer.reversed(), text, &words, hidden, |word| {
            word_id(&self.target_words, word)
        })
    }

    /// It is empty for a word that is only copied or supplied by a glossary.
    pub(crate) fn target_word(&self, word: WordId) -> &str {
        match (word as usize) < self.target_words.len() {
            true => &self.target_words[word],
            false => self.learned.new_word(word).unwrap_or_default(),
        }
    }

    /// The log probability of an n-gram's last word, averaged over the language models of words. `None` is a sentence's edge.
    pub(crate) fn log_probability(&self, ngram: &[Option<WordId>]) -> f32 {
        let score = |(_, model): &(String, ssmt_lm::LanguageModel)| {
            let step = |(_, state), (at, word): (usize, &Option<WordId>)| match *word {
                Some(word) => model.score(state, word),
                None if at + 1 == ngram.len() => (model.end(state), state),
                None => (0.0, model.start()),
            };
            // An imported model can give an unknown word no probability at all.
            ngram.iter().enumerate().fold((0.0, model.empty()), step).0.max(LEAST_LOG_PROBABILITY)
        };
        match self.language_models.len() {
            0 => LEAST_LOG_PROBABILITY / 2.0,
            count => self.language_models.iter().map(score).sum::<f32>() / count as f32,
        }
    }
}

const LEAST_LOG_PROBABILITY: f32 = -18.0;
