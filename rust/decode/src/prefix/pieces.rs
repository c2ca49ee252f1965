//! A sentence's translation options as probabilities, which can be summed over the ways to explain a prefix.

use std::ops::Range;

use ssmt_phrase::Orientation;

use crate::decoder::Decoder;
use crate::options::Options;

/// Scores are multiplied by this before the softmax, in units of the stateful features' weight.
const SHARPNESS: f32 = 0.6;
/// The log odds of using a phrase of several words, and what they gain for each unit by which it outscores its words.
const PHRASE_ODDS: [f32; 2] = [-0.5, 0.3];

/// A translation option with at least one word.
pub struct Piece {
    pub span: Range<usize>,
    pub option: u32,
    /// That of the option, given the start of its span.
    pub probability: f64,
}

/// What scores are divided by, so that scaling the weights changes nothing.
pub fn unit(decoder: &Decoder) -> f32 {
    let total: f32 = decoder.stateful().map(|(_, weight)| weight.abs()).sum();
    if total > 0.0 { total } else { 1.0 }
}

/// Sorted by the start of their spans.
pub fn pieces(decoder: &Decoder, options: &Options) -> Vec<Piece> {
    let (length, unit, mut pieces) = (options.next_walls.len(), unit(decoder), Vec::new());
    let score = |option: u32| options.store.all[option as usize].ranks[Orientation::Monotone as usize] / unit;
    let alone = |start: usize| {
        let spans = options.starting_at(start).iter().filter(|span| span.end == start + 1);
        spans.flat_map(|span| span.options.clone()).map(score).reduce(f32::max)
    };
    let alone: Vec<_> = (0..length).map(alone).collect();
    for start in 0..length {
        for spans in options.starting_at(start).chunk_by(|a, b| a.end == b.end) {
            let (span, all) = (start..spans[0].end, spans.iter().flat_map(|span| span.options.clone()));
            let best = all.clone().map(score).fold(f32::NEG_INFINITY, f32::max);
            let share = match alone[span.clone()].iter().copied().sum::<Option<f32>>() {
                Some(apart) if span.len() > 1 => {
                    1.0 / (1.0 + (-PHRASE_ODDS[0] - PHRASE_ODDS[1] * (best - apart)).exp())
                }
                _ => 1.0,
            };
            let odds = |option| f64::from(SHARPNESS * (score(option) - best)).exp();
            let scale = f64::from(share) / all.clone().map(odds).sum::<f64>();
            let worded = all.filter(|&option| !options.store.words(option).is_empty());
            pieces.extend(worded.map(|option| Piece {
                span: span.clone(),
                option,
                probability: scale * odds(option),
            }));
        }
    }
    pieces
}
