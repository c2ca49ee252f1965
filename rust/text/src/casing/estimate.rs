//! From counts to a recaser. A word's two commonest shapes compete. Each neighbour shifts their odds by the
//! counts beside that neighbour, smoothed towards those beside its class, and those towards the word's own.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::Vocabulary;

use super::counts::{Form, Pairs};
use super::recaser::{Context, Conventions, Entry, Key, Neighbour, Recaser, context_key};
use super::shape::Shape;

/// The prior counts as this many occurrences, so that one observation cannot give infinite odds.
const SMOOTHING: f32 = 1.0;
/// To keep the model small, a context that leaves the choice unchanged must move the log odds this far.
const MIN_SHIFT: f32 = 1.0;
/// It must also have log odds this high, before or after, so that other evidence could change the choice.
const MIN_ODDS: f32 = -3.0;

pub fn estimate(spellings: &Vocabulary, forms: &[Form], pairs: &Pairs) -> Recaser {
    let conventions = conventions(spellings, forms);
    let mut sorted: Vec<&Form> = forms.iter().collect();
    sorted.par_sort_unstable_by_key(|form| (form.key, form.shape));
    let words = || sorted.chunk_by(|a, b| a.key == b.key);
    let is_abbreviation = |forms: &&[&Form]| {
        let after_stop = |case: usize| forms.iter().map(|form| form.after_stop[case]).sum::<u64>();
        after_stop(0) > after_stop(1)
    };
    let abbreviations: Vec<Key> = words().filter(is_abbreviation).map(|forms| forms[0].key).collect();
    let entries: Vec<Entry> = words().filter_map(|forms| entry(forms, conventions)).collect();
    let contexts = contexts(&entries, &neighbour_counts(&entries, forms, pairs));
    Recaser {
        entries: entries.into(),
        contexts: contexts.into(),
        abbreviations: abbreviations.into(),
        conventions,
    }
}

fn conventions(spellings: &Vocabulary, forms: &[Form]) -> Conventions {
    let starts = |capital| -> u64 {
        let forms = forms.iter().filter(|form| form.cased && form.shape.starts_with_capital() == capital);
        forms.map(|form| form.line_starts).sum()
    };
    let words_with = |letter| -> u64 {
        let words = spellings.iter().zip(forms).filter(|(text, _)| text.contains(letter));
        words.map(|(_, form)| form.inside).sum()
    };
    Conventions {
        capital_starts: starts(true) > starts(false),
        dotted_i: 10 * words_with('ı') > words_with('i'),
    }
}

/// The entry for the forms of one word, which are sorted by shape.
fn entry(forms: &[&Form], conventions: Conventions) -> Option<Entry> {
    // A capital that starts a sentence is no evidence, except a Turkish `I`, which lower case has lost.
    let evidence = |form: &&Form| {
        let is_informative = !form.shape.starts_with_capital()
            || form.shape.has_inner_capital()
            || conventions.dotted_i && form.starts_with_plain_i;
        form.inside + if is_informative { form.line_starts + form.other_starts } else { 0 }
    };
    let mut shapes: Vec<(u64, Shape)> = (forms.chunk_by(|a, b| a.shape == b.shape))
        .map(|same| (same.iter().map(evidence).sum(), same[0].shape))
        .filter(|&(count, _)| count > 0)
        .collect();
    shapes.sort_by_key(|&(count, _)| Reverse(count));
    let &(usual_count, usual) = shapes.first()?;
    let &(other_count, other) = shapes.get(1).unwrap_or(&shapes[0]);
    let odds = (other_count as f32 / usual_count as f32).ln();
    ([usual, other] != [Shape::LOWER; 2]).then_some(Entry { key: forms[0].key, usual, other, odds })
}

/// How often a word had one of its two shapes beside a neighbour. Sorting groups by class, then neighbour.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NeighbourCount {
    entry: usize,
    side: usize,
    capital_neighbour: bool,
    neighbour: Key,
    other_shape: bool,
    count: u32,
}

fn neighbour_counts(entries: &[Entry], forms: &[Form], pairs: &Pairs) -> Vec<NeighbourCount> {
    let indices: FxHashMap<Key, usize> =
        entries.iter().enumerate().map(|(at, entry)| (entry.key, at)).collect();
    let entry_of: Vec<Option<usize>> = forms.iter().map(|form| indices.get(&form.key).copied()).collect();
    let neighbour_count = |word: usize, side, neighbour: usize, count| {
        let entry = entry_of[word]?;
        let [usual_shape, other_shape] =
            [entries[entry].usual, entries[entry].other].map(|s| s == forms[word].shape);
        (usual_shape != other_shape && count > 0).then(|| NeighbourCount {
            entry,
            side,
            capital_neighbour: entry_of[neighbour].is_some_and(|at| entries[at].usual != Shape::LOWER),
            neighbour: forms[neighbour].key,
            other_shape,
            count,
        })
    };
    let mut counts: Vec<NeighbourCount> = pairs
        .par_iter()
        .flat_map_iter(|(pair, counts)| {
            let [left, right] = pair.map(|id| id as usize);
            [neighbour_count(left, 1, right, counts[0]), neighbour_count(right, 0, left, counts[1])]
                .into_iter()
                .flatten()
        })
        .collect();
    counts.par_sort_unstable();
    counts
}

fn smoothed_odds(counts: &[NeighbourCount], prior_odds: f32) -> f32 {
    let weight = |other_shape, prior_odds: f32| {
        let seen = counts.iter().filter(|seen| seen.other_shape == other_shape);
        seen.map(|seen| u64::from(seen.count)).sum::<u64>() as f32 + SMOOTHING / (1.0 + (-prior_odds).exp())
    };
    (weight(true, prior_odds) / weight(false, -prior_odds)).ln()
}

fn contexts(entries: &[Entry], counts: &[NeighbourCount]) -> Vec<Context> {
    let class_of = |seen: &NeighbourCount| (seen.entry, seen.side, seen.capital_neighbour);
    let mut contexts = Vec::new();
    for class in counts.chunk_by(|a, b| class_of(a) == class_of(b)) {
        let (index, side, capital) = class_of(&class[0]);
        let entry = entries[index];
        // Gives the log odds that the recaser will find for this neighbour.
        let mut consider = |neighbour, counts: &[NeighbourCount], fallback: f32| {
            let odds = smoothed_odds(counts, fallback);
            let flips = (odds > 0.0) != (fallback > 0.0);
            if !flips && ((odds - fallback).abs() < MIN_SHIFT || odds.max(fallback) < MIN_ODDS) {
                return fallback;
            }
            contexts.push(Context { key: context_key(entry.key, side, neighbour), shift: odds - entry.odds });
            odds
        };
        let class_odds = consider(Neighbour::Class { capital }, class, entry.odds);
        for same in class.chunk_by(|a, b| a.neighbour == b.neighbour) {
            consider(Neighbour::Word(same[0].neighbour), same, class_odds);
        }
    }
    contexts.par_sort_by_key(|context| context.key);
    contexts
}
