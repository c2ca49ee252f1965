//! Lines in, lines out.

use rayon::prelude::*;
use ssmt_base::{Link, Progress, Result, UNKNOWN, Vocabulary, Words};
use ssmt_decode::{Derivation, ExtraOption, Input};
use ssmt_text::{Output, Token, render};

use crate::translator::Translator;

pub struct Translation {
    pub text: String,
    /// Output tokens.
    pub length: usize,
    /// Source token and output token.
    pub links: Vec<Link>,
    pub features: Vec<f32>,
    pub score: f64,
}

impl Translator {
    /// `target_words` is the model's target vocabulary or an extension of it.
    pub(crate) fn input(&self, line: &str, target_words: &Vocabulary) -> (Input, Vec<Token>) {
        let tokens = self.tokenizer.tokens(line);
        let mut words = Words::default();
        self.tokenizer.source_words(line, &mut words);
        // An id of its own for each new word keeps translations that differ only in their order distinct.
        let copy = |(position, token): (usize, &Token)| match target_words
            .id(&self.tokenizer.copied_word(line, token))
        {
            UNKNOWN => UNKNOWN - position as u32,
            known => known,
        };
        let protect = |(at, _)| ExtraOption { span: at..at + 1, words: None, score: 0.0, forced: true };
        let input = Input {
            words: words.iter().map(|word| self.source_words.id(word)).collect(),
            copies: tokens.iter().enumerate().map(copy).collect(),
            walls: Vec::new(),
            extras: tokens.iter().enumerate().filter(|(_, token)| token.protected).map(protect).collect(),
        };
        (input, tokens)
    }

    fn spell_out(&self, line: &str, tokens: &[Token], derivation: Derivation) -> Translation {
        let Derivation { words, links, copies, features, score } = derivation;
        let mut copies = copies.iter().peekable();
        let output: Vec<_> = (0..)
            .zip(&words)
            .map(|(position, &word)| match copies.next_if(|link| link[1] == position) {
                Some(link) => Output::Copy(link[0] as usize),
                None => Output::Word(&self.target_words[word]),
            })
            .collect();
        let text = render(self.tokenizer, &self.recaser, line, tokens, &output, &links);
        Translation { text, length: words.len(), links, features, score }
    }

    /// For each line, up to `count` translations with different texts, best first.
    pub fn translate(
        &self,
        lines: &[&str],
        count: usize,
        beam: Option<usize>,
        progress: &Progress,
    ) -> Result<Vec<Vec<Translation>>> {
        let decoder = self.decoder(&self.weights, beam)?;
        progress.begin("translating", lines.len());
        let (inputs, tokens): (Vec<_>, Vec<_>) =
            lines.par_iter().map(|line| self.input(line, &self.target_words)).unzip();
        decoder.decode_all(&inputs, count, progress, |index, derivations| {
            // Different words can be spelled alike, as when one is copied and one is translated.
            let mut seen = rustc_hash::FxHashSet::default();
            let spelled =
                derivations.into_iter().map(|found| self.spell_out(lines[index], &tokens[index], found));
            spelled.filter(|translation| count == 1 || seen.insert(translation.text.clone())).collect()
        })
    }
}
