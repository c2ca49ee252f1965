//! How well a translator's vocabularies cover a text, which shows whether the text is in the right language.

use rustc_hash::FxHashMap;
use ssmt_base::{WordId, Words};
use ssmt_text::Tokenizer;

use crate::translator::Translator;

/// A language's commonest words are mostly function words, which a text of any domain has.
const COMMON_WORDS: usize = 50;
/// A common word counts as present if the text has it at least once in this many words.
const RAREST_PRESENT: usize = 2_000;

/// The number of words with letters, and three shares: of those that the model knows; of the model's commonest words
/// that are present; and of the words that are unknown only for their case or the punctuation on them.
pub type Coverage = (usize, f64, f64, f64);

fn has_letters(word: &str) -> bool {
    word.chars().any(char::is_alphabetic)
}

impl Translator {
    /// Takes the lines to be in the language of `side`: 0 for the source, 1 for the target.
    pub fn coverage(&self, side: usize, lines: &[&str]) -> Coverage {
        let (vocabulary, mut words) = ([&self.source_words, &self.target_words][side], Words::default());
        let split = [Tokenizer::source_words, Tokenizer::target_words][side];
        lines.iter().for_each(|line| split(self.tokenizer, line, &mut words));
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        words.iter().filter(|word| has_letters(word)).for_each(|word| *counts.entry(word).or_default() += 1);
        // An adapted model's vocabularies also hold words that it has only copied, so they cannot decide.
        let knows = |id: WordId| match side {
            0 => self.translates(id),
            _ => self.language_models.first().is_some_and(|(_, model)| model.knows(id)),
        };
        let is_known = |word: &str| knows(vocabulary.id(word));
        let is_untokenized = |word: &str| {
            let bare =
                word.rsplit(['\'', '’']).next().unwrap_or(word).trim_matches(|c: char| !c.is_alphanumeric());
            // A clitic such as 's is a token of its own, even if the model has not seen it.
            self.tokenizer == Tokenizer::Whitespace
                && !word.starts_with(['\'', '’'])
                && !is_known(word)
                && (is_known(bare) || is_known(&bare.to_lowercase()))
        };
        let count = |holds: &dyn Fn(&str) -> bool| {
            counts.iter().filter(|(word, _)| holds(word)).map(|(_, n)| n).sum::<usize>()
        };
        let total = count(&|_| true);
        // A trained model's words are numbered by frequency.
        let common = vocabulary.iter().filter(|word| has_letters(word)).take(COMMON_WORDS);
        let present =
            common.filter(|word| counts.get(word).is_some_and(|count| count * RAREST_PRESENT >= total));
        let share = |part: usize| part as f64 / total.max(1) as f64;
        (
            total,
            share(count(&is_known)),
            present.count() as f64 / COMMON_WORDS as f64,
            share(count(&is_untokenized)),
        )
    }
}
