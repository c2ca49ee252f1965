//! Whether sentences say the same, by their words and by an encoder's vectors if there are any.

use rayon::prelude::*;
use ssmt_base::{Progress, Result};

use crate::bead::Bead;
use crate::documents::{Document, Documents};
use crate::lexicon::Lexicon;
use crate::prior::Prior;
use crate::retrieval::Index;
use crate::vectors::Vectors;
use crate::word_evidence::WordEvidence;

/// More pairs than this hardly improve the lexicon, so larger inputs are learned from a sample.
pub const MOST_TRAINING_PAIRS: usize = 15_000;
// The weights are under one, because neither the words nor the two kinds of evidence are independent.
const WORD_WEIGHT: f32 = 0.7;
const VECTOR_WEIGHT: f32 = 0.25;
/// A parallel task scores this many beads, whose links then stay in cache.
const BEADS_PER_TASK: usize = 1024;

pub struct Meaning<'a> {
    pub(crate) documents: &'a Documents,
    prior: Prior,
    lexicon: Lexicon,
    index: Index,
    vectors: Option<Vectors>,
}

impl<'a> Meaning<'a> {
    pub fn new(
        documents: &'a Documents,
        prior: Prior,
        vectors: Option<Vectors>,
        progress: &Progress,
    ) -> Result<Self> {
        let lexicon = Lexicon::learn(documents, &prior, &[], progress)?;
        Ok(Self {
            documents,
            prior,
            lexicon,
            index: Index::new(&documents.sides[1].stems, documents.stems.len()),
            vectors,
        })
    }

    /// Replaces what was learned with what these weighted pairs show. No sentence may be in two of them.
    pub(crate) fn learn(&mut self, pairs: &[(Bead, f32)], progress: &Progress) -> Result<()> {
        self.lexicon = Lexicon::learn(self.documents, &self.prior, pairs, progress)?;
        self.vectors.iter_mut().for_each(|vectors| vectors.calibrate(pairs));
        Ok(())
    }

    /// The log likelihood ratio of each bead.
    pub(crate) fn evidence(&self, beads: &[Bead]) -> Vec<f32> {
        let score = |words: &mut WordEvidence, beads: &[Bead]| {
            let mut scores = words.of_beads(beads);
            for (score, bead) in scores.iter_mut().zip(beads) {
                let of_vectors = self.vectors.as_ref().map_or(0.0, |vectors| vectors.evidence(bead));
                *score = WORD_WEIGHT * *score + VECTOR_WEIGHT * of_vectors;
            }
            scores
        };
        let scratch = || WordEvidence::new(self.documents, &self.lexicon);
        beads.par_chunks(BEADS_PER_TASK).map_init(scratch, score).flatten_iter().collect()
    }

    /// Each source sentence with the `count` target sentences that each index finds for it, sorted, and the
    /// evidence for each pair. `budget` bounds the postings that a sentence reads.
    pub(crate) fn candidates(
        &self,
        document: &Document,
        count: usize,
        budget: usize,
        progress: &Progress,
    ) -> Result<Vec<([usize; 2], f32)>> {
        let query = |source| self.lexicon.expected_stems(self.documents, source);
        let mut pairs = self.index.search(document, query, count, budget, progress)?;
        if let Some(vectors) = &self.vectors {
            pairs.extend(vectors.search(document, count, budget, progress)?);
            pairs.sort_unstable();
            pairs.dedup();
        }
        let beads: Vec<_> = pairs.iter().copied().map(Bead::of_pair).collect();
        Ok(pairs.into_iter().zip(self.evidence(&beads)).collect())
    }
}
