//! λ times the tables of gold links, plus 1 − λ times those of EM (Callison-Burch, Talbot and Osborne 2004).

use ssmt_base::WordId;

use super::factor::Factor;
use super::{Ibm4, Model};
use crate::hmm::Evidence;
use crate::matrix::Matrix;
use crate::pair_table::filter_bit;
use crate::parameters::Parameters;
use crate::profile::Profile;

/// A word's gold counts are smoothed with this many pseudo-counts from its EM distribution. So a word that
/// the labelled pairs lack keeps its EM distribution, and no alignment is impossible even if λ is one.
const EM_COUNTS: f32 = 2.0;

pub struct Mixture {
    /// These tables have the same direction, word ids and classes as the EM tables.
    pub gold: Parameters,
    /// This is λ, the share of the gold tables.
    pub weight: f32,
}

impl Mixture {
    /// A cell of the mixed table, from the cell of EM and the `count` out of `total` in the gold row.
    fn cell(&self, em: f32, count: f32, total: f32) -> f32 {
        let per_count = self.weight / (total + EM_COUNTS);
        per_count * count + (1.0 - per_count * total) * em
    }

    /// Mixes the translation tables, the empty word's included.
    pub fn mix(&self, side: usize, words: [&[&Profile]; 2], evidence: &mut Evidence) {
        let (level, overall) = (&self.gold.lexicon.levels[0], self.gold.lexicon.overall[side]);
        let totals =
            |side: usize, id: WordId| level.totals[side].get(id as usize).copied().unwrap_or_default();
        for (row, word) in words[side].iter().enumerate() {
            // Evidence is a probability divided by the emitted word's frequency, so gold counts are too.
            let (id, rarity) = (word.form.ids[0], word.emitted[0]);
            for (link, given) in evidence.links.row_mut(row).iter_mut().zip(words[1 - side]) {
                let mut ids = [id, given.form.ids[0]];
                let total = totals(1 - side, ids[1]).linked;
                ids.swap(0, side);
                let count = level.table.counts(level.table.row(ids[0])).get(ids[1], filter_bit(ids[1]));
                *link = self.cell(*link, count * rarity, total);
            }
            let count = totals(side, id).null * self.gold.order.null_prior();
            evidence.nulls[row] = self.cell(evidence.nulls[row], count * rarity, overall.null);
        }
    }
}

impl Ibm4 {
    /// [`Self::climb`] with mixed fertilities and distortions. `evidence` is mixed already.
    pub fn climb_mixed(
        &mut self,
        (model, mixture): (&Model, &Mixture),
        evidence: &Evidence,
        posteriors: &mut Matrix,
    ) {
        let gold = mixture.gold.ibm4.as_ref().zip(mixture.gold.counts.ibm4.as_ref());
        self.search.climb(&self.candidates.cepts, &|factor| {
            let em = model.probability(&self.words, evidence, factor);
            match (factor, gold) {
                (Factor::Fertility { cept, size }, Some((_, counts))) => {
                    let row = counts.fertilities.get(self.words.given[cept - 1] as usize);
                    row.map_or(em, |row| mixture.cell(em, row[size], row.iter().sum()))
                }
                (Factor::Head { .. } | Factor::NonHead { .. }, Some((gold, _))) => {
                    let supervised = gold.probability(&self.words, evidence, factor);
                    mixture.weight * supervised + (1.0 - mixture.weight) * em
                }
                _ => em,
            }
        });
        self.search.fill_posteriors(posteriors);
    }
}
