//! IBM model 4's incremental search against the model's probability, computed in full.

#![allow(dead_code, reason = "the modules are included whole")]

#[path = "../src/ibm4/cepts.rs"]
mod cepts;
#[path = "../src/ibm4/factor.rs"]
mod factor;
#[path = "../src/ibm4/insertion.rs"]
mod insertion;
#[path = "../src/matrix.rs"]
mod matrix;
#[path = "../src/ibm4/search.rs"]
mod search;

use std::collections::{BTreeSet, HashMap};

use cepts::{Cepts, Change};
use factor::{FERTILITIES, Factor, NULL, SURPLUS};
use matrix::Matrix;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use search::{MIN_GAIN, Search, ratio};
use ssmt_base::Ragged;

/// Random tables for one pair. Every word is a class of its own.
struct Model {
    given: usize,
    emitted: usize,
    p1: f32,
    values: Vec<f32>,
}

/// A table's name and a place in it.
type Key = (char, usize, usize, isize);

fn key(factor: Factor) -> Option<Key> {
    match factor {
        Factor::Translation { word, cept } => Some(('t', word, cept, 0)),
        Factor::Fertility { cept, size } => Some(('n', cept, size, 0)),
        Factor::Head { word, previous, jump } => Some(('h', word, previous, jump)),
        Factor::NonHead { word, jump } => Some(('d', word, 0, jump as isize)),
        Factor::Surplus | Factor::Insertion { .. } => None,
    }
}

fn words_of(links: &[usize], cept: usize) -> Vec<usize> {
    (0..links.len()).filter(|&word| links[word] == cept).collect()
}

impl Model {
    fn random(rng: &mut Pcg64, most_given: usize, most_emitted: usize) -> Self {
        Self {
            given: rng.random_range(1..=most_given),
            emitted: rng.random_range(1..=most_emitted),
            p1: rng.random_range(0.05..0.5),
            values: (0..10_007).map(|_| rng.random_range(-3.0_f32..0.0).exp()).collect(),
        }
    }

    fn value(&self, (table, a, b, jump): Key) -> f32 {
        let place = ((table as usize * 37 + a) * 41 + b) * 43 + (jump + 20) as usize;
        self.values[place % self.values.len()]
    }

    fn factor(&self, factor: Factor) -> f32 {
        match factor {
            Factor::Insertion { earlier } => insertion::factor(self.p1, self.emitted, earlier),
            _ => key(factor).map_or(SURPLUS, |key| self.value(key)),
        }
    }

    /// The fertilities and distortions of an alignment, with positions from one as in the literature.
    fn placements(&self, links: &[usize]) -> Vec<Key> {
        let (mut keys, mut previous, mut centre) = (Vec::new(), NULL, 0.0);
        for cept in 1..=self.given {
            let words = words_of(links, cept);
            keys.push(('n', cept, words.len().min(FERTILITIES - 1), 0));
            if let Some(&head) = words.first() {
                keys.push(('h', head, previous, head as isize + 1 - centre as isize));
                keys.extend(words.windows(2).map(|pair| ('d', pair[1], 0, (pair[1] - pair[0]) as isize)));
                centre =
                    (words.iter().map(|&word| word as f64 + 1.0).sum::<f64>() / words.len() as f64).ceil();
                previous = cept;
            }
        }
        keys
    }

    fn probability(&self, links: &[usize]) -> f64 {
        let factorial = |n: usize| (1..=n).map(|n| n as f64).product::<f64>();
        let (length, nulls, p1) = (self.emitted, words_of(links, NULL).len(), f64::from(self.p1));
        // Nulls past half of the sentence have no place in the binomial, and pay a surplus instead.
        let fitting = nulls.min(length / 2);
        let ways = factorial(length - nulls) / factorial(length - 2 * fitting) / factorial(nulls);
        let empty_word = ways * (1.0 - p1).powi(length as i32 - 2 * nulls as i32) * p1.powi(nulls as i32);
        let null_places = factorial(nulls) / (length as f64).powi(nulls as i32);
        let beyond = |cept| words_of(links, cept).len().saturating_sub(FERTILITIES - 1);
        let surplus = nulls - fitting + (1..=self.given).map(beyond).sum::<usize>();
        let translations = links.iter().enumerate().map(|(word, &cept)| ('t', word, cept, 0));
        let tables: f64 =
            translations.chain(self.placements(links)).map(|key| f64::from(self.value(key))).product();
        empty_word * null_places * f64::from(SURPLUS).powi(surplus as i32) * tables
    }

    /// For each word, some of the cepts or all, in a random order.
    fn candidates(&self, rng: &mut Pcg64) -> Ragged<usize> {
        let fewest = if rng.random() { 1 } else { self.given + 1 };
        let row = |_| {
            let mut cepts: Vec<_> = (0..=self.given).collect();
            cepts.shuffle(rng);
            cepts.truncate(rng.random_range(fewest..=self.given + 1));
            cepts
        };
        (0..self.emitted).map(row).collect()
    }
}

