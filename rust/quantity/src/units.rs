//! The unit of a source quantity: how it is translated, and whether a translation has kept it.

use std::ops::Range;

use crate::characters::{is_cased, is_letter, is_space, is_unspaced, words};
use crate::language::{Case, Language, Senses};
use crate::mention::Mention;
use crate::quantities::{Quantities, Rendering};
use crate::unit_symbols::{are_same, is_international, looks_like_symbol};

/// A translation may put this many words between a number and its unit: `20 long years`.
const FARTHEST_WORD: usize = 3;
/// Those words take at most about this many characters.
const FARTHEST_CHARACTER: usize = 48;
/// Words that share this many first letters are taken for forms of one word.
const STEM_LETTERS: usize = 5;
/// The kinds of unit that translators convert, so that a corpus pairs one unit with another.
const MEASURES: [&str; 5] = ["area", "length", "mass", "speed", "volume"];

#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub text: &'a str,
    pub is_symbol: bool,
    senses: &'a [String],
    pub rendering: Option<&'a Rendering>,
}

impl Unit<'_> {
    pub fn is_hour(&self) -> bool {
        self.senses.iter().any(|sense| sense == "duration-hour")
    }

    pub fn is_year(&self) -> bool {
        self.senses.iter().any(|sense| sense == "duration-year")
    }

    pub fn is_duration(&self) -> bool {
        self.senses.iter().any(|sense| sense.starts_with("duration-"))
    }

    pub fn is_currency(&self) -> bool {
        self.senses.iter().any(|sense| sense.starts_with("currency-"))
    }

    /// Whether it is a symbol that a translation must repeat, unless its script has other letters.
    pub fn is_international(&self) -> bool {
        self.is_symbol && self.text.split('/').all(|part| is_international(part.trim())) && !self.is_hour()
    }

    fn shares(&self, senses: &Senses) -> bool {
        senses.iter().any(|sense| self.senses.contains(sense))
    }

    /// Whether a target word is known to be this unit.
    pub fn is(&self, word: &str, target: &Language) -> bool {
        if self.is_symbol && are_same(self.text, word) {
            return true;
        }
        let are_both_international = is_international(self.text) && is_international(word);
        !are_both_international && target.senses(word).is_some_and(|senses| self.shares(senses))
    }

    /// Whether a target word is known to be another unit.
    pub fn contradicts(&self, word: &str, target: &Language) -> bool {
        let is_known = !self.senses.is_empty() || self.is_symbol && is_international(self.text);
        let is_unit =
            target.senses(word).is_some() || word.len() > 1 && word.split('/').all(is_international);
        !self.is(word, target)
            && (is_known && is_unit
                || self.rendering.is_some_and(|it| it.converted.contains(&word.to_lowercase())))
    }

    fn may_be(&self, word: &str, target: &Language) -> bool {
        let lower = word.to_lowercase();
        let is_form_of = |other: &str| {
            lower == other
                || lower.chars().zip(other.chars()).take_while(|(a, b)| a == b).count() >= STEM_LETTERS
        };
        let mut accepted = self.rendering.iter().flat_map(|rendering| &rendering.accepted);
        let is_miscased = lower != word && is_international(&lower);
        self.is(word, target)
            || !self.contradicts(word, target)
                && !is_miscased
                && (accepted.any(|other| is_form_of(other))
                    || !self.is_symbol && is_form_of(&self.text.to_lowercase()))
    }
}

/// Symbols are told apart by their case, and names are not.
pub fn unit_key(word: &str, is_symbol: bool) -> String {
    if is_symbol { word.replace('μ', "µ") } else { word.to_lowercase() }
}

impl Quantities {
    /// The unit of a source mention, if it is known to have one.
    pub(crate) fn unit<'a>(&'a self, text: &'a str, mention: &Mention) -> Option<Unit<'a>> {
        let word = &text[mention.unit.clone()];
        let is_glued = mention.unit.start == mention.span.end;
        let is_named = self.source.senses(word).is_some();
        let is_name = self.source.unit_names.after.contains_key(&word.to_lowercase())
            || self.source.unit_names.before.contains_key(&word.to_lowercase());
        let is_sign = word.starts_with(|c| !is_letter(c) || c == 'º' && word.len() > 2);
        // The endings of ordinals look like symbols too.
        let is_ending = is_glued && !is_named && !word.split('/').all(is_international);
        // The model may know `sec` only as the acronym `SEC`.
        let is_mistaken = word.starts_with(char::is_lowercase)
            && self.count(word) == 0
            && self.capitals.contains_key(&word.to_uppercase());
        let is_spelled =
            (is_mistaken || word.split('/').all(|part| looks_like_symbol(part.trim()))) && !is_ending;
        let is_symbol = is_sign || !is_name && (is_named || is_spelled);
        // Czech `s` and French `M.` are words too, unless nothing could follow them.
        let rest = text[mention.unit.end..].trim_start_matches(is_space);
        let is_last = rest.trim_start_matches('.').is_empty() || rest.starts_with([',', ';', ')', '/']);
        let is_word =
            is_symbol && word.starts_with(is_cased) && self.is_common(word) && !is_glued && !is_last;
        let unit = self.unit_named(word, is_symbol);
        let is_converted = unit.rendering.is_some_and(|rendering| !rendering.converted.is_empty());
        (!word.is_empty()
            && (is_name || is_symbol && (is_named && word.len() > 2 || !is_word) || is_converted))
            .then_some(unit)
    }

