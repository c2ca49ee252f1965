//! Completes a translation that a person has begun to type.

use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Result, WordId};
use ssmt_decode::{NextWord, Workspace};
use ssmt_text::{Tokenizer, read_target};
use unicode_normalization::UnicodeNormalization;

use crate::output::OutputBuilder;
use crate::polarity::keeping_polarity;
use crate::segment::{Attempt, Segment};
use crate::sentence::Sentence;
use crate::translation::{Search, Translation, distinct};
use crate::translator::Translator;
use crate::typed_tags::Tags;

/// This many of the commonest words that fit what was typed may come next without a phrase pair.
const INSERTED_WORDS: usize = 60;
/// The probability that the next word comes from no phrase pair.
const INSERTION: f32 = 0.4;
/// After a space, a mark that is written without one is this many times as probable as otherwise.
const SPACED_MARK: f32 = 0.01;

/// What has been typed: whole words, and then perhaps the first letters of one more.
struct Typed {
    text: String,
    words: Sentence,
    /// In lower case. It is empty after a space.
    letters: String,
}

impl Typed {
    fn new(translator: &Translator, text: String) -> Self {
        let mut words = translator.target_sentence_without(&text, &[]);
        let mut letters = String::new();
        if !text.ends_with(char::is_whitespace) && words.ids.pop().is_some() {
            letters = read_target(&words.words[words.ids.len()]).0.into();
            words.words = words.words.iter().take(words.ids.len()).collect();
        }
        Self { text, words, letters }
    }
}

impl Translator {
    /// An n-best list of whole translations of `line` that start with `typed`.
    pub fn complete(
        &self,
        line: &str,
        typed: &str,
        search: Search,
        progress: &Progress,
    ) -> Result<Vec<Translation>> {
        if typed.trim().is_empty()
            || self
                .learned
                .correction_of(line)
                .is_some_and(|found| found.target.trim_start().starts_with(typed.trim_start()))
        {
            let mut nbest = self.translate(&[line], search, progress, |_, line| line.nbest)?.swap_remove(0);
            nbest.retain(|found| found.text.trim_start().starts_with(typed.trim_start()));
            if !typed.is_empty() {
                nbest.iter_mut().for_each(|found| {
                    found.text = [typed, &found.text.trim_start()[typed.trim_start().len()..]].concat()
                });
            }
            if !nbest.is_empty() {
                return Ok(nbest);
            }
        }
        let masked = self.masked(line, search.glossary);
        let tags = Tags::new(self.tokenizer, masked.text());
        let (begun, tags) = tags.taken_from(masked.masked_start(typed));
        let begun = Typed::new(
            self,
            if self.tokenizer == Tokenizer::Whitespace { begun } else { begun.nfc().collect() },
        );
        let decoder = self.decoder(&self.weights, search.beam)?;
        let mut workspace = decoder.workspace();
        let (_, mut nbest) = self.keeping_quantities(masked.text(), search.glossary, |segment| {
            self.complete_segment(&mut workspace, &segment.with_sentence_walls(), &begun, search.n, progress)
        })?;
        for found in &mut nbest {
            let rest = masked.unmasked_end(&tags.rest_of(&found.text, &begun.text));
            let rest = if typed.ends_with(char::is_whitespace) { rest.trim_start() } else { &rest };
            let mut whole = found.text.clone();
            masked.restore(&mut whole, &mut found.length, &mut found.links);
            found.text = [typed, rest].concat();
            // What was typed may have other tokens than its masked form, so links are counted from the end.
            let (old, new) = (found.length as u32, self.tokenizer.reversed().tokens(&found.text).len());
            found.links = found
                .links
                .iter()
                .filter_map(|&[i, j]| Some([i, (j + new as u32).checked_sub(old)?]))
                .collect();
            found.length = new;
        }
        Ok(distinct(nbest, search.n))
    }

    fn complete_segment(
        &self,
        workspace: &mut Workspace,
        segment: &Segment,
        typed: &Typed,
        count: usize,
        progress: &Progress,
    ) -> Result<Vec<Translation>> {
        let Typed { words, letters, .. } = typed;
        let fitting = self.words_starting_with(letters, segment);
        if !letters.is_empty() && fitting.is_empty() {
            // No known word goes on from these letters, so they are a whole one.
            return self.complete_segment(
                workspace,
                segment,
                &Typed::new(self, format!("{} ", typed.text)),
                count,
                progress,
            );
        }
        let allowed: FxHashSet<_> = fitting.iter().collect();
        let weight = |word: WordId| match letters.is_empty() {
            true if self.tokenizer != Tokenizer::Whitespace
                && ssmt_text::is_glued_to_previous(self.target_word(word)) =>
            {
                SPACED_MARK
            }
            true => 1.0,
            false => f32::from(allowed.contains(&word)),
        };
        let history = Vec::from_iter([None].into_iter().chain(words.ids.iter().copied().map(Some)));
        let history = &history[history.len().saturating_sub(4)..];
        let inserted = |&word: &WordId| {
            (
                word,
                INSERTION * self.log_probability(&[history, &[Some(word)]].concat()).exp(),
                self.is_function_word(word),
            )
        };
        let insertions: Vec<_> = fitting.iter().take(INSERTED_WORDS).map(inserted).collect();
        let next = NextWord { weight: &weight, insertions: &insertions, is_optional: letters.is_empty() };
        let (prefix, mut builder) = (segment.prefix(words), OutputBuilder::after(segment, words));
        keeping_polarity(segment, |check| {
            for attempt in [Attempt::Free, Attempt::Walled] {
                let input = check.with_rules(segment.input(attempt));
                let found = workspace.complete(&input, (&prefix, &next), check.filter(), count, progress)?;
                let built: Vec<_> = found.into_iter().filter_map(|one| builder.build(one, attempt)).collect();
                if !built.is_empty() {
                    return Ok(built);
                }
            }
            // The typed words have put a pair of tags around another. The source is then all that can be offered.
            let text = format!("{} {}", typed.text, segment.text);
            Ok(vec![Translation { text, features: vec![0.0; self.weights.len()], ..Translation::default() }])
        })
    }

    /// The commonest come first. Without any letters, they are only the commonest.
    fn words_starting_with(&self, letters: &str, segment: &Segment) -> Vec<WordId> {
        let known = (0..).zip(self.target_words.iter());
        if letters.is_empty() {
            return known.take(INSERTED_WORDS).map(|(id, _)| id).collect();
        }
        // Reading a word is slower than this test, which only a word with escapes could fail in vain.
        let first = letters.chars().next().filter(|letter| letter.is_alphanumeric());
        let known = known.filter(|(_, word)| first.is_none_or(|letter| word.contains(letter)));
        let fits = |word: &str| read_target(word).0.starts_with(letters);
        let mut words: Vec<_> = known.filter(|(_, word)| fits(word)).map(|(id, _)| id).collect();
        let learned = segment.learned.iter().flat_map(|option| option.words.iter().flatten().copied());
        words.extend(learned.filter(|&word| fits(self.target_word(word))));
        let copies = segment.tokens.iter().zip(&segment.input.copies);
        words.extend(
            copies
                .filter(|(token, _)| fits(&self.tokenizer.copied_word(segment.text, token)))
                .map(|(_, &id)| id),
        );
        let terms = segment.terms.iter().flat_map(|(_, term)| term.words.iter()).filter(|word| fits(word));
        words.extend(terms.map(|word| crate::sentence::word_id(&self.target_words, word)));
        words
    }
}
