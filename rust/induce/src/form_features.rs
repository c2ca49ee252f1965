//! Candidates and features from a word's written form: morphological variants, cognates and compounds.

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, Vocabulary, WordId};
use ssmt_lm::LanguageModel;
use unicode_normalization::UnicodeNormalization;

use crate::candidates::spelled;
use crate::cognates::{CognateModel, Cognates, SpellingIndex, similarity, simplified};
use crate::compounds::Compounds;
use crate::inflection::{Endings, Inflection};
use crate::variants::{RuleCounts, Variant, Variants};
use crate::{Candidates, Clue, Feature, Lexicon, Phrase, best, is_plain_word, summed};

/// The order of the character language models. It is low because they learn from word lists only.
const CHARACTER_ORDER: usize = 4;
/// The next five constants limit the candidates of each kind, since each costs time and memory in the ranker.
const VARIANT_CANDIDATES: usize = 8;
const INFLECTED_CANDIDATES: usize = 8;
const PREFIX_CANDIDATES: usize = 3;
const ATTESTED_COGNATES: usize = 4;
const UNATTESTED_COGNATES: usize = 2;
/// An inflected form that no text contains may not exist, so its ending needs at least this probability.
const UNATTESTED_PROBABILITY: f32 = 0.2;

/// The data on written forms that all folds share.
pub struct FormIndex {
    /// Each source word in lower case and without accents. It is empty unless the word is plain.
    spellings: Ragged<char>,
    /// The variants that differ in their suffix, and those that differ in their prefix.
    variants: [Variants; 2],
    targets: SpellingIndex,
}

impl FormIndex {
    pub fn new(lexicon: &Lexicon, seed: u64, progress: &Progress) -> Result<Self> {
        let letters = |word: &str| -> Vec<char> {
            let bare = word.nfd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter));
            bare.flat_map(char::to_lowercase).filter(|_| is_plain_word(word)).collect()
        };
        let spellings: Ragged<char> = lexicon.monolingual.words[0].iter().map(letters).collect();
        let reversed = spellings.iter().map(|letters| letters.iter().rev().copied()).collect();
        let side = |spellings| Variants::new(spellings, lexicon, seed, progress);
        let variants = rayon::join(|| side(&spellings), || side(&reversed));
        Ok(Self { spellings, variants: [variants.0?, variants.1?], targets: SpellingIndex::new(lexicon) })
    }
}

/// A character-level language model of words, with its alphabet.
struct CharacterModel(LanguageModel, Vocabulary);

impl CharacterModel {
    fn new<'a>(words: impl Iterator<Item = &'a str>, progress: &Progress) -> Result<Self> {
        let (mut alphabet, mut text) = (Vocabulary::default(), Ragged::default());
        for word in words.chain(["-"]) {
            text.push(word.split_inclusive(|_| true).map(|letter| alphabet.intern(letter)));
        }
        Ok(Self(LanguageModel::estimate(&text, CHARACTER_ORDER, progress)?, alphabet))
    }

    fn score_per_letter(&self, word: &str) -> f32 {
        let step = |(sum, state), letter| {
            let (score, state) = self.0.score(state, self.1.id(letter));
            (sum + score, state)
        };
        let (sum, state) = word.split_inclusive(|_| true).fold((0.0, self.0.start()), step);
        (sum + self.0.end(state)) / (word.chars().count() + 1) as f32
    }
}

/// The models of written forms that are trained on one fold's lexicon.
pub struct FormFeatures<'a> {
    lexicon: &'a Lexicon<'a>,
    forms: &'a FormIndex,
    clues: &'a [Clue],
    rules: [RuleCounts; 2],
    inflection: Inflection<'a>,
    endings: Endings<'a>,
    compounds: Compounds<'a>,
    cognate_model: CognateModel,
    /// The models of the source words that get translated, and of the target words.
    letters: [CharacterModel; 2],
}

