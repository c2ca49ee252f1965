//! The words near a marker that confirm or cancel it, as `aucun` confirms `ne`, and `que` or `importe` cancels it.
//!
//! They are the features of a sparse logistic regression, which starts from the strength of the markers alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::candidates::FEWEST_SENTENCES;
use crate::growing::MARKED;

/// A neighbour lies within this many words of a marker.
const WINDOW: usize = 5;
const SWEEPS: usize = 3;
/// The gain in log-likelihood that a neighbour must bring.
const PENALTY: f32 = 4.0;
/// The precision of the Gaussian prior on each weight.
const PRIOR: f32 = 0.25;
const NEWTON_STEPS: usize = 3;
/// No probability is taken to be nearer to 0 or 1 than this.
const MARGIN: f32 = 0.01;

/// What the words before a marker, and those after one, add to the log-odds of a marker in the translation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Neighbours([BTreeMap<String, f32>; 2]);

/// A sentence with a marker.
pub struct Example<'a> {
    pub words: Vec<&'a str>,
    /// The strength of each word, and that of the sentence.
    pub strengths: Vec<f32>,
    pub strength: f32,
    /// Whether its translation has a marker.
    pub label: bool,
}

impl Neighbours {
    pub fn learn(examples: &[Example]) -> Self {
        let mut examples_with: BTreeMap<(usize, &str), Vec<usize>> = BTreeMap::new();
        for (number, example) in examples.iter().enumerate() {
            near(&example.words, &example.strengths)
                .into_iter()
                .for_each(|word| examples_with.entry(word).or_default().push(number));
        }
        let frequent = examples_with.into_iter().filter(|(_, examples)| examples.len() >= FEWEST_SENTENCES);
        let mut features: Vec<_> = frequent.map(|(word, examples)| (word, examples, 0.0)).collect();
        features.sort_by_key(|feature| std::cmp::Reverse(feature.1.len()));
        let mut log_odds: Vec<_> = examples.iter().map(|example| logit(example.strength)).collect();
        for _ in 0..SWEEPS {
            for (_, own, weight) in &mut features {
                let new = best_weight(own.iter().map(|&at| (log_odds[at] - *weight, examples[at].label)));
                own.iter().for_each(|&at| log_odds[at] += new - *weight);
                *weight = new;
            }
        }
        let mut learned = Self::default();
        for ((side, word), _, weight) in features.into_iter().filter(|feature| feature.2 != 0.0) {
            learned.0[side].insert(word.into(), weight);
        }
        learned
    }

    /// A sentence's `strength` in view of the words near its markers. `strengths` are those of its words.
    pub fn adjusted(&self, words: &[impl AsRef<str>], strengths: &[f32], strength: f32) -> f32 {
        let weights = near(words, strengths).into_iter().filter_map(|(side, word)| self.0[side].get(word));
        sigmoid(logit(strength) + weights.sum::<f32>())
    }
}

/// The distinct words before a marker, with a 0, and those after one, with a 1. A marker counts as before itself.
fn near<'a>(words: &'a [impl AsRef<str>], strengths: &[f32]) -> Vec<(usize, &'a str)> {
    let mut found = Vec::new();
    for marker in (0..words.len()).filter(|&at| strengths[at] >= MARKED) {
        let window = marker.saturating_sub(WINDOW)..words.len().min(marker + WINDOW + 1);
        found.extend(window.map(|at| (usize::from(at > marker), words[at].as_ref())));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// A feature's likeliest weight, or zero if it gains too little. Each example has its log-odds without it, and a label.
fn best_weight(examples: impl Iterator<Item = (f32, bool)> + Clone) -> f32 {
    let mut weight = 0.0;
    for step in 0..NEWTON_STEPS {
        let (slope, curvature) =
            examples.clone().fold((-PRIOR * weight, PRIOR), |(slope, curvature), (log_odds, label)| {
                let probability = sigmoid(log_odds + weight);
                (slope + f32::from(label) - probability, curvature + probability * (1.0 - probability))
            });
        // The first step shows the gain roughly, and most words have next to none.
        if step == 0 && slope * slope / curvature < PENALTY {
            return 0.0;
        }
        weight += (slope / curvature).clamp(-1.5, 1.5);
    }
    let likelihood = |log_odds: f32, label: bool| sigmoid(if label { log_odds } else { -log_odds }).ln();
    let gain: f32 = examples
        .map(|(log_odds, label)| likelihood(log_odds + weight, label) - likelihood(log_odds, label))
        .sum();
    if gain > PENALTY { weight } else { 0.0 }
}

fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn logit(probability: f32) -> f32 {
    let probability = probability.clamp(MARGIN, 1.0 - MARGIN);
    (probability / (1.0 - probability)).ln()
}
