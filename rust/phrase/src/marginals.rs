//! The marginal counts of target phrases, and the Kneser-Ney discount for the corpus.

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, WordId};

use crate::aligned::{AlignedCorpus, Sentence};
use crate::extract::{Instance, count, pairs_from, same_pair, same_phrase, sort};
use crate::passes::Pass;

#[derive(Clone, Copy)]
pub struct Marginal {
    pub count: f32,
    /// How many different phrases of the other side it was paired with.
    pub partners: f32,
}

impl Marginal {
    /// `phrase` has the sorted instances of one phrase.
    pub fn of(phrase: &[Instance]) -> Self {
        Self { count: count(phrase), partners: phrase.chunk_by(same_pair).count() as f32 }
    }
}

pub struct TargetMarginals {
    /// Holds only phrases with several partners. The marginal of any other phrase is the count of its one pair.
    groups: Vec<FxHashMap<u64, Marginal>>,
    group_of_word: Vec<u32>,
    pub distinct_pairs: f32,
    pub discount: f32,
}

impl TargetMarginals {
    pub fn count(
        corpus: &AlignedCorpus,
        passes: &[Pass],
        longest: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let find = |sentence: &Sentence, start, found: &mut Vec<_>| {
            let tokens @ [target, source] = sentence.seen_from(1);
            pairs_from(tokens, start, longest, |length, span| {
                found.push(Instance::new([&target[start..][..length], &source[span]], sentence.weight));
            });
        };
        let (mut instances, mut groups, mut group_of_word) = (Vec::new(), Vec::new(), Vec::new());
        // The numbers of distinct pairs that were seen once, twice, and more often.
        let mut seen = [0_u64; 3];
        for pass in passes {
            instances.clear();
            corpus.scan((1, &pass.words), progress, find, |found| instances.extend(found))?;
            sort(&mut instances);
            instances.chunk_by(same_pair).for_each(|pair| seen[pair.len().min(3) - 1] += 1);
            let ambiguous = || {
                instances
                    .chunk_by(same_phrase)
                    .filter(|phrase| !same_pair(&phrase[0], &phrase[phrase.len() - 1]))
            };
            let mut marginals = FxHashMap::with_capacity_and_hasher(ambiguous().count(), Default::default());
            marginals.extend(ambiguous().map(|phrase| (phrase[0].hashes[0], Marginal::of(phrase))));
            group_of_word.resize(pass.words.end as usize, groups.len() as u32);
            groups.push(marginals);
            progress.advance(pass.tokens)?;
        }
        let [once, twice, more] = seen.map(|pairs| pairs as f32);
        let discount = ((once + 1.0) / (once + 2.0 * twice + 2.0)).clamp(0.1, 0.95);
        Ok(Self { groups, group_of_word, distinct_pairs: (once + twice + more).max(1.0), discount })
    }

    pub fn get(&self, first_word: WordId, hash: u64, pair_count: f32) -> Marginal {
        let known = self.groups[self.group_of_word[first_word as usize] as usize].get(&hash);
        let alone = Marginal { count: pair_count, partners: 1.0 };
        known.map_or(alone, |known| Marginal { count: known.count.max(pair_count), ..*known })
    }
}