impl<'a> FormFeatures<'a> {
    pub fn new(
        lexicon: &'a Lexicon,
        forms: &'a FormIndex,
        clues: &'a [Clue],
        progress: &Progress,
    ) -> Result<Self> {
        let [sources, targets] = lexicon.monolingual.words;
        let translated = lexicon.known().filter(|&word| lexicon.copy_rate(word) < 0.5);
        Ok(Self {
            lexicon,
            forms,
            clues,
            rules: forms.variants.each_ref().map(|side| side.rules(lexicon)),
            inflection: Inflection::new(&forms.variants[0], lexicon),
            endings: Endings::new(lexicon),
            compounds: Compounds::new(&forms.spellings, lexicon),
            cognate_model: match clues.contains(&Clue::Spelling) {
                true => CognateModel::train(lexicon, progress)?,
                false => CognateModel::default(),
            },
            letters: [
                CharacterModel::new(translated.map(|word| &sources[word]), progress)?,
                CharacterModel::new(lexicon.attested_words().map(|word| &targets[word]), progress)?,
            ],
        })
    }

    /// The word's closest variants by suffix (`end` is 0) or by prefix (`end` is 1).
    pub fn variants(&self, end: usize, word: WordId, wanted: impl Fn(WordId) -> bool) -> Vec<Variant> {
        let is_allowed = self.clues.contains(&Clue::Morphology);
        self.forms.variants[end].closest(word, &self.rules[end], |variant| is_allowed && wanted(variant))
    }

    /// The first candidate of each word is its copy.
    pub fn propose(&self, words: &[WordId], progress: &Progress) -> Result<Vec<Candidates>> {
        let spelled: Vec<_> = words.iter().map(|&word| &self.lexicon.monolingual.words[0][word]).collect();
        let cognates = self.cognate_model.translate(&spelled, progress)?;
        let propose = |(&word, cognates): (&WordId, &Cognates)| {
            let mut candidates = Candidates::default();
            candidates.add(self.lexicon.monolingual.copy(word), Feature::IsCopy, 1.0);
            self.propose_from_variants(word, &mut candidates);
            if self.clues.contains(&Clue::Spelling) {
                self.propose_cognates(word, cognates, &mut candidates);
            }
            if self.clues.contains(&Clue::Compounds) {
                self.compounds.propose(&self.forms.spellings[word as usize], self.lexicon, &mut candidates);
            }
            candidates.rows[0][Feature::BestCognateScore as usize] = cognates.score;
            candidates
        };
        Ok(words.par_iter().zip(&cognates).map(propose).collect())
    }

    fn propose_from_variants(&self, word: WordId, candidates: &mut Candidates) {
        let (lexicon, targets) = (self.lexicon, self.lexicon.monolingual.words[1]);
        let options = |variants: &[Variant]| -> Vec<_> {
            let of = |&Variant { word, rule, prob }: &Variant| {
                let count = lexicon.count(0, word);
                let weight = prob * count / (count + 0.5);
                lexicon.options(word).iter().map(move |&(phrase, p)| (phrase, weight * p, rule))
            };
            variants.iter().flat_map(of).collect()
        };
        let likeliest =
            |options: &[(Phrase, f32, _)], count| best(summed(options.iter().map(|s| (s.0, s.1))), count);
        let by_suffix = options(&self.variants(0, word, |variant| lexicon.knows(variant)));
        let total: f32 = by_suffix.iter().map(|option| option.1).sum();
        for (phrase, score) in likeliest(&by_suffix, VARIANT_CANDIDATES) {
            let closest = by_suffix.iter().filter(|o| o.0 == phrase).map(|o| o.1).fold(0.0, f32::max);
            candidates.add(phrase, Feature::VariantSum, score);
            candidates.add(phrase, Feature::VariantMaximum, closest);
        }

        let (mut inflected, mut support) = (Vec::new(), Vec::new());
        for &(phrase, score, rule) in by_suffix.iter().filter(|option| option.1 > 0.02) {
            self.inflection.forms(&targets[phrase.last()], rule, |form, prob| {
                if lexicon.is_attested(targets.id(form)) || prob >= UNATTESTED_PROBABILITY && score > 0.1 {
                    let phrase = phrase.with_last(candidates.id(form, targets));
                    inflected.push((phrase, score * prob));
                    support.push((phrase, score));
                }
            });
        }
        let support = summed(support);
        for (phrase, score) in best(summed(inflected), INFLECTED_CANDIDATES) {
            candidates.add(phrase, Feature::Inflection, score);
            candidates.add(phrase, Feature::InflectionSupport, support[&phrase]);
            candidates.add(phrase, Feature::InflectionShare, score / total);
        }

        let by_prefix = self.variants(1, word, |variant| lexicon.knows(variant));
        for (phrase, score) in likeliest(&options(&by_prefix), PREFIX_CANDIDATES) {
            candidates.add(phrase, Feature::PrefixVariant, score);
        }
    }

