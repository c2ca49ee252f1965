//! Expected counts of one pass. They are added in corpus order, so threads cannot change them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::hmm::{JumpWeights, TAPS};

/// Word pairs are sharded by the source word's shortest stem, so a shard holds whole rows at every level.
pub const SHARDS: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct PairCount {
    pub sum: f64,
    /// Of the squared contributions. Over `sum`, it is what a typical occurrence gave to the count.
    pub squares: f64,
}

impl std::ops::AddAssign for PairCount {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

#[derive(Clone, Copy)]
pub struct LinkEvent {
    pub words: [WordId; 2],
    pub count: f32,
    pub square: f32,
}

#[derive(Clone, Copy)]
pub struct TokenEvent {
    pub word: WordId,
    pub weight: f32,
    pub null: f32,
}

#[derive(Clone, Copy)]
pub struct JumpEvent {
    pub left: WordId,
    pub emitted: WordId,
    pub bucket: u32,
    pub count: f32,
}

/// What a run of pairs adds to the counts. Arrays of two are indexed by the emitted side.
pub struct Events {
    pub links: [Vec<LinkEvent>; SHARDS],
    pub tokens: [Vec<TokenEvent>; 2],
    pub jumps: [Vec<JumpEvent>; 2],
}

impl Default for Events {
    fn default() -> Self {
        Self {
            links: std::array::from_fn(|_| Vec::new()),
            tokens: Default::default(),
            jumps: Default::default(),
        }
    }
}

impl Events {
    pub fn clear(&mut self) {
        self.links.iter_mut().for_each(Vec::clear);
        self.tokens.iter_mut().for_each(Vec::clear);
        self.jumps.iter_mut().for_each(Vec::clear);
    }
}

#[derive(Clone, Copy, Default)]
pub struct WordCount {
    pub occurrences: f64,
    pub null: f64,
}

/// The counts of the direction that emits one side.
#[derive(Clone)]
pub struct SideCounts {
    pub words: Vec<WordCount>,
    /// By the given word that a jump leaves.
    pub departures: Vec<JumpWeights>,
    /// By the emitted word that a jump is made for.
    pub arrivals: Vec<JumpWeights>,
}

#[derive(Clone)]
pub struct Counts {
    pub pairs: Vec<FxHashMap<[WordId; 2], PairCount>>,
    pub sides: [SideCounts; 2],
}

impl Counts {
    pub fn new(words: [usize; 2]) -> Self {
        let side = |emitted: usize| SideCounts {
            words: vec![WordCount::default(); words[emitted]],
            departures: vec![[0.0; TAPS + 1]; words[1 - emitted]],
            arrivals: vec![[0.0; TAPS + 1]; words[emitted]],
        };
        Self { pairs: vec![FxHashMap::default(); SHARDS], sides: [side(0), side(1)] }
    }

    pub fn add(&mut self, runs: &[Events]) {
        let add_pairs = |(shard, pairs): (usize, &mut FxHashMap<_, PairCount>)| {
            for event in runs.iter().flat_map(|run| &run.links[shard]) {
                *pairs.entry(event.words).or_default() +=
                    PairCount { sum: event.count.into(), squares: event.square.into() };
            }
        };
        let add_side = |(side, counts): (usize, &mut SideCounts)| {
            for event in runs.iter().flat_map(|run| &run.tokens[side]) {
                let word = &mut counts.words[event.word as usize];
                word.occurrences += f64::from(event.weight);
                word.null += f64::from(event.null);
            }
            for event in runs.iter().flat_map(|run| &run.jumps[side]) {
                counts.departures[event.left as usize][event.bucket as usize] += event.count;
                counts.arrivals[event.emitted as usize][event.bucket as usize] += event.count;
            }
        };
        rayon::join(
            || self.sides.par_iter_mut().enumerate().for_each(add_side),
            || self.pairs.par_iter_mut().enumerate().for_each(add_pairs),
        );
    }
}
