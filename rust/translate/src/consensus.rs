//! Consensus decoding: how far each translation of a sentence agrees with the others (DeNero, Chiang and Knight 2009).

use rustc_hash::FxHashMap;
use ssmt_base::{Vocabulary, WordId};

use crate::translator::Translator;

const ORDERS: usize = 4;

/// For each candidate, its smoothed BLEU against the n-gram counts expected under `probabilities`.
pub fn consensus<'a>(
    candidates: impl Iterator<Item = &'a [WordId]> + Clone,
    probabilities: &[f64],
) -> Vec<f64> {
    // The second occurrence of an n-gram counts as another n-gram, which clips matches as BLEU does.
    let mut seen: FxHashMap<&[WordId], u32> = FxHashMap::default();
    let mut ids: FxHashMap<(&[WordId], u32), usize> = FxHashMap::default();
    let (mut expected, mut length) = (Vec::new(), 0.0);
    let mut grams_of = Vec::new();
    for (words, probability) in candidates.clone().zip(probabilities) {
        seen.clear();
        length += probability * words.len() as f64;
        for gram in (1..=ORDERS).flat_map(|order| words.windows(order)) {
            let times = seen.entry(gram).and_modify(|times| *times += 1).or_default();
            let id = *ids.entry((gram, *times)).or_insert(expected.len());
            expected.resize(expected.len().max(id + 1), 0.0);
            expected[id] += probability;
            grams_of.push(id);
        }
    }
    let mut grams = grams_of.into_iter();
    let bleu = |words: &[WordId]| {
        let mut precision = |order: usize| {
            let count = words.len().saturating_sub(order);
            let matches: f64 = grams.by_ref().take(count).map(|id| expected[id]).sum();
            ((matches + 1.0) / (count as f64 + 1.0)).ln()
        };
        let brevity = (1.0 - (length + 1.0) / (words.len() as f64 + 1.0)).min(0.0);
        ((0..ORDERS).map(&mut precision).sum::<f64>() / ORDERS as f64 + brevity).exp()
    };
    candidates.map(bleu).collect()
}

impl Translator {
    /// The [`consensus`] of lines in the target language, each with its probability.
    pub fn consensus(&self, candidates: &[(impl AsRef<str> + Sync, f64)]) -> Vec<f64> {
        let words = Vocabulary::default()
            .encode(candidates, |(line, _), words| self.tokenizer.target_words(line.as_ref(), words));
        consensus(words.iter(), &Vec::from_iter(candidates.iter().map(|candidate| candidate.1)))
    }
}
