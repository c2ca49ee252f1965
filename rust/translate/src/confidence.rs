//! Quality estimation: a translation's likely chrF, from 0 to 1, without a reference.

use ssmt_decode::COPIED;
use ssmt_text::Token;

use crate::translation::Translation;
use crate::translator::Translator;

/// The length of the n-best list from which the confidence is estimated.
pub const CANDIDATES: usize = 10;
/// The intercept and the weights of a linear regression on dev sets of four domains: `python bench/confidence.py --fit`.
const INTERCEPT: f64 = 0.433;
#[allow(clippy::approx_constant, reason = "the fit is near 1/π by chance")]
const WEIGHTS: [f64; 3] = [0.318, -0.421, 0.078];
/// A word's typical log probability, which is assumed where an imported table lacks the usual phrase scores.
const USUAL_LOG_PROBABILITY: f64 = -1.0;
/// The estimate falls to zero between these mismatches of polarity. Human translations often have the first.
const MISMATCHES: [f32; 2] = [0.2, 0.8];

pub struct Confidence {
    pub estimate: f64,
    /// The best translation's BLEU against its n-best list, its share of copied and guessed words, and its log phrase
    /// probability per word.
    pub predictors: [f64; WEIGHTS.len()],
}

/// The share of the estimate that a translation keeps. One word can reverse the meaning and hardly change the chrF.
fn trust(mismatch: f32) -> f64 {
    let [harmless, certain] = MISMATCHES;
    ((certain - mismatch) / (certain - harmless)).clamp(0.0, 1.0).into()
}

impl Translator {
    /// The confidence in the first translation of a line's n-best list. A blank line cannot be mistranslated.
    pub(crate) fn confidence(&self, line: &str, nbest: &[Translation], names: &[String]) -> Confidence {
        let (best, length) = (&nbest[0], nbest[0].length.max(1) as f64);
        let odds = nbest.iter().map(|other| (other.text.as_str(), (other.score - best.score).exp()));
        let total: f64 = odds.clone().map(|(_, odds)| odds).sum();
        let agreement = self.consensus(&Vec::from_iter(odds.map(|(text, odds)| (text, odds / total))))[0];
        // A glossary or a longer phrase may have translated some of the out-of-vocabulary words.
        let copied = f64::from(best.features[COPIED]).min(self.unknown_words(line) as f64);
        let untranslated = copied + best.guesses.len() as f64;
        // A wrong guess reads well, so it does more harm than a copy. The weakest one can halve the estimate.
        let of_guesses =
            (1.0 + best.guesses.iter().map(|guess| f64::from(guess.2)).fold(1.0, f64::min)) / 2.0;
        let log_probability = ["direct", "inverse"].map(|score| {
            let at = names.iter().position(|name| name.split_once('.') == Some((&self.tables[0].0, score)));
            at.map_or(USUAL_LOG_PROBABILITY * length, |at| best.features[at].into())
        });
        let predictors = [agreement, untranslated / length, log_probability.iter().sum::<f64>() / length];
        let estimate = INTERCEPT + WEIGHTS.iter().zip(predictors).map(|(weight, x)| weight * x).sum::<f64>();
        Confidence {
            estimate: if line.trim().is_empty() {
                1.0
            } else {
                estimate.clamp(0.0, 1.0) * trust(best.mismatch) * of_guesses
            },
            predictors,
        }
    }

    /// Counts the out-of-vocabulary words, except numbers and names, which are right when they are copied.
    fn unknown_words(&self, line: &str) -> usize {
        let (input, tokens) = self.input(line, &self.target_words);
        let is_unknown = |(at, token): &(usize, &Token)| {
            let text = &line[token.bytes.clone()];
            // The first word has a capital whether or not it is a name.
            let is_common_word =
                text.starts_with(char::is_alphabetic) && (*at == 0 || text == text.to_lowercase());
            is_common_word && !token.protected && !self.translates(input.words[*at])
        };
        tokens.iter().enumerate().filter(is_unknown).count()
    }
}
