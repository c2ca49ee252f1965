//! Keeps the candidates that are whole noun phrases with a steady translation.
//!
//! Longer candidates go first, and a term's occurrences no longer count for its parts.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use ssmt_base::{Progress, Result, WordId};

use crate::candidates::{Candidate, Candidates, Place};
use crate::concordance::{Concordance, Occurrence, SOURCE, TARGET, weight_of};
use crate::neighbours::Neighbours;
use crate::text::Speller;
use crate::translations::Translations;
use crate::word_classes::{Class, WordClasses};

/// A candidate is judged by at most this many occurrences.
const MOST_OCCURRENCES: usize = 200;
/// A candidate is a fragment if less than this share of its occurrences are outside longer terms.
const LEAST_FREE_SHARE: f32 = 0.15;
/// A translation is partial if it has less than this share of the expected length, and the term explains less than the next
/// share of its occurrences.
const SHORT_TRANSLATION: f32 = 0.65;
const LEAST_OWN_SHARE: f32 = 0.2;
/// A phrase's termhood is halved if it accounts for only this share of the occurrences of its rarer part.
const HALF_COHESION: f32 = 0.08;
const LEAST_TERMHOOD: f32 = 0.2;
/// A phrase that may be part of an idiom is only ranked lower, since a noun in a local case also has one preposition.
const IDIOM_FACTOR: f32 = 0.4;
/// A term's best translation needs this probability.
const LEAST_PROBABILITY: f32 = 0.25;

#[derive(Clone, Copy, Deserialize)]
pub struct Settings {
    /// The fewest and most words of a source term.
    pub min_words: usize,
    pub max_words: usize,
    pub min_count: f32,
    /// The most translations of a term.
    pub top: usize,
    pub min_probability: f32,
}

pub struct Term<'a> {
    pub words: &'a [WordId],
    pub spelling: String,
    /// With their probabilities, likeliest first.
    pub translations: Vec<(String, f32)>,
    pub count: f32,
    /// The part of `count` that is outside longer terms.
    pub free_count: f32,
    /// From 0 to 1, how much it behaves as a term does.
    pub termhood: f32,
    /// The mean length of the term and its translation.
    pub bits: f32,
}

struct Selection<'a, 'b> {
    concordance: &'a Concordance,
    classes: &'b [WordClasses; 2],
    settings: Settings,
    spellers: [Speller<'a>; 2],
    counts: FxHashMap<&'a [WordId], f32>,
    /// For each source word, how many words from it on are part of one term.
    covered: Vec<u8>,
    /// How many rows hold each word of the corpus. It is 1 unless the rows are phrases.
    overlap: f32,
}

pub fn select<'a>(
    concordance: &'a Concordance,
    classes: &[WordClasses; 2],
    settings: Settings,
    progress: &Progress,
) -> Result<Vec<Term<'a>>> {
    let Candidates { places, mut phrases } = Candidates::find(concordance, &classes[SOURCE], settings);
    let mut selection = Selection {
        concordance,
        classes,
        settings,
        spellers: concordance.sides.each_ref().map(Speller::new),
        counts: phrases.iter().map(|phrase| (phrase.words, phrase.count)).collect(),
        covered: vec![0; concordance.sides[SOURCE].rows.items().len()],
        overlap: classes[SOURCE].words.total / concordance.source_length(),
    };
    // One letter of an alphabet is a symbol or an initial, whereas one Chinese character may be a word.
    let is_letter = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_lowercase);
    phrases.retain(
        |phrase| !matches!(phrase.words, &[word] if is_letter(&concordance.sides[SOURCE].words[word])),
    );
    phrases.retain(|phrase| phrase.words.len() >= settings.min_words && phrase.count >= settings.min_count);
    phrases.sort_by_key(|phrase| Reverse(phrase.words.len()));
    progress.begin("finding terms", phrases.len());
    let mut terms = Vec::new();
    for level in phrases.chunk_by(|a, b| a.words.len() == b.words.len()) {
        let judge = |phrase: &Candidate<'a>| {
            progress.advance(1).map(|()| selection.judge(phrase, &places[phrase.places.clone()]))
        };
        let found: Vec<_> = level.par_iter().map(judge).collect::<Result<_>>()?;
        for (phrase, term) in level.iter().zip(found) {
            if let Some(term) = term {
                places[phrase.places.clone()]
                    .iter()
                    .for_each(|&place| selection.cover(place, term.words.len()));
                terms.push(term);
            }
        }
    }
    Ok(terms)
}

