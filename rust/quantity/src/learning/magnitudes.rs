//! Learns the value of a magnitude word from pairs whose numbers have the same digits: `5 lakh` and `500,000`.

use std::collections::{BTreeMap, BTreeSet};

use super::{Pair, WordCounts, commonest};
use crate::characters::{first_word, is_digit, is_letter, is_space, is_unspaced, last_word};
use crate::language::Language;
use crate::mention::Mention;
use crate::rewriting::RELATIVE_EXPONENT;
use crate::unit_symbols::is_international;

/// A word is a magnitude if this share of its numbers give it the same value.
const AGREEMENT: f64 = 0.6;
/// Each round can value the words that stand opposite those of the round before.
const ROUNDS: usize = 6;

/// A word beside a number that has no known magnitude.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    side: usize,
    is_after: bool,
    word: String,
}

/// A number that both sides of a pair have, as one side has it.
struct Example<'a> {
    /// The words before and after it.
    places: [Option<Place>; 2],
    /// The pattern that each of them makes with it.
    patterns: [String; 2],
    /// By how many powers of ten the other side's amount is larger.
    shift: i32,
    /// The word after the word after the number.
    next: &'a str,
    /// The word after the other side's number, if that has no known magnitude.
    opposite: Option<&'a str>,
}

/// Removes a side's magnitudes whose values the corpus contradicts, as it does if the side's language was misjudged.
pub fn forget_refuted(pairs: &[Pair], languages: &mut [Language; 2], side: usize) {
    let mut balance: BTreeMap<i32, i32> = BTreeMap::new();
    for pair in pairs {
        let others = languages[1 - side].mentions(pair[1 - side]);
        for Mention { amount, exponent, .. } in languages[side].mentions(pair[side]) {
            let Some(amount) = amount.filter(|_| exponent != 0) else { continue };
            // A smaller amount on the other side may only lack a magnitude that is yet to be learned.
            let is_telling = |other: &&Mention| {
                other.amount.is_some_and(|it| {
                    it.digits == amount.digits && (other.exponent != 0 || it.exponent >= amount.exponent)
                })
            };
            if let Some(other) = others.iter().find(is_telling) {
                *balance.entry(exponent).or_default() += if other.amount == Some(amount) { 1 } else { -1 };
            }
        }
    }
    let Language { magnitudes, written_magnitudes, .. } = &mut languages[side];
    let stands = |exponent: &i32| balance.get(exponent).is_none_or(|&balance| balance > -2);
    magnitudes.before.retain(|_, exponent| stands(exponent));
    magnitudes.after.retain(|_, exponent| stands(exponent));
    written_magnitudes.retain(|exponent, _| stands(exponent));
}

pub fn learn(pairs: &[Pair], counts: &[WordCounts; 2], languages: &mut [Language; 2]) {
    let mut has_relative = false;
    for _ in 0..ROUNDS {
        let examples: Vec<_> = pairs.iter().flat_map(|pair| examples(pair, languages)).collect();
        let mut found = values(&examples, 2, counts);
        if found.is_empty() {
            found = values(&examples, 1, counts);
        }
        let mut is_changed = false;
        for (place, exponent, own) in found {
            let other = &mut languages[1 - place.side];
            // If the other side has one word for this one, then that is a magnitude or a unit too.
            let exponent = match constant_opposite(&own, exponent) {
                None => exponent,
                Some(word) if has_relative || other.senses(word).is_some() || is_international(word) => {
                    continue;
                }
                Some(word) => {
                    // Neither word's value is known, but their ratio is all that translation needs.
                    add(other, word, true, RELATIVE_EXPONENT, &format!("{{0}} {word}"));
                    has_relative = true;
                    RELATIVE_EXPONENT + exponent
                }
            };
            if exponent >= 3 {
                let pattern = &own[0].patterns[usize::from(place.is_after)];
                add(&mut languages[place.side], &place.word, place.is_after, exponent, pattern);
                is_changed = true;
            }
        }
        if !is_changed {
            break;
        }
    }
    add_used_forms(pairs, &mut languages[1]);
}

fn add(language: &mut Language, word: &str, is_after: bool, exponent: i32, pattern: &str) {
    let words = if is_after { &mut language.magnitudes.after } else { &mut language.magnitudes.before };
    words.insert(word.to_lowercase(), exponent);
    language.written_magnitudes.entry(exponent).or_insert_with(|| std::array::from_fn(|_| pattern.into()));
}

/// The target may use magnitudes that CLDR gives only for another region, as Indian English does.
fn add_used_forms(pairs: &[Pair], language: &mut Language) {
    let mut forms: BTreeMap<i32, BTreeMap<String, u32>> = BTreeMap::new();
    for [_, text] in pairs {
        for Mention { span, numeral, exponent, is_compound, infix, .. } in language.mentions(text) {
            let pattern = [&text[span.start..numeral.start], &text[numeral.end..span.end]].join("{0}");
            if !is_compound
                && infix.is_empty()
                && language.magnitudes.after.contains_key(pattern[3.min(pattern.len())..].trim())
            {
                *forms.entry(exponent).or_default().entry(pattern).or_default() += 1;
            }
        }
    }
    for (exponent, patterns) in forms {
        // Han characters multiply freely, so their lesser ones are not worth writing.
        if let Some((pattern, _)) = commonest(&patterns).filter(|_| exponent >= 4) {
            language
                .written_magnitudes
                .entry(exponent)
                .or_insert_with(|| std::array::from_fn(|_| pattern.clone()));
        }
    }
}

