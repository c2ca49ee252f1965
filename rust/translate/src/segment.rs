//! One sentence of a line, and what the decoder is given for it.

use std::borrow::Cow;
use std::ops::Range;

use ssmt_base::{Vocabulary, WordId, Words};
use ssmt_decode::{ExtraOption, Input, PhraseFilter, RelatedForm};
use ssmt_text::{Glossary, Layout, Literals, Term, Token, Tokenizer};

use crate::sentence::word_id;
use crate::translator::Translator;

/// Reordering constraints cost quality, so they are added only after a freer search has misplaced a tag or placeholder.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    /// The search is unconstrained.
    Free,
    /// No word crosses a tag or a positional placeholder.
    Walled,
    /// The last resort: the segment is left as it is.
    Copied,
}

impl Attempt {
    /// How many of the best translations are tried before the next attempt.
    pub fn candidates(self) -> usize {
        if self == Self::Walled { 50 } else { 1 }
    }
}

fn forced(span: Range<usize>, words: Option<Vec<WordId>>) -> ExtraOption {
    ExtraOption { span, words, forced: true, ..ExtraOption::default() }
}

impl Translator {
    /// `target_words` is the model's target vocabulary or an extension of it.
    pub fn input(&self, line: &str, target_words: &Vocabulary) -> (Input, Vec<Token>) {
        self.laid_out_input(line, &self.tokenizer.layout(line), target_words)
    }

    fn laid_out_input(&self, line: &str, layout: &Layout, target_words: &Vocabulary) -> (Input, Vec<Token>) {
        let tokens = self.tokenizer.tokens(line);
        let mut words = Words::default();
        self.tokenizer.source_words(line, &mut words);
        let copy = |token| word_id(target_words, &self.tokenizer.copied_word(line, token));
        let ids: Vec<_> = words.iter().map(|word| self.source_words.id(word)).collect();
        let input = Input {
            related: self.related(line, &tokens, &words, &ids),
            words: ids,
            copies: tokens.iter().map(copy).collect(),
            walls: layout.fixed.iter().flat_map(|&at| [at, at + 1]).collect(),
            extras: layout.kept.iter().map(|span| forced(span.clone(), None)).collect(),
            ..Input::default()
        };
        (input, tokens)
    }
}

/// A phrase may hold placeholders and numbers, and so translate the words around them, if it repeats them.
impl PhraseFilter for Translator {
    fn admits(&self, source: &[WordId], translation: &ssmt_phrase::Translation) -> bool {
        fn literals(
            tokenizer: Tokenizer,
            words: &Vocabulary,
            ids: impl Iterator<Item = WordId> + Clone,
        ) -> Literals {
            Literals::of_words(tokenizer, ids.filter(|&id| (id as usize) < words.len()).map(|id| &words[id]))
        }
        // A table is too large to be checked against the vocabulary when it is opened.
        if !translation.fits(source.len(), self.target_words.len()) {
            return false;
        }
        self.tokenizer == Tokenizer::Whitespace
            || literals(self.tokenizer, &self.source_words, source.iter().copied()).agree_with(&literals(
                self.tokenizer.reversed(),
                &self.target_words,
                translation.words(),
            ))
    }
}

