//! The features of single target words: their length, whether they are punctuation, and their styles.
//!
//! A small language's corpus is often gathered from sources that differ in spelling, dialect or register. Its sentences
//! are clustered by their letter trigrams, and a word gets a score for each cluster, or style. Tuning then favours the
//! styles that the dev set is written in.

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, Vocabulary, WordId};
use ssmt_decode::WordScores;
use ssmt_phrase::{EMPTY_HASH, extend_hash};
use ssmt_text::{folded, read_target};

use crate::translator::Translator;

pub const LETTERS: &str = "letters";
/// The feature `letters` counts in units of about a word's length.
pub const LETTERS_PER_UNIT: f32 = 5.0;
const SPELLING_FEATURES: [(&str, f32); 2] = [(LETTERS, 0.1), ("punctuation", 0.0)];
const STYLES: usize = 16;
const STYLE_SCALE: f32 = 0.3;
const CLUSTERING_PASSES: usize = 6;
/// At most about this many sentences are clustered, which bounds the time.
const MOST_SENTENCES: usize = 30_000;
/// Trigrams are hashed into this many buckets.
const BUCKETS: usize = 1 << 14;
/// A trigram's share in a style is smoothed with this many occurrences.
const SMOOTHING: f32 = 5.0;
/// A trigram is at least this many times as probable in a style as in the whole corpus.
const LEAST_RATIO: f32 = 0.1;

type ByStyle = [f32; STYLES];

fn trigrams(word: &str) -> Vec<usize> {
    let letters =
        Vec::from_iter([0].into_iter().chain(read_target(word).0.chars().map(u32::from)).chain([0]));
    letters
        .windows(3)
        .map(|trigram| trigram.iter().copied().fold(EMPTY_HASH, extend_hash) as usize % BUCKETS)
        .collect()
}

fn sum<'a>(rows: impl Iterator<Item = &'a ByStyle>) -> ByStyle {
    rows.fold([0.0; STYLES], |sum, row| std::array::from_fn(|style| sum[style] + row[style]))
}

/// For each word, the log ratios of its trigrams' probabilities in each style and in all the sentences.
fn log_ratios(sentences: &[&[WordId]], styles: &[usize], trigrams: &Ragged<usize>) -> Vec<ByStyle> {
    let mut counts = vec![[0.0; STYLES]; BUCKETS];
    for (words, &style) in sentences.iter().zip(styles) {
        words
            .iter()
            .flat_map(|&word| &trigrams[word as usize])
            .for_each(|&trigram| counts[trigram][style] += 1.0);
    }
    let sizes = sum(counts.iter()).map(|size| size + 1.0);
    let shares = sizes.map(|size| size / sizes.iter().sum::<f32>());
    for counts in &mut counts {
        let all = counts.iter().sum::<f32>() + SMOOTHING;
        let ratio = |style: usize| (counts[style] / shares[style] + SMOOTHING) / all;
        *counts = std::array::from_fn(|style| (LEAST_RATIO + (1.0 - LEAST_RATIO) * ratio(style)).ln());
    }
    (0..trigrams.len())
        .into_par_iter()
        .map(|word| sum(trigrams[word].iter().map(|&trigram| &counts[trigram])))
        .collect()
}

/// Hard EM. It starts from equal runs of the corpus, since sentences from one source tend to stand together.
fn styles(sentences: &[&[WordId]], words: &Vocabulary, progress: &Progress) -> Result<Vec<ByStyle>> {
    let sample: Vec<_> =
        sentences.iter().copied().step_by(sentences.len().div_ceil(MOST_SENTENCES).max(1)).collect();
    let trigrams: Ragged<usize> = words.iter().map(trigrams).collect();
    let runs: Vec<_> = (0..sample.len()).map(|at| at * STYLES / sample.len()).collect();
    let mut of_words = log_ratios(&sample, &runs, &trigrams);
    for _ in 1..CLUSTERING_PASSES {
        let likeliest = |words: &&[WordId]| {
            let scores = sum(words.iter().map(|&word| &of_words[word as usize]));
            (0..STYLES).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or_default()
        };
        of_words = log_ratios(&sample, &sample.par_iter().map(likeliest).collect::<Vec<_>>(), &trigrams);
        progress.check()?;
    }
    Ok(of_words)
}

fn spelling_scores(word: &str) -> [f32; SPELLING_FEATURES.len()] {
    [folded(word).len() as f32 / LETTERS_PER_UNIT, f32::from(!word.contains(char::is_alphanumeric))]
}

/// Styles are learned from `sentences`, and left out if there are none.
pub fn word_scores(sentences: &[&[WordId]], words: &Vocabulary, progress: &Progress) -> Result<WordScores> {
    let styles = if sentences.is_empty() { Vec::new() } else { styles(sentences, words, progress)? };
    let mut features = Vec::from(SPELLING_FEATURES.map(|(name, weight)| (name.to_string(), weight)));
    features
        .extend((1..=STYLES).filter(|_| !styles.is_empty()).map(|number| (format!("style.{number}"), 0.0)));
    let row = |(at, word)| {
        let of_styles = styles.get(at).into_iter().flatten().map(|ratio: &f32| STYLE_SCALE * ratio);
        spelling_scores(word).into_iter().chain(of_styles)
    };
    Ok(WordScores { features, values: Vec::from_iter(words.iter().enumerate().flat_map(row)).into() })
}

impl Translator {
    /// Replaces the target vocabulary by an extension of it. Its new words belong to no style.
    pub fn extend_target_words(&mut self, words: std::sync::Arc<Vocabulary>) {
        if let Some(scores) = &mut self.word_scores {
            let (mut values, width) = (scores.values.to_vec(), scores.features.len());
            for word in words.iter().skip(self.target_words.len()) {
                values.extend(spelling_scores(word).into_iter().chain(std::iter::repeat(0.0)).take(width));
            }
            scores.values = values.into();
        }
        self.target_words = words;
        let corrections = self.learned.corrections().cloned().collect();
        self.index_corrections(corrections)
            .expect("the links were checked when the pairs were first indexed");
    }
}
