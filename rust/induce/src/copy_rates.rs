//! Estimates from its neighbours how likely a word is to be copied: names follow titles, and other names.

use ssmt_base::WordId;

use crate::{Lexicon, is_plain_word};

/// A word with a higher count has enough data to be a group of its own. Rarer ones are the examples.
const FREQUENT: f32 = 30.0;
/// Other neighbours fall into four groups: sentence boundary, out-of-vocabulary, translated and copied.
const GROUPS: usize = 4;
/// Most words are translated, so a group starts with `SMOOTHING` examples at this low copy rate.
const PRIOR_RATE: f32 = 0.1;
const SMOOTHING: f32 = 3.0;

pub struct CopyRates<'a> {
    lexicon: &'a Lexicon<'a>,
    /// For each side and group of neighbours, the copy rate of the words beside them.
    rates: [Vec<f32>; 2],
}

impl<'a> CopyRates<'a> {
    pub fn new(lexicon: &'a Lexicon) -> Self {
        let monolingual = lexicon.monolingual;
        let mut copy_rates = Self { lexicon, rates: Default::default() };
        let is_example =
            |&word: &WordId| lexicon.count(0, word) <= FREQUENT && is_plain_word(&monolingual.words[0][word]);
        copy_rates.rates = [0, 1].map(|side| {
            let mut sums = vec![[SMOOTHING * PRIOR_RATE, SMOOTHING]; GROUPS + monolingual.words[0].len()];
            for word in lexicon.known().filter(is_example) {
                let copied = lexicon.copy_rate(word);
                let weight = (monolingual.occurrences[0].count(word) + 1.0).powf(-0.5);
                for group in copy_rates.neighbours(word, side) {
                    sums[group] = [sums[group][0] + weight * copied, sums[group][1] + weight];
                }
            }
            sums.into_iter().map(|[copied, all]| copied / all).collect()
        });
        copy_rates
    }

    fn neighbours(&self, word: WordId, side: usize) -> impl Iterator<Item = usize> {
        let (lexicon, monolingual) = (self.lexicon, self.lexicon.monolingual);
        monolingual.occurrences[0].places[word as usize].iter().map(move |&[row, at]| {
            match monolingual.texts[0][row as usize].get((at as usize + 2 * side).wrapping_sub(1)) {
                None => 0,
                Some(&other) if lexicon.count(0, other) > FREQUENT => GROUPS + other as usize,
                Some(&other) if !lexicon.knows(other) => 1,
                Some(&other) => 2 + usize::from(lexicon.copy_rate(other) > 0.5),
            }
        })
    }

    /// The mean rate over the word's left neighbours (side 0) or right neighbours (side 1).
    pub fn rate(&self, word: WordId, side: usize) -> f32 {
        let rates = self.neighbours(word, side).map(|group| self.rates[side][group]);
        let (sum, count) = rates.fold((0.0, 0.0), |(sum, count), rate| (sum + rate, count + 1.0));
        if count > 0.0 { sum / count } else { PRIOR_RATE }
    }
}
