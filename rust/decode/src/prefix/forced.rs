//! Forced decoding: a beam search over stacks of hypotheses that explain equally many words of the prefix.
//!
//! Any prefix has an explanation, since a word may translate any source word, or none.

use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, WordId};
use ssmt_phrase::{EMPTY_HASH, extend_hash};

use super::Prefix;
use super::pieces::{Piece, pieces};
use crate::decoder::Decoder;
use crate::derivation::Derivation;
use crate::options::Options;

/// A jump reaches this many uncovered words on each side.
const REACH: usize = 12;
/// The log odds of a jump back, and what it loses for each uncovered word that it passes.
const BACK: [f32; 2] = [-1.5, -0.1];
/// The weights of the context model's score for a jump, and of the words that a forward jump passes.
const JUMP_WEIGHTS: [f32; 2] = [0.3, 0.3];
/// The probability that a source word is translated by one more word.
const FERTILITY: f64 = 0.1;
/// Once only words behind are left, these are the odds that the translation does without them.
const ENDING_ODDS: f64 = 0.3;

/// How a hypothesis explains its last words.
#[derive(Clone, Copy)]
pub enum Step {
    /// The index of a piece.
    Phrase(usize),
    /// A word that translates the source word at this position.
    Word(WordId, usize),
    Inserted(WordId),
}

#[derive(Clone, Copy)]
pub struct Arrival {
    pub parent: usize,
    pub step: Step,
    pub log_probability: f64,
}

pub struct Hypothesis {
    /// The likeliest of the recombined steps, with the summed probability of them all. The empty hypothesis has none.
    arrival: Option<Arrival>,
    covered: Vec<bool>,
    /// The exclusive or of a hash of each covered position.
    key: u64,
    last_end: usize,
    /// The probability of going on at each of the uncovered words within reach, sorted by position.
    pub jumps: Vec<(usize, f64)>,
}

pub struct Forced<'a> {
    pub options: &'a Options<'a>,
    pub prefix: &'a Prefix,
    pub pieces: Vec<Piece>,
    pub hypotheses: Vec<Hypothesis>,
    /// The hypotheses that explain the whole prefix.
    pub last: Range<usize>,
    /// The steps by a phrase that goes on after the prefix, each with its next word.
    pub overhanging: Vec<(Arrival, WordId)>,
}

impl Hypothesis {
    pub fn log_probability(&self) -> f64 {
        self.arrival.map_or(0.0, |arrival| arrival.log_probability)
    }

    /// The probability of going on with a piece.
    pub fn chance_of(&self, Piece { span, probability, .. }: &Piece) -> Option<f64> {
        let at = self.jumps.binary_search_by_key(&span.start, |jump| jump.0).ok()?;
        (!self.covered[span.clone()].contains(&true)).then(|| self.jumps[at].1 * probability)
    }
}

impl<'a> Forced<'a> {
    pub fn search(
        decoder: &Decoder,
        options: &'a Options<'a>,
        prefix: &'a Prefix,
        progress: &Progress,
    ) -> Result<Self> {
        let (pieces, length) = (pieces(decoder, options), prefix.words.len());
        let mut by_first_word: FxHashMap<WordId, Vec<usize>> = FxHashMap::default();
        for (index, piece) in pieces.iter().enumerate() {
            by_first_word.entry(options.store.words(piece.option)[0]).or_default().push(index);
        }
        let mut forced =
            Self { options, prefix, pieces, hypotheses: Vec::new(), last: 0..1, overhanging: Vec::new() };
        forced.add(None);
        let mut arrivals = vec![Vec::new(); length + 1];
        for (at, word) in prefix.words.iter().enumerate() {
            forced.expand(at, by_first_word.get(word).map_or(&[], Vec::as_slice), &mut arrivals);
            forced.fill_stack(std::mem::take(&mut arrivals[at + 1]), decoder.settings.beam);
            progress.check()?;
        }
        Ok(forced)
    }

    /// Explains the word at `at` in every way, after each hypothesis of the last stack.
    fn expand(&mut self, at: usize, candidates: &[usize], arrivals: &mut [Vec<Arrival>]) {
        let Prefix { words, lexical, inserted, .. } = self.prefix;
        let words_of = |index: usize| self.options.store.words(self.pieces[index].option);
        let agrees =
            |&index: &usize| words_of(index).iter().zip(&words[at..]).all(|(own, given)| own == given);
        let matching: Vec<_> = candidates.iter().copied().filter(agrees).collect();
        for parent in self.last.clone() {
            let hypothesis = &self.hypotheses[parent];
            let by = |step, chance: f64| Arrival {
                parent,
                step,
                log_probability: hypothesis.log_probability() + chance.ln(),
            };
            for &index in &matching {
                let Some(chance) = hypothesis.chance_of(&self.pieces[index]) else { continue };
                match words_of(index).get(words.len() - at) {
                    Some(&next) => self.overhanging.push((by(Step::Phrase(index), chance), next)),
                    None => arrivals[at + words_of(index).len()].push(by(Step::Phrase(index), chance)),
                }
            }
            let again = hypothesis.last_end.checked_sub(1).map(|last| (last, FERTILITY));
            for (position, chance) in hypothesis.jumps.iter().copied().chain(again) {
                let chance = chance * f64::from(lexical[at][position]);
                arrivals[at + 1].extend((chance > 0.0).then(|| by(Step::Word(words[at], position), chance)));
            }
            arrivals[at + 1]
                .push(by(Step::Inserted(words[at]), f64::from(inserted[at]).max(f64::MIN_POSITIVE)));
        }
    }

