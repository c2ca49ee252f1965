//! From counts to a recaser. A word's two commonest shapes compete. Each neighbour shifts their odds by the
//! counts beside that neighbour, smoothed towards those beside its class, and those towards the word's own.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::Vocabulary;

use super::counts::{Form, Pairs};
use super::recaser::{Context, Entry, Habits, Key, Neighbour, Recaser, context_key};
use super::shape::Shape;

/// The weight of the prior, in occurrences.
const SMOOTHING: f32 = 1.0;
/// A context is kept when it changes the choice, or when it moves the log odds this far...
const MIN_SHIFT: f32 = 1.0;
/// ...and they are high enough, before or after, for other evidence to tip them.
const MIN_ODDS: f32 = -3.0;

pub fn estimate(spellings: &Vocabulary, forms: &[Form], pairs: &Pairs) -> Recaser {
    let habits = habits(spellings, forms);
    let mut sorted: Vec<&Form> = forms.iter().collect();
    sorted.par_sort_unstable_by_key(|form| (form.key, form.shape));
    let words = || sorted.chunk_by(|a, b| a.key == b.key);
    let is_abbreviation = |forms: &&[&Form]| {
        let after_stop = |case: usize| forms.iter().map(|form| form.after_stop[case]).sum::<u64>();
        after_stop(0) > after_stop(1)
    };
    let abbreviations: Vec<Key> = words().filter(is_abbreviation).map(|forms| forms[0].key).collect();
    let entries: Vec<Entry> = words().filter_map(|forms| entry(forms, habits)).collect();
    let contexts = contexts(&entries, &sightings(&entries, forms, pairs));
    Recaser {
        entries: entries.into(),
        contexts: contexts.into(),
        abbreviations: abbreviations.into(),
        habits,
    }
}

fn habits(spellings: &Vocabulary, forms: &[Form]) -> Habits {
    let starts = |capital| -> u64 {
        let forms = forms.iter().filter(|form| form.cased && form.shape.starts_with_capital() == capital);
        forms.map(|form| form.line_starts).sum()
    };
    let words_with = |letter| -> u64 {
        spellings
            .iter()
            .zip(forms)
            .filter(|(text, _)| text.contains(letter))
            .map(|(_, form)| form.inside)
            .sum()
    };
    Habits { capital_starts: starts(true) > starts(false), dotted_i: 10 * words_with('ı') > words_with('i') }
}

/// The entry for the forms of one word, which are sorted by shape.
fn entry(forms: &[&Form], habits: Habits) -> Option<Entry> {
    // A capital that starts a sentence tells nothing, except a Turkish `I`, which lower case has lost.
    let evidence = |form: &&Form| {
        let tells_anywhere = !form.shape.starts_with_capital()
            || form.shape.has_inner_capital()
            || habits.dotted_i && form.starts_with_plain_i;
        form.inside + if tells_anywhere { form.line_starts + form.other_starts } else { 0 }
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
struct Sighting {
    entry: usize,
    side: usize,
    capital_neighbour: bool,
    neighbour: Key,
    other_shape: bool,
    count: u32,
}

fn sightings(entries: &[Entry], forms: &[Form], pairs: &Pairs) -> Vec<Sighting> {
    let indices: FxHashMap<Key, usize> =
        entries.iter().enumerate().map(|(at, entry)| (entry.key, at)).collect();
    let entry_of: Vec<Option<usize>> = forms.iter().map(|form| indices.get(&form.key).copied()).collect();
    let sighting = |word: usize, side, neighbour: usize, count| {
        let entry = entry_of[word]?;
        let [usual_shape, other_shape] =
            [entries[entry].usual, entries[entry].other].map(|s| s == forms[word].shape);
        (usual_shape != other_shape && count > 0).then(|| Sighting {
            entry,
            side,
            capital_neighbour: entry_of[neighbour].is_some_and(|at| entries[at].usual != Shape::LOWER),
            neighbour: forms[neighbour].key,
            other_shape,
            count,
        })
    };
    let mut sightings: Vec<Sighting> = pairs
        .par_iter()
        .flat_map_iter(|(pair, counts)| {
            let [left, right] = pair.map(|id| id as usize);
            [sighting(left, 1, right, counts[0]), sighting(right, 0, left, counts[1])].into_iter().flatten()
        })
        .collect();
    sightings.par_sort_unstable();
    sightings
}

fn smoothed_odds(sightings: &[Sighting], prior_odds: f32) -> f32 {
    let weight = |other_shape, prior_odds: f32| {
        let seen = sightings.iter().filter(|seen| seen.other_shape == other_shape);
        seen.map(|seen| u64::from(seen.count)).sum::<u64>() as f32 + SMOOTHING / (1.0 + (-prior_odds).exp())
    };
    (weight(true, prior_odds) / weight(false, -prior_odds)).ln()
}

fn contexts(entries: &[Entry], sightings: &[Sighting]) -> Vec<Context> {
    let class_of = |seen: &Sighting| (seen.entry, seen.side, seen.capital_neighbour);
    let mut contexts = Vec::new();
    for class in sightings.chunk_by(|a, b| class_of(a) == class_of(b)) {
        let (index, side, capital) = class_of(&class[0]);
        let entry = entries[index];
        // Gives the log odds that the recaser will find for this neighbour.
        let mut consider = |neighbour, sightings: &[Sighting], fallback: f32| {
            let odds = smoothed_odds(sightings, fallback);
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
