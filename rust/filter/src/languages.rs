//! Learns each side's language from the corpus, although some of its lines are in other languages.
//!
//! Each side has two models: of its own language, and of whatever else stands there. `grouping` gives each its first
//! lines, and then single lines move between them. A line is always scored with its own words removed.

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::language_learner::Learner;
use crate::sentence::Sentence;
use crate::side_language::{Evidence, LEAST_SHARE, Side};

const ROUNDS: usize = 3;
/// Models of this many letters give half their evidence. To those of a few lines, much of their own language is new.
const HALF_TRUSTED_LETTERS: f32 = 1000.0;

/// Log odds against a pair with each side in its own language.
#[derive(Clone, Copy)]
pub struct LanguageOdds {
    pub wrong: f32,
    pub swapped: f32,
}

pub struct Languages {
    sides: [Side; 2],
    /// The weight of each side's evidence for a wrong language.
    trust: [f32; 2],
    /// The evidence of the sample's pairs, by the hashes of their lines. The models themselves have seen these.
    held_out: FxHashMap<[u64; 2], [Evidence; 2]>,
}

fn hashes(pair: &[Sentence; 2]) -> [u64; 2] {
    pair.each_ref().map(|side| xxh3_64(side.line.as_bytes()))
}

impl Languages {
    pub fn learn(pairs: &[[Sentence; 2]], progress: &Progress) -> Result<Self> {
        let learner = |side: usize| Learner::new(pairs.iter().map(|pair| &pair[side]).collect());
        let mut learners: [Learner; 2] = rayon::join(|| learner(0), || learner(1)).into();
        let mut found: [Vec<Evidence>; 2] = Default::default();
        for round in 0..ROUNDS {
            for (side, found) in found.iter_mut().enumerate() {
                progress.check()?;
                let [first, second] = &mut learners;
                let (this, other) = if side == 0 { (first, second) } else { (second, first) };
                if round == ROUNDS - 1 {
                    this.restore_varieties();
                }
                *found = this.reassign(&other.side);
            }
        }
        let mut sides = learners.map(|learner| learner.side);
        sides.iter_mut().zip(&found).for_each(|(side, found)| side.estimate_prior(found));
        for side in 0..2 {
            let mut known = FxHashMap::default();
            for line in pairs.iter().map(|pair| &pair[side]) {
                for word in &line.words {
                    known
                        .entry(word.hash)
                        .or_insert_with(|| sides[side].word_evidence(line, word, &sides[1 - side]));
                }
            }
            sides[side].known_words = known;
        }
        let held_out =
            pairs.iter().enumerate().map(|(index, pair)| (hashes(pair), [found[0][index], found[1][index]]));
        let trust = [0, 1].map(|side| {
            let letters = pairs.iter().map(|pair| pair[side].letter_count()).sum::<usize>() as f32;
            letters / (letters + HALF_TRUSTED_LETTERS)
        });
        Ok(Self { sides, trust, held_out: held_out.collect() })
    }

    fn evidence(&self, pair: &[Sentence; 2]) -> [Evidence; 2] {
        let score = || [0, 1].map(|side| self.sides[side].evidence(&pair[side], &self.sides[1 - side]));
        self.held_out.get(&hashes(pair)).copied().unwrap_or_else(score)
    }

    pub fn odds(&self, pair: &[Sentence; 2]) -> LanguageOdds {
        let (found, priors) = (self.evidence(pair), self.sides.each_ref().map(|side| side.prior));
        let wrong = |side: usize| {
            let (Evidence { foreign, opposite }, trust) = (found[side], self.trust[side]);
            f32::max(trust * foreign + priors[side].foreign, trust * opposite + LEAST_SHARE.ln())
        };
        let swapped = found[0].opposite + found[1].opposite + priors[0].opposite.min(priors[1].opposite);
        LanguageOdds { wrong: wrong(0).max(wrong(1)), swapped }
    }
}