    /// The source words that a step covers for the first time, and the end of what was translated last.
    fn reach(&self, Arrival { parent, step, .. }: Arrival) -> (Range<usize>, usize) {
        let parent = &self.hypotheses[parent];
        match step {
            Step::Phrase(index) => (self.pieces[index].span.clone(), self.pieces[index].span.end),
            Step::Word(_, at) if !parent.covered[at] => (at..at + 1, at + 1),
            _ => (0..0, parent.last_end),
        }
    }

    fn coverage_key(&self, arrival: Arrival) -> u64 {
        let hash = |at: usize| extend_hash(extend_hash(EMPTY_HASH, at as u32), 0);
        self.reach(arrival).0.fold(self.hypotheses[arrival.parent].key, |key, at| key ^ hash(at))
    }

    fn fill_stack(&mut self, mut arrivals: Vec<Arrival>, beam: usize) {
        let likelier = |a: &Arrival, b: &Arrival| b.log_probability.total_cmp(&a.log_probability);
        arrivals.sort_by(likelier);
        let (mut kept, mut places) = (Vec::<Arrival>::new(), FxHashMap::default());
        for arrival in arrivals {
            let key = (self.coverage_key(arrival), self.reach(arrival).1);
            if let Some(&at) = places.get(&key) {
                let Arrival { log_probability: sum, .. } = &mut kept[at];
                *sum += (arrival.log_probability - *sum).exp().ln_1p();
            } else if kept.len() < beam {
                places.insert(key, kept.len());
                kept.push(arrival);
            }
        }
        self.last = self.hypotheses.len()..self.hypotheses.len() + kept.len();
        kept.into_iter().for_each(|arrival| _ = self.add(Some(arrival)));
    }

    /// Returns the new hypothesis's index.
    pub fn add(&mut self, arrival: Option<Arrival>) -> usize {
        let (mut covered, key, (span, last_end)) = match arrival {
            Some(by) => (self.hypotheses[by.parent].covered.clone(), self.coverage_key(by), self.reach(by)),
            None => (vec![false; self.options.next_walls.len()], 0, (0..0, 0)),
        };
        covered[span].fill(true);
        let jumps = self.jumps(&covered, last_end);
        self.hypotheses.push(Hypothesis { arrival, covered, key, last_end, jumps });
        self.hypotheses.len() - 1
    }

    fn jumps(&self, covered: &[bool], from: usize) -> Vec<(usize, f64)> {
        let back = (0..from).rev().filter(|&at| !covered[at]).take(REACH).zip(0..);
        let mut jumps: Vec<_> = back.map(|(at, passed)| (at, BACK[0] + BACK[1] * passed as f32)).collect();
        jumps.reverse();
        let mut passed = 0.0;
        for at in (from..covered.len()).filter(|&at| !covered[at]).take(REACH) {
            jumps.push((at, passed));
            passed += JUMP_WEIGHTS[1] * self.prefix.skipped[at].ln();
        }
        let odds = |(at, score): (usize, f32)| {
            let of_context =
                self.options.sentence.as_ref().map(|scores| scores.encoded.jump(from as u32, at as u32));
            (at, f64::from(score + JUMP_WEIGHTS[0] * of_context.unwrap_or(0.0)).exp())
        };
        let mut jumps: Vec<_> = jumps.into_iter().map(odds).collect();
        let total = jumps.iter().map(|jump| jump.1).sum::<f64>()
            + if covered[from..].contains(&false) { 0.0 } else { ENDING_ODDS };
        jumps.iter_mut().for_each(|jump| jump.1 /= total);
        jumps
    }

    /// The likeliest hypothesis if the translation ends with the prefix.
    pub fn best_whole(&self) -> usize {
        let score = |&node: &usize| {
            let hypothesis = &self.hypotheses[node];
            let passed = hypothesis.covered.iter().zip(&self.prefix.skipped).filter(|word| !word.0);
            hypothesis.log_probability() + passed.map(|(_, chance)| f64::from(chance.ln())).sum::<f64>()
        };
        self.last.clone().max_by(|a, b| score(a).total_cmp(&score(b))).expect("any word can be inserted")
    }

    /// The source words that are still to be translated after a hypothesis.
    pub fn left(&self, node: usize) -> Vec<usize> {
        let Hypothesis { covered, last_end, .. } = &self.hypotheses[node];
        (0..covered.len())
            .filter(|&at| !covered[at] && (at >= *last_end || !self.prefix.is_dispensable[at]))
            .collect()
    }

    /// It has no features and no score.
    pub fn derivation(&self, node: usize) -> Derivation {
        let before = |arrival: &Arrival| self.hypotheses[arrival.parent].arrival;
        let path: Vec<_> = std::iter::successors(self.hypotheses[node].arrival, before).collect();
        let (mut found, store) = (Derivation::default(), &self.options.store);
        for Arrival { step, .. } in path.into_iter().rev() {
            let written = found.words.len() as u32;
            match step {
                Step::Phrase(index) => {
                    let (Piece { span, option, .. }, first) = (&self.pieces[index], found.links.len());
                    store.write_links(*option, span.start as u32..span.end as u32, &mut found.links);
                    found.links[first..].iter_mut().for_each(|link| link[1] += written);
                    found.words.extend(store.words(*option));
                    found.related.extend(store.origin(*option).and_then(|origin| origin.related()));
                    if store.origin(*option).is_some_and(|origin| origin.is_copy()) {
                        found.copies.extend_from_slice(&found.links[first..]);
                    }
                }
                Step::Word(word, at) => {
                    found.links.push([at as u32, written]);
                    found.words.push(word);
                }
                Step::Inserted(word) => found.words.push(word),
            }
        }
        found
    }
}