/// Every move and swap, with the alignment that it makes.
fn changes(links: &[usize], given: usize) -> Vec<(Change, Vec<usize>)> {
    let mut all = Vec::new();
    for word in 0..links.len() {
        for cept in (0..=given).filter(|&cept| cept != links[word]) {
            let mut moved = links.to_vec();
            moved[word] = cept;
            all.push((Change::Move { word, cept }, moved));
        }
        for other in (0..word).filter(|&other| links[other] != links[word]) {
            let mut swapped = links.to_vec();
            swapped.swap(word, other);
            all.push((Change::Swap([word, other]), swapped));
        }
    }
    all
}

/// Climbs on random models, and hands over each result with its neighbourhood, which includes it.
fn for_each_climb(mut check: impl FnMut(&Model, &mut Search, &[(Vec<usize>, f64)])) {
    let (mut rng, mut search) = (Pcg64::seed_from_u64(2), Search::default());
    for _ in 0..300 {
        let model = Model::random(&mut rng, 6, 9);
        let candidates = model.candidates(&mut rng);
        search.start(model.given, &candidates);
        let start = model.probability(search.best.links());
        search.climb(&candidates, &|factor| model.factor(factor));
        let best = search.best.links().to_vec();
        assert!(model.probability(&best) >= start);
        let is_allowed =
            |links: &Vec<usize>| candidates.iter().zip(links).all(|(row, cept)| row.contains(cept));
        assert!(is_allowed(&best));
        let near = changes(&best, model.given).into_iter().map(|(_, links)| links).filter(is_allowed);
        let near: BTreeSet<_> = near.chain([best]).collect();
        let scored: Vec<_> =
            near.into_iter().map(|links| (links.clone(), model.probability(&links))).collect();
        check(&model, &mut search, &scored);
    }
}

#[test]
fn ratios_of_moves_and_swaps_agree_with_full_probabilities() {
    let (mut rng, mut cepts) = (Pcg64::seed_from_u64(1), Cepts::default());
    for _ in 0..150 {
        let model = Model::random(&mut rng, 7, 16);
        cepts.reset(model.given, (0..model.emitted).map(|_| rng.random_range(0..=model.given)));
        // A random walk, so that what `apply` keeps up is checked too.
        for _ in 0..6 {
            let (before, all) = (model.probability(cepts.links()), changes(cepts.links(), model.given));
            for (change, links) in &all {
                let found = ratio(&cepts, *change, &|factor| model.factor(factor));
                let expected = model.probability(links) / before;
                assert!((found / expected - 1.0).abs() < 1e-5, "{change:?} of {:?}", cepts.links());
            }
            let (change, links) = &all[rng.random_range(0..all.len())];
            cepts.apply(*change);
            assert_eq!(cepts.links(), links);
        }
    }
}

#[test]
fn the_climb_ends_at_a_local_optimum() {
    for_each_climb(|model, search, near| {
        let best = model.probability(search.best.links());
        assert!(near.iter().all(|&(_, probability)| probability <= best * (MIN_GAIN + 1e-6)));
    });
}

#[test]
fn posteriors_agree_with_an_enumeration_of_the_neighbourhood() {
    for_each_climb(|model, search, near| {
        let mut posteriors = Matrix::default();
        posteriors.reset(model.emitted, model.given);
        search.fill_posteriors(&mut posteriors);
        let best = search.best.links();
        for word in 0..model.emitted {
            let mut sums = vec![0.0; model.given + 1];
            for (links, probability) in
                near.iter().filter(|(links, _)| links == best || links[word] != best[word])
            {
                sums[links[word]] += probability;
            }
            let total: f64 = sums.iter().sum();
            for (&found, sum) in posteriors.row(word).iter().zip(&sums[1..]) {
                assert!((f64::from(found) - sum / total).abs() < 1e-5);
            }
        }
    });
}

#[test]
fn counts_agree_with_an_enumeration_of_the_neighbourhood() {
    for_each_climb(|model, search, near| {
        let total: f64 = near.iter().map(|(_, probability)| probability).sum();
        let mut errors: HashMap<Key, f64> = HashMap::new();
        for (links, probability) in near {
            for key in model.placements(links) {
                *errors.entry(key).or_default() += probability / total;
            }
        }
        search.count(0.0, |factor, count| {
            if let Some(key) = key(factor).filter(|key| key.0 != 't') {
                *errors.entry(key).or_default() -= f64::from(count);
            }
        });
        assert!(errors.values().all(|error| error.abs() < 1e-5), "{errors:?}");
    });
}
