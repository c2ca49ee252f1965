//! Language models that stand alone: they take lines of text, and give logarithms to base 10.

mod model;
mod selection;
mod training;

pub use model::{TextModel, Totals, WordScore};
pub use selection::DomainSelector;
pub use training::{TrainingSettings, TrainingText};

use ssmt_base::{Ragged, Vocabulary, WordId, Words};
use ssmt_text::{Tokenizer, UnspacedTokens};

/// A task has enough lines to keep the batch scorer full for most of its time.
const LINES_PER_TASK: usize = 512;

/// A new model's tokeniser, with the orthography of its text if that is raw.
fn fitted(tokenizer: Tokenizer, lines: &[&str]) -> Tokenizer {
    if tokenizer.is_unicode_2() {
        Tokenizer::learn([lines, &[]], UnspacedTokens::Characters)
    } else {
        tokenizer
    }
}

fn look_up(lines: &[&str], tokenizer: Tokenizer, vocabulary: &Vocabulary) -> Ragged<WordId> {
    let (mut words, mut sentences) = (Words::default(), Ragged::default());
    for line in lines {
        words.clear();
        tokenizer.source_words(line, &mut words);
        sentences.push(words.iter().map(|word| vocabulary.id(word)));
    }
    sentences
}

fn decimal_sum(scores: &[f32]) -> f64 {
    scores.iter().map(|&score| f64::from(score)).sum::<f64>() / std::f64::consts::LN_10
}
