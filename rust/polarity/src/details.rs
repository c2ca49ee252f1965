//! Learns what a chosen group needs besides its markers, to judge a translation and to put it right.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use ssmt_base::WordId;

use crate::candidates::{Candidates, can_pair};
use crate::group::MarkerGroup;
use crate::growing::{Grown, MARKED};
use crate::markers::Markers;
use crate::neighbours::{Example, Neighbours};
use crate::phrases::{commonest, widened};
use crate::sample::LinkedPair;

/// A source word allows a marker if it is linked to one in this share of its sentences that have no marker.
const ALLOWING_SHARE: f32 = 0.25;
/// A character is part of a marker if it stands beside this share of the marker's occurrences.
const ALWAYS: f32 = 0.9;
/// A word is part of a marker's usual counterpart if it stands beside this share of them.
const USUALLY: f32 = 0.5;

pub fn add_details(group: &mut MarkerGroup, grown: &Grown, sides: &[Candidates; 2], pairs: &[LinkedPair]) {
    let [sources, targets] = grown.fits.each_ref().map(|fit| &fit.strengths);
    let example = |pair: usize| {
        let words = sides[0].words_of(pair);
        let (strengths, strength) = (group.source.strengths(&words), group.source.strength(&words));
        Example { words, strengths, strength, label: targets[pair] >= MARKED }
    };
    let marked = (0..pairs.len()).filter(|&pair| sources[pair] >= MARKED);
    group.neighbours = Neighbours::learn(&Vec::from_iter(marked.map(example)));
    group.agreement = grown.agreement;
    group.allowing = allowing(group, grown, sides, pairs).collect();
    let sentences: Vec<_> = grown.marked.iter().map(|&pair| sides[1].words_of(pair)).collect();
    group.complete_target = completed(&group.target, &sentences);
    group.counterparts = counterparts(group, &grown.marked, sides, pairs);
}

/// The markers, with those of a script without spaces widened by the characters that always go with them.
fn completed(markers: &Markers, sentences: &[Vec<&str>]) -> Markers {
    let mut complete = Markers { sequences: Vec::new(), ..markers.clone() };
    let short = complete.words.iter_mut().filter(|(word, strength)| can_pair(word) && **strength > 0.0);
    let short = short.map(|(word, strength)| (vec![word.clone()], std::mem::take(strength)));
    for (marker, strength) in short.chain(markers.sequences.iter().cloned()) {
        let mut spans = Vec::new();
        for words in sentences {
            let starts = words.windows(marker.len()).enumerate().filter(|(_, found)| *found == marker);
            spans.extend(starts.map(|(start, _)| (&words[..], start..start + marker.len())));
        }
        let whole: Vec<_> = widened(spans, ALWAYS, can_pair).into_iter().map(String::from).collect();
        if !whole.is_empty() && !complete.sequences.iter().any(|(other, _)| *other == whole) {
            complete.sequences.push((whole, strength));
        }
    }
    complete
}

fn counterparts(
    group: &MarkerGroup,
    marked: &[usize],
    sides: &[Candidates; 2],
    pairs: &[LinkedPair],
) -> BTreeMap<String, Vec<WordId>> {
    // By source marker, each of its translations and the position of the strongest marker there.
    let mut places: BTreeMap<&str, Vec<(&[WordId], usize)>> = BTreeMap::new();
    let mut spellings = FxHashMap::default();
    for &pair in marked {
        let (target, ids) = (sides[1].words_of(pair), pairs[pair].1);
        let strengths = group.target.strengths(&target);
        let strongest = (0..target.len()).max_by(|&a, &b| strengths[a].total_cmp(&strengths[b]));
        let markers = sides[0].words_of(pair).into_iter();
        for marker in markers.filter(|word| group.source.words.get(*word) >= Some(&MARKED)).chain([""]) {
            places.entry(marker).or_default().extend(strongest.map(|at| (ids, at)));
        }
        spellings.extend(ids.iter().copied().zip(target));
    }
    let usual = |(marker, places): (&str, Vec<(&[WordId], usize)>)| {
        let (word, _) = commonest(places.iter().map(|&(ids, at)| ids[at]))?;
        let spans =
            places.into_iter().filter(|&(ids, at)| ids[at] == word).map(|(ids, at)| (ids, at..at + 1));
        let is_plain = |word: WordId| spellings[&word].starts_with(char::is_alphabetic);
        Some((marker.into(), widened(spans.collect(), USUALLY, is_plain)))
    };
    places.into_iter().filter_map(usual).collect()
}

/// The source words that account for a target marker. Only pairs without a source marker count, since any word can be
/// linked by mistake to the `not` that translates `ne … pas`.
fn allowing(
    group: &MarkerGroup,
    grown: &Grown,
    sides: &[Candidates; 2],
    pairs: &[LinkedPair],
) -> impl Iterator<Item = String> {
    let unmarked = (0..pairs.len()).filter(|&pair| grown.fits[0].strengths[pair] < MARKED);
    let mut counts: FxHashMap<&str, [usize; 2]> = FxHashMap::default();
    for pair in unmarked.clone().filter(|&pair| grown.fits[1].strengths[pair] >= MARKED) {
        let (source, strengths) = (sides[0].words_of(pair), group.target.strengths(&sides[1].words_of(pair)));
        let links = pairs[pair].2.iter().filter(|link| strengths[link[1] as usize] >= MARKED);
        let linked: FxHashSet<_> = links.map(|link| source[link[0] as usize]).collect();
        linked.into_iter().for_each(|word| counts.entry(word).or_default()[0] += 1);
    }
    for word in unmarked.flat_map(|pair| sides[0].words_of(pair)) {
        counts.entry(word).and_modify(|counts| counts[1] += 1);
    }
    let allowing =
        counts.into_iter().filter(|(_, [linked, all])| *linked as f32 >= ALLOWING_SHARE * *all as f32);
    allowing.map(|(word, _)| word.into())
}
