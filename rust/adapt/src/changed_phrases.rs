//! The phrases of a text that two models translate differently.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use ssmt_base::WordId;
use ssmt_phrase::{Columns, Row, pruning_score};
use ssmt_translate::Translator;

use crate::monolingual::MonolingualText;

/// Longer phrases are too rare to show in a report.
const LONGEST: usize = 3;
const SENTENCES_READ: usize = 20_000;

/// A source phrase, its occurrences, and its best translation before, if it had one, and after.
pub type ChangedPhrase = (String, usize, Option<String>, String);

fn best_translation(model: &Translator, phrase: &[WordId]) -> Option<String> {
    let rows = model.tables.iter().flat_map(|(_, table)| {
        let columns = Columns::of(table);
        table
            .find(phrase)
            .into_iter()
            .flatten()
            .filter(|entry| entry.fits(phrase.len(), model.target_words.len()))
            .map(move |entry| Row::new(entry, columns))
    });
    let best = rows.min_by(|a, b| pruning_score(&b.scores).total_cmp(&pruning_score(&a.scores)))?;
    Some(model.detokenized(best.origin.words()))
}

/// The `count` most frequent phrases of two or more words whose best translation in `after` is new.
pub fn changed_phrases(text: &MonolingualText, after: &Translator, count: usize) -> Vec<ChangedPhrase> {
    let mut counts: FxHashMap<&[WordId], usize> = FxHashMap::default();
    for words in text.sentences[0].iter().take(SENTENCES_READ) {
        (2..=LONGEST)
            .flat_map(|length| words.windows(length))
            .for_each(|gram| *counts.entry(gram).or_default() += 1);
    }
    let mut phrases: Vec<_> = counts.into_iter().collect();
    phrases.sort_unstable_by_key(|&(phrase, count)| (Reverse(count), phrase));
    let change = |(phrase, count): (&[WordId], usize)| {
        let (old, new) = (best_translation(&text.model, phrase), best_translation(after, phrase)?);
        let words: Vec<_> = phrase.iter().map(|&word| &after.source_words[word]).collect();
        (old.as_ref() != Some(&new)).then(|| (words.join(" "), count, old, new))
    };
    phrases.into_iter().filter_map(change).take(count).collect()
}
