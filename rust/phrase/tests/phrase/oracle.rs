//! Phrase pairs and their statistics from the definitions, by trying every pair of spans.

use std::collections::BTreeMap;
use std::ops::Range;

use ssmt_base::{Link, WordId};
use ssmt_phrase::Orientation;

use crate::LinkedPair;

pub type Phrases = [Vec<WordId>; 2];

#[derive(Clone)]
pub struct Occurrence<'a> {
    pub pair: &'a LinkedPair,
    pub spans: [Range<usize>; 2],
}

pub fn spans(length: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).flat_map(move |start| (start + 1..=length.min(start + longest)).map(move |end| start..end))
}

fn linked_to(pair: &LinkedPair, side: usize, position: usize) -> Vec<usize> {
    let links = pair.links.iter().filter(|link| link[side] as usize == position);
    links.map(|link| link[1 - side] as usize).collect()
}

fn consistent(pair: &LinkedPair, longest: usize) -> Vec<Occurrence<'_>> {
    let mut found = Vec::new();
    for source in spans(pair.words[0].len(), longest) {
        for target in spans(pair.words[1].len(), longest) {
            let inside = |&[i, j]: &Link| [source.contains(&(i as usize)), target.contains(&(j as usize))];
            let mut links = pair.links.iter().map(inside);
            if links.clone().all(|[i, j]| i == j) && links.any(|[i, _]| i) {
                found.push(Occurrence { pair, spans: [source.clone(), target] });
            }
        }
    }
    found
}

impl Occurrence<'_> {
    fn phrases(&self) -> Phrases {
        [0, 1].map(|side| self.pair.words[side][self.spans[side].clone()].to_vec())
    }

    pub fn links(&self) -> Vec<[u8; 2]> {
        let inside = self.pair.links.iter().filter(|link| self.spans[0].contains(&(link[0] as usize)));
        inside.map(|link| [0, 1].map(|side| (link[side] as usize - self.spans[side].start) as u8)).collect()
    }

    pub fn unlinked(&self, side: usize) -> f64 {
        self.spans[side].clone().filter(|&at| linked_to(self.pair, side, at).is_empty()).count() as f64
    }

    /// Against the block before it in the target, and of the block after it.
    pub fn orientations(&self) -> [Orientation; 2] {
        let [source, target] = &self.spans;
        let blocks = consistent(self.pair, usize::from(u8::MAX));
        let first_link = |position| linked_to(self.pair, 1, position).first().copied();
        [false, true].map(|is_next| {
            let touches = |own: &Range<usize>, other: &Range<usize>, after: bool| {
                if after { other.start == own.end } else { other.end == own.start }
            };
            let has_block = |after_in_source| {
                let mut neighbours = blocks.iter().filter(|block| touches(target, &block.spans[1], is_next));
                neighbours.any(|block| touches(source, &block.spans[0], after_in_source))
            };
            let (nearest, mut beyond) = match is_next {
                true => (
                    (target.end..self.pair.words[1].len()).find_map(first_link),
                    source.end..self.pair.words[0].len(),
                ),
                false => ((0..target.start).rev().find_map(first_link), 0..source.start),
            };
            match nearest {
                _ if has_block(is_next) => Orientation::Monotone,
                _ if has_block(!is_next) => Orientation::Swap,
                None if beyond.all(|at| linked_to(self.pair, 0, at).is_empty()) => Orientation::Monotone,
                Some(position) if (position >= source.end) != is_next => Orientation::JumpBack,
                _ => Orientation::JumpForward,
            }
        })
    }
}

pub fn count(occurrences: &[Occurrence]) -> f64 {
    occurrences.iter().map(|occurrence| f64::from(occurrence.pair.weight)).sum()
}

#[derive(Clone, Copy, Default)]
pub struct Marginal {
    pub count: f64,
    partners: f64,
}

pub struct Oracle<'a> {
    pub consistent: BTreeMap<Phrases, Vec<Occurrence<'a>>>,
    /// For source words that no consistent pair has alone: the word with the short span that it links to.
    pub fallback: BTreeMap<Phrases, Vec<Occurrence<'a>>>,
    marginals: BTreeMap<(usize, Vec<WordId>), Marginal>,
    discount: f64,
    /// By side, the word that is given (`None` is the empty word), and the word of that side.
    word_counts: BTreeMap<(usize, Option<WordId>), BTreeMap<WordId, f64>>,
}

