//! Linear interpolation of two phrase tables, which needs no retraining and no new weights.

use rayon::prelude::*;
use serde::Deserialize;
use ssmt_base::{Progress, Result, WordId};

use crate::rows::{Columns, Row, RowWriter};
use crate::scores::{DIRECT, DIRECT_LEXICAL, RARITY, pruning_score};
use crate::table::{PhraseTable, Reordering, SourcePhrase, TableBuilder};

const PHRASES_PER_TASK: usize = 2_048;

/// Sets the added table's interpolation weight for each source phrase.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Interpolation {
    /// The weight, between 0 and 1, for a phrase that both tables have seen equally often.
    pub share: f32,
    /// The odds of that weight are multiplied by the ratio of the added count to the base count, to this power.
    pub by_counts: f32,
    /// The weight for a phrase that only the added table has. At zero, such phrases are left out.
    pub fill: f32,
}

struct Mixer<'a> {
    base: &'a PhraseTable,
    /// The columns of the base table and of the added table.
    columns: [Columns; 2],
    blend: Interpolation,
    kept: usize,
    source: Vec<WordId>,
    rows: Vec<Row<'a>>,
    writer: RowWriter,
}

fn scale(row: &mut Row, share: f32) {
    let log_share = share.ln();
    row.scores[..=DIRECT_LEXICAL].iter_mut().for_each(|score| *score += log_share);
}

/// Adds the probabilities of two rows of one pair.
fn merge(row: &mut Row, other: &Row) {
    let part = 1.0 / (1.0 + (row.scores[DIRECT] - other.scores[DIRECT]).exp());
    for (score, other) in row.scores[..=DIRECT_LEXICAL].iter_mut().zip(other.scores) {
        *score = score.max(other) + (-(*score - other).abs()).exp().ln_1p();
    }
    let [own, added] = [row.reordering, other.reordering].map(Reordering::log_probabilities);
    let mixed = |side: usize| {
        std::array::from_fn(|at| (1.0 - part) * own[side][at].exp() + part * added[side][at].exp())
    };
    row.reordering = Reordering::from_probabilities([0, 1].map(mixed));
    row.count += other.count;
}

impl<'a> Mixer<'a> {
    fn mix(&mut self, added: SourcePhrase<'a>) {
        let Self { base, columns, blend, source, rows, writer, .. } = self;
        source.clear();
        source.extend(added.words());
        rows.clear();
        rows.extend(base.find(source).into_iter().flatten().map(|entry| Row::new(entry, columns[0])));
        let (own, own_count) = (rows.len(), rows.iter().map(|row| row.count).sum::<f32>());
        let odds = blend.share / (1.0 - blend.share) * (added.count / own_count).powf(blend.by_counts);
        // The added table's counts are scaled to match its interpolation weight.
        let (share, count_scale) = match own {
            0 => (blend.fill, blend.fill),
            _ => (odds / (1.0 + odds), odds * own_count / added.count),
        };
        if share.is_nan() || share <= 0.0 {
            return;
        }
        rows.iter_mut().for_each(|row| scale(row, 1.0 / (1.0 + odds)));
        for entry in added {
            let mut new = Row::new(entry, columns[1]);
            scale(&mut new, share);
            new.count *= count_scale;
            match rows[..own].iter_mut().find(|row| row.origin.words().eq(entry.words())) {
                Some(row) => merge(row, &new),
                None => rows.push(new),
            }
        }
        rows.sort_by(|a, b| pruning_score(&b.scores).total_cmp(&pruning_score(&a.scores)));
        rows.truncate(self.kept.max(own));
        writer.part.begin_phrase(source, own_count + count_scale * added.count, rows.len());
        for row in rows {
            row.scores[RARITY] = 1.0 / row.count.max(1.0);
            writer.push(row, row.origin.words(), row.origin.links);
        }
    }
}

/// Interpolates `added` into `base`, which must have the four standard scores. The result has the columns of `base`.
/// A source phrase grows to at most `kept` translations.
pub fn mixture(
    base: &PhraseTable,
    added: &PhraseTable,
    blend: Interpolation,
    kept: usize,
    progress: &Progress,
) -> Result<PhraseTable> {
    partial_mixture(base, (added, |_| true), blend, kept, progress)
}

/// Like [`mixture`], with only those source phrases of `added` that are wanted.
pub fn partial_mixture(
    base: &PhraseTable,
    (added, is_wanted): (&PhraseTable, impl Fn(&SourcePhrase) -> bool),
    blend: Interpolation,
    kept: usize,
    progress: &Progress,
) -> Result<PhraseTable> {
    let columns = [base, added].map(Columns::of);
    let phrases: Vec<_> = added.iter().filter(is_wanted).collect();
    let mix = |phrases: &[SourcePhrase]| {
        let writer = RowWriter::new(columns[0]);
        let mut mixer = Mixer { base, columns, blend, kept, source: Vec::new(), rows: Vec::new(), writer };
        phrases.iter().for_each(|&phrase| mixer.mix(phrase));
        progress.check().map(|()| mixer.writer.part)
    };
    let parts = phrases.par_chunks(PHRASES_PER_TASK).map(mix).collect::<Result<_>>()?;
    base.amended(TableBuilder { score_names: base.score_names().into(), parts }, progress)
}
