//! Link posteriors of one pair.

use fearless_simd::{f32x16, prelude::*};
use ssmt_base::Link;

use crate::emissions::Emissions;
use crate::hmm::{Evidence, Hmm, Transitions, log_product};
use crate::ibm4::Ibm4;
use crate::matrix::Matrix;
use crate::parameters::Parameters;
use crate::profile::Profile;
use crate::settings::Sides;
use crate::supervision::Supervision;

/// In the agreement step, a link keeps this share of its evidence even if the other direction rejects it.
const REJECTED_LINK: f32 = 0.05;
/// In that step a null's evidence is multiplied by this, since the links' evidence shrinks as well.
const AGREED_NULL: f32 = 0.5;

/// Buffers that a thread reuses from pair to pair. Arrays of two are by emitted side.
#[derive(Default)]
pub struct Inference {
    /// A row for each emitted word and a column for each given word.
    pub posteriors: [Matrix; 2],
    /// These are log ratios to a model that emits words by their frequency alone.
    pub log_likelihoods: [f32; 2],
    pub emissions: Emissions,
    pub ibm4: Ibm4,
    transitions: [Transitions; 2],
    hmm: Hmm,
    scratch: [Matrix; 2],
    /// Buffers for the other direction, from which EMD's log-linear model takes features.
    reverse: Option<Box<Self>>,
}

impl Inference {
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        parameters: &Parameters,
        sides: Sides,
        words: [&[&Profile]; 2],
        forced: &[Link],
    ) {
        let prior = parameters.order.prior(words[0].len().min(words[1].len()));
        self.emissions.fill(simd, &parameters.lexicon, words, prior);
        let supervision = parameters.supervision.as_deref();
        if let Some(Supervision::Mixture(mixture)) = supervision {
            mixture.mix(sides[0], words, &mut self.emissions.evidence[sides[0]]);
        }
        self.emissions.force(forced);
        for &side in sides {
            let (evidence, posteriors) = (&self.emissions.evidence[side], &mut self.posteriors[side]);
            self.log_likelihoods[side] = if parameters.order.has_jumps() {
                let (transitions, emitted_first) =
                    (&mut self.transitions[side], [words[side], words[1 - side]]);
                parameters.jumps[side].fill(simd, emitted_first, &mut self.scratch, transitions);
                self.hmm.run(simd, transitions, evidence, posteriors);
                if let Some(counts) = &parameters.counts.ibm4 {
                    self.ibm4.start(counts, words, posteriors);
                }
                if let Some(model) = &parameters.ibm4 {
                    match supervision {
                        None => self.ibm4.climb(model, evidence, posteriors),
                        Some(Supervision::Mixture(mixture)) => {
                            self.ibm4.climb_mixed((model, mixture), evidence, posteriors);
                        }
                        Some(Supervision::LogLinear(log_linear)) => {
                            let buffers = self.reverse.get_or_insert_default();
                            let reverse =
                                log_linear.run_reverse(simd.level(), side, (words, forced), buffers);
                            self.ibm4.climb_weighted((model, log_linear), evidence, reverse, posteriors);
                        }
                    }
                }
                // IBM model 4 uses this too: it is deficient, so its own would penalise long pairs.
                self.hmm.log_likelihood()
            } else {
                place_independently(simd, evidence, posteriors)
            };
        }
    }

    /// Sets the posteriors from gold `links`. A word with several links gives each an equal share.
    pub fn set_from_gold(
        &mut self,
        parameters: &Parameters,
        side: usize,
        words: [&[&Profile]; 2],
        links: &[Link],
    ) {
        let posteriors = &mut self.posteriors[side];
        posteriors.reset(words[side].len(), words[1 - side].len());
        links.iter().for_each(|link| posteriors.row_mut(link[side] as usize)[link[1 - side] as usize] = 1.0);
        for row in 0..posteriors.rows() {
            let count = posteriors.row(row).iter().sum::<f32>().max(1.0);
            posteriors.row_mut(row).iter_mut().for_each(|posterior| *posterior /= count);
        }
        if let Some(counts) = &parameters.counts.ibm4 {
            self.ibm4.start(counts, words, posteriors);
        }
    }

    /// The agreement step: runs both HMMs again, each with the other's posteriors as further evidence. A word
    /// that the other direction has linked then attracts no second link, much as with a fertility model.
    #[inline(always)]
    pub fn agree<S: Simd>(&mut self, simd: S) {
        for (side, evidence) in self.emissions.evidence.iter_mut().enumerate() {
            self.scratch[0].transpose_from(simd, &self.posteriors[1 - side]);
            evidence.links.merge(
                simd,
                &self.scratch[0],
                #[inline(always)]
                |own, other| own * (other + REJECTED_LINK),
            );
            evidence.nulls.iter_mut().for_each(|null| *null *= AGREED_NULL);
        }
        self.run_hmms(simd);
    }

    /// Runs both HMMs again on the last pair, with its evidence as it is now.
    #[inline(always)]
    pub fn run_hmms<S: Simd>(&mut self, simd: S) {
        for (side, posteriors) in self.posteriors.iter_mut().enumerate() {
            self.hmm.run(simd, &self.transitions[side], &self.emissions.evidence[side], posteriors);
        }
    }

    /// The mean log likelihood ratio of a word, once both directions have run.
    pub fn score(&self) -> f32 {
        self.log_likelihoods.iter().sum::<f32>()
            / (self.posteriors[0].rows() + self.posteriors[1].rows()) as f32
    }

    /// The mean of the two directions' posteriors, with a row for each source word.
    #[inline(always)]
    pub fn mean<S: Simd>(&mut self, simd: S) -> &Matrix {
        self.merged(
            simd,
            #[inline(always)]
            |a, b| ((a + b) * 0.5).min(1.0),
        )
    }

    /// `merge` of the two directions' posteriors, with a row for each source word.
    #[inline(always)]
    pub fn merged<S: Simd>(&mut self, simd: S, merge: impl Fn(f32x16<S>, f32x16<S>) -> f32x16<S>) -> &Matrix {
        let merged = &mut self.scratch[0];
        merged.transpose_from(simd, &self.posteriors[1]);
        merged.merge(simd, &self.posteriors[0], merge);
        merged
    }
}

/// Computes the posteriors of IBM models 1 and 2, and returns the log likelihood.
#[inline(always)]
fn place_independently<S: Simd>(simd: S, evidence: &Evidence, posteriors: &mut Matrix) -> f32 {
    let Evidence { links, nulls } = evidence;
    let length = links.columns() as f32;
    posteriors.reshape(links.rows(), links.columns());
    let totals = nulls.iter().enumerate().map(
        #[inline(always)]
        |(row, null)| {
            let total = links.summary(simd, row).0 + null * length;
            for (posterior, block) in posteriors.blocks_mut(row).iter_mut().zip(links.blocks(row)) {
                posterior.store(block.load(simd) * (1.0 / total));
            }
            total / length
        },
    );
    log_product(totals) as f32
}
