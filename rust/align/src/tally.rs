//! Adds up the events of one pass. They are added in corpus order, so threads cannot change the sums.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::counts::{Counts, JumpCounts, PairCount, WordCount};
use crate::hmm::TAPS;
use crate::ibm4;

/// Word pairs are added a shard at a time, which keeps each map in cache and each thread to its own.
const SHARDS: usize = 64;

#[derive(Clone, Copy)]
pub struct TokenEvent {
    pub word: WordId,
    pub count: WordCount,
}

#[derive(Clone, Copy)]
pub struct JumpEvent {
    /// The given word that is left, and the emitted word that the jump is made for.
    pub words: [WordId; 2],
    pub bucket: u32,
    pub count: f32,
}

/// What a run of pairs adds to the counts. Arrays of two are by emitted side.
pub struct Events {
    links: [Vec<PairCount>; SHARDS],
    pub tokens: [Vec<TokenEvent>; 2],
    pub jumps: [Vec<JumpEvent>; 2],
    pub ibm4: Vec<ibm4::Event>,
}

impl Default for Events {
    fn default() -> Self {
        Self {
            links: std::array::from_fn(|_| Vec::new()),
            tokens: Default::default(),
            jumps: Default::default(),
            ibm4: Vec::new(),
        }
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
struct SideTally {
    words: Vec<[f64; 2]>,
    /// By the word that is left, and by the emitted word.
    jumps: [Vec<[f64; TAPS + 1]>; 2],
}

pub struct Tally {
    pairs: Vec<FxHashMap<[WordId; 2], [f64; 2]>>,
    sides: [SideTally; 2],
    ibm4: Option<ibm4::Tally>,
}

fn add<const N: usize>(sums: &mut [f64; N], terms: [f32; N]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += f64::from(term));
}

impl Tally {
    /// Starts from `prior`, whose words are among the `words` of each side.
    pub fn new(words: [usize; 2], prior: &Counts) -> Self {
        let sides = [0, 1].map(|side| {
            let mut tally = SideTally {
                words: vec![[0.0; 2]; words[side]],
                jumps: [1 - side, side].map(|side| vec![[0.0; TAPS + 1]; words[side]]),
            };
            for (sums, count) in tally.words.iter_mut().zip(&*prior.words[side]) {
                add(sums, [count.occurrences, count.null]);
            }
            for (sums, counts) in tally.jumps.iter_mut().zip(&prior.jumps[side]) {
                counts.iter().for_each(|count| add(&mut sums[count.word as usize], count.jumps));
            }
            tally
        });
        let mut pairs = vec![FxHashMap::default(); SHARDS];
        for pair in prior.pairs.iter() {
            add(
                pairs[pair.words[0] as usize % SHARDS].entry(pair.words).or_default(),
                [pair.sum, pair.squares],
            );
        }
        Self { pairs, sides, ibm4: prior.ibm4.as_ref().map(|prior| ibm4::Tally::new(words, prior)) }
    }

    pub fn add(&mut self, runs: &[Events]) {
        let add_pairs = |(shard, pairs): (usize, &mut FxHashMap<_, _>)| {
            for run in runs {
                for pair in &run.links[shard] {
                    add(pairs.entry(pair.words).or_default(), [pair.sum, pair.squares]);
                }
            }
        };
        let add_side = |(side, tally): (usize, &mut SideTally)| {
            for run in runs {
                for TokenEvent { word, count } in &run.tokens[side] {
                    add(&mut tally.words[*word as usize], [count.occurrences, count.null]);
                }
                for event in &run.jumps[side] {
                    for (sums, word) in tally.jumps.iter_mut().zip(event.words) {
                        sums[word as usize][event.bucket as usize] += f64::from(event.count);
                    }
                }
            }
        };
        rayon::join(
            || self.sides.par_iter_mut().enumerate().for_each(add_side),
            || self.pairs.par_iter_mut().enumerate().for_each(add_pairs),
        );
        if let Some(tally) = &mut self.ibm4 {
            runs.iter().for_each(|run| tally.add(&run.ibm4));
        }
    }

    pub fn distinct_pairs(&self) -> usize {
        self.pairs.iter().map(FxHashMap::len).sum()
    }

    pub fn finish(self) -> Counts {
        let shards: Vec<Vec<_>> = (self.pairs.into_par_iter())
            .map(|shard| {
                let count = |(words, [sum, squares]): (_, [f64; 2])| PairCount {
                    words,
                    sum: sum as f32,
                    squares: squares as f32,
                };
                let mut pairs: Vec<_> = shard.into_iter().map(count).collect();
                pairs.sort_unstable_by_key(PairCount::key);
                pairs
            })
            .collect();
        let words = self.sides.each_ref().map(|side| {
            let count = |&[occurrences, null]: &[f64; 2]| WordCount {
                occurrences: occurrences as f32,
                null: null as f32,
            };
            side.words.iter().map(count).collect::<Vec<_>>().into()
        });
        let jumps = self.sides.map(|side| {
            side.jumps.map(|sums| {
                let seen = (0..).zip(sums).filter(|(_, jumps)| jumps.iter().any(|&count| count > 0.0));
                let counts =
                    seen.map(|(word, jumps)| JumpCounts { word, jumps: jumps.map(|count| count as f32) });
                counts.collect::<Vec<_>>().into()
            })
        });
        Counts { pairs: shards.concat().into(), words, jumps, ibm4: self.ibm4.map(ibm4::Tally::finish) }
    }
}