    pub(crate) fn unit_named<'a>(&'a self, text: &'a str, is_symbol: bool) -> Unit<'a> {
        let senses = self.source.senses(text).map_or(&[][..], Vec::as_slice);
        Unit { text, is_symbol, senses, rendering: self.units.get(&unit_key(text, is_symbol)) }
    }

    /// The pattern of the unit's translation, where it differs from the source's.
    pub(crate) fn unit_pattern(&self, unit: &Unit, plural_form: usize) -> Option<String> {
        let written = if unit.is_symbol { &self.target.written_symbols } else { &self.target.written_names };
        let known = match unit.senses {
            [sense] if !(unit.is_symbol && is_universal(unit.text)) => written.get(sense),
            _ => None,
        };
        let known = known.map(|patterns| patterns[plural_form].clone());
        let learned = unit.rendering.and_then(|rendering| rendering.written.clone());
        let learned = learned.filter(|pattern| {
            !(unit.is_international() && pattern.contains(|c: char| c.is_ascii_alphabetic()))
        });
        // The corpus's usual form is seldom the singular.
        let chosen = if plural_form == 0 && !unit.is_symbol { known.or(learned) } else { learned.or(known) };
        chosen.filter(|pattern| !are_same(&pattern.replace("{0}", ""), unit.text))
    }

    /// Whether a mention in a translation has the source's unit, or at least no other where none is needed.
    pub(crate) fn keeps_unit(&self, unit: &Unit, is_needed: bool, text: &str, mention: &Mention) -> bool {
        let (target, own) = (&self.target, &text[mention.unit.clone()]);
        if unit.may_be(own, target) || unit.contradicts(own, target) {
            return unit.may_be(own, target);
        }
        if unit.is_symbol || !is_needed {
            return !is_needed;
        }
        let (before, after) = (&text[..mention.span.start], &text[mention.span.end..]);
        let before = &before[before.char_indices().nth_back(FARTHEST_CHARACTER).map_or(0, |(at, _)| at)..];
        let after = &after[..after.char_indices().nth(FARTHEST_CHARACTER).map_or(after.len(), |(at, _)| at)];
        let earlier: Vec<_> = words(before).map(|word| &before[word]).collect();
        let later = words(after).map(|word| {
            &after[word.start..word.end.max(word.start + target.unit_length(&after[word.start..]))]
        });
        let mut near = earlier.into_iter().rev().take(FARTHEST_WORD).chain(later.take(FARTHEST_WORD));
        near.any(|word| unit.may_be(word, target))
    }

    /// Whether a mention in a translation has a unit, other than one of time, which dates and ages may gain.
    pub(crate) fn has_unit(&self, text: &str, mention: &Mention) -> bool {
        let word = &text[mention.unit.clone()];
        // English `in` is an inch only now and then.
        let is_doubtful = word.len() <= 2 && word.starts_with(char::is_lowercase) && !is_international(word);
        !is_doubtful && self.target.senses(word).is_some_and(|senses| kind(senses) != "duration")
    }

    /// The names of measures, which need no digits before them: `twenty miles`.
    pub(crate) fn measures<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, Unit<'a>)> {
        words(text).filter_map(move |word| {
            let (length, senses) = self.source.unit_names.starting(&text[word.start..], Case::Folded)?;
            let bytes = word.start..word.start + length;
            let is_measure = MEASURES.contains(&kind(senses)) && !text[word.start..].starts_with(is_unspaced);
            is_measure.then(|| (bytes.clone(), self.unit_named(&text[bytes], false)))
        })
    }

    /// Whether a translation lacks the measure, and has one of the same kind that its source lacks.
    pub(crate) fn replaces_measure(&self, unit: &Unit, source: &str, translation: &str) -> bool {
        let names = words(translation)
            .filter_map(|word| self.target.unit_names.starting(&translation[word.start..], Case::Folded));
        let names: Vec<_> = names.map(|(_, senses)| senses).collect();
        let is_new = |senses: &&Senses| {
            let mut own =
                self.source.mentions(source).into_iter().filter_map(|mention| self.unit(source, &mention));
            !own.any(|own| own.shares(senses)) && !self.measures(source).any(|(_, own)| own.shares(senses))
        };
        !names.iter().any(|senses| unit.shares(senses))
            && names.iter().any(|senses| kind(senses) == kind(unit.senses) && is_new(senses))
    }
}

/// What a unit measures: the `length` of `length-mile`.
fn kind(senses: &[String]) -> &str {
    senses.first().and_then(|sense| sense.split('-').next()).unwrap_or_default()
}

/// Whether every language may write a symbol so, unlike `мг` or `Mo`.
fn is_universal(symbol: &str) -> bool {
    !symbol.starts_with(is_letter)
        || is_international(symbol)
        || symbol.chars().all(|c| c.is_ascii_uppercase())
}
