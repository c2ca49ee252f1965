//! The marginal counts of target phrases, and the Kneser-Ney discount for the corpus.

use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, WordId};

use crate::aligned::AlignedCorpus;
use crate::extract::{count, instances_of, same_pair, same_phrase};

#[derive(Clone, Copy)]
pub struct Marginal {
    pub count: f32,
    /// How many different phrases of the other side it was paired with.
    pub partners: f32,
}

pub struct TargetMarginals {
    /// Holds only phrases with several partners. The marginal of any other phrase is the count of its one pair.
    groups: Vec<FxHashMap<u64, Marginal>>,
    group_of_word: Vec<u32>,
    pub distinct_pairs: f32,
    pub discount: f32,
}

impl TargetMarginals {
    pub fn count(corpus: &AlignedCorpus, longest: usize, progress: &Progress) -> Result<Self> {
        let tally = |words: Range<usize>| {
            let (mut instances, mut marginals) = (Vec::new(), FxHashMap::default());
            // The numbers of distinct pairs that were seen once, twice, and more often.
            let mut seen = [0_u64; 3];
            for word in words.clone() {
                instances_of(corpus, (1, word), (longest, None), &mut instances, progress)?;
                for phrase in instances.chunk_by(same_phrase) {
                    let mut partners = 0.0;
                    for pair in phrase.chunk_by(same_pair) {
                        seen[pair.len().min(3) - 1] += 1;
                        partners += 1.0;
                    }
                    if partners > 1.0 {
                        marginals
                            .insert(phrase[0].hashes[0], Marginal { count: count(corpus, phrase), partners });
                    }
                }
            }
            Ok((words, marginals, seen))
        };
        let (mut groups, mut group_of_word, mut seen) = (Vec::new(), Vec::new(), [0; 3]);
        corpus.sides[1].for_word_groups(progress, tally, |(words, marginals, seen_here)| {
            group_of_word.resize(words.end, groups.len() as u32);
            groups.push(marginals);
            seen = std::array::from_fn(|times| seen[times] + seen_here[times]);
            Ok(())
        })?;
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