/// The examples of both sides of a pair.
fn examples<'a>(pair: &Pair<'a>, languages: &[Language; 2]) -> Vec<Example<'a>> {
    let mentions = [0, 1].map(|side| languages[side].mentions(pair[side]));
    let only = |side: usize, digits| {
        let mut same =
            mentions[side].iter().filter(|mention| mention.amount.is_some_and(|it| it.digits == digits));
        same.next().filter(|_| same.next().is_none())
    };
    let mut examples = Vec::new();
    for (side, mention) in (0..2).flat_map(|side| mentions[side].iter().map(move |mention| (side, mention))) {
        let Some(amount) = mention.amount.filter(|_| mention.exponent == 0) else { continue };
        let Some(other) = only(side, amount.digits).and(only(1 - side, amount.digits)) else { continue };
        let (before, after) = (&pair[side][..mention.span.start], &pair[side][mention.span.end..]);
        let words = [last_word(before), first_word(after)];
        let place =
            |at: usize| {
                let word = words[at];
                // Only in Han and Hangul is one character a word.
                let is_word = word.starts_with(|c| is_letter(c) && (!is_unspaced(c) || c > '\u{3400}'));
                (is_word && languages[side].senses(word).is_none() && !is_international(word))
                    .then(|| Place { side, is_after: at == 1, word: word.to_lowercase() })
            };
        let gap = |is_spaced: bool| if is_spaced { " " } else { "" };
        let rest = &after.trim_start_matches(is_space)[words[1].len()..];
        // The first number of a range has its magnitude after the second.
        if rest.trim_start_matches([' ', '-', '–']).starts_with(is_digit) {
            continue;
        }
        examples.push(Example {
            places: [place(0), place(1)],
            patterns: [
                format!("{}{}{{0}}", words[0].to_lowercase(), gap(before.ends_with(is_space))),
                format!("{{0}}{}{}", gap(after.starts_with(is_space)), words[1]),
            ],
            shift: other.amount.map_or(0, |it| it.exponent) - amount.exponent,
            next: first_word(rest),
            opposite: (other.exponent == 0).then(|| &pair[1 - side][other.unit.clone()]),
        });
    }
    examples
}

/// The words that at least `fewest` examples give one value, each with that and its examples.
/// An example counts only for the likelier of its two words.
fn values<'a>(
    examples: &'a [Example<'a>],
    fewest: usize,
    counts: &[WordCounts; 2],
) -> Vec<(&'a Place, i32, Vec<&'a Example<'a>>)> {
    let mut by_place: BTreeMap<&Place, Vec<usize>> = BTreeMap::new();
    for (index, example) in examples.iter().enumerate() {
        example.places.iter().flatten().for_each(|place| by_place.entry(place).or_default().push(index));
    }
    let mut candidates = Vec::new();
    for (place, mut indexes) in by_place {
        let mut shifts = BTreeMap::new();
        indexes.iter().for_each(|&index| *shifts.entry(examples[index].shift).or_default() += 1);
        let Some((&shift, count)) = commonest(&shifts) else { continue };
        let occurrences = counts[place.side].get(place.word.as_str()).map_or(count, |&all| all.max(count));
        // A magnitude stands mostly beside numbers, and one example proves little of a word that occurs elsewhere.
        let is_typical =
            if count > 1 { 20 * count >= occurrences } else { occurrences == 1 && place.is_after };
        if shift > 0 && is_typical && f64::from(count) >= AGREEMENT * indexes.len() as f64 {
            indexes.retain(|&index| examples[index].shift == shift);
            candidates.push((f64::from(count * count) / f64::from(occurrences), place, shift, indexes));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.is_after.cmp(&a.1.is_after)));
    let mut explained = BTreeSet::new();
    let found = candidates.into_iter().filter_map(|(_, place, shift, indexes)| {
        let own: Vec<_> = indexes
            .into_iter()
            .filter(|&index| explained.insert(index))
            .map(|index| &examples[index])
            .collect();
        (own.len() >= fewest).then_some((place, shift, own))
    });
    found.collect()
}

/// The word that always follows the other side's number, unless it translates the word after this side's magnitude.
fn constant_opposite<'a>(examples: &[&Example<'a>], shift: i32) -> Option<&'a str> {
    let word = examples[0].opposite.filter(|word| word.starts_with(is_letter))?;
    let is_constant = examples.len() > 1 && examples.iter().all(|example| example.opposite == Some(word));
    let has_noun =
        examples.iter().all(|example| !example.next.is_empty() && example.next == examples[0].next);
    (is_constant && (!has_noun || shift < 3)).then_some(word)
}
