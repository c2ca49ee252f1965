//! A last, logistic model of the joint aligner's links, which sees what an HMM cannot.
//!
//! An HMM gives a word at most one link, so it leaves out the function words that share a neighbour's
//! translation, as *de la* does in *policy : de la politique*. It also links function words that merely stand
//! in the same place. The weights were fitted on development data. They are the same for all languages, and
//! for the source and the target.

use fearless_simd::prelude::*;
use ssmt_base::Link;

use crate::breaks::{Breaks, is_punctuation};
use crate::corpus_size::ByCorpusSize;
use crate::forms::spelling_similarity;
use crate::inference::Inference;
use crate::lexicon::Lexicon;
use crate::profile::{Profile, UNSEEN_TOKENS};

/// The best threshold is about half the F score, which a large corpus raises.
pub const THRESHOLD: ByCorpusSize = ByCorpusSize(0.45, 0.5);
/// The weight of the HMMs' log odds. With a large corpus they leave little to correct.
const TRUST: ByCorpusSize = ByCorpusSize(0.3, 1.31);
/// Lower posteriors count as zero.
const NEGLIGIBLE: f32 = 1e-3;
// A link is scored if it has this posterior, or if its neighbours give it this support.
const MIN_POSTERIOR: f32 = 0.02;
const MIN_SUPPORT: f32 = 0.1;
/// The model looks this many words to each side of a link.
const MARGIN: usize = 2;

/// What the model knows of a word, whatever its sentence.
#[derive(Clone, Copy)]
pub struct Cues {
    is_punctuation: bool,
    letters: u64,
    log_length: f32,
    occurrences: f32,
    /// The log of one plus its occurrences in a thousand tokens, which is near zero for a content word.
    commonness: f32,
    log_null: f32,
    /// See [`Breaks::log_ratios`].
    pub breaks: [f32; 2],
}

impl Cues {
    pub fn new(word: &str, profile: &Profile, lexicon: &Lexicon, side: usize, breaks: &Breaks) -> Self {
        let id = profile.form.ids[0];
        let occurrences = lexicon.occurrences(side, id);
        Self {
            is_punctuation: is_punctuation(word),
            letters: profile.form.letters,
            log_length: (word.chars().count().clamp(1, 16) as f32).ln(),
            occurrences,
            commonness: (1e3 * occurrences / (lexicon.overall[side].occurrences + UNSEEN_TOKENS)).ln_1p(),
            log_null: profile.null.ln(),
            breaks: breaks.log_ratios(id),
        }
    }
}

/// Buffers that a thread reuses from pair to pair.
#[derive(Default)]
pub struct Refinement {
    /// The mean posteriors inside a margin of zeros, and the distance there between two words of each side.
    posteriors: Vec<f32>,
    strides: [usize; 2],
    /// By side and word, the sum of its posteriors. A zero follows the last word.
    linked: [Vec<f32>; 2],
    candidates: Vec<Link>,
}

/// How far a word is free to take a link, and the support that its neighbours' links to the same word give.
struct Support {
    free: f32,
    next: f32,
    after_next: f32,
    previous: f32,
}

impl Support {
    fn total(&self) -> f32 {
        self.next + self.after_next + self.previous
    }
}

