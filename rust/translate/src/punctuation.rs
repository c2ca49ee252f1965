//! Keeps the punctuation of the source's script out of a target language that does not use it.

use ssmt_text::{Layout, Output, Token, Tokenizer, latin_word, spaced_forms};

use crate::segment::Segment;
use crate::translator::Translator;

impl Segment<'_> {
    pub(crate) fn substitute(&self, output: &mut [Output]) {
        for item in output.iter_mut().take_while(|_| !self.substitutes.is_empty()) {
            if let Output::Copy(token) = *item
                && let Ok(index) = self.substitutes.binary_search_by_key(&token, |&(at, _)| at)
            {
                *item = Output::Word(self.substitutes[index].1);
            }
        }
    }
}

impl Translator {
    /// The tokens that must not be copied as they are, in order, each with the target word to write instead.
    pub(crate) fn substitutes(
        &self,
        line: &str,
        tokens: &[Token],
        layout: &Layout,
    ) -> Vec<(usize, &'static str)> {
        if self.tokenizer == Tokenizer::Whitespace || line.is_ascii() {
            return Vec::new();
        }
        let is_known = |word: &String| {
            let id = self.target_words.id(word);
            self.language_models.iter().any(|(_, model)| model.knows(id))
        };
        let is_kept = |at: usize| {
            let after = layout.kept.partition_point(|kept| kept.end <= at);
            layout.kept.get(after).is_some_and(|kept| kept.contains(&at))
        };
        let substitute = |(at, token): (usize, &Token)| {
            let mark = &line[token.bytes.clone()];
            let word = latin_word(mark)?;
            (!is_kept(at) && !spaced_forms(mark).iter().any(is_known)).then_some((at, word))
        };
        tokens.iter().enumerate().filter_map(substitute).collect()
    }
}
