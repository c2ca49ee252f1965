//! Learns how the word after a number is translated.

use std::collections::BTreeMap;

use super::{Pair, commonest};
use crate::characters::{is_letter, is_space, is_unspaced};
use crate::language::Senses;
use crate::mention::Mention;
use crate::quantities::{Quantities, Rendering};
use crate::units::unit_key;

#[derive(Default)]
struct Counts {
    is_symbol: bool,
    is_unit: bool,
    /// The words beside the same amount in the translations, each with its pattern. An empty word stands for none.
    kept: BTreeMap<(String, String), u32>,
    /// The words beside another amount that has taken its place.
    converted: BTreeMap<String, u32>,
}

/// Adds the source words that the corpus translates as a known unit, where CLDR lacks their form or their language.
pub fn add_unit_names(quantities: &mut Quantities, pairs: &[Pair]) {
    let mut counts: BTreeMap<String, BTreeMap<Option<Senses>, u32>> = BTreeMap::new();
    for &[source, target] in pairs {
        let others = quantities.target.mentions(target);
        for mention in quantities.source.mentions(source).iter().filter(|mention| mention.amount.is_some()) {
            let word = &source[mention.unit.clone()];
            if let Some(other) = others.iter().find(|other| other.amount == mention.amount)
                && word.starts_with(is_letter)
                && quantities.unit(source, mention).is_none()
            {
                let senses =
                    quantities.target.senses(&target[other.unit.clone()]).filter(|_| other.unit.len() > 2);
                *counts.entry(word.to_lowercase()).or_default().entry(senses.cloned()).or_default() += 1;
            }
        }
    }
    for (word, counts) in counts {
        // One character of a script without spaces may be only the start of a word, unless it is a Han character.
        if let Some((Some(senses), count @ 2..)) = commonest(&counts)
            && 3 * count >= 2 * counts.values().sum::<u32>()
            && !quantities.is_function_word(&word)
            && !word.starts_with(|c| is_unspaced(c) && c < '\u{3400}')
        {
            quantities.source.unit_names.after.insert(word, senses.clone());
        }
    }
}

pub fn units(quantities: &Quantities, pairs: &[Pair]) -> BTreeMap<String, Rendering> {
    let mut counts: BTreeMap<String, Counts> = BTreeMap::new();
    for &[source, target] in pairs {
        let (own, mut others) = (quantities.source.mentions(source), quantities.target.mentions(target));
        let mut unmatched = Vec::new();
        for mention in own.iter().filter(|mention| mention.amount.is_some()) {
            let unit = quantities.unit(source, mention);
            let is_symbol = unit.is_some_and(|unit| unit.is_symbol);
            let key = unit_key(&source[mention.unit.clone()], is_symbol);
            let Some(at) = others.iter().position(|other| other.amount == mention.amount) else {
                unmatched.push(key);
                continue;
            };
            let other = others.remove(at);
            if mention.exponent != 0 && other.exponent == mention.exponent {
                let magnitude = source[mention.numeral.end..mention.span.end].trim_start_matches(is_space);
                counts.entry(magnitude.to_lowercase()).or_default();
            }
            let entry = counts.entry(key).or_default();
            (entry.is_symbol, entry.is_unit) =
                (entry.is_symbol || is_symbol, entry.is_unit || unit.is_some());
            *entry.kept.entry((target[other.unit.clone()].into(), pattern(target, &other))).or_default() += 1;
        }
        if let ([key], [other]) = (&unmatched[..], &others[..])
            && other.amount.is_some()
        {
            let word = target[other.unit.clone()].to_lowercase();
            *counts.entry(key.clone()).or_default().converted.entry(word).or_default() += 1;
        }
    }
    counts.remove("");
    // A word after numbers that never kept their value may be a magnitude that was not learned.
    let renderings =
        counts.iter().map(|(word, counts)| (word.clone(), counts, rendering(quantities, word, counts)));
    let known = renderings.filter(|(_, counts, it)| {
        !counts.kept.is_empty() || counts.converted.is_empty() || !it.converted.is_empty()
    });
    known.map(|(word, _, rendering)| (word, rendering)).collect()
}

fn pattern(text: &str, Mention { span, unit, .. }: &Mention) -> String {
    let word = &text[unit.clone()];
    if unit.start < span.start {
        return format!("{}{{0}}", &text[unit.start..span.start]);
    }
    // A word that touches a digit would not stand apart from a magnitude.
    let is_glued = unit.start == span.end && word.starts_with(|c| !is_letter(c) || is_unspaced(c));
    format!("{{0}}{}{word}", if is_glued { "" } else { " " })
}

fn rendering(quantities: &Quantities, word: &str, counts: &Counts) -> Rendering {
    let (unit, target) = (quantities.unit_named(word, counts.is_symbol), &quantities.target);
    let mut kept: BTreeMap<String, u32> = BTreeMap::new();
    counts
        .kept
        .iter()
        .for_each(|((other, _), count)| *kept.entry(other.to_lowercase()).or_default() += count);
    let total: u32 = kept.values().sum();
    let is_conversion = |&(other, &count): &(&String, &u32)| {
        let is_usual = 2 * count > counts.converted.values().sum::<u32>() && 4 * count >= total;
        count >= 2
            && is_usual
            && !kept.contains_key(other)
            && other.starts_with(is_letter)
            && other != word
            && !unit.is(other, target)
    };
    let converted = counts.converted.iter().filter(is_conversion).map(|(other, _)| other.clone()).collect();
    let mut rendering = Rendering { converted, ..Rendering::default() };
    if !counts.is_unit && rendering.converted.is_empty() {
        return rendering;
    }
    let is_right = |other: &str| {
        let count = kept[&other.to_lowercase()];
        // Case alone tells some symbols apart.
        let is_miscased = unit.is_symbol && other.to_lowercase() == word.to_lowercase();
        let is_attested = count >= 2 && 10 * count >= total || count == total && !unit.is_symbol;
        unit.is(other, target)
            || is_attested && !other.is_empty() && !is_miscased && !unit.contradicts(other, target)
    };
    let right: BTreeMap<_, u32> = counts
        .kept
        .iter()
        .filter(|((other, _), _)| is_right(other))
        .map(|(key, &count)| (key, count))
        .collect();
    // A word that is known to be the unit is safer than a commoner one, such as `a.m.` for `heures`.
    let sure: BTreeMap<_, u32> = right
        .iter()
        .filter(|((other, _), _)| unit.is(other, target))
        .map(|(&key, &count)| (key, count))
        .collect();
    let usual = commonest(&right).filter(|((other, _), _)| 2 * kept[&other.to_lowercase()] > total);
    rendering.written = commonest(&sure).or(usual).map(|((_, pattern), _)| pattern.clone());
    rendering.accepted = right
        .keys()
        .filter(|(other, _)| !unit.is(other, target))
        .map(|(other, _)| other.to_lowercase())
        .collect();
    rendering.is_optional =
        unit.is_duration() && !unit.is_international() && 3 * kept.get("").copied().unwrap_or(0) > total;
    rendering
}