    fn propose_cognates(&self, word: WordId, cognates: &Cognates, candidates: &mut Candidates) {
        let [sources, targets] = self.lexicon.monolingual.words;
        let (attested, others): (Vec<_>, Vec<_>) =
            cognates.words.iter().partition(|(spelling, _)| self.lexicon.is_attested(targets.id(spelling)));
        let kept = attested.iter().take(ATTESTED_COGNATES).chain(others.iter().take(UNATTESTED_COGNATES));
        for (spelling, posterior) in kept {
            let phrase = Phrase::word(candidates.id(spelling, targets));
            candidates.add(phrase, Feature::CognatePosterior, *posterior);
        }
        for (similar, _) in self.forms.targets.closest(&simplified(&sources[word]), ATTESTED_COGNATES) {
            if self.lexicon.is_attested(similar) {
                candidates.row(Phrase::word(similar));
            }
        }
    }

    /// Sets the form features that every candidate has, whichever clue proposed it.
    pub fn describe(&self, word: WordId, candidates: &mut Candidates) {
        let (source, targets) = (&self.lexicon.monolingual.words[0][word], self.lexicon.monolingual.words[1]);
        let closest = |wanted: &dyn Fn(WordId) -> bool| {
            self.variants(0, word, wanted).first().map_or(0.0, |variant| variant.prob)
        };
        let [as_source, as_target] = self.letters.each_ref().map(|letters| letters.score_per_letter(source));
        for (feature, value) in [
            (Feature::WordLength, source.chars().count() as f32),
            (Feature::CapitalisedShare, self.lexicon.monolingual.capitals[word as usize].share()),
            (Feature::SourceCharacterScore, as_source),
            (Feature::TargetCharacterGain, as_target - as_source),
            (Feature::BestKnownVariant, closest(&|variant| self.lexicon.knows(variant))),
            (Feature::BestAnyVariant, closest(&|_| true)),
            (Feature::BestCognateScore, candidates.rows[0][Feature::BestCognateScore as usize]),
            (Feature::CopyRateOfEnding, self.endings.copy_rate(source)),
            (Feature::BestCompoundScore, candidates.highest(Feature::Compound)),
        ] {
            candidates.set(feature, |_| value);
        }
        let (new_words, letters) = (candidates.new_words.clone(), simplified(source));
        let spell = |word| spelled(word, targets, &new_words);
        candidates.set(Feature::PhraseLength, |phrase| phrase.words().len() as f32);
        candidates.set(Feature::EndingAssociation, |phrase| {
            self.endings.association([source, spell(phrase.last())])
        });
        if !self.clues.contains(&Clue::Spelling) {
            return;
        }
        for (phrase, row) in candidates.phrases.iter().zip(&mut candidates.rows) {
            let other: Vec<_> = phrase.words().iter().flat_map(|&word| simplified(spell(word))).collect();
            let shared = letters.iter().zip(&other).take_while(|(a, b)| a == b).count() as f32;
            row[Feature::EditSimilarity as usize] = similarity(&letters, &other);
            row[Feature::SharedPrefix as usize] = shared;
            row[Feature::SharedPrefixShare as usize] = shared / other.len().max(1) as f32;
        }
    }
}
