//! Candidates from how a word is written.

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, Vocabulary, WordId};
use ssmt_lm::LanguageModel;
use unicode_normalization::UnicodeNormalization;

use crate::candidates::{Candidates, Feature, spelled};
use crate::compounds::Compounds;
use crate::induction::Clue;
use crate::inflection::{Endings, Inflection};
use crate::kinship::{Kinship, Relative, Rules};
use crate::lexicon::Lexicon;
use crate::material::{Material, is_plain_word};
use crate::scores::{best, summed};
use crate::spelling::{Lookalikes, Respelled, Speller, likeness, skeleton};
use crate::term::Term;

const LETTER_ORDER: usize = 4;
const KIN_TERMS: usize = 8;
const INFLECTED_TERMS: usize = 8;
const TAIL_TERMS: usize = 3;
const ATTESTED_SPELLINGS: usize = 4;
const COINED_SPELLINGS: usize = 2;
/// A form that no text has shown needs a rule at least this sure.
const COINING_CHANCE: f32 = 0.2;

/// What holds for every fold.
pub struct Forms {
    /// By source word, in lower case and without accents. Only plain words have any.
    spellings: Ragged<char>,
    /// By endings, and by beginnings.
    kinships: [Kinship; 2],
    lookalikes: Lookalikes,
}

impl Forms {
    pub fn new(material: &Material, lexicon: &Lexicon, seed: u64, progress: &Progress) -> Result<Self> {
        let [sources, targets] = material.words;
        let letters = |word: &str| -> Vec<char> {
            let bare = word.nfd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter));
            bare.flat_map(char::to_lowercase).filter(|_| is_plain_word(word)).collect()
        };
        let spellings: Ragged<char> = sources.iter().map(letters).collect();
        let reversed = spellings.iter().map(|letters| letters.iter().rev().copied()).collect();
        let kinship = |spellings| Kinship::new(spellings, lexicon, targets, seed, progress);
        let kinships = rayon::join(|| kinship(&spellings), || kinship(&reversed));
        Ok(Self {
            kinships: [kinships.0?, kinships.1?],
            lookalikes: Lookalikes::new(targets, material.attested_words(lexicon)),
            spellings,
        })
    }
}

/// A language model of the letters of words.
struct Letters(LanguageModel, Vocabulary);

impl Letters {
    fn new<'a>(words: impl Iterator<Item = &'a str>, progress: &Progress) -> Result<Self> {
        let (mut alphabet, mut text) = (Vocabulary::default(), Ragged::default());
        for word in words.chain(["-"]) {
            text.push(word.split_inclusive(|_| true).map(|letter| alphabet.intern(letter)));
        }
        Ok(Self(LanguageModel::estimate(&text, LETTER_ORDER, progress)?, alphabet))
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

/// What can be learned of forms from one fold's lexicon.
pub struct FormKnowledge<'a> {
    material: &'a Material<'a>,
    lexicon: &'a Lexicon,
    forms: &'a Forms,
    clues: &'a [Clue],
    rules: [Rules; 2],
    inflection: Inflection<'a>,
    endings: Endings<'a>,
    compounds: Compounds<'a>,
    speller: Speller,
    /// Of source words that are translated, and of target words.
    letters: [Letters; 2],
}

impl<'a> FormKnowledge<'a> {
    pub fn new(
        material: &'a Material,
        lexicon: &'a Lexicon,
        forms: &'a Forms,
        clues: &'a [Clue],
        progress: &Progress,
    ) -> Result<Self> {
        let [sources, targets] = material.words;
        let translated = lexicon.known().filter(|&word| material.copied(word, lexicon) < 0.5);
        let attested = || material.attested_words(lexicon);
        Ok(Self {
            material,
            lexicon,
            forms,
            clues,
            rules: forms.kinships.each_ref().map(|kinship| kinship.rules(lexicon)),
            inflection: Inflection::new(&forms.kinships[0], lexicon, targets),
            endings: Endings::new(lexicon, material.words),
            compounds: Compounds::new(&forms.spellings, lexicon),
            speller: match clues.contains(&Clue::Spelling) {
                true => Speller::train(lexicon, material.words, attested(), progress)?,
                false => Speller::default(),
            },
            letters: [
                Letters::new(translated.map(|word| &sources[word]), progress)?,
                Letters::new(attested().map(|word| &targets[word]), progress)?,
            ],
        })
    }

    pub fn relatives(&self, word: WordId, wanted: impl Fn(WordId) -> bool) -> Vec<Relative> {
        self.kin_by(0, word, wanted)
    }

    fn kin_by(&self, end: usize, word: WordId, wanted: impl Fn(WordId) -> bool) -> Vec<Relative> {
        let is_allowed = self.clues.contains(&Clue::Morphology);
        self.forms.kinships[end].closest(word, &self.rules[end], |kin| is_allowed && wanted(kin))
    }

    /// The first candidate of each word is its copy.
    pub fn propose(&self, words: &[WordId], progress: &Progress) -> Result<Vec<Candidates>> {
        let spelled: Vec<_> = words.iter().map(|&word| &self.material.words[0][word]).collect();
        let respelled = self.speller.respell(&spelled, progress)?;
        let propose = |(&word, respelled): (&WordId, &Respelled)| {
            let mut candidates = Candidates::default();
            candidates.add(self.material.copy(word), Feature::IsCopy, 1.0);
            self.propose_from_kin(word, &mut candidates);
            if self.clues.contains(&Clue::Spelling) {
                self.propose_cognates(word, respelled, &mut candidates);
            }
            if self.clues.contains(&Clue::Compounds) {
                let attested =
                    |word: &str| Some(self.material.words[1].id(word)).filter(|&id| self.is_attested(id));
                self.compounds.propose(
                    &self.forms.spellings[word as usize],
                    self.material.words[1],
                    attested,
                    &mut candidates,
                );
            }
            candidates.rows[0][Feature::Spellable as usize] = respelled.score;
            candidates
        };
        Ok(words.par_iter().zip(&respelled).map(propose).collect())
    }

