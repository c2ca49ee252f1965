//! Decides which clusters of lines are in a side's own language.
//!
//! A cluster that stands apart may be another language, or only another subject or another spelling. `main_group`
//! takes the clusters that surely belong together, and `varieties` gives the others a second hearing.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use ssmt_align::plain_letter;
use ssmt_quantity::guess_language;

use crate::clusters::CLUSTERS;
use crate::sentence::Sentence;
use crate::word_model::Spelling;

// The limits on excess cost: by how many nats a letter of a cluster's words may cost more than one of a language's own
// new words. Other subjects mostly stay below 0.4, and other languages start at about 0.55.
const MOST_EXCESS_TO_JOIN: f32 = 0.25;
const MOST_EXCESS_OF_VARIETY: f32 = 0.5;
/// A cluster is a variety if the language knows this much of its text, relative to its own. Spanish has 0.2 in French.
const LEAST_FAMILIARITY: f32 = 0.38;
// A cluster is a well-known other language if this share of its lines is identified as that, and at most this share of
// the side's own. In a language that the identifier does not know, its guesses scatter.
const LEAST_IDENTIFIED: f32 = 0.7;
const MOST_IDENTIFIED_OF_OWN: f32 = 0.2;
const IDENTIFIED_LINES: usize = 50;
/// Fewer lines than this are left to be judged one by one.
const FEWEST_LINES: usize = 5;

pub type Lines<'a> = [&'a Sentence<'a>];

pub fn vocabulary<'a>(lines: &Lines<'a>) -> BTreeSet<&'a str> {
    lines.iter().flat_map(|line| line.own_words().map(|word| line.spelling(word))).collect()
}

/// Joins clusters whose words are spelled alike, and returns the group that has most lines.
pub fn main_group(clusters: &[Vec<&Sentence>; CLUSTERS]) -> Vec<usize> {
    let vocabularies = clusters.each_ref().map(|lines| vocabulary(lines));
    let scripts = clusters.each_ref().map(|lines| large_script(lines));
    let size = |group: &[usize]| group.iter().map(|&cluster| clusters[cluster].len()).sum::<usize>();
    let mut all: Vec<usize> = (0..CLUSTERS).collect();
    all.sort_by_key(|&cluster| clusters[cluster].len());
    // The nearest of the clusters that are `left` joins if it is near enough, or while the group has too few lines.
    let grow = |first: usize, left: &mut Vec<usize>, fewest_lines: usize| {
        let (mut group, mut words, mut model) = (Vec::new(), BTreeSet::new(), Spelling::default());
        let mut joining = Some(first);
        while let Some(cluster) = joining {
            left.retain(|&other| other != cluster);
            group.push(cluster);
            vocabularies[cluster]
                .iter()
                .filter(|word| words.insert(**word))
                .for_each(|word| model.change(word, 1));
            let limit = model.held_out_cost(&words) + MOST_EXCESS_TO_JOIN;
            let cost = |other: usize| match scripts[other] {
                Some(_) if scripts[other] == scripts[first] => 0.0,
                _ => model.cost(&vocabularies[other]),
            };
            let nearest = left.iter().map(|&other| (other, cost(other))).min_by(|a, b| a.1.total_cmp(&b.1));
            joining = nearest
                .filter(|&(_, cost)| cost <= limit || size(&group) < fewest_lines)
                .map(|(other, _)| other);
        }
        group
    };
    let (mut left, mut groups) = (all.clone(), Vec::new());
    while let Some(&first) = left.last() {
        groups.push(grow(first, &mut left, 0));
    }
    let largest = groups.into_iter().max_by_key(|group| size(group)).unwrap_or_default();
    // Most of a side is in its own language, so a smaller group is only one of its subjects.
    let half = size(&all) / 2;
    if size(&largest) < half { grow(largest[0], &mut all, half) } else { largest }
}

/// Chinese, Japanese or Korean. Their scripts tell them apart, while their letters vary too much with the subject.
fn large_script(lines: &Lines) -> Option<&'static str> {
    let texts: Vec<_> = lines.iter().take(IDENTIFIED_LINES).map(|line| line.line).collect();
    guess_language(&texts).map(|(language, _)| language).filter(|&code| matches!(code, "cmn" | "jpn" | "kor"))
}

/// Whether each of the `others` is a variety of the language of `own`, whose words `spelling` has learned.
pub fn varieties(
    own: &Lines,
    spelling: &mut Spelling,
    others: &[Vec<&Sentence>; CLUSTERS],
) -> [bool; CLUSTERS] {
    if others.iter().all(|lines| lines.len() < FEWEST_LINES) {
        return [false; CLUSTERS];
    }
    let (limit, own_guesses) =
        (spelling.held_out_cost(&vocabulary(own)) + MOST_EXCESS_OF_VARIETY, guesses(own));
    let known = plain_counts(own);
    let usual = share_of_letters(&known, |word| known[word] > 1);
    others.each_ref().map(|lines| {
        let is_familiar = || {
            share_of_letters(&plain_counts(lines), |word| known.contains_key(word))
                > LEAST_FAMILIARITY * usual
        };
        lines.len() >= FEWEST_LINES
            && (spelling.cost(&vocabulary(lines)) <= limit || is_familiar())
            && !is_identified(&guesses(lines), &own_guesses)
    })
}

/// The counts of the words, without the accents and the letters in which spelling systems differ.
fn plain_counts(lines: &Lines) -> FxHashMap<Vec<u8>, usize> {
    let mut counts = FxHashMap::default();
    for line in lines {
        for word in line.own_words() {
            let latin = any_ascii::any_ascii(line.spelling(word)).replace("qu", "k").replace("hu", "w");
            let mut plain: Vec<u8> =
                latin.bytes().map(plain_letter).filter(|&letter| letter != b'h').collect();
            plain.dedup();
            *counts.entry(plain).or_default() += 1;
        }
    }
    counts
}

fn share_of_letters(counts: &FxHashMap<Vec<u8>, usize>, is_counted: impl Fn(&Vec<u8>) -> bool) -> f32 {
    let letters = |(word, count): (&Vec<u8>, &usize)| word.len() * count;
    let counted: usize = counts.iter().filter(|(word, _)| is_counted(word)).map(letters).sum();
    counted as f32 / counts.iter().map(letters).sum::<usize>().max(1) as f32
}

fn guesses(lines: &Lines) -> Vec<Option<&'static str>> {
    let spread = lines.iter().step_by(1 + lines.len() / IDENTIFIED_LINES);
    spread.map(|line| guess_language(&[line.line]).map(|(language, _)| language)).collect()
}

fn is_identified(guesses: &[Option<&str>], own_guesses: &[Option<&str>]) -> bool {
    let share = |all: &[Option<&str>], one| {
        all.iter().filter(|&&guess| guess == one).count() as f32 / all.len() as f32
    };
    let stands_out = |&guess| {
        share(guesses, guess) >= LEAST_IDENTIFIED && share(own_guesses, guess) <= MOST_IDENTIFIED_OF_OWN
    };
    guesses.iter().filter(|guess| guess.is_some()).any(stands_out)
}