impl Refinement {
    /// The plausible links in sorted order, with their probabilities. `inference` has both directions'
    /// posteriors, and `corpus_words` is the size of the training corpus.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        inference: &mut Inference,
        words: [&[&Cues]; 2],
        corpus_words: f32,
    ) -> Vec<(Link, f32)> {
        self.read_posteriors(simd, inference);
        self.add_supported_links(words);
        let lengths = words.map(|words| words.len() as f32);
        let coverage = self.linked[0].iter().sum::<f32>() * (1.0 / lengths[0] + 1.0 / lengths[1]);
        let log_ratio = (lengths[0] / lengths[1]).ln().clamp(-0.7, 0.7);
        let probability = |link: Link| {
            let [source, target] = [0, 1].map(|side| words[side][link[side] as usize]);
            let count = inference.emissions.counts[0].row(link[0] as usize)[link[1] as usize];
            let log_odds = 0.96 * coverage - 3.49
                + self.link_score(link, [source, target], count, TRUST.at(corpus_words))
                + word_score(self.support(0, link, source), [source, target], log_ratio)
                + word_score(self.support(1, link, target), [target, source], -log_ratio);
            1.0 / (1.0 + (-log_odds).exp())
        };
        self.candidates.iter().map(|&link| (link, probability(link))).collect()
    }

    #[inline(always)]
    fn read_posteriors<S: Simd>(&mut self, simd: S, inference: &mut Inference) {
        let mean = inference.mean(simd);
        self.strides = [mean.columns() + 2 * MARGIN, 1];
        self.posteriors.clear();
        self.posteriors.resize((mean.rows() + 2 * MARGIN) * self.strides[0], 0.0);
        for (linked, length) in self.linked.iter_mut().zip([mean.rows(), mean.columns()]) {
            linked.clear();
            linked.resize(length + 1, 0.0);
        }
        self.candidates.clear();
        for row in 0..mean.rows() {
            mean.above(simd, row, NEGLIGIBLE, |column, posterior| {
                let link = [row as u32, column as u32];
                let cell = self.cell(link);
                self.posteriors[cell] = posterior;
                self.linked[0][row] += posterior;
                self.linked[1][column] += posterior;
                if posterior > MIN_POSTERIOR {
                    self.candidates.push(link);
                }
            });
        }
    }

    fn add_supported_links(&mut self, words: [&[&Cues]; 2]) {
        for index in 0..self.candidates.len() {
            for (side, words) in words.into_iter().enumerate() {
                for steps in [-2, -1, 1] {
                    let mut link = self.candidates[index];
                    link[side] = link[side].wrapping_add_signed(steps);
                    if let Some(word) = words.get(link[side] as usize)
                        && self.linked[side][link[side] as usize] < 1.0 - MIN_SUPPORT + MIN_POSTERIOR
                        && self.posteriors[self.cell(link)] <= MIN_POSTERIOR
                        && self.support(side, link, word).total() > MIN_SUPPORT
                    {
                        self.candidates.push(link);
                    }
                }
            }
        }
        self.candidates.sort_unstable_by_key(|&[i, j]| u64::from(i) << 32 | u64::from(j));
        self.candidates.dedup();
    }

    #[inline(always)]
    fn cell(&self, [i, j]: Link) -> usize {
        (i as usize + MARGIN) * self.strides[0] + j as usize + MARGIN
    }

    #[inline(always)]
    fn support(&self, side: usize, link: Link, word: &Cues) -> Support {
        let (cell, stride, linked) =
            (self.cell(link), self.strides[side], &self.linked[side][link[side] as usize..]);
        let free = (1.0 - linked[0] + self.posteriors[cell]).clamp(0.0, 1.0);
        let may_attach = if word.is_punctuation { 0.0 } else { free };
        let next = self.posteriors[cell + stride];
        Support {
            free,
            next: may_attach * next,
            // The word between them must have no link elsewhere.
            after_next: may_attach * self.posteriors[cell + 2 * stride] * next.max(1.0 - linked[1]),
            previous: may_attach * self.posteriors[cell - stride],
        }
    }

    /// The terms for the two words as translations of each other. `count` is how often they were linked.
    #[inline(always)]
    fn link_score(&self, link: Link, [source, target]: [&Cues; 2], count: f32, trust: f32) -> f32 {
        let (cell, stride) = (self.cell(link), self.strides[0] as isize);
        let near = |i: isize, j: isize| self.posteriors[cell.wrapping_add_signed(i * stride + j)];
        let (posterior, commonness) = (near(0, 0), source.commonness + target.commonness);
        // Two words that lean forwards, such as articles, go together if the words after them do.
        let next_words = (source.breaks[0] + target.breaks[0]) * (near(1, 1) + near(1, 2) + near(2, 1));
        let diagonal = commonness * (near(-1, -1) + near(1, 1));
        trust * ((posterior + 0.01) / (1.01 - posterior)).ln()
            + posterior * (0.09 * diagonal - 0.16 * next_words - 0.25 * (source.log_null + target.log_null))
            + 0.47 * (near(-1, 1) + near(1, -1))
            + 1.91 * (2.0 * count / (source.occurrences + target.occurrences + 1.0)).sqrt()
            + 1.22 * (spelling_similarity([source.letters, target.letters]) - 0.25).max(0.0)
            - 1.33 * f32::from(source.is_punctuation != target.is_punctuation)
            - 0.3 * commonness
    }
}

/// The terms for `word` sharing `partner` with a neighbour. That is likelier if it leans towards the neighbour,
/// if the partner is a long word, and if its own sentence is the longer one, by `log_ratio`.
#[inline(always)]
fn word_score(support: Support, [word, partner]: [&Cues; 2], log_ratio: f32) -> f32 {
    let [before_break, after_break] = word.breaks;
    let forwards = 0.29 * after_break - 0.91 * before_break - 0.82;
    let backwards =
        0.82 * before_break + 0.74 * word.commonness - 0.46 * word.log_null - 0.49 * partner.breaks[0] - 0.45;
    1.05 * support.free
        + support.next * forwards
        + support.after_next * (forwards - 0.9)
        + support.previous * backwards
        + support.total() * (0.77 * partner.log_length + 1.46 * log_ratio)
}
