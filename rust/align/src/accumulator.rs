//! Sums the expected counts of one EM pass. They are added in corpus order, so threads cannot change them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::counts::{Counts, JumpCounts, PairCount, WordCount};
use crate::hmm::SHORT_JUMPS;
use crate::ibm4;

/// Word pairs are summed in this many shards, so that each hash map fits in cache and needs no lock.
const SHARDS: usize = 64;

#[derive(Clone, Copy)]
pub struct TokenEvent {
    pub word: WordId,
    pub count: WordCount,
}

#[derive(Clone, Copy)]
pub struct JumpEvent {
    /// The given word that is jumped from, and the word being emitted.
    pub words: [WordId; 2],
    pub bucket: u32,
    pub count: f32,
}

/// The increments that a run of sentence pairs makes to the counts. Arrays of two are by emitted side.
pub struct Events {
    links: [Vec<PairCount>; SHARDS],
    pub tokens: [Vec<TokenEvent>; 2],
    pub jumps: [Vec<JumpEvent>; 2],
    pub ibm4: Vec<ibm4::Event>,
}

impl Default for Events {
    fn default() -> Self {
        let links = std::array::from_fn(|_| Vec::new());
        Self { links, tokens: Default::default(), jumps: Default::default(), ibm4: Vec::new() }
    }
}

impl Events {
    #[inline(always)]
    pub fn links_of(&mut self, source: WordId) -> &mut Vec<PairCount> {
        &mut self.links[source as usize % SHARDS]
    }

    pub fn clear(&mut self) {
        self.links.iter_mut().for_each(Vec::clear);
        self.tokens.iter_mut().for_each(Vec::clear);
        self.jumps.iter_mut().for_each(Vec::clear);
        self.ibm4.clear();
    }
}

/// Sums are 64-bit: past a few million, 32 bits would no longer notice one more.
struct SideSums {
    words: Vec<[f64; 2]>,
    /// These are indexed by the word that is jumped from, and by the emitted word.
    jumps: [Vec<[f64; SHORT_JUMPS + 1]>; 2],
}

pub struct Accumulator {
    pairs: Vec<FxHashMap<[WordId; 2], [f64; 2]>>,
    sides: [SideSums; 2],
    ibm4: Option<ibm4::Accumulator>,
}

fn add<const N: usize>(sums: &mut [f64; N], terms: [f32; N]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += f64::from(term));
}

impl Accumulator {
    /// Starts from the counts of `prior`. `words` has the vocabulary size of each side.
    pub fn new(words: [usize; 2], prior: &Counts) -> Self {
        let sides = [0, 1].map(|side| {
            let mut accumulator = SideSums {
                words: vec![[0.0; 2]; words[side]],
                jumps: [1 - side, side].map(|side| vec![[0.0; SHORT_JUMPS + 1]; words[side]]),
            };
            for (sums, count) in accumulator.words.iter_mut().zip(&*prior.words[side]) {
                add(sums, [count.occurrences, count.null]);
            }
            for (sums, counts) in accumulator.jumps.iter_mut().zip(&prior.jumps[side]) {
                counts.iter().for_each(|count| add(&mut sums[count.word as usize], count.jumps));
            }
            accumulator
        });
        let mut pairs = vec![FxHashMap::default(); SHARDS];
        for pair in prior.pairs.iter() {
            let shard = &mut pairs[pair.words[0] as usize % SHARDS];
            add(shard.entry(pair.words).or_default(), [pair.sum, pair.squares]);
        }
        Self { pairs, sides, ibm4: prior.ibm4.as_ref().map(|prior| ibm4::Accumulator::new(words, prior)) }
    }

    pub fn add(&mut self, runs: &[Events]) {
        let add_pairs = |(shard, pairs): (usize, &mut FxHashMap<_, _>)| {
            for pair in runs.iter().flat_map(|run| &run.links[shard]) {
                add(pairs.entry(pair.words).or_default(), [pair.sum, pair.squares]);
            }
        };
        let add_side = |(side, accumulator): (usize, &mut SideSums)| {
            for run in runs {
                for TokenEvent { word, count } in &run.tokens[side] {
                    add(&mut accumulator.words[*word as usize], [count.occurrences, count.null]);
                }
                for event in &run.jumps[side] {
                    for (sums, word) in accumulator.jumps.iter_mut().zip(event.words) {
                        sums[word as usize][event.bucket as usize] += f64::from(event.count);
                    }
                }
            }
        };
        rayon::join(
            || self.sides.par_iter_mut().enumerate().for_each(add_side),
            || self.pairs.par_iter_mut().enumerate().for_each(add_pairs),
        );
        if let Some(accumulator) = &mut self.ibm4 {
            runs.iter().for_each(|run| accumulator.add(&run.ibm4));
        }
    }

    pub fn distinct_pairs(&self) -> usize {
        self.pairs.iter().map(FxHashMap::len).sum()
    }

    pub fn finish(self) -> Counts {
        let sorted_counts = |shard: FxHashMap<_, [f64; 2]>| {
            let narrowed = shard.into_iter().map(|(words, sums)| (words, sums.map(|sum| sum as f32)));
            let mut pairs: Vec<_> =
                narrowed.map(|(words, [sum, squares])| PairCount { words, sum, squares }).collect();
            pairs.sort_unstable_by_key(PairCount::key);
            pairs
        };
        let shards: Vec<_> = self.pairs.into_par_iter().map(sorted_counts).collect();
        let words = self.sides.each_ref().map(|side| {
            let narrowed = side.words.iter().map(|sums| sums.map(|sum| sum as f32));
            narrowed.map(|[occurrences, null]| WordCount { occurrences, null }).collect::<Vec<_>>().into()
        });
        let jumps = self.sides.map(|side| {
            side.jumps.map(|sums| {
                let seen = (0..).zip(sums).filter(|(_, jumps)| jumps.iter().any(|&count| count > 0.0));
                let counts =
                    seen.map(|(word, jumps)| JumpCounts { word, jumps: jumps.map(|count| count as f32) });
                counts.collect::<Vec<_>>().into()
            })
        });
        Counts { pairs: shards.concat().into(), words, jumps, ibm4: self.ibm4.map(ibm4::Accumulator::finish) }
    }
}
