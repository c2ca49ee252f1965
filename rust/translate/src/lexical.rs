//! How probable given target words are as translations of single source words, for forced decoding.

use ssmt_base::{Vocabulary, WordId};
use ssmt_decode::Prefix;
use ssmt_phrase::{Columns, DIRECT, Row, letter_ngrams};
use ssmt_text::folded;

use crate::segment::Segment;
use crate::sentence::Sentence;
use crate::training::FUNCTION_WORDS;
use crate::translator::Translator;

/// Two words are taken for forms of one word if they share this many first letters, and most of the shorter one.
const STEM_LETTERS: usize = 4;
/// Function words seldom have more letters than this, or one translation with this probability.
const SHORT_WORD: usize = 4;
const USUAL_PROBABILITY: f32 = 0.7;

// The constants were chosen to predict the next word of dev sets in Bambara and Yoruba.
/// The weights of the evidence that a word translates another: the table has it, or another form of it; the two are spelled
/// alike; they occur in the same learned pairs.
const IN_TABLE: f32 = 1.0;
const FORM_IN_TABLE: f32 = 0.22;
const COGNATE: f32 = 0.5;
const ASSOCIATED: f32 = 0.22;
/// Without evidence, a word has its unigram probability times this, or more for a rare source word. The second factor
/// applies between a word and a mark.
const SUBSTITUTED: f32 = 0.08;
const MARK_FOR_WORD: f32 = 0.05;
/// For a function word and for any other: the factor of its unigram probability where it translates nothing, and the
/// probability that it is passed over in the source.
const INSERTED: [f32; 2] = [1.5, 0.05];
const SKIPPED: [f32; 2] = [0.3, 0.05];
/// The probability that a number is written otherwise, or changed.
const OTHER_NUMBER: f32 = 0.01;

/// Words are numbered by frequency. In a tiny vocabulary, only the first twentieth count.
fn is_frequent(word: WordId, words: &Vocabulary) -> bool {
    word < FUNCTION_WORDS.min(2 + words.len() as WordId / 20)
}

pub fn are_forms(word: &[char], other: &[char]) -> bool {
    let stem = word.iter().zip(other).take_while(|(a, b)| a == b).count();
    word == other || stem >= STEM_LETTERS && 3 * stem >= 2 * word.len().min(other.len())
}

impl Translator {
    /// The words that a source word is linked to in its translations, with their letters and probabilities.
    fn linked_translations(&self, word: WordId) -> Vec<(WordId, Vec<char>, f32)> {
        let (table, mut found) = (&self.tables[0].1, Vec::<(WordId, Vec<char>, f32)>::new());
        let columns = Columns::of(table);
        for entry in
            table.find(&[word]).into_iter().flatten().filter(|entry| entry.fits(1, self.target_words.len()))
        {
            let probability = Row::new(entry, columns).scores[DIRECT].exp();
            // An imported table may have no links.
            for target in entry.linked_words().chain(entry.words().filter(|_| entry.links.is_empty())) {
                match found.iter_mut().find(|known| known.0 == target) {
                    Some(known) => known.2 += probability,
                    None => found.push((target, folded(&self.target_words[target]), probability)),
                }
            }
        }
        found
    }

    /// Whether a source word is no function word. The commonest words count only if they are long and have one usual translation.
    pub(crate) fn is_term(&self, word: WordId) -> bool {
        !is_frequent(word, &self.source_words)
            || self.source_words[word].chars().count() >= SHORT_WORD
                && self.linked_translations(word).iter().any(|known| known.2 >= USUAL_PROBABILITY)
    }

    /// Whether a translation can do without a source word. Negations and numbers can be frequent too, but never qualify.
    pub(crate) fn is_dispensable(&self, word: WordId, spelling: &str) -> bool {
        let is_marker = self.polarity.iter().any(|group| group.source.strength(&[spelling]) > 0.0);
        !self.is_term(word) && !is_marker && !spelling.contains(char::is_numeric)
    }

    /// Whether a target word is frequent and short.
    pub(crate) fn is_function_word(&self, word: WordId) -> bool {
        is_frequent(word, &self.target_words) && folded(self.target_word(word)).len() <= SHORT_WORD
    }

