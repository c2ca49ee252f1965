//! Guesses: translations of source words that no pair of the corpus vouches for.

use bytemuck::{Pod, Zeroable};
use ssmt_base::{WordId, Words};
use ssmt_decode::{Derivation, RelatedForm};
use ssmt_phrase::{Columns, Row, UNATTESTED};
use ssmt_text::{Output, Renderer, Token, Tokenizer};

use crate::related_forms::reliability;
use crate::segment::Segment;
use crate::translator::Translator;

/// A more frequent word has translations enough of its own, and gets no related forms.
const RARE_COUNT: f32 = 10.0;
/// A shorter word, in bytes, has too few letters to tell a relation by.
const SHORTEST_WORD: usize = 3;
/// An induced translation is inflected for its word, and a related form's is not. So beside one, a form must be this many
/// times as probable.
const GUESS_MARGIN: f32 = 2.5;

/// A source word whose translations were induced from monolingual text, or learned from its back-translation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GuessedWord {
    pub word: WordId,
    /// The probability that its best translation is right. It is 0 if no guess was good enough, and the word is copied.
    pub probability: f32,
}

/// A source word, the translation that was guessed for it, and the probability that the guess is right.
pub type Guess = (String, String, f32);

impl Translator {
    /// A word's earlier entry is replaced.
    pub fn add_guessed_words(&mut self, added: impl IntoIterator<Item = GuessedWord>) {
        let mut words: Vec<_> = added.into_iter().chain(self.guessed_words.iter().copied()).collect();
        words.sort_by_key(|guessed| guessed.word);
        words.dedup_by_key(|guessed| guessed.word);
        self.guessed_words = words.into();
    }

    pub(crate) fn guess_probability(&self, word: WordId) -> Option<f32> {
        let at = self.guessed_words.binary_search_by_key(&word, |guessed| guessed.word).ok()?;
        Some(self.guessed_words[at].probability)
    }

    /// How often the corpus had a source word.
    pub(crate) fn count(&self, word: WordId) -> f32 {
        self.tables[0].1.find(&[word]).map_or(0.0, |phrase| phrase.count)
    }

    fn is_unattested(&self, word: WordId) -> bool {
        let table = &self.tables[0].1;
        let best = table.find(&[word]).and_then(|mut entries| entries.next());
        best.is_some_and(|best| Row::new(best, Columns::of(table)).scores[UNATTESTED] >= 1.0)
    }

    /// Every guessed word of the model, with the translation that it gets alone.
    pub fn guesses(&self) -> Vec<Guess> {
        let guess = |&GuessedWord { word, probability }: &GuessedWord| {
            let best =
                self.tables[0].1.find(&[word])?.find(|entry| entry.fits(1, self.target_words.len()))?;
            Some((self.source_words[word].into(), self.detokenized(best.linked_words()), probability))
        };
        self.guessed_words.iter().filter_map(guess).filter(|guess| guess.0 != guess.1).collect()
    }

    /// Target words as they would stand in a line, in lower case.
    pub fn detokenized(&self, words: impl Iterator<Item = WordId>) -> String {
        let output: Vec<_> = words.map(|word| Output::Word(self.target_word(word))).collect();
        Renderer::new(self.tokenizer, &Default::default(), "", &[]).render(&output, &[])
    }

    /// The forms that may stand in for the rare words of a line.
    pub(crate) fn related(
        &self,
        line: &str,
        tokens: &[Token],
        words: &Words,
        ids: &[WordId],
    ) -> Vec<RelatedForm> {
        let mut related = Vec::new();
        let Some(forms) = self.related_forms.as_ref().filter(|forms| forms.offers_any()) else {
            return related;
        };
        let count = |word| self.count(word);
        for (position, (token, spelling)) in tokens.iter().zip(words.iter()).enumerate() {
            // The word after a number may be its unit, which is not to be guessed at.
            let follows_number = self.tokenizer != Tokenizer::Whitespace
                && line[..token.bytes.start].trim_end().ends_with(char::is_numeric);
            if token.protected || token.bytes.len() < SHORTEST_WORD || follows_number {
                continue;
            }
            // Neither the copy that stands for a failed guess nor a machine translation is evidence against a related form.
            let guessed = self.guess_probability(ids[position]);
            let replaced_count =
                if guessed == Some(0.0) || guessed.is_some() && self.is_unattested(ids[position]) {
                    0.0
                } else {
                    count(ids[position])
                };
            if (0.0..=RARE_COUNT).contains(&replaced_count) {
                let is_capitalised =
                    position > 0 && line[token.bytes.clone()].starts_with(char::is_uppercase);
                let form = |(word, probability)| RelatedForm {
                    position,
                    word,
                    probability,
                    replaced_count,
                    is_capitalised,
                };
                let found = forms.of(spelling, &self.source_words, count).into_iter();
                related.extend(found.filter(|form| form.1 > GUESS_MARGIN * guessed.unwrap_or(0.0)).map(form));
            }
        }
        related
    }
}

impl Segment<'_> {
    /// The derivation's positions must be those of the segment's tokens.
    pub fn guesses(&self, Derivation { words, links, related, .. }: &Derivation) -> Vec<Guess> {
        let Segment { translator, text, tokens, input, .. } = self;
        if related.is_empty() && translator.guessed_words.is_empty() {
            return Vec::new();
        }
        let (mut chances, mut linked) = (
            Vec::from_iter(input.words.iter().map(|&word| translator.guess_probability(word))),
            vec![Vec::new(); tokens.len()],
        );
        for form in related {
            chances[form.position] = Some(form.probability * reliability(translator.count(form.word)));
        }
        input.extras.iter().for_each(|extra| chances[extra.span.clone()].fill(None));
        self.learned
            .iter()
            .filter(|option| option.span.len() == 1)
            .for_each(|option| chances[self.shown[option.span.start]] = None);
        for &[from, to] in links.iter().filter(|link| chances[link[0] as usize].is_some()) {
            linked[from as usize].push(words[to as usize]);
        }
        let guess = |position: usize| {
            // A word without a guess can still be translated as a part of a longer phrase.
            let probability = chances[position].filter(|&chance| chance > 0.0)?;
            let linked = linked[position].iter().copied();
            let is_copy = linked
                .clone()
                .any(|word| word == input.copies[position] || word as usize >= translator.target_words.len());
            (!is_copy).then(|| {
                (text[tokens[position].bytes.clone()].into(), translator.detokenized(linked), probability)
            })
        };
        (0..tokens.len()).filter_map(guess).collect()
    }
}
