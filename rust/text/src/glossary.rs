//! Finds a glossary's terms in a line, so that their translations can be forced.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::{Vocabulary, WordId, Words};

use crate::casing::Shape;
use crate::{Output, Tokenizer};

pub struct Term {
    /// The capitals that each token of a text must have to match.
    shapes: Vec<Shape>,
    pub translation: String,
    /// The target model words of the translation.
    pub words: Words,
    spellings: Words,
}

impl Term {
    pub fn output(&self) -> impl Iterator<Item = Output<'_>> {
        let pairs = self.words.iter().zip(self.spellings.iter());
        pairs.map(|(word, spelling)| Output::Spelled { word, spelling })
    }
}

pub struct Glossary {
    tokenizer: Tokenizer,
    words: Vocabulary,
    /// The terms by their source words, most capitals first. Every prefix of a term has an entry, perhaps
    /// empty.
    terms: FxHashMap<Vec<WordId>, Vec<Term>>,
}

impl Glossary {
    /// Of entries for the same term, the first wins.
    pub fn new<'a>(tokenizer: Tokenizer, entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut glossary = Self { tokenizer, words: Vocabulary::default(), terms: FxHashMap::default() };
        for (source, translation) in entries {
            let [mut source_words, mut words, mut spellings] = <[Words; 3]>::default();
            tokenizer.source_words(source, &mut source_words);
            tokenizer.target_words(translation, &mut words);
            tokenizer.reversed().surface_words(translation, &mut spellings);
            if !source_words.is_empty() && !words.is_empty() {
                let ids: Vec<_> = source_words.iter().map(|word| glossary.words.intern(word)).collect();
                for length in 1..ids.len() {
                    glossary.terms.entry(ids[..length].to_vec()).or_default();
                }
                let shapes = glossary.shapes(source);
                let term = Term { shapes, translation: translation.into(), words, spellings };
                glossary.terms.entry(ids).or_default().push(term);
            }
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
    pub fn find(&self, line: &str, whole: &[Range<usize>]) -> Vec<(Range<usize>, &Term)> {
        let mut words = Words::default();
        self.tokenizer.source_words(line, &mut words);
        let ids: Vec<_> = words.iter().map(|word| self.words.id(word)).collect();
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