    /// The highest probability of a target word as the translation of any word of `source`, and that word's count.
    pub fn word_probability(&self, source: &str, target: &str) -> (f32, f32) {
        let (source, letters) = (self.source_sentence_without(source, &[]), folded(target));
        let target = self.target_sentence_without(target, &[]).ids;
        let of_word = |(word, &key): (&str, &WordId)| {
            let id = self.source_words.id(word);
            let of_table: f32 = self
                .linked_translations(id)
                .iter()
                .filter(|known| known.1 == letters)
                .map(|known| known.2)
                .sum();
            let learned = self.learned.associations(key, &target).into_iter().fold(0.0, f32::max);
            (of_table.min(1.0).max(learned), self.count(id) + f32::from(learned > 0.0))
        };
        source
            .words
            .iter()
            .zip(&source.ids)
            .map(of_word)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    }
}

impl Segment<'_> {
    /// `target` as the start or the whole of this segment's translation.
    pub fn prefix(&self, target: &Sentence) -> Prefix {
        let Segment { translator, input, shown, tokens, .. } = self;
        let source = translator.source_sentence_without(self.text, &self.layout.pairs);
        let letters: Vec<_> = target.words.iter().map(folded).collect();
        let ngrams: Vec<_> = letters.iter().map(|letters| letter_ngrams(letters)).collect();
        let unigrams: Vec<_> =
            target.ids.iter().map(|&word| translator.log_probability(&[Some(word)]).exp()).collect();
        let is_word = |text: &str| text.contains(char::is_alphanumeric);
        let is_number = |text: &str| text.starts_with(char::is_numeric);
        let mut lexical = vec![vec![0.0; shown.len()]; target.ids.len()];
        for (at, &token) in shown.iter().enumerate() {
            let (word, own) = (input.words[token], folded(&source.words[at]));
            let related = input.related.iter().filter(|form| form.position == token).map(|form| form.word);
            let known: Vec<_> = [word]
                .into_iter()
                .chain(related)
                .flat_map(|word| translator.linked_translations(word))
                .collect();
            let (own_ngrams, associations) =
                (letter_ngrams(&own), translator.learned.associations(source.ids[at], &target.ids));
            let substituted = SUBSTITUTED + 1.0 / (1.0 + translator.count(word));
            for (to, row) in lexical.iter_mut().enumerate() {
                if tokens[token].protected {
                    row[at] = f32::from(source.spellings[at] == target.spellings[to]);
                    continue;
                }
                let of_table =
                    |(id, other, probability): &(WordId, Vec<char>, f32)| match *id == target.ids[to] {
                        true => IN_TABLE * probability,
                        false => FORM_IN_TABLE * probability * f32::from(are_forms(other, &letters[to])),
                    };
                let shared = own_ngrams.iter().filter(|ngram| ngrams[to].contains(ngram)).count();
                let likeness = 2.0 * shared as f32 / (own_ngrams.len() + ngrams[to].len()) as f32;
                let is_alike = is_word(&source.spellings[at]) == is_word(&target.spellings[to]);
                row[at] = known.iter().map(of_table).sum::<f32>().min(1.0)
                    + COGNATE * likeness.powi(3)
                    + OTHER_NUMBER
                        * f32::from(is_number(&source.spellings[at]) && is_number(&target.spellings[to]))
                    + ASSOCIATED * associations[to].powi(3)
                    + substituted * unigrams[to] * if is_alike { 1.0 } else { MARK_FOR_WORD };
            }
        }
        let inserted = |(&word, unigram): (&WordId, f32)| {
            unigram * if translator.is_function_word(word) { INSERTED[0] } else { INSERTED[1] }
        };
        let is_light = |(at, &token): (usize, &usize)| {
            !tokens[token].protected && translator.is_dispensable(input.words[token], &source.words[at])
        };
        let is_dispensable: Vec<_> = shown.iter().enumerate().map(is_light).collect();
        Prefix {
            words: target.ids.clone(),
            lexical,
            inserted: target.ids.iter().zip(unigrams).map(inserted).collect(),
            skipped: is_dispensable
                .iter()
                .map(|&is_light| if is_light { SKIPPED[0] } else { SKIPPED[1] })
                .collect(),
            is_dispensable,
        }
    }
}
