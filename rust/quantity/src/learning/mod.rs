//! Learns how a corpus writes quantities. A number that both sides of a pair have shows which words beside it
//! correspond, so no word links are needed.

mod associations;
mod magnitudes;
mod notation;
mod renderings;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::characters::{is_apostrophe, is_digit, is_space, is_unspaced, words};
use crate::language::{Language, Locale, Patterns};
use crate::quantities::{LONGEST_SYMBOL, Quantities};

/// Pairs with a longer side are left out, since comparing their numbers takes quadratic time.
const LONGEST_SIDE: usize = 4000;
/// This much text tells a language as well as more would.
const GUESSING_BYTES: usize = 20_000;

/// A source sentence and its translation.
type Pair<'a> = [&'a str; 2];
/// How often each word of a side occurs, in its own case.
type WordCounts<'a> = FxHashMap<&'a str, u32>;

/// The ISO 639-3 code of the well-known language that the lines look most like, and whether they clearly do.
pub fn guess_language(lines: &[&str]) -> Option<(&'static str, bool)> {
    let step = lines.iter().map(|line| line.len()).sum::<usize>() / GUESSING_BYTES + 1;
    let sample: Vec<_> =
        lines.iter().step_by(step).filter(|line| line.len() <= LONGEST_SIDE).copied().collect();
    whatlang::detect(&sample.join(" ")).map(|guess| (guess.lang().code(), guess.is_reliable()))
}

impl Quantities {
    /// `locales` holds the candidates for each side's language, likeliest first.
    pub fn learn(lines: [&[&str]; 2], locales: [Vec<Locale>; 2]) -> Self {
        let pairs = lines[0].iter().zip(lines[1]).map(|(&source, &target)| [source, target]);
        let pairs: Vec<_> = pairs.filter(|pair| pair.iter().all(|side| side.len() <= LONGEST_SIDE)).collect();
        let numbered: Vec<_> =
            pairs.iter().copied().filter(|pair| pair.iter().any(|side| side.contains(is_digit))).collect();
        let ((source_counts, short_words), target_counts) =
            rayon::join(|| (word_counts(&pairs, 0), short_words(&pairs)), || word_counts(&pairs, 1));
        let counts = [source_counts, target_counts];
        let [sources, targets] = locales;
        let [(source, source_trust), (target, target_trust)] =
            [language(sources, &pairs, 0, &counts[0]), language(targets, &pairs, 1, &counts[1])];
        let mut languages = [source, target];
        notation::learn(&numbered, &mut languages);
        if source_trust.min(target_trust) < usize::MAX {
            magnitudes::forget_refuted(&numbered, &mut languages, usize::from(target_trust < source_trust));
        }
        magnitudes::learn(&numbered, &counts, &mut languages);
        let [source, target] = languages;
        let words = counts[0].values().map(|&count| u64::from(count)).sum();
        let mut quantities = Self { source, target, words, short_words, ..Self::default() };
        renderings::add_unit_names(&mut quantities, &numbered);
        quantities.units = renderings::units(&quantities, &numbered);
        associations::learn(&mut quantities, &pairs, &counts);
        quantities.point_contexts = notation::point_contexts(&quantities, &numbered);
        // Nothing is ever written in the source language.
        let Language { written_magnitudes, written_names, written_symbols, .. } = &mut quantities.source;
        (*written_magnitudes, *written_names, *written_symbols) = Default::default();
        quantities
    }
}

fn word_counts<'a>(pairs: &[Pair<'a>], side: usize) -> WordCounts<'a> {
    let mut counts = WordCounts::default();
    for text in pairs.iter().map(|pair| pair[side]) {
        words(text).for_each(|word| *counts.entry(&text[word]).or_default() += 1);
    }
    counts
}

fn short_words(pairs: &[Pair]) -> BTreeMap<String, u32> {
    let mut counts = WordCounts::default();
    for [text, _] in pairs {
        for word in words(text).filter(|word| text[word.clone()].chars().nth(LONGEST_SYMBOL).is_none()) {
            let (before, after) = (&text[..word.start], &text[word.end..]);
            let is_attached = before.ends_with(['-', '/'])
                || after.starts_with(|c| c == '-' || c == '/' || is_apostrophe(c));
            if !is_attached
                && !before.trim_end_matches(is_space).ends_with(is_digit)
                && !text[word.start..].starts_with(is_unspaced)
            {
                *counts.entry(&text[word]).or_default() += 1;
            }
        }
    }
    counts.into_iter().map(|(word, count)| (word.into(), count)).collect()
}

/// The candidate that knows most of a side's words, and how many. That is `usize::MAX` if it is beyond doubt.
fn language(candidates: Vec<Locale>, pairs: &[Pair], side: usize, counts: &WordCounts) -> (Language, usize) {
    let has = |phrase: &str| match phrase.starts_with(is_unspaced) {
        true => {
            counts.contains_key(&phrase[..phrase.chars().next().map_or(0, char::len_utf8)])
                && pairs.iter().any(|pair| pair[side].contains(phrase))
        }
        false => words(phrase).all(|word| is_counted(&phrase[word], counts)),
    };
    let known = |Locale { language, .. }: &Locale| {
        language.magnitudes.words().chain(language.unit_names.words()).filter(|word| has(word)).count()
    };
    let best =
        candidates.into_iter().rev().map(|locale| (known(&locale), locale)).max_by_key(|(known, _)| *known);
    let Some((known, Locale { mut language, is_guessed })) = best else { return Default::default() };
    if !is_guessed {
        return (language, usize::MAX);
    }
    language.notation = Default::default();
    let is_used = |patterns: &Patterns| patterns.iter().any(|pattern| has(pattern.replace("{0}", "").trim()));
    // Even close relatives differ in one of these words.
    let basics = ["year", "month", "week", "day", "hour"]
        .map(|name| language.written_names.get(&format!("duration-{name}")));
    if basics.into_iter().all(|patterns| patterns.is_some_and(is_used)) {
        return (language, usize::MAX);
    }
    language.written_magnitudes.retain(|_, patterns| is_used(patterns));
    language.written_names.retain(|_, patterns| is_used(patterns));
    language.written_symbols.retain(|_, patterns| is_used(patterns) || patterns[0].is_ascii());
    (language, known)
}

/// Whether a side has the word, perhaps with a capital.
fn is_counted(word: &str, counts: &WordCounts) -> bool {
    let mut letters = word.chars();
    let capitalised: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    counts.contains_key(word) || counts.contains_key(capitalised.as_str())
}

/// The key with the highest count, and of several the last.
fn commonest<K: Ord>(counts: &BTreeMap<K, u32>) -> Option<(&K, u32)> {
    counts.iter().map(|(key, &count)| (key, count)).max_by_key(|&(_, count)| count)
}
