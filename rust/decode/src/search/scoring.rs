//! Scores a stack's candidates in full. Each stateful feature gets one batch of the queries that are not cached.

use std::hint::select_unpredictable;

use ssmt_lm::Extension;
use ssmt_phrase::{Orientation, extend_hash};

use super::moves::Move;
use super::{Candidate, Hypothesis};
use crate::decoder::Decoder;
use crate::options::Options;
use crate::orientation::OrientationRule;

/// A cache has room for the queries of this many stacks, which is about as long as the same spans keep coming up.
const STACKS_CACHED: usize = 16;
/// A cache holds at most this many queries, so that it fits the processor's cache.
const MOST_CACHED_QUERIES: usize = 1 << 15;

/// Caches one feature's score and next state for each state and option.
#[derive(Default)]
struct QueryCache {
    /// A hash table of indices into `keys`. An entry may be stale, so the key is always compared.
    places: Vec<u32>,
    keys: Vec<u64>,
    extensions: Vec<Extension>,
    len: usize,
}

#[derive(Default)]
pub struct Scoring {
    caches: Vec<QueryCache>,
    /// For each candidate, the index of its query in the current feature's cache.
    places: Vec<u32>,
}

impl Scoring {
    pub fn reset(&mut self, decoder: &Decoder) {
        self.caches.resize_with(decoder.model.stateful.len(), QueryCache::default);
        let size = (STACKS_CACHED * decoder.pruning.close.pops).next_power_of_two().min(MOST_CACHED_QUERIES);
        for cache in &mut self.caches {
            cache.places.resize(2 * size, 0);
            cache.len = 0;
        }
    }

    #[inline(never)]
    pub fn score(
        &mut self,
        decoder: &Decoder,
        options: &Options,
        (moves, hypotheses): (&[Move], &[Hypothesis]),
        candidates: &mut [Candidate],
    ) {
        self.places.resize(candidates.len(), 0);
        for (number, (cache, (feature, weight))) in self.caches.iter_mut().zip(decoder.stateful()).enumerate()
        {
            let first = cache.make_room(candidates.len());
            let (slots, keys, extensions) =
                (&mut cache.places[..], &mut cache.keys[..], &mut cache.extensions[..]);
            let (mut len, shift) = (first, u64::BITS - slots.len().ilog2());
            for (candidate, place) in candidates.iter().zip(&mut self.places) {
                let state = hypotheses[candidate.parent as usize].state.states[number];
                let key = u64::from(state) << 32 | u64::from(candidate.option);
                let slot = &mut slots[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize];
                let is_known = ((*slot as usize) < len) & (keys[*slot as usize] == key);
                keys[len] = key;
                extensions[len] = options.store.all[candidate.option as usize].extension(state);
                *slot = select_unpredictable(is_known, *slot, len as u32);
                *place = *slot;
                len += usize::from(!is_known);
            }
            cache.len = len;
            feature.extend_all(&mut extensions[first..len], options.store.symbols(decoder, number));
            for (candidate, &place) in candidates.iter_mut().zip(&self.places) {
                let Extension { state, score, .. } = extensions[place as usize];
                candidate.stateful_score += weight * score;
                candidate.states[number] = state.0;
                candidate.key = extend_hash(candidate.key, state.0);
            }
        }
        for candidate in candidates {
            let (chosen, option) =
                (&moves[candidate.move_id as usize], &options.store.all[candidate.option as usize]);
            let [own, next] = chosen.orientations.map(|orientation| orientation as usize);
            let parent = &hypotheses[candidate.parent as usize];
            let placed = options.store.placement(candidate.option);
            let entering = placed.map_or(0.0, |placed| options.jump(parent.state.exit, placed.entry));
            let before = parent.scores[next] + f64::from(chosen.jump + entering);
            candidate.score = before + f64::from(option.scores[own] + candidate.stateful_score);
            candidate.key ^= chosen.key ^ option.next_key;
        }
    }
}

impl QueryCache {
    /// Empties the cache if `new` more queries would not fit. Returns how many it holds.
    fn make_room(&mut self, new: usize) -> usize {
        if self.len + new > self.places.len() / 2 {
            self.len = 0;
        }
        let size = self.keys.len().max(self.len + new);
        self.keys.resize(size, 0);
        self.extensions.resize(size, Extension::default());
        self.len
    }
}

/// Adds the scores for the end of the sentence.
pub fn finish(decoder: &Decoder, options: &Options, candidates: &mut [Candidate]) {
    let ends_monotone = decoder.settings.orientations == OrientationRule::Covered;
    for candidate in candidates {
        let next = options.store.all[candidate.option as usize].next_scores[Orientation::Monotone as usize];
        let leaving = options.jump(options.exit(candidate.option), options.next_walls.len() as u32);
        candidate.score +=
            f64::from(decoder.finish(&candidate.states) + leaving + if ends_monotone { next } else { 0.0 });
    }
}
