//! Words made of two parts, each of which is a known word or a part of one.

use rustc_hash::FxHashMap;
use ssmt_base::{Ragged, Vocabulary, WordId};

use crate::candidates::{Candidates, Feature};
use crate::lexicon::Lexicon;
use crate::scores::{best, summed};
use crate::term::Term;

const SHORTEST_PART: usize = 3;
/// Letters by which a part may differ from a word at its end: an inflection, or a linking letter.
const SLACK: usize = 2;
const SLACK_PENALTY: f32 = 0.45;
/// The evidence of a longer word whose translation is one word, and so may not show the part.
const OPAQUE: f32 = 0.15;
const DOUBT: f32 = 0.3;
const TERMS_KEPT: usize = 3;
const COMPOUNDS_KEPT: usize = 8;

type Parts<'a> = FxHashMap<&'a [char], Vec<(Term, f32)>>;

/// The translations of what words begin with, and of what they end with.
pub struct Compounds<'a> {
    ends: [Parts<'a>; 2],
    /// Every source word, known or not.
    words: rustc_hash::FxHashSet<&'a [char]>,
}

impl<'a> Compounds<'a> {
    pub fn new(spellings: &'a Ragged<char>, lexicon: &Lexicon) -> Self {
        let mut ends: [Parts; 2] = Default::default();
        for word in lexicon.known() {
            let letters = &spellings[word as usize];
            for &(term, probability) in lexicon.senses(word).iter().take(TERMS_KEPT) {
                let mut note = |end: usize, part: &'a [char], term, weight: f32| {
                    if part.len() >= SHORTEST_PART {
                        ends[end].entry(part).or_default().push((term, probability * weight));
                    }
                };
                let shown = if term.single().is_some() { OPAQUE } else { 0.7 };
                for (trimmed, weight) in Self::trimmed(letters) {
                    (0..2).for_each(|end| note(end, trimmed, term, weight));
                    for start in SHORTEST_PART..trimmed.len().saturating_sub(SHORTEST_PART) {
                        note(1, &trimmed[start..], Term::word(term.last()), weight * shown);
                    }
                }
                for end in SHORTEST_PART + 1..=letters.len().saturating_sub(SHORTEST_PART) {
                    note(0, &letters[..end], Term::word(term.words()[0]), shown);
                }
            }
        }
        for terms in ends.iter_mut().flat_map(|parts| parts.values_mut()) {
            let total = terms.iter().map(|term| term.1).sum::<f32>() + DOUBT;
            *terms = best(summed(terms.iter().map(|&(term, weight)| (term, weight / total))), TERMS_KEPT);
        }
        Self { ends, words: spellings.iter().collect() }
    }

    fn trimmed(letters: &[char]) -> impl Iterator<Item = (&[char], f32)> {
        let cuts = (0..=SLACK).filter(|&cut| cut == 0 || letters.len() > SHORTEST_PART + cut);
        cuts.map(|cut| (&letters[..letters.len() - cut], SLACK_PENALTY.powi(cut as i32)))
    }

    fn translations(&self, end: usize, part: &[char]) -> Vec<(Term, f32)> {
        let found = Self::trimmed(part).find_map(|(part, weight)| Some((self.ends[end].get(part)?, weight)));
        found
            .map_or(Vec::new(), |(terms, weight)| terms.iter().map(|&(term, p)| (term, p * weight)).collect())
    }

    pub fn propose(
        &self,
        letters: &[char],
        targets: &Vocabulary,
        attested: impl Fn(&str) -> Option<WordId>,
        candidates: &mut Candidates,
    ) {
        let (mut wholes, mut parts) = (Vec::new(), [Vec::new(), Vec::new()]);
        for split in 2..letters.len().saturating_sub(1) {
            let hyphen = letters[split] == '-';
            let sides = [&letters[..split], &letters[split + usize::from(hyphen)..]];
            let [modifiers, heads] = [0, 1].map(|end| {
                let mut terms = self.translations(end, sides[end]);
                let same = attested(&String::from_iter(sides[end]))
                    .filter(|_| terms.is_empty() && sides[end].len() > 3);
                terms.extend(same.map(|word| (Term::word(word), 0.5)));
                terms
            });
            let whole = sides.map(|part| {
                Self::trimmed(part).find(|part| self.words.contains(part.0)).map_or(0.2, |part| part.1.sqrt())
            });
            let length = |part: &[char]| if hyphen { 9 } else { part.len().min(8) };
            // Short parts turn up by chance.
            let trust =
                [0, 1].map(|end| ((length(sides[end]) as f32 - 2.0) / 5.0).min(1.0) * whole[end].sqrt());
            let wholeness = (100.0 * whole[0] * whole[1]) as u32;
            for (end, terms) in [&modifiers, &heads].into_iter().enumerate() {
                parts[end].extend(
                    terms.iter().map(|&(term, p)| {
                        ((term, wholeness), p * trust[end].powi(2) * whole[1 - end].sqrt())
                    }),
                );
            }
            let shorter = length(sides[0]).min(length(sides[1]));
            for (&(modifier, p), &(head, q)) in
                modifiers.iter().flat_map(|m| heads.iter().map(move |h| (m, h)))
            {
                let score = p * q * (trust[0] * trust[1]).sqrt();
                let mut note = |term: Option<Term>, weight: f32| {
                    wholes.extend(
                        term.filter(|_| modifier != head).map(|t| ((t, shorter, wholeness), score * weight)),
                    );
                };
                note(Term::of(&[modifier.words(), head.words()].concat()), 1.0);
                note(Term::of(&[head.words(), modifier.words()].concat()), 0.1);
                if let Some((modifier, head)) = modifier.single().zip(head.single()) {
                    for joint in ["", "-"] {
                        let joined = attested(&[&targets[modifier], joint, &targets[head]].concat());
                        note(joined.map(Term::word), 2.0);
                    }
                }
            }
        }
        for ((term, shorter, wholeness), score) in best(wholes, COMPOUNDS_KEPT) {
            candidates.raise(term, Feature::Compound, score);
            candidates.raise(term, Feature::ShorterPart, shorter as f32);
            candidates.raise(term, Feature::WholeParts, wholeness as f32);
        }
        for (terms, feature) in parts.into_iter().zip([Feature::Modifier, Feature::Head]) {
            for ((term, wholeness), score) in best(terms, TERMS_KEPT) {
                candidates.raise(term, feature, score);
                candidates.raise(term, Feature::WholeParts, wholeness as f32);
            }
        }
    }
}
