//! Learning from checked pairs without the corpus (Denkowski, Dyer and Lavie 2014; Bertoldi, Cettolo and Federico 2013).
//!
//! The pairs are aligned by forced decoding, and kept in a layer above the model's tables. `phrases` extracts translation
//! options from them for each sentence, and `cache_lm` favours their n-grams.

mod cache_lm;
mod domain;
mod layered;
mod phrases;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ssmt_base::{Error, Link, Progress, Result, WordId};
use ssmt_decode::Derivation;
use ssmt_phrase::{EMPTY_HASH, extend_hash};
use ssmt_text::{Output, folded, read_target};
use unicode_normalization::UnicodeNormalization;

use crate::lexical::are_forms;
use crate::segment::{Attempt, Segment};
use crate::sentence::Sentence;
use crate::translation::Translation;
use crate::translator::Translator;
use cache_lm::CacheLm;
use domain::Domain;
use layered::Layered;

/// The name of the cache language model's feature.
pub const CACHE_LM: &str = "learned_lm";
/// Its weight, as a multiple of the other n-gram models' weights.
const CACHE_LM_WEIGHT: f64 = 1.2;
/// The weight that the feature `extra` gets in an imported model, which has none.
const EXTRA_WEIGHT: f64 = 0.25;
/// An occurrence weighs this plus its recency, which starts at 1 and halves in so many pairs.
const OLD_WEIGHT: f32 = 0.37;
const HALF_LIFE: f32 = 30.0;
/// A pair is taken for a correction of single terms if it lacks at most this many of the draft's words.
const MOST_REPLACED: usize = 2;
/// A near match counts as this many sentences in the cache language model, whose weight it multiplies by the next.
const MATCH_SENTENCES: f32 = 3.0;
const REPAIR_FACTOR: f64 = 2.5;
/// Each pair moves the bonus for a word by this times the share by which the draft was too short, within a limit. A short
/// pair says less, so the share is of at least the usual length.
const LENGTH_RATE: f32 = 0.1;
const LARGEST_BONUS: f32 = 2.0;
const USUAL_LENGTH: f32 = 20.0;
/// Source n-grams are indexed up to this length. A longer match is found from its first words.
const INDEXED: usize = 3;
/// Aligning a pair takes time with the product of its lengths, so a pair with a longer side is only remembered whole.
const MOST_ALIGNED_TOKENS: usize = 400;

fn recency(age: u32) -> f32 {
    (-(age as f32) / HALF_LIFE).exp2()
}

/// What a model's file holds of a learned pair. The links join tokens other than paired tags.
#[derive(Clone, Serialize, Deserialize)]
pub struct Correction {
    pub source: String,
    pub target: String,
    links: Vec<Link>,
    /// The positions of the target words that were put in place of the model's, in a draft that was otherwise kept.
    replacements: Vec<u32>,
    /// By what share it is longer than the model's draft was.
    excess_length: f32,
}

/// A pair's index and a position in its source.
type Place = [u32; 2];

struct LearnedPair {
    correction: Correction,
    /// See [`Learned::latest`].
    key: u64,
    source: Vec<WordId>,
    target: Vec<WordId>,
    /// For each source position and n-gram length, the occurrence before this one.
    earlier: Vec<[Option<Place>; INDEXED]>,
    /// Whether it is a near match of the line that is being translated.
    is_match: bool,
}

#[derive(Clone, Default)]
pub struct Learned {
    pairs: Vec<Arc<LearnedPair>>,
    /// The last pair with each source, by a hash of the source's text.
    latest: Layered<u64, u32>,
    /// The last occurrence of each source n-gram, by its hash.
    occurrences: Layered<u64, Place>,
    /// The target words that the model's vocabulary lacks.
    new_words: Layered<WordId, Arc<str>>,
    /// How a target word was last written, by whether the word that it translated had a capital.
    spellings: Layered<(WordId, bool), Arc<str>>,
    domain: Domain,
    pub ngrams: CacheLm,
}

fn text_key(text: &str) -> u64 {
    text.split_whitespace()
        .flat_map(|word| word.nfc().chain([' ']))
        .map(u32::from)
        .fold(EMPTY_HASH, extend_hash)
}

impl Learned {
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn corrections(&self) -> impl ExactSizeIterator<Item = &Correction> {
        self.pairs.iter().map(|pair| &pair.correction)
    }

    pub fn correction_of(&self, source: &str) -> Option<&Correction> {
        let at = (!self.is_empty()).then(|| self.latest.get(&text_key(source)))??;
        Some(&self.pairs[*at as usize].correction)
    }

    /// `None` unless the word is one of the learned ones that the vocabulary lacks.
    pub fn new_word(&self, word: WordId) -> Option<&str> {
        self.new_words.get(&word).map(|word| &**word)
    }