impl<'a> Selection<'a, '_> {
    fn position(&self, [row, at]: Place) -> usize {
        self.concordance.sides[SOURCE].rows.range(row as usize).start + at as usize
    }

    fn cover(&mut self, place: Place, length: usize) {
        let start = self.position(place);
        for (covered, rest) in self.covered[start..].iter_mut().zip((1..=length as u8).rev()) {
            *covered = rest.max(*covered);
        }
    }

    fn judge(&self, phrase: &Candidate<'a>, places: &[Place]) -> Option<Term<'a>> {
        let &Candidate { words, count, .. } = phrase;
        let (free_count, sample) = self.free_occurrences(phrase, places);
        if free_count < self.settings.min_count.max(LEAST_FREE_SHARE * count) || sample.is_empty() {
            return None;
        }
        let neighbours = |side: usize, occurrences| Neighbours {
            concordance: self.concordance,
            side,
            classes: &self.classes[side],
            occurrences,
        };
        let (source, cohesion) = (neighbours(SOURCE, &sample), self.cohesion(phrase));
        let mut termhood =
            source.fit_of_ends() * (1.0 + HALF_COHESION) * cohesion / (cohesion + HALF_COHESION);
        if termhood < LEAST_TERMHOOD || source.is_fragment() {
            return None;
        }
        // One occurrence cannot tell a translation from a slip of the aligner, unless the user asks for such rare terms.
        let least_votes = 0.75 * self.settings.min_count.min(2.0);
        let mut translations = Translations::of(self.concordance, self.classes, &sample);
        let found: Vec<_> = translations
            .by_ref()
            .take_while(|targets| weight_of(targets) >= least_votes)
            .map(|targets| ((weight_of(&targets) / free_count).min(1.0), targets))
            .take_while(|(probability, _)| *probability >= self.settings.min_probability)
            .take(self.settings.top)
            .collect();
        let (probability, best) = found.first().filter(|best| best.0 >= LEAST_PROBABILITY)?;
        let (target, length_ratio) =
            (neighbours(TARGET, best), translations.length_ratio(&sample[0], &best[0]));
        termhood *= target.fit_of_ends();
        let is_adjective = words.len() == 1 && source.is_modifier() && target.is_modifier();
        if termhood < LEAST_TERMHOOD || is_adjective || self.is_partial(length_ratio, best) {
            return None;
        }
        termhood *= probability.sqrt() * if source.is_in_idiom() { IDIOM_FACTOR } else { 1.0 };
        let bits = (self.classes[SOURCE].words.bits_of(words)
            + self.classes[TARGET].words.bits_of(best[0].words(self.concordance, TARGET)))
            / 2.0;
        let spell = |side: usize, all: &[Occurrence]| {
            self.spellers[side].spell(all.iter().map(|one| (one.row, one.span.clone())))
        };
        let mut translations =
            Vec::from_iter(found.iter().map(|(probability, targets)| (spell(TARGET, targets), *probability)));
        // A translation with added words has fewer votes than won it its place.
        (1..translations.len())
            .for_each(|at| translations[at].1 = translations[at].1.min(translations[at - 1].1));
        Some(Term {
            words,
            spelling: spell(SOURCE, &sample),
            translations,
            count,
            free_count,
            termhood,
            bits,
        })
    }

    /// The count of the occurrences outside longer terms, and an even sample of them whose weights sum to that.
    fn free_occurrences(&self, phrase: &Candidate, places: &[Place]) -> (f32, Vec<Occurrence>) {
        let weight = |place: &Place| self.concordance.weights[place[0] as usize];
        let total = |places: &[Place]| places.iter().map(|place| f64::from(weight(place))).sum::<f64>();
        let is_free = |&place: &Place| usize::from(self.covered[self.position(place)]) < phrase.words.len();
        let free = Vec::from_iter(places.iter().copied().filter(is_free));
        let count = f64::from(phrase.count) * total(&free) / total(places);
        let sample =
            Vec::from_iter(free.iter().copied().step_by(free.len().div_ceil(MOST_OCCURRENCES).max(1)));
        let scale = (count / total(&sample)) as f32;
        let occurrence = |place @ &[row, at]: &Place| Occurrence {
            row: row as usize,
            span: at as usize..at as usize + phrase.words.len(),
            weight: scale * weight(place),
        };
        (count as f32, sample.iter().map(occurrence).collect())
    }

    /// The share of its rarer part's occurrences that a phrase accounts for, where it is cut at its weakest joint.
    fn cohesion(&self, &Candidate { words, count, .. }: &Candidate) -> f32 {
        let content = Vec::from_iter(
            (0..words.len()).filter(|&at| self.classes[SOURCE].class(words[at]) == Class::Content),
        );
        let of_rarer =
            |joint: &[usize]| count / self.counts[&words[..=joint[0]]].min(self.counts[&words[joint[1]..]]);
        content.windows(2).map(of_rarer).fold(1.0, f32::min)
    }

    /// Whether a translation is far too short for its term, and mostly translates other words, as a part of a compound does.
    fn is_partial(&self, length_ratio: f32, targets: &[Occurrence]) -> bool {
        let rarest = targets[0]
            .words(self.concordance, TARGET)
            .iter()
            .map(|&word| self.classes[TARGET].words.counts[word as usize]);
        let count = rarest.fold(f32::MAX, f32::min) / self.overlap;
        length_ratio < SHORT_TRANSLATION && weight_of(targets) < LEAST_OWN_SHARE * count
    }
}
