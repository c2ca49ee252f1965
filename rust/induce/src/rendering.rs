//! The translations of single words, each taken apart into a term and the grammar around it.

use rayon::prelude::*;
use ssmt_base::WordId;
use ssmt_phrase::{Columns, PhraseTable, Row, Translation};

use crate::term::Term;

/// A target word belongs to the grammar if it has this share of the corpus, and is this often unlinked.
const FILLER_SHARE: f32 = 0.001;
const FILLER_UNLINKED: f32 = 0.2;

/// The fillers before and after a term, such as "would" or "of the".
pub type Frame = [Term; 2];

pub struct Rendering<'a> {
    pub term: Term,
    pub frame: Frame,
    pub row: Row<'a>,
}

/// A table without links is taken to link every word.
pub fn is_linked(entry: &Translation, target: usize) -> bool {
    entry.links.is_empty() || entry.links.iter().any(|link| usize::from(link[1]) == target)
}

/// By target word.
fn fillers(rows: &[Vec<Row>], targets: usize) -> Vec<bool> {
    let (mut counts, mut unlinked) = (vec![0.0; targets], vec![0.0; targets]);
    for row in rows.iter().flatten() {
        for (at, word) in row.origin.words().enumerate() {
            counts[word as usize] += row.count;
            unlinked[word as usize] += if is_linked(&row.origin, at) { 0.0 } else { row.count };
        }
    }
    let least = FILLER_SHARE * counts.iter().sum::<f32>();
    counts
        .iter()
        .zip(unlinked)
        .map(|(&count, unlinked)| count > least && unlinked > FILLER_UNLINKED * count)
        .collect()
}

fn take_apart<'a>(row: Row<'a>, fillers: &[bool]) -> Option<Rendering<'a>> {
    let words: Vec<_> = row.origin.words().collect();
    let linked = || (0..words.len()).filter(|&at| is_linked(&row.origin, at));
    let content = || linked().filter(|&at| !fillers[words[at] as usize]);
    let (first, last) =
        content().next().zip(content().next_back()).or(linked().next().zip(linked().next_back()))?;
    let frame = [Term::of(&words[..first])?, Term::of(&words[last + 1..])?];
    Some(Rendering { term: Term::of(&words[first..=last])?, frame, row })
}

/// By source word.
pub fn renderings(table: &PhraseTable, [sources, targets]: [usize; 2]) -> Vec<Vec<Rendering<'_>>> {
    let columns = Columns::of(table);
    let rows_of = |word: WordId| -> Vec<_> {
        let entries = table.find(&[word]).into_iter().flatten();
        let known = entries.filter(|entry| entry.words().all(|word| (word as usize) < targets));
        known.map(|entry| Row::new(entry, columns)).filter(|row| row.count > 0.0).collect()
    };
    let rows: Vec<_> = (0..sources as WordId).into_par_iter().map(rows_of).collect();
    let fillers = fillers(&rows, targets);
    let apart = |rows: Vec<_>| rows.into_iter().filter_map(|row| take_apart(row, &fillers)).collect();
    rows.into_par_iter().map(apart).collect()
}