/// The words that a word links to, or else the empty word.
fn givens(pair: &LinkedPair, side: usize, position: usize) -> Vec<Option<WordId>> {
    let words: Vec<_> =
        linked_to(pair, side, position).iter().map(|&at| Some(pair.words[1 - side][at])).collect();
    if words.is_empty() { vec![None] } else { words }
}

impl<'a> Oracle<'a> {
    pub fn new(corpus: &'a [LinkedPair], longest: usize) -> Self {
        let used = corpus.iter().filter(|pair| pair.weight > 0.0 && !pair.links.is_empty());
        let mut pairs = BTreeMap::<_, Vec<_>>::new();
        for occurrence in used.clone().flat_map(|pair| consistent(pair, longest)) {
            pairs.entry(occurrence.phrases()).or_default().push(occurrence);
        }

        let mut fallback = BTreeMap::<_, Vec<_>>::new();
        let mut word_counts = BTreeMap::<_, BTreeMap<_, _>>::new();
        for pair in used {
            for (position, &word) in pair.words[0].iter().enumerate() {
                let linked = linked_to(pair, 0, position);
                let Some((&first, &last)) = linked.first().zip(linked.last()) else { continue };
                if last - first < longest.min(3) && pairs.keys().all(|[source, _]| *source != [word]) {
                    let occurrence = Occurrence { pair, spans: [position..position + 1, first..last + 1] };
                    fallback.entry(occurrence.phrases()).or_default().push(occurrence);
                }
            }
            for (side, words) in pair.words.iter().enumerate() {
                for (position, &word) in words.iter().enumerate() {
                    for given in givens(pair, side, position) {
                        let counts = word_counts.entry((side, given)).or_default();
                        *counts.entry(word).or_default() += f64::from(pair.weight);
                    }
                }
            }
        }

        let mut marginals = BTreeMap::<_, Marginal>::new();
        for (side, pairs) in [(0, &pairs), (0, &fallback), (1, &pairs)] {
            for (phrases, occurrences) in pairs {
                let marginal = marginals.entry((side, phrases[side].clone())).or_default();
                marginal.count += count(occurrences);
                marginal.partners += 1.0;
            }
        }
        let seen = |times| pairs.values().filter(|occurrences| occurrences.len() == times).count() as f64;
        let discount = ((seen(1) + 1.0) / (seen(1) + 2.0 * seen(2) + 2.0)).clamp(0.1, 0.95);
        Self { consistent: pairs, fallback, marginals, discount, word_counts }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&Phrases, &Vec<Occurrence<'a>>)> {
        self.consistent.iter().chain(&self.fallback)
    }

    /// Fallback pairs add nothing to the target's totals, so they borrow those of a target with several
    /// partners and otherwise stand alone.
    pub fn marginals(&self, phrases: &Phrases) -> [Marginal; 2] {
        let [source, target] = [0, 1].map(|side| self.marginals.get(&(side, phrases[side].clone())).copied());
        let target = match self.fallback.get(phrases).map(|occurrences| count(occurrences)) {
            None => target.unwrap(),
            Some(own) => match target.filter(|target| target.partners > 1.0) {
                Some(target) => Marginal { count: target.count.max(own), ..target },
                None => Marginal { count: own, partners: 1.0 },
            },
        };
        [source.unwrap(), target]
    }

    /// Of the source given the target, and the reverse.
    pub fn log_probabilities(&self, phrases: &Phrases, count: f64) -> [f64; 2] {
        let [source, target] = self.marginals(phrases);
        [(source, target), (target, source)].map(|(predicted, given)| {
            let kept = (count - self.discount * count.min(1.0)) / given.count;
            let spare = self.discount * given.partners.min(given.count) / given.count;
            (kept + spare * (predicted.partners / self.consistent.len().max(1) as f64).min(1.0)).ln()
        })
    }

    /// In the same order.
    pub fn log_lexical_weights(&self, occurrence: &Occurrence) -> [f64; 2] {
        [0, 1].map(|side| {
            let word_weight = |position: usize| {
                let givens = givens(occurrence.pair, side, position);
                let probability = |&given| {
                    let counts = &self.word_counts[&(side, given)];
                    counts[&occurrence.pair.words[side][position]] / counts.values().sum::<f64>()
                };
                givens.iter().map(probability).sum::<f64>() / givens.len() as f64
            };
            occurrence.spans[side].clone().map(word_weight).product::<f64>().ln()
        })
    }
}
