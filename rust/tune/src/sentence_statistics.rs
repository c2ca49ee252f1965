//! The counts from which sacreBLEU computes BLEU and chrF, in its order.

use ssmt_base::{Vocabulary, WordId};

use crate::metric::{CHARACTER_ORDERS, ORDERS};
use crate::references::References;

fn ngrams(length: usize, order: usize) -> u32 {
    length.saturating_sub(order) as u32
}

/// The lengths of the hypothesis and of the closest reference, then the matches and the n-grams of each order. Single spaces
/// separate the tokens.
pub fn bleu_statistics(hypothesis: &str, references: &[&str]) -> Vec<u32> {
    let mut words = Vocabulary::default();
    let mut encode = |line: &str| Vec::from_iter(line.split_terminator(' ').map(|word| words.intern(word)));
    let hypothesis = encode(hypothesis);
    let references = References::<ORDERS>::new(&Vec::from_iter(references.iter().map(|line| encode(line))));
    let length = hypothesis.len() as u32;
    let totals = (0..ORDERS).map(|order| ngrams(hypothesis.len(), order));
    [length, references.closest_length(length)]
        .into_iter()
        .chain(references.matches(&hypothesis))
        .chain(totals)
        .collect()
}

/// For each order, the character n-grams of the hypothesis, those of the reference, and their matches. The hypothesis has
/// none of an order that the reference is too short for.
pub fn chrf_statistics(hypothesis: &str, reference: &str) -> Vec<u32> {
    let [hypothesis, reference] =
        [hypothesis, reference].map(|line| Vec::from_iter(line.chars().map(WordId::from)));
    let lengths = [hypothesis.len(), reference.len()];
    let matches = References::<CHARACTER_ORDERS>::new(&[reference]).matches(&hypothesis);
    let of_order = |(order, matches)| {
        let [own, other] = lengths.map(|length| ngrams(length, order));
        [if other > 0 { own } else { 0 }, other, matches]
    };
    matches.into_iter().enumerate().flat_map(of_order).collect()
}
