//! Finds a glossary's terms in a line, so that their translations can be forced.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::{UNKNOWN, Vocabulary, WordId, Words};

use crate::casing::Shape;
use crate::{Output, Tokenizer};

#[derive(Clone, Default)]
pub struct Term {
    /// The source model words.
    pub source: Words,
    /// The capitals that each token of a text must have to match.
    shapes: Vec<Shape>,
    pub translation: String,
    /// The target model words of the translation.
    pub words: Words,
    spellings: Words,
}

impl Term {
    pub fn translated_as(&self, tokenizer: Tokenizer, translation: &str) -> Self {
        let [mut words, mut spellings] = <[Words; 2]>::default();
        tokenizer.target_words(translation, &mut words);
        tokenizer.reversed().surface_words(translation, &mut spellings);
        Self { translation: translation.into(), words, spellings, ..self.clone() }
    }

    pub fn output(&self) -> impl Iterator<Item = Output<'_>> {
        let pairs = self.words.iter().zip(self.spellings.iter());
        pairs.map(|(word, spelling)| Output::Spelled { word, spelling })
    }
}

pub struct Glossary {
    tokenizer: Tokenizer,
    words: Vocabulary,
    /// Those words by their first letters.
    by_start: FxHashMap<String, Vec<WordId>>,
    /// The terms by their source words, most capitals first. Every prefix of a term has an entry, perhaps
    /// empty.
    terms: FxHashMap<Vec<WordId>, Vec<Term>>,
}

/// The letters that all forms of a word are taken to share.
fn start_of(word: &str) -> String {
    word.chars().take(4).collect()
}

impl Glossary {
    /// Of entries for the same term, the first wins.
    pub fn new<'a>(tokenizer: Tokenizer, entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut glossary = Self {
            tokenizer,
            words: Vocabulary::default(),
            by_start: FxHashMap::default(),
            terms: FxHashMap::default(),
        };
        for (source, translation) in entries {
            let mut term = Term { shapes: glossary.shapes(source), ..Term::default() }
                .translated_as(tokenizer, translation);
            tokenizer.source_words(source, &mut term.source);
            if !term.source.is_empty() && !term.words.is_empty() {
                let ids: Vec<_> = term.source.iter().map(|word| glossary.words.intern(word)).collect();
                for length in 1..ids.len() {
                    glossary.terms.entry(ids[..length].to_vec()).or_default();
                }
                glossary.terms.entry(ids).or_default().push(term);
            }
        }
        for (id, word) in (0..).zip(glossary.words.iter()) {
            glossary.by_start.entry(start_of(word)).or_default().push(id);
        }
        for terms in glossary.terms.values_mut() {
            terms.sort_by_key(|term| Reverse(term.shapes.iter().map(|shape| shape.capitals()).sum::<u32>()));
        }
        glossary
    }

    fn shapes(&self, text: &str) -> Vec<Shape> {
        self.tokenizer.tokens(text).iter().map(|token| Shape::of(token.text(text))).collect()
    }

    /// The tokens of each term in a line, in order: from the left, the longest at each place.
    /// No term takes only a part of a `whole` range of tokens.
    /// A word that no term has also matches a term's word if `is_form` holds for that and the word.
    pub fn find(
        &self,
        line: &str,
        whole: &[Range<usize>],
        is_form: impl Fn([&str; 2]) -> bool,
    ) -> Vec<(Range<usize>, &Term)> {
        let mut words = Words::default();
        self.tokenizer.source_words(line, &mut words);
        let id = |word: &str| match self.words.id(word) {
            UNKNOWN => {
                let alike = self.by_start.get(&start_of(word)).into_iter().flatten().copied();
                let forms = alike.filter(|&id| is_form([&self.words[id], word]));
                forms.min_by_key(|&id| self.words[id].len().abs_diff(word.len())).unwrap_or(UNKNOWN)
            }
            known => known,
        };
        let ids: Vec<_> = words.iter().map(id).collect();
        let shapes = self.shapes(line);
        let mut is_boundary = vec![true; ids.len() + 1];
        whole.iter().for_each(|range| is_boundary[range.start + 1..range.end].fill(false));

        let (mut found, mut start) = (Vec::new(), 0);
        while start < ids.len() {
            let fits =
                |term: &&Term| term.shapes.iter().zip(&shapes[start..]).all(|(own, text)| text.covers(*own));
            let longest = (start + 1..=ids.len())
                .map_while(|end| Some((end, self.terms.get(&ids[start..end])?)))
                .filter(|&(end, _)| is_boundary[start] && is_boundary[end])
                .filter_map(|(end, terms)| Some((start..end, terms.iter().find(fits)?)))
                .last();
            start = longest.as_ref().map_or(start + 1, |(span, _)| span.end);
            found.extend(longest);
        }
        found
    }
}
