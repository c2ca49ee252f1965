//! Inverts a phrase table, for translating in the other direction.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Ragged, Result, WordId};

use crate::extract::{EMPTY_HASH, extend_hash, hash};
use crate::orientation::Orientation;
use crate::rows::{Columns, Row, RowWriter};
use crate::scores::{DIRECT, DIRECT_LEXICAL, DROPPED, INSERTED, INVERSE, INVERSE_LEXICAL, pruning_score};
use crate::table::{PhraseTable, SourcePhrase, TableBuilder};

/// Less likely translations are dropped. A frequent phrase has thousands of them, which would only fill memory.
const LEAST_LOG_PROBABILITY: f32 = -9.0;

fn phrase_hashes(text: &Ragged<WordId>, longest: usize) -> FxHashSet<u64> {
    let mut hashes = FxHashSet::default();
    for words in text.iter().flat_map(|words| (0..words.len()).map(|start| &words[start..])) {
        let mut hash = EMPTY_HASH;
        for &word in words.iter().take(longest) {
            hash = extend_hash(hash, word);
            hashes.insert(hash);
        }
    }
    hashes
}

fn swap_sides<'a>(mut row: Row<'a>, phrase: &SourcePhrase) -> Row<'a> {
    for (a, b) in [(INVERSE, DIRECT), (INVERSE_LEXICAL, DIRECT_LEXICAL), (DROPPED, INSERTED)] {
        row.scores.swap(a, b);
    }
    // Of two swapped phrases, the one that was second is now first.
    let [own, next] = &mut row.reordering.0;
    std::mem::swap(&mut own[Orientation::Swap as usize], &mut next[Orientation::Swap as usize]);
    row.target_count = phrase.count;
    row
}

/// The pairs of `table` that could translate `text`, which is in its target language, with their sides swapped.
/// Each source phrase of the result keeps its best `kept` translations.
pub fn inverted(
    table: &PhraseTable,
    text: &Ragged<WordId>,
    kept: usize,
    progress: &Progress,
) -> Result<PhraseTable> {
    let (wanted, columns) = (phrase_hashes(text, table.longest()), Columns::of(table));
    let mut found = Vec::new();
    for phrase in table.iter() {
        let hashed = phrase.map(|entry| (hash(entry.words()), entry));
        let useful = hashed.filter(|(hash, _)| wanted.contains(hash));
        let rows = useful.map(|(hash, entry)| (hash, swap_sides(Row::new(entry, columns), &phrase), phrase));
        found.extend(rows.filter(|(_, row, _)| row.scores[DIRECT] >= LEAST_LOG_PROBABILITY));
        progress.check()?;
    }
    let mut order: Vec<_> =
        found.iter().enumerate().map(|(at, pair)| (pair.0, pruning_score(&pair.1.scores), at)).collect();
    order.par_sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let (mut writer, mut links) = (RowWriter::new(columns), Vec::new());
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        let pairs = || group.iter().take(kept).map(|&(.., at)| &found[at]);
        let words: Vec<_> = found[group[0].2].1.origin.words().collect();
        writer.part.begin_phrase(&words, pairs().map(|pair| pair.1.count).sum(), pairs().len());
        for (_, row, phrase) in pairs() {
            links.clear();
            links.extend(row.origin.links.iter().map(|&[i, j]| [j, i]));
            links.sort_unstable();
            writer.push(row, phrase.words(), &links);
        }
        progress.check()?;
    }
    TableBuilder { score_names: table.score_names().into(), parts: vec![writer.part] }.finish(progress)
}
