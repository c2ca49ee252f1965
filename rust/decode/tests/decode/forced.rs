//! Forced decoding against an enumeration of all ways to explain a translation.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Progress, WordId};
use ssmt_decode::{Decoder, ExtraOption, Input, Model, NextWord, Prefix, Settings, WIDEST_BEAM};

/// The covered source words, and the end of the last one that was covered.
type State = (Vec<bool>, usize);

struct Case {
    /// Each source word's only translation.
    phrases: Vec<Vec<WordId>>,
    prefix: Prefix,
}

impl Case {
    fn random(seed: u64) -> Self {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let (sources, targets) = (rng.random_range(1..5), rng.random_range(0..5));
        let mut words = |count| Vec::from_iter((0..count).map(|_| rng.random_range(0..3)));
        let (phrases, words) = ((0..sources).map(|at| words(1 + at % 2)).collect(), words(targets));
        let mut chances = |count| Vec::from_iter((0..count).map(|_| rng.random_range(0.01_f32..0.6)));
        let lexical = (0..targets).map(|_| chances(sources)).collect();
        let (inserted, skipped) = (chances(targets), chances(sources));
        Self {
            phrases,
            prefix: Prefix { words, lexical, inserted, skipped, is_dispensable: vec![false; sources] },
        }
    }

    fn input(&self) -> Input {
        let option = |(at, words): (usize, &Vec<WordId>)| ExtraOption {
            span: at..at + 1,
            words: Some(words.clone()),
            ..ExtraOption::default()
        };
        let (words, extras) =
            (vec![0; self.phrases.len()], self.phrases.iter().enumerate().map(option).collect());
        Input { copies: words.clone(), words, extras, ..Input::default() }
    }

    fn jump(&self, (covered, from): &State, to: usize) -> f64 {
        let odds = |to: usize| match to < *from {
            true => (-1.5 - 0.1 * (to + 1..*from).filter(|&at| !covered[at]).count() as f64).exp(),
            false => (*from..to)
                .filter(|&at| !covered[at])
                .map(|at| f64::from(self.prefix.skipped[at]).powf(0.3))
                .product(),
        };
        let open = || (0..covered.len()).filter(|&at| !covered[at]);
        odds(to) / (open().map(odds).sum::<f64>() + if open().any(|at| at >= *from) { 0.0 } else { 0.3 })
    }

    /// Adds the probability of each path to its last state, or else to the word by which it overhangs.
    fn paths(&self, at: usize, state: State, chance: f64, sums: &mut (BTreeMap<State, f64>, [f64; 3])) {
        let Prefix { words, lexical, inserted, .. } = &self.prefix;
        if at == words.len() {
            *sums.0.entry(state.clone()).or_default() += chance;
        } else {
            let again = state.1.checked_sub(1).map_or(0.0, |last| 0.1 * f64::from(lexical[at][last]));
            self.paths(at + 1, state.clone(), chance * (f64::from(inserted[at]) + again), sums);
        }
        for to in (0..self.phrases.len()).filter(|&to| !state.0[to]) {
            let (mut next, chance, phrase) =
                ((state.0.clone(), to + 1), chance * self.jump(&state, to), &self.phrases[to]);
            next.0[to] = true;
            if at < words.len() {
                self.paths(at + 1, next.clone(), chance * f64::from(lexical[at][to]), sums);
            }
            if words[at..].starts_with(phrase) {
                self.paths(at + phrase.len(), next, chance, sums);
            } else if phrase.starts_with(&words[at..]) {
                sums.1[phrase[words.len() - at] as usize] += chance;
            }
        }
    }
}

#[test]
fn the_widest_beam_finds_the_likeliest_coverage_and_next_word() {
    let (weights, progress) = (vec![0.0; Model::default().feature_names().len()], &Progress::default());
    let decoder =
        Decoder::new(Model::default(), &weights, Settings { beam: WIDEST_BEAM, ..Settings::default() })
            .unwrap();
    for seed in 0..400 {
        let (case, mut sums) = (Case::random(seed), Default::default());
        case.paths(0, (vec![false; case.phrases.len()], 0), 1.0, &mut sums);
        let whole = |((covered, _), chance): (&State, &f64)| {
            let passed = covered.iter().zip(&case.prefix.skipped).filter(|word| !word.0);
            (covered.clone(), chance * passed.map(|word| f64::from(*word.1)).product::<f64>())
        };
        let (expected, _) = sums.0.iter().map(whole).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        let links = decoder.workspace().align(&case.input(), &case.prefix, progress).unwrap();
        let covered: Vec<_> =
            (0..expected.len() as u32).map(|at| links.iter().any(|link| link[0] == at)).collect();
        assert_eq!(covered, expected, "seed {seed}");

        let next = NextWord { weight: &|_| 1.0, insertions: &[], is_optional: false };
        let found =
            decoder.workspace().complete(&case.input(), (&case.prefix, &next), None, 1, progress).unwrap();
        let rest = found[0].words.strip_prefix(&case.prefix.words[..]).expect("the prefix is kept");
        let best = sums.1.into_iter().fold(0.0, f64::max);
        assert!(sums.1[rest[0] as usize] > 0.9999 * best, "seed {seed}");
    }
}