#[derive(Clone)]
pub struct Segment<'a> {
    pub translator: &'a Translator,
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub layout: Layout,
    pub terms: Vec<(Range<usize>, Cow<'a, Term>)>,
    /// The tokens that the decoder is given: all but paired tags, which are put back afterwards.
    pub shown: Vec<usize>,
    /// The marks that the target does not use, each with the word that a copy of it becomes.
    pub substitutes: Vec<(usize, &'static str)>,
    pub input: Input,
    /// The options from learned pairs. Their spans count the tokens that are shown.
    pub learned: Vec<ExtraOption>,
}

impl<'a> Segment<'a> {
    pub fn new(translator: &'a Translator, text: &'a str, glossary: Option<&'a Glossary>) -> Self {
        let layout = translator.tokenizer.layout(text);
        let (mut input, tokens) = translator.laid_out_input(text, &layout, &translator.target_words);
        let substitutes = translator.substitutes(text, &tokens, &layout);
        for &(at, word) in &substitutes {
            input.copies[at] = word_id(&translator.target_words, word);
        }
        let mut is_shown = vec![true; tokens.len()];
        layout.pairs.as_flattened().iter().for_each(|&tag| is_shown[tag] = false);
        let mut terms =
            glossary.map_or_else(Vec::new, |glossary| translator.terms(glossary, text, &layout.kept));
        terms.retain(|(span, _)| !is_shown[span.clone()].contains(&false));
        let supplied = terms.iter().map(|(span, term)| {
            let ids = term.words.iter().map(|word| word_id(&translator.target_words, word));
            forced(span.clone(), Some(ids.collect()))
        });
        let is_untouched = |kept: &ExtraOption| {
            let after = terms.partition_point(|(span, _)| span.end <= kept.span.start);
            terms.get(after).is_none_or(|(span, _)| span.start >= kept.span.end)
        };
        input.extras = input.extras.into_iter().filter(is_untouched).chain(supplied).collect();
        let shown: Vec<_> = (0..tokens.len()).filter(|&token| is_shown[token]).collect();
        let mut learned = Vec::new();
        if !translator.learned.is_empty() {
            let ids: Vec<_> = shown.iter().map(|&token| input.words[token]).collect();
            let is_alike;
            (learned, is_alike) =
                translator.learned_options(&translator.source_sentence_without(text, &layout.pairs), &ids);
            input.is_muted = !is_alike;
        }
        Self { translator, text, tokens, layout, terms, shown, substitutes, input, learned }
    }

    /// For a segment that is a whole line: no word may leave its sentence, or pass the mark that ends it.
    pub fn with_sentence_walls(&self) -> Self {
        let mut segment = self.clone();
        let ends = self.translator.tokenizer.segments(self.text).into_iter().map(|sentence| sentence.end);
        for end in ends.map(|end| self.tokens.partition_point(|token| token.bytes.start < end)) {
            let is_mark =
                |&last: &usize| self.text[self.tokens[last].bytes.clone()].ends_with(['.', '!', '?', '。']);
            segment.input.walls.extend(end.checked_sub(1).filter(is_mark).into_iter().chain([end]));
        }
        segment
    }

    pub fn input(&self, attempt: Attempt) -> Input {
        let place = |token: usize| self.shown.partition_point(|&shown| shown < token);
        let pick = |ids: &[WordId]| self.shown.iter().map(|&token| ids[token]).collect();
        let mut walls = self.input.walls.clone();
        if attempt == Attempt::Walled {
            let tokens = self.layout.pairs.as_flattened().iter().chain(&self.layout.ordered);
            walls.extend(tokens.flat_map(|&at| [at, at + 1]));
        }
        let moved =
            |extra: &ExtraOption| forced(place(extra.span.start)..place(extra.span.end), extra.words.clone());
        // Every phrase for a placeholder may bring half a pair of quotation marks, which its copy does not.
        let copy = |(at, _)| ExtraOption { forced: false, ..forced(at..at + 1, None) };
        let protected = self.shown.iter().enumerate().filter(|&(_, &token)| self.tokens[token].protected);
        let copies = protected.filter(|_| attempt == Attempt::Walled).map(copy);
        Input {
            words: pick(&self.input.words),
            copies: pick(&self.input.copies),
            related: self
                .input
                .related
                .iter()
                .map(|&form| RelatedForm { position: place(form.position), ..form })
                .collect(),
            walls: walls.into_iter().map(place).collect(),
            extras: match attempt {
                Attempt::Copied => vec![forced(0..self.shown.len(), None)],
                _ => self
                    .input
                    .extras
                    .iter()
                    .map(moved)
                    .chain(copies)
                    .chain(self.learned.iter().cloned())
                    .collect(),
            },
            history: Vec::new(),
            is_muted: self.input.is_muted,
        }
    }
}