    /// The word as it was last written as the translation of such a source word.
    pub fn spelled<'a>(&'a self, (id, word): (WordId, &'a str), has_capital: bool) -> Option<Output<'a>> {
        Some(Output::Spelled { word, spelling: self.spellings.get(&(id, has_capital))? })
    }

    /// The occurrences of a source n-gram of at most [`INDEXED`] words, latest first. Those of replaced pairs are left out.
    fn places(&self, ngram: &[WordId]) -> impl Iterator<Item = Place> {
        let last = self.occurrences.get(&ngram.iter().copied().fold(EMPTY_HASH, extend_hash)).copied();
        let before = |&[pair, at]: &Place| self.pairs[pair as usize].earlier[at as usize][ngram.len() - 1];
        std::iter::successors(last, before)
            .take(phrases::MOST_OCCURRENCES)
            .filter(|&[pair, _]| self.latest.get(&self.pairs[pair as usize].key) == Some(&pair))
    }

    /// Dice's coefficient of a rare source word with each of some target words, over the learned pairs.
    pub fn associations(&self, source: WordId, targets: &[WordId]) -> Vec<f32> {
        let pairs: Vec<_> =
            self.places(&[source]).map(|[pair, _]| &self.pairs[pair as usize].target).collect();
        let dice = |word: &WordId| {
            let both = pairs.iter().filter(|target| target.contains(word)).count() as f32;
            2.0 * both / (pairs.len() as f32 + self.ngrams.count(*word)).max(1.0)
        };
        targets.iter().map(dice).collect()
    }
}

impl Translator {
    /// A translator that has also learned these pairs, in order. It shares this one's memory.
    pub fn learn(&self, pairs: &[[&str; 2]], progress: &Progress) -> Result<Self> {
        progress.begin("learning", pairs.len());
        let mut model = self.clone();
        for &pair in pairs {
            model.learn_pair(pair, false, progress)?;
            progress.advance(1)?;
        }
        Ok(model)
    }

    /// A translator for a line that is much like the source of `pair`. It keeps what it can of that pair's translation.
    pub fn repairing(&self, pair: [&str; 2], progress: &Progress) -> Result<Self> {
        let mut model = self.clone();
        model.learn_pair(pair, true, progress)?;
        model.change_weight(CACHE_LM, |weight| REPAIR_FACTOR * weight);
        Ok(model)
    }

    fn learn_pair(&mut self, [source, target]: [&str; 2], is_match: bool, progress: &Progress) -> Result<()> {
        let sentence = self.target_sentence(target);
        let (mut links, mut replacements, mut excess_length) = Default::default();
        if sentence.ids.len().max(self.tokenizer.tokens(source).len()) <= MOST_ALIGNED_TOKENS {
            let segment = Segment::new(self, source, None);
            let (input, decoder) = (segment.input(Attempt::Free), self.decoder(&self.weights, None)?);
            let mut workspace = decoder.workspace();
            links = workspace.align(&input, &segment.prefix(&sentence), progress)?;
            if !is_match {
                let draft = workspace.decode(&input, 1, progress)?.swap_remove(0);
                replacements = self.replacements(&input.words, &draft, &sentence.ids, &links);
                let [given, drafted] = [&sentence.ids, &draft.words].map(|words| words.len() as f32);
                excess_length = (given - drafted) / given.max(drafted).max(USUAL_LENGTH);
            }
        }
        let was_empty = self.learned.is_empty();
        let old = was_empty.then(|| self.clone());
        self.add_correction(
            Correction { source: source.into(), target: target.into(), links, replacements, excess_length },
            is_match,
        )?;
        if let Some(old) = old {
            let weight = CACHE_LM_WEIGHT * old.language_model_weight();
            *self = old.modified(|model| model.learned = self.learned.clone());
            self.change_weight(CACHE_LM, |_| weight);
            self.change_weight(ssmt_decode::EXTRA_SCORE, |old| if old == 0.0 { EXTRA_WEIGHT } else { old });
        }
        Ok(())
    }

    /// The positions of the words that translate a term otherwise than the draft did, if the rest is mostly the draft's.
    fn replacements(
        &self,
        source: &[WordId],
        draft: &Derivation,
        target: &[WordId],
        links: &[Link],
    ) -> Vec<u32> {
        let missing =
            |words: &[WordId], other: &[WordId]| words.iter().filter(|word| !other.contains(word)).count();
        if missing(&draft.words, target) > MOST_REPLACED || missing(target, &draft.words) > MOST_REPLACED + 1
        {
            return Vec::new();
        }
        let is_replaced = |&&[from, to]: &&Link| {
            let (word, new) = (source[from as usize], target[to as usize]);
            let drafted =
                draft.links.iter().filter(|link| link[0] == from).map(|link| draft.words[link[1] as usize]);
            // Another form of the same word, or of a word that was moved, is due to this sentence's grammar.
            let is_gone = |old: WordId| {
                !target.contains(&old)
                    && !are_forms(&folded(self.target_word(old)), &folded(self.target_word(new)))
            };
            self.is_term(word) && !draft.words.contains(&new) && drafted.max().is_some_and(is_gone)
        };
        links.iter().filter(is_replaced).map(|link| link[1]).collect()
    }