    fn is_attested(&self, word: WordId) -> bool {
        self.material.is_attested(word, self.lexicon)
    }

    fn propose_from_kin(&self, word: WordId, candidates: &mut Candidates) {
        let (lexicon, targets) = (self.lexicon, self.material.words[1]);
        let senses = |kin: &[Relative]| -> Vec<_> {
            let of = |&kin: &Relative| {
                let count = lexicon.count(0, kin.word);
                let trust = kin.chance * count / (count + 0.5);
                lexicon.senses(kin.word).iter().map(move |&(term, p)| (term, trust * p, kin.rule))
            };
            kin.iter().flat_map(of).collect()
        };
        let likeliest =
            |senses: &[(Term, f32, _)], count| best(summed(senses.iter().map(|s| (s.0, s.1))), count);
        let near = senses(&self.relatives(word, |kin| lexicon.knows(kin)));
        let total: f32 = near.iter().map(|sense| sense.1).sum();
        for (term, score) in likeliest(&near, KIN_TERMS) {
            let closest =
                near.iter().filter(|sense| sense.0 == term).map(|sense| sense.1).fold(0.0, f32::max);
            candidates.add(term, Feature::Kin, score);
            candidates.add(term, Feature::ClosestKin, closest);
        }

        let (mut inflected, mut families) = (Vec::new(), Vec::new());
        for &(term, score, rule) in near.iter().filter(|sense| sense.1 > 0.02) {
            self.inflection.forms(&targets[term.last()], rule, |form, chance| {
                if self.is_attested(targets.id(form)) || chance >= COINING_CHANCE && score > 0.1 {
                    let term = term.with_last(candidates.id(form, targets));
                    inflected.push((term, score * chance));
                    families.push((term, score));
                }
            });
        }
        let families = summed(families);
        for (term, score) in best(summed(inflected), INFLECTED_TERMS) {
            candidates.add(term, Feature::Analogy, score);
            candidates.add(term, Feature::Family, families[&term]);
            candidates.add(term, Feature::KinShare, score / total);
        }

        let by_tail = self.kin_by(1, word, |kin| lexicon.knows(kin));
        for (term, score) in likeliest(&senses(&by_tail), TAIL_TERMS) {
            candidates.add(term, Feature::TailKin, score);
        }
    }

    fn propose_cognates(&self, word: WordId, respelled: &Respelled, candidates: &mut Candidates) {
        let [sources, targets] = self.material.words;
        let (attested, coined): (Vec<_>, Vec<_>) =
            respelled.words.iter().partition(|(spelling, _)| self.is_attested(targets.id(spelling)));
        let kept = attested.iter().take(ATTESTED_SPELLINGS).chain(coined.iter().take(COINED_SPELLINGS));
        for (spelling, posterior) in kept {
            let term = Term::word(candidates.id(spelling, targets));
            candidates.add(term, Feature::Spelling, *posterior);
        }
        for (lookalike, _) in self.forms.lookalikes.closest(&skeleton(&sources[word]), ATTESTED_SPELLINGS) {
            if self.is_attested(lookalike) {
                candidates.row(Term::word(lookalike));
            }
        }
    }

    /// Sets the features of form that every candidate has, whatever proposed it.
    pub fn describe(&self, word: WordId, candidates: &mut Candidates) {
        let (source, targets) = (&self.material.words[0][word], self.material.words[1]);
        let closest = |wanted: &dyn Fn(WordId) -> bool| {
            self.relatives(word, wanted).first().map_or(0.0, |kin| kin.chance)
        };
        let [native, foreign] = self.letters.each_ref().map(|letters| letters.score_per_letter(source));
        for (feature, value) in [
            (Feature::Letters, source.chars().count() as f32),
            (Feature::Capitalised, self.material.capitals[word as usize].share()),
            (Feature::Native, native),
            (Feature::Foreign, foreign - native),
            (Feature::BestKin, closest(&|kin| self.lexicon.knows(kin))),
            (Feature::Paradigm, closest(&|_| true)),
            (Feature::Spellable, candidates.rows[0][Feature::Spellable as usize]),
            (Feature::CopiedEnding, self.endings.copied_share(source)),
            (Feature::Splittable, candidates.highest(Feature::Compound)),
        ] {
            candidates.set(feature, |_| value);
        }
        let (coined, letters) = (candidates.coined.clone(), skeleton(source));
        let spell = |word| spelled(word, targets, &coined);
        candidates.set(Feature::Words, |term| term.words().len() as f32);
        candidates.set(Feature::Endings, |term| self.endings.affinity([source, spell(term.last())]));
        if !self.clues.contains(&Clue::Spelling) {
            return;
        }
        for (term, row) in candidates.terms.iter().zip(&mut candidates.rows) {
            let other: Vec<_> = term.words().iter().flat_map(|&word| skeleton(spell(word))).collect();
            let shared = letters.iter().zip(&other).take_while(|(a, b)| a == b).count() as f32;
            row[Feature::Likeness as usize] = likeness(&letters, &other);
            row[Feature::SharedStart as usize] = shared;
            row[Feature::StartShare as usize] = shared / other.len().max(1) as f32;
        }
    }
}
