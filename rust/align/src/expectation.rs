//! The E-step for one sentence pair: from link posteriors to the increments of the expected counts.

use fearless_simd::prelude::*;
use ssmt_base::Link;

use crate::accumulator::{Events, JumpEvent, TokenEvent};
use crate::corpus_size::ByCorpusSize;
use crate::counts::{PairCount, WordCount};
use crate::inference::Inference;
use crate::jumps::bucket;
use crate::matrix::Matrix;
use crate::parameters::Parameters;
use crate::profile::Profile;
use crate::settings::Sides;

/// Smaller posteriors are not counted, to keep the table small. Stems can bring a dropped word pair back.
const MIN_COUNT: f32 = 0.006;
/// A joint count is the product of the two directions' posteriors (Liang, Taskar and Klein 2006), mixed
/// with this share of their mean so that a word can keep a second link.
const MEAN_SHARE: ByCorpusSize = ByCorpusSize(0.1, 0.24);

#[derive(Clone, Copy)]
pub struct Expectation<'a> {
    pub parameters: &'a Parameters,
    pub sides: Sides,
    /// See [`crate::schedule::Pass::is_tentative`].
    pub is_tentative: bool,
    /// Whether the forced links are the complete gold alignment, so that nothing is inferred.
    pub is_labelled: bool,
}

impl Expectation<'_> {
    #[inline(always)]
    pub fn observe<S: Simd>(
        self,
        simd: S,
        (words, forced, weight): ([&[&Profile]; 2], &[Link], f32),
        inference: &mut Inference,
        events: &mut Events,
    ) {
        if self.is_labelled {
            inference.set_from_gold(self.parameters, self.sides[0], words, forced);
        } else {
            inference.run(simd, self.parameters, self.sides, words, forced);
        }
        if self.parameters.counts.ibm4.is_some() && self.parameters.order.has_jumps() {
            inference.ibm4.count(weight, &mut events.ibm4);
        }
        for side in 0..2 {
            if self.sides.contains(&side) {
                count_tokens(simd, side, words, &inference.posteriors[side], weight, events);
            } else {
                let count = WordCount { occurrences: weight, null: 0.0 };
                events.tokens[side]
                    .extend(words[side].iter().map(|word| TokenEvent { word: word.form.ids[0], count }));
            }
        }
        let (links, side) = match self.sides {
            &[side] => (&inference.posteriors[side], side),
            _ => {
                let share = MEAN_SHARE.at(self.parameters.lexicon.overall[0].occurrences);
                let agreed = inference.merged(
                    simd,
                    #[inline(always)]
                    |a, b| {
                        let product = if self.is_tentative { (a * b).sqrt() } else { a * b };
                        product * (1.0 - share) + (a + b) * (share / 2.0)
                    },
                );
                (agreed, 0)
            }
        };
        for (row, word) in words[side].iter().enumerate() {
            links.above(
                simd,
                row,
                MIN_COUNT,
                #[inline(always)]
                |column, posterior| {
                    let mut ids = [word.form.ids[0], words[1 - side][column].form.ids[0]];
                    ids.swap(0, side);
                    // A weight above one stands for that many occurrences, and one below for a part of one.
                    let sum = posterior * weight;
                    let squares = sum * sum.min(posterior);
                    events.links_of(ids[0]).push(PairCount { words: ids, sum, squares });
                },
            );
        }
    }
}

/// Counts the emitted words, their nulls, and the jumps between their likeliest links.
#[inline(always)]
fn count_tokens<S: Simd>(
    simd: S,
    side: usize,
    words: [&[&Profile]; 2],
    posteriors: &Matrix,
    weight: f32,
    events: &mut Events,
) {
    let mut previous: Option<(usize, f32)> = None;
    for (row, word) in words[side].iter().enumerate() {
        let (sum, to, certainty) = posteriors.summary(simd, row);
        let (word, null) = (word.form.ids[0], (1.0 - sum).max(0.0));
        events.tokens[side]
            .push(TokenEvent { word, count: WordCount { occurrences: weight, null: null * weight } });
        if certainty > null
            && let Some((from, earlier)) = previous.replace((to, certainty))
        {
            let words = [words[1 - side][from].form.ids[0], word];
            let (bucket, count) = (bucket(from, to) as u32, earlier * certainty * weight);
            events.jumps[side].push(JumpEvent { words, bucket, count });
        }
    }
}
