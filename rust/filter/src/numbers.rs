//! Finds changed numbers, and learns which words stand for a number.

use rustc_hash::{FxHashMap, FxHashSet};
use ssmt_quantity::unmatched_numbers;

use crate::conversion::learn_factor;
use crate::sentence::Sentence;

// A word stands for a number if it is seen this often where the number is missing, in this share of such lines, and
// this many times as often there as elsewhere.
const FEWEST_SIGHTINGS: u32 = 3;
const LEAST_SHARE: f32 = 0.4;
const LEAST_LIFT: f32 = 10.0;

pub struct Numbers {
    /// For the numbers of each side, the hashes of the other side's words that may stand for them.
    words: [FxHashMap<String, Vec<u64>>; 2],
    pub(crate) factor: Option<f64>,
}

pub fn unmatched(pair: &[Sentence; 2], factor: Option<f64>) -> [Vec<String>; 2] {
    unmatched_numbers([pair[0].line, pair[1].line], factor)
}

fn distinct_words(sentence: &Sentence) -> FxHashSet<u64> {
    sentence.own_words().map(|word| word.hash).collect()
}

impl Numbers {
    pub fn learn(pairs: &[[Sentence; 2]]) -> Self {
        let factor = learn_factor(pairs);
        let unmatched: Vec<_> = pairs.iter().map(|pair| unmatched(pair, factor)).collect();
        let words = [0, 1].map(|side| {
            let mut lines_with = FxHashMap::<u64, u32>::default();
            let mut numbers = FxHashMap::<&str, (u32, FxHashMap<u64, u32>)>::default();
            for (pair, unmatched) in pairs.iter().zip(&unmatched) {
                let words = distinct_words(&pair[1 - side]);
                words.iter().for_each(|&word| *lines_with.entry(word).or_default() += 1);
                // A pair with unmatched numbers on both sides may be one of those to be found.
                if let ([number], []) = (&unmatched[side][..], &unmatched[1 - side][..]) {
                    let (lines, sightings) = numbers.entry(number).or_default();
                    *lines += 1;
                    words.iter().for_each(|&word| *sightings.entry(word).or_default() += 1);
                }
            }
            let words_of = |(number, (lines, sightings)): (&str, (u32, FxHashMap<u64, u32>))| {
                let stands_for_it = |&(word, count): &(u64, u32)| {
                    let usual_share = lines_with[&word] as f32 / pairs.len() as f32;
                    count >= FEWEST_SIGHTINGS
                        && count as f32 / lines as f32 >= LEAST_SHARE.max(LEAST_LIFT * usual_share)
                };
                (
                    number.to_owned(),
                    sightings.into_iter().filter(stands_for_it).map(|(word, _)| word).collect(),
                )
            };
            numbers.into_iter().map(words_of).collect()
        });
        Self { words, factor }
    }

    /// Whether each side has a number that the other lacks. One alone may be written as a word that is not known.
    pub fn is_changed(&self, pair: &[Sentence; 2]) -> bool {
        let is_missing = |side: usize, number: &String| {
            let words = self.words[side].get(number).map_or(&[][..], Vec::as_slice);
            !pair[1 - side].words.iter().any(|word| words.contains(&word.hash))
        };
        unmatched(pair, self.factor)
            .iter()
            .enumerate()
            .all(|(side, numbers)| numbers.iter().any(|number| is_missing(side, number)))
    }
}
