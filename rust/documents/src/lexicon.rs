//! How often each source stem was linked to each target stem, in the pairs found so far.
//!
//! Each pair's own counts are kept too, so that a sentence is judged without what was learned from it. Otherwise a
//! wrong pair would confirm itself.

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, WordId};

use crate::bead::Bead;
use crate::documents::Documents;
use crate::link_counts::{Count, link_counts};
use crate::prior::Prior;
use crate::retrieval::Query;

pub const NO_PAIR: u32 = u32::MAX;
/// Every stem starts with this many occurrences, so that a single link does not make a translation certain.
pub const PRIOR_OCCURRENCES: f32 = 0.8;
/// At most this share of a stem's translations is expected to come from the lexicon.
pub const TRANSLATED_SHARE: f32 = 0.9;
/// A translation is kept if it has the first probability given its source, or the second given its target.
const LEAST_PROBABILITIES: [f32; 2] = [0.015, 0.2];
/// Retrieval looks only for translations that are this likely.
const LEAST_EXPECTED: f32 = 0.05;

#[derive(Clone, Copy, Default)]
pub struct StemFacts {
    /// Its occurrences in the pairs, with those that the prior stands for.
    pub occurrences: f32,
    /// The inverse of its share of its side's tokens.
    pub rarity: f32,
    /// The probability that its translation has none of the stems that the lexicon expects.
    pub unexplained: f32,
}

pub struct Lexicon {
    /// By source stem, the target stems and their counts.
    pub translations: Ragged<(WordId, f32)>,
    /// By side and stem.
    pub stems: [Vec<StemFacts>; 2],
    /// By side and sentence, the pair that held it, or `NO_PAIR`.
    pub pair_of: [Vec<u32>; 2],
    /// The counts that each pair gave, sorted.
    pair_counts: Ragged<Count>,
}

/// A stem that both sides have may translate itself, the less so the more its two frequencies differ.
fn cognates(frequencies: &[Vec<usize>; 2]) -> impl Iterator<Item = Count> {
    let shared =
        (0..).zip(frequencies[0].iter().zip(&frequencies[1])).filter(|(_, (a, b))| **a > 0 && **b > 0);
    shared.map(|(stem, (&a, &b))| ([stem; 2], (a.min(b) as f32 / a.max(b) as f32).sqrt()))
}

impl Lexicon {
    pub fn learn(
        documents: &Documents,
        prior: &Prior,
        pairs: &[(Bead, f32)],
        progress: &Progress,
    ) -> Result<Self> {
        let sides = &documents.sides;
        let pair_counts = link_counts(documents, &prior.dictionary, pairs, progress)?;
        let frequencies = sides.each_ref().map(|side| side.stems.word_counts(documents.stems.len()));
        let mut pair_of = sides.each_ref().map(|side| vec![NO_PAIR; side.stems.len()]);
        let mut stems = [0, 1].map(|side| {
            let tokens = sides[side].stems.items().len() as f32;
            let facts = |&count: &usize| StemFacts {
                occurrences: PRIOR_OCCURRENCES,
                rarity: tokens / count.max(1) as f32,
                unexplained: 1.0,
            };
            let mut stems: Vec<_> = frequencies[side].iter().map(facts).collect();
            prior.occurrences[side]
                .iter()
                .for_each(|&(stem, count)| stems[stem as usize].occurrences += count);
            for (index, (bead, weight)) in pairs.iter().enumerate() {
                pair_of[side][bead.0[side].clone()].fill(index as u32);
                sides[side]
                    .stems_of(&bead.0[side])
                    .iter()
                    .for_each(|&stem| stems[stem as usize].occurrences += weight);
            }
            stems
        });
        // The third value is a count times the part of it that one pair gave. Leaving that part out shows how much
        // of a new sentence the lexicon will explain.
        let mut counts: Vec<_> = cognates(&frequencies).map(|(stems, count)| (stems, count, 0.0)).collect();
        counts.extend(pair_counts.items().iter().map(|&(stems, count)| (stems, count, count * count)));
        counts.extend(prior.counts.iter().map(|&(stems, count)| (stems, count, count * count.min(1.0))));
        counts.par_sort_by_key(|&(stems, ..)| stems);
        let mut rows = vec![Vec::new(); documents.stems.len()];
        for same in counts.chunk_by(|a, b| a.0 == b.0) {
            let pair = same[0].0;
            let (count, squares) = same.iter().fold((0.0, 0.0), |sums, one| (sums.0 + one.1, sums.1 + one.2));
            let occurrences = [0, 1].map(|side| stems[side][pair[side] as usize].occurrences);
            if (0..2).any(|side| count > LEAST_PROBABILITIES[side] * occurrences[side]) {
                rows[pair[0] as usize].push((pair[1], count));
                for side in 0..2 {
                    stems[side][pair[side] as usize].unexplained -=
                        (count - squares / count) / occurrences[side];
                }
            }
        }
        for facts in stems.iter_mut().flatten() {
            facts.unexplained = 1.0 - TRANSLATED_SHARE * (1.0 - facts.unexplained.max(0.0));
        }
        Ok(Self { translations: rows.into_iter().collect(), stems, pair_of, pair_counts })
    }

    /// The target stems that a source sentence's translation may have, with their probabilities.
    pub fn expected_stems(&self, documents: &Documents, source: usize) -> Query {
        let mut query = Query::new();
        for &stem in &documents.sides[0].stems[source] {
            let occurrences = self.stems[0][stem as usize].occurrences;
            for &(target, count) in &self.translations[stem as usize] {
                if count > LEAST_EXPECTED * occurrences {
                    let count = count - self.count_in(self.pair_of[0][source], [stem, target]);
                    query.extend(
                        (count > LEAST_EXPECTED * occurrences)
                            .then_some((target, (count / occurrences).sqrt())),
                    );
                }
            }
        }
        query.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        query.dedup_by_key(|&mut (stem, _)| stem);
        query
    }

    /// The part of two stems' count that came from this pair.
    #[inline]
    pub fn count_in(&self, pair: u32, stems: [WordId; 2]) -> f32 {
        let counts = self.pair_counts.get(pair as usize).unwrap_or_default();
        counts.binary_search_by_key(&stems, |&(stems, _)| stems).map_or(0.0, |at| counts[at].1)
    }
}