    /// Indexes the corrections again, as is needed when the vocabulary has gained some of their words.
    pub(crate) fn index_corrections(&mut self, corrections: Vec<Correction>) -> Result<()> {
        self.learned = Learned::default();
        corrections.into_iter().try_for_each(|correction| self.add_correction(correction, false))
    }

    fn add_correction(&mut self, correction: Correction, is_match: bool) -> Result<()> {
        let (source, target) =
            (self.source_sentence(&correction.source), self.target_sentence(&correction.target));
        let fits = |&[i, j]: &Link| (i as usize) < source.ids.len() && (j as usize) < target.ids.len();
        if !correction.links.iter().all(fits)
            || !correction.links.is_sorted()
            || correction.excess_length.abs() > 1.0
        {
            return Err(Error::damaged("the links of a learned pair"));
        }
        let mut learned = std::mem::take(&mut self.learned);
        let (index, key) = (learned.pairs.len() as u32, text_key(&correction.source));
        let mut earlier = vec![[None; INDEXED]; source.ids.len()];
        for (at, earlier) in earlier.iter_mut().enumerate().filter(|_| !correction.links.is_empty()) {
            let mut hash = EMPTY_HASH;
            for (earlier, &word) in earlier.iter_mut().zip(&source.ids[at..]) {
                hash = extend_hash(hash, word);
                *earlier = learned.occurrences.get(&hash).copied();
                learned.occurrences.insert(hash, [index, at as u32]);
            }
        }
        self.add_spellings(&mut learned, [&source, &target], &correction.links);
        let weight = if is_match { MATCH_SENTENCES } else { 1.0 };
        learned.ngrams.add(&target.ids, weight, |ngram| self.log_probability(ngram));
        let bonus = learned.ngrams.word_bonus + LENGTH_RATE * correction.excess_length;
        learned.ngrams.word_bonus = bonus.clamp(-LARGEST_BONUS, LARGEST_BONUS);
        learned.domain.add(&source.ids);
        learned.latest.insert(key, index);
        learned.pairs.push(Arc::new(LearnedPair {
            correction,
            key,
            source: source.ids,
            target: target.ids,
            earlier,
            is_match,
        }));
        self.learned = learned;
        Ok(())
    }

    fn add_spellings(&self, learned: &mut Learned, [source, target]: [&Sentence; 2], links: &[Link]) {
        let is_shouted = !target.spellings.iter().any(|word| word.contains(char::is_lowercase));
        for (at, ((&id, word), spelling)) in
            target.ids.iter().zip(target.words.iter()).zip(target.spellings.iter()).enumerate()
        {
            if id as usize >= self.target_words.len() {
                learned.new_words.insert(id, word.into());
            }
            let linked = || links.iter().filter(|link| link[1] as usize == at).map(|link| link[0] as usize);
            // A capital that a sentence's start or a line of capitals explains says nothing of the word.
            let is_explained =
                target.starts_sentence(at) && !spelling.chars().skip(1).any(char::is_uppercase);
            if !is_explained
                && !is_shouted
                && linked().next().is_some()
                && read_target(word).0.contains(char::is_alphabetic)
            {
                learned
                    .spellings
                    .insert((id, linked().any(|from| source.has_own_capital(from))), spelling.into());
            }
        }
    }

    /// Puts a learned translation of `source` first in its n-best list, with the best one's score and features.
    pub(crate) fn prefer_correction(&self, source: &str, nbest: &mut Vec<Translation>) -> bool {
        let Some(correction) = self.learned.correction_of(source) else { return false };
        let (from, to) = (self.source_sentence(source), self.target_sentence(&correction.target));
        let token = |sentence: &Sentence, at: u32| Some(*sentence.tokens.get(at as usize)? as u32);
        let links = correction.links.iter().filter_map(|&[i, j]| Some([token(&from, i)?, token(&to, j)?]));
        let margin = source.len() - source.trim_start().len();
        let text = [&source[..margin], correction.target.trim(), &source[source.trim_end().len()..]].concat();
        let text = text.replace(['\n', '\r'], " ");
        let (count, length) = (nbest.len(), self.tokenizer.reversed().tokens(&text).len());
        let (features, score) = (nbest[0].features.clone(), nbest[0].score);
        nbest.retain(|other| other.text != text);
        nbest.insert(
            0,
            Translation { text, length, links: links.collect(), features, score, ..Translation::default() },
        );
        nbest.truncate(count);
        true
    }
}
