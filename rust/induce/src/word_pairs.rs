//! Reads a table's entries for single source words, and splits each into content words and function words.

use rayon::prelude::*;
use ssmt_base::WordId;
use ssmt_phrase::{Columns, PhraseTable, Row, Translation};

use crate::Phrase;

/// A target word is a function word if it exceeds this share of the corpus and is unlinked in more than
/// `UNLINKED_SHARE` of its occurrences. The test needs no word list, so it suits any language.
const FUNCTION_WORD_SHARE: f32 = 0.001;
const UNLINKED_SHARE: f32 = 0.2;

/// The function words before and after a translation, such as "would" or "of the".
pub type FunctionWords = [Phrase; 2];

pub struct WordPair<'a> {
    pub phrase: Phrase,
    pub around: FunctionWords,
    pub row: Row<'a>,
}

/// A table without links is taken to link every word.
fn is_linked(entry: &Translation, target: usize) -> bool {
    entry.links.is_empty() || entry.links.iter().any(|link| usize::from(link[1]) == target)
}

/// Whether each target word is a function word.
fn function_words(rows: &[Vec<Row>], targets: usize) -> Vec<bool> {
    let (mut counts, mut unlinked) = (vec![0.0; targets], vec![0.0; targets]);
    for row in rows.iter().flatten() {
        for (at, word) in row.origin.words().enumerate() {
            counts[word as usize] += row.count;
            unlinked[word as usize] += if is_linked(&row.origin, at) { 0.0 } else { row.count };
        }
    }
    let least = FUNCTION_WORD_SHARE * counts.iter().sum::<f32>();
    let is_function_word = |(count, unlinked): (f32, f32)| count > least && unlinked > UNLINKED_SHARE * count;
    counts.into_iter().zip(unlinked).map(is_function_word).collect()
}

fn take_apart<'a>(row: Row<'a>, is_function_word: &[bool]) -> Option<WordPair<'a>> {
    let words: Vec<_> = row.origin.words().collect();
    let linked = || (0..words.len()).filter(|&at| is_linked(&row.origin, at));
    let content = || linked().filter(|&at| !is_function_word[words[at] as usize]);
    let (first, last) =
        content().next().zip(content().next_back()).or(linked().next().zip(linked().next_back()))?;
    let around = [Phrase::of(&words[..first])?, Phrase::of(&words[last + 1..])?];
    Some(WordPair { phrase: Phrase::of(&words[first..=last])?, around, row })
}

/// The pairs of each source word. `sources` and `targets` are the sizes of the vocabularies.
pub fn word_pairs(table: &PhraseTable, [sources, targets]: [usize; 2]) -> Vec<Vec<WordPair<'_>>> {
    let columns = Columns::of(table);
    let rows_of = |word: WordId| -> Vec<_> {
        let entries = table.find(&[word]).into_iter().flatten();
        let known = entries.filter(|entry| entry.words().all(|word| (word as usize) < targets));
        known.map(|entry| Row::new(entry, columns)).filter(|row| row.count > 0.0).collect()
    };
    let rows: Vec<_> = (0..sources as WordId).into_par_iter().map(rows_of).collect();
    let is_function_word = function_words(&rows, targets);
    let apart =
        |rows: Vec<_>| rows.into_iter().filter_map(|row| take_apart(row, &is_function_word)).collect();
    rows.into_par_iter().map(apart).collect()
}
