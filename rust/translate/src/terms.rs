//! Finds a glossary's terms in their inflected forms too, and inflects their translations to match.
//!
//! The model shows which endings are inflections: those that many of its words take without changing their translation's stem.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::{UNKNOWN, WordId, Words};
use ssmt_text::{Glossary, MaskedLine, Term, Tokenizer};

use crate::translator::Translator;

/// In letters: the shortest stem, the longest ending of a term's word, and that of its form in a text.
const SHORTEST_STEM: usize = 4;
const LONGEST_ENDINGS: [usize; 2] = [2, 5];
/// Only this many of the commonest words are searched for examples of two endings, which bounds the time.
const WORDS_SEARCHED: usize = 8_000;
const MOST_EXAMPLES: usize = 40;
/// Two endings are an inflection if at least this many pairs of words keep their meaning with them, and half of all pairs do.
const FEWEST_EXAMPLES: usize = 3;
/// A word that the model lacks is also taken for a term's form if it only adds this many letters.
const SHORT_SUFFIX: usize = 2;
/// A word with this count has reliable translations.
const RELIABLE_COUNT: f32 = 3.0;

/// The endings in which two words differ, if they have a stem of at least this many letters.
fn endings([word, other]: [&str; 2], shortest_stem: usize) -> Option<[&str; 2]> {
    let stem = || word.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    let bytes = stem().map(|(letter, _)| letter.len_utf8()).sum();
    (word == other || stem().count() >= shortest_stem).then(|| [&word[bytes..], &other[bytes..]])
}

impl Translator {
    /// The tokens of each term in a sentence, with the translation to force. See [`Glossary::find`].
    pub(crate) fn terms<'a>(
        &self,
        glossary: &'a Glossary,
        text: &str,
        whole: &[Range<usize>],
    ) -> Vec<(Range<usize>, Cow<'a, Term>)> {
        let is_form =
            |pair: [&str; 2]| self.tokenizer != Tokenizer::Whitespace && self.inflection(pair).is_some();
        let mut words = Words::default();
        self.tokenizer.source_words(text, &mut words);
        let inflected = |(span, term): (Range<usize>, &'a Term)| {
            let changed = term.source.iter().zip(span.clone()).find(|&(own, at)| own != &words[at]);
            let change = changed.and_then(|(own, at)| self.inflection([own, &words[at]]));
            (
                span,
                change
                    .and_then(|change| self.inflected(term, change))
                    .map_or(Cow::Borrowed(term), Cow::Owned),
            )
        };
        glossary.find(text, whole, is_form).into_iter().map(inflected).collect()
    }

    /// The bytes of each of those terms.
    pub(crate) fn term_bytes(
        &self,
        glossary: &Glossary,
        text: &str,
        whole: &[Range<usize>],
    ) -> Vec<Range<usize>> {
        let tokens = self.tokenizer.tokens(text);
        let bytes = |span: Range<usize>| tokens[span.start].bytes.start..tokens[span.end - 1].bytes.end;
        self.terms(glossary, text, whole).into_iter().map(|(span, _)| bytes(span)).collect()
    }

    /// Masks a line's code and markup, but not the glossary's terms.
    pub(crate) fn masked<'a>(&self, line: &'a str, glossary: Option<&Glossary>) -> MaskedLine<'a> {
        let terms = || glossary.map_or_else(Vec::new, |glossary| self.term_bytes(glossary, line, &[]));
        MaskedLine::new(self.tokenizer, line, terms)
    }

    /// The rarest word of a source word's best translation.
    fn head_translation(&self, word: WordId) -> Option<&str> {
        let best = self.tables[0].1.find(&[word])?.find(|entry| entry.fits(1, self.target_words.len()))?;
        Some(&self.target_words[best.linked_words().max()?])
    }

    /// If the second word is a form of the first, the usual change of ending between such words' translations.
    fn inflection(&self, words: [&str; 2]) -> Option<[&str; 2]> {
        let [own, other] = endings(words, SHORTEST_STEM)?;
        let lengths = [own, other].map(|ending| ending.chars().count());
        if lengths[0] > LONGEST_ENDINGS[0]
            || lengths[1] > LONGEST_ENDINGS[1]
            || words[1].contains(char::is_numeric)
        {
            return None;
        }
        let change = |ids: [WordId; 2]| {
            Some(endings([self.head_translation(ids[0])?, self.head_translation(ids[1])?], 3))
        };
        let ids = words.map(|word| self.source_words.id(word));
        if ids.iter().all(|&word| self.count(word) >= RELIABLE_COUNT) && change(ids) == Some(None) {
            return None;
        }
        let example = |(id, word): (WordId, &str)| {
            let stem = word.strip_suffix(other).filter(|stem| stem.len() >= SHORTEST_STEM)?;
            change([self.source_words.id(&[stem, own].concat()), id])
        };
        let known = (0..).zip(self.source_words.iter()).take(WORDS_SEARCHED);
        let examples: Vec<_> = known.filter_map(example).take(MOST_EXAMPLES).collect();
        let mut counts: FxHashMap<[&str; 2], usize> = FxHashMap::default();
        examples.iter().flatten().for_each(|&change| *counts.entry(change).or_default() += 1);
        let kept: usize = counts.values().sum();
        let is_inflection = kept >= FEWEST_EXAMPLES && 2 * kept >= examples.len();
        let is_suffixed = own.is_empty() && lengths[1] <= SHORT_SUFFIX && ids[1] == UNKNOWN;
        let usual =
            counts.into_iter().max_by_key(|&(change, count)| (count, change)).filter(|_| is_inflection);
        (is_inflection || is_suffixed).then(|| usual.map_or([""; 2], |(change, _)| change))
    }

    /// The term with the last word changed that then is one of the target language.
    fn inflected(&self, term: &Term, [old, new]: [&str; 2]) -> Option<Term> {
        let is_word = |word: &str| {
            word.strip_suffix(old).is_some_and(|stem| self.target_words.id(&[stem, new].concat()) != UNKNOWN)
        };
        // An unknown word may be the one that takes the ending, so no word before it is given that.
        let decides =
            |&at: &usize| is_word(&term.words[at]) || self.target_words.id(&term.words[at]) == UNKNOWN;
        let at = (0..term.words.len()).rev().find(decides).filter(|&at| is_word(&term.words[at]))?;
        let end = self.tokenizer.reversed().tokens(&term.translation)[at].bytes.end;
        let translation =
            [term.translation[..end].strip_suffix(old)?, new, &term.translation[end..]].concat();
        Some(term.translated_as(self.tokenizer, &translation))
    }
}
