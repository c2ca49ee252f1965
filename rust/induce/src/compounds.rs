//! Compound splitting: translates a word from two parts, each of which is a known word or a part of one.

use rustc_hash::{FxHashMap, FxHashSet};
use ssmt_base::Ragged;

use crate::{Candidates, Feature, Lexicon, Phrase, best, summed};

/// Parts with fewer letters than this would match by accident.
const SHORTEST_PART: usize = 3;
/// A part may lose this many final letters, enough for an inflection or a linking letter. Each lost letter
/// multiplies its weight by `TRIM_PENALTY`.
const MOST_TRIMMED: usize = 2;
const TRIM_PENALTY: f32 = 0.45;
/// The weight of a part of a word whose translation is one word. It is low, as that may not show the part.
const ONE_WORD_WEIGHT: f32 = 0.15;
/// This is added to a part's total weight, so that a part with little evidence gets low probabilities.
const SMOOTHING: f32 = 0.3;
/// The translations kept for each part, and for the whole word. They are few, since the parts' multiply.
const PHRASES_KEPT: usize = 3;
const COMPOUNDS_KEPT: usize = 8;

type Parts<'a> = FxHashMap<&'a [char], Vec<(Phrase, f32)>>;

/// The translations of the strings that known words begin with (modifiers) and end with (heads).
pub struct Compounds<'a> {
    ends: [Parts<'a>; 2],
    /// Every source word, known or not.
    words: FxHashSet<&'a [char]>,
}

impl<'a> Compounds<'a> {
    pub fn new(spellings: &'a Ragged<char>, lexicon: &Lexicon) -> Self {
        let mut ends: [Parts; 2] = Default::default();
        for word in lexicon.known() {
            let letters = &spellings[word as usize];
            for &(phrase, probability) in lexicon.options(word).iter().take(PHRASES_KEPT) {
                let mut record = |end: usize, part: &'a [char], phrase, weight: f32| {
                    if part.len() >= SHORTEST_PART {
                        ends[end].entry(part).or_default().push((phrase, probability * weight));
                    }
                };
                let part_weight = if phrase.single().is_some() { ONE_WORD_WEIGHT } else { 0.7 };
                for (trimmed, weight) in Self::trimmed(letters) {
                    (0..2).for_each(|end| record(end, trimmed, phrase, weight));
                    for start in SHORTEST_PART..trimmed.len().saturating_sub(SHORTEST_PART) {
                        record(1, &trimmed[start..], Phrase::word(phrase.last()), weight * part_weight);
                    }
                }
                for end in SHORTEST_PART + 1..=letters.len().saturating_sub(SHORTEST_PART) {
                    record(0, &letters[..end], Phrase::word(phrase.words()[0]), part_weight);
                }
            }
        }
        for phrases in ends.iter_mut().flat_map(|parts| parts.values_mut()) {
            let total = phrases.iter().map(|phrase| phrase.1).sum::<f32>() + SMOOTHING;
            *phrases =
                best(summed(phrases.iter().map(|&(phrase, weight)| (phrase, weight / total))), PHRASES_KEPT);
        }
        Self { ends, words: spellings.iter().collect() }
    }

    fn trimmed(letters: &[char]) -> impl Iterator<Item = (&[char], f32)> {
        let cuts = (0..=MOST_TRIMMED).filter(|&cut| cut == 0 || letters.len() > SHORTEST_PART + cut);
        cuts.map(|cut| (&letters[..letters.len() - cut], TRIM_PENALTY.powi(cut as i32)))
    }

    fn translations(&self, end: usize, part: &[char]) -> Vec<(Phrase, f32)> {
        let found = Self::trimmed(part).find_map(|(part, weight)| Some((self.ends[end].get(part)?, weight)));
        found.map_or(Vec::new(), |(phrases, weight)| {
            phrases.iter().map(|&(phrase, p)| (phrase, p * weight)).collect()
        })
    }

    pub fn propose(&self, letters: &[char], lexicon: &Lexicon, candidates: &mut Candidates) {
        let targets = lexicon.monolingual.words[1];
        let attested = |word: &str| Some(targets.id(word)).filter(|&id| lexicon.is_attested(id));
        let (mut compounds, mut parts) = (Vec::new(), [Vec::new(), Vec::new()]);
        for split in 2..letters.len().saturating_sub(1) {
            let hyphen = letters[split] == '-';
            let sides = [&letters[..split], &letters[split + usize::from(hyphen)..]];
            let [modifiers, heads] = [0, 1].map(|end| {
                let mut phrases = self.translations(end, sides[end]);
                let same = attested(&String::from_iter(sides[end]))
                    .filter(|_| phrases.is_empty() && sides[end].len() > 3);
                phrases.extend(same.map(|word| (Phrase::word(word), 0.5)));
                phrases
            });
            let is_word = sides.map(|part| {
                Self::trimmed(part).find(|part| self.words.contains(part.0)).map_or(0.2, |part| part.1.sqrt())
            });
            let length = |part: &[char]| if hyphen { 9 } else { part.len().min(8) };
            // Short parts turn up by chance.
            let weights =
                [0, 1].map(|end| ((length(sides[end]) as f32 - 2.0) / 5.0).min(1.0) * is_word[end].sqrt());
            let word_score = (100.0 * is_word[0] * is_word[1]) as u32;
            for (end, phrases) in [&modifiers, &heads].into_iter().enumerate() {
                let score = |p: f32| p * weights[end].powi(2) * is_word[1 - end].sqrt();
                parts[end].extend(phrases.iter().map(|&(phrase, p)| ((phrase, word_score), score(p))));
            }
            let shorter = length(sides[0]).min(length(sides[1]));
            for (&(modifier, p), &(head, q)) in
                modifiers.iter().flat_map(|m| heads.iter().map(move |h| (m, h)))
            {
                let score = p * q * (weights[0] * weights[1]).sqrt();
                let mut record = |phrase: Option<Phrase>, weight: f32| {
                    let phrase = phrase.filter(|_| modifier != head);
                    compounds.extend(phrase.map(|phrase| ((phrase, shorter, word_score), score * weight)));
                };
                record(Phrase::of(&[modifier.words(), head.words()].concat()), 1.0);
                record(Phrase::of(&[head.words(), modifier.words()].concat()), 0.1);
                if let Some((modifier, head)) = modifier.single().zip(head.single()) {
                    for joint in ["", "-"] {
                        let joined = attested(&[&targets[modifier], joint, &targets[head]].concat());
                        record(joined.map(Phrase::word), 2.0);
                    }
                }
            }
        }
        for ((phrase, shorter, word_score), score) in best(compounds, COMPOUNDS_KEPT) {
            candidates.raise(phrase, Feature::Compound, score);
            candidates.raise(phrase, Feature::ShorterPart, shorter as f32);
            candidates.raise(phrase, Feature::PartsAreWords, word_score as f32);
        }
        for (phrases, feature) in parts.into_iter().zip([Feature::Modifier, Feature::Head]) {
            for ((phrase, word_score), score) in best(phrases, PHRASES_KEPT) {
                candidates.raise(phrase, feature, score);
                candidates.raise(phrase, Feature::PartsAreWords, word_score as f32);
            }
        }
    }
}
