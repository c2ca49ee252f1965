//! Learns each side's digits and separators, and where a point is no decimal point.

use std::collections::BTreeMap;

use super::{Pair, commonest};
use crate::characters::{is_space, last_word, with_digits, zero_of};
use crate::language::Language;
use crate::mention::Mention;
use crate::notation::{Notation, Parts};
use crate::quantities::Quantities;
use crate::rewriting::has_point;

/// The votes of a numeral that shows a convention clearly. One that may be a section's number or a time has one.
const CLEAR: u32 = 5;
/// With this many votes, the corpus overrules what CLDR says of its language.
const OVERRULING: u32 = 3 * CLEAR;

#[derive(Default)]
struct Votes {
    zero: BTreeMap<char, u32>,
    decimal: BTreeMap<char, u32>,
    group: BTreeMap<char, u32>,
    groups_pairs: BTreeMap<bool, u32>,
}

pub fn learn(pairs: &[Pair], languages: &mut [Language; 2]) {
    for (side, language) in languages.iter_mut().enumerate() {
        let mut votes = Votes::default();
        for pair in pairs {
            language.mentions(pair[side]).iter().for_each(|mention| votes.add(language, pair, side, mention));
        }
        language.notation = votes.notation(language.notation);
    }
}

impl Votes {
    fn add(&mut self, language: &Language, pair: &Pair, side: usize, mention: &Mention) {
        let (text, numeral) = (pair[side], &pair[side][mention.numeral.clone()]);
        if crate::mention::is_named(&text[..mention.numeral.start]) {
            return;
        }
        *self.zero.entry(numeral.chars().next_back().map_or('0', zero_of)).or_default() += CLEAR;
        let parts = Parts::of(numeral);
        let (Some(&first), Some(&last)) = (parts.separators.first(), parts.separators.last()) else { return };
        let is_measured = mention.exponent != 0 || language.senses(&text[mention.unit.clone()]).is_some();
        // A separator that translation changed belongs to the language, whatever the numeral is.
        let is_changed = pair[1 - side].contains(&numeral.replace(last, if last == '.' { "," } else { "." }));
        let (groups, decimal) = match (parts.as_integer(), parts.as_fraction()) {
            (None, Some(number)) => {
                let is_clear =
                    last != '.' || is_measured || is_changed || number.is_grouped || number.integer == "0";
                *self.decimal.entry(last).or_default() += if is_clear { CLEAR } else { 1 };
                (parts.separators.len() - 1, None)
            }
            // `1,250` may be a fraction, but `25,000` hardly is, nor what the other side writes as `1250`.
            (Some(number), fraction)
                if fraction.is_none()
                    || numeral.ends_with("00")
                    || pair[1 - side].contains(&number.integer) =>
            {
                (parts.separators.len(), [('.', ','), (',', '.')].into_iter().find(|marks| marks.0 == first))
            }
            _ => return,
        };
        if let Some((_, decimal)) = decimal {
            *self.decimal.entry(decimal).or_default() += CLEAR;
        }
        if groups > 0 {
            *self.group.entry(first).or_default() += CLEAR;
        }
        if groups > 1 || groups == 1 && parts.runs[0].len() == 3 {
            *self.groups_pairs.entry(groups > 1 && parts.runs[1].len() == 2).or_default() += CLEAR;
        }
    }

    fn notation(mut self, known: Notation) -> Notation {
        let is_decided = |(_, count): &(&char, u32)| 3 * count >= 2 * self.decimal.values().sum::<u32>();
        let decimal = choose(commonest(&self.decimal).filter(is_decided), known.decimal);
        // Some writers group with the decimal separator of another language, and the corpus may differ from CLDR.
        self.group.retain(|&group, _| Some(group) != decimal);
        let group = choose(commonest(&self.group), known.group.filter(|&group| Some(group) != decimal));
        Notation {
            zero: commonest(&self.zero).map(|(&zero, _)| zero).or(known.zero),
            decimal,
            group: group.filter(|&group| decimal.is_some() || is_space(group)),
            groups_pairs: commonest(&self.groups_pairs).map_or(known.groups_pairs, |(&pairs, _)| pairs),
        }
    }
}

fn choose(voted: Option<(&char, u32)>, known: Option<char>) -> Option<char> {
    let needed = if known.is_some() { OVERRULING } else { 2 };
    voted.filter(|&(_, count)| count >= needed).map(|(&mark, _)| mark).or(known)
}

/// Only a target language with another decimal separator can show which points are decimal points.
pub fn point_contexts(quantities: &Quantities, pairs: &[Pair]) -> [BTreeMap<String, bool>; 2] {
    let Some(decimal) = quantities.target.notation.decimal.filter(|&mark| mark != '.') else {
        return Default::default();
    };
    let mut counts: [BTreeMap<String, [u32; 2]>; 2] = Default::default();
    for [source, target] in pairs {
        let target = with_digits(target, '0');
        for mention in quantities.source.mentions(source) {
            let numeral = with_digits(&source[mention.numeral.clone()], '0');
            let is_decimal = target.contains(&numeral.replace('.', decimal.encode_utf8(&mut [0; 4])));
            let is_present = numeral.split('.').next().is_some_and(|integer| target.contains(integer));
            if has_point(source, &mention) && is_present && !quantities.is_measured(source, &mention) {
                let previous = last_word(source[..mention.span.start].trim_end_matches([' ', '.']));
                for (word, counts) in [previous, &source[mention.unit]].into_iter().zip(&mut counts) {
                    // A function word stands beside numerals of either kind.
                    let is_neutral =
                        word.chars().count() < 4 && !word.contains('.') && quantities.is_function_word(word);
                    if !word.is_empty() && !is_neutral {
                        counts.entry(word.to_lowercase()).or_default()[usize::from(is_decimal)] += 1;
                    }
                }
            }
        }
    }
    counts.map(|counts| {
        let clear =
            counts.into_iter().filter(|(_, [kept, changed])| kept.max(changed) >= &(3 * kept.min(changed)));
        clear.map(|(word, [kept, changed])| (word, changed > kept)).collect()
    })
}
