//! The full scores of a stack's candidates. Each stateful feature gets one batch, less what it was asked before.

use std::hint::select_unpredictable;

use ssmt_lm::Extension;
use ssmt_phrase::{Orientation, extend_hash};

use super::moves::Move;
use super::{Candidate, Hypothesis};
use crate::decoder::Decoder;
use crate::options::Options;
use crate::orientation::OrientationRule;

/// A memo lasts for some stacks: as long as the same spans come up, and while it fits the processor's cache.
const STACKS_REMEMBERED: usize = 16;
const LARGEST_MEMO: usize = 1 << 15;

/// What one feature gave for a state and an option.
#[derive(Default)]
struct Memo {
    /// By the hash of a key, where it may be in `keys`.
    places: Vec<u32>,
    keys: Vec<u64>,
    extensions: Vec<Extension>,
    len: usize,
}

#[derive(Default)]
pub struct Scoring {
    memos: Vec<Memo>,
    /// For each candidate, its place in a memo.
    places: Vec<u32>,
}

impl Scoring {
    pub fn reset(&mut self, decoder: &Decoder) {
        self.memos.resize_with(decoder.model.stateful.len(), Memo::default);
        let size = (STACKS_REMEMBERED * decoder.pop_limit).next_power_of_two().min(LARGEST_MEMO);
        for memo in &mut self.memos {
            memo.places.resize(2 * size, 0);
            memo.len = 0;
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
        for (number, (memo, (feature, weight))) in self.memos.iter_mut().zip(decoder.stateful()).enumerate() {
            let first = memo.make_room(candidates.len());
            let (slots, keys, extensions) =
                (&mut memo.places[..], &mut memo.keys[..], &mut memo.extensions[..]);
            let (mut len, shift) = (first, u64::BITS - slots.len().ilog2());
            for (candidate, place) in candidates.iter().zip(&mut self.places) {
                let state = hypotheses[candidate.parent as usize].context.states[number];
                let key = u64::from(state) << 32 | u64::from(candidate.option);
                let slot = &mut slots[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize];
                let is_known = ((*slot as usize) < len) & (keys[*slot as usize] == key);
                keys[len] = key;
                extensions[len] = options.store.all[candidate.option as usize].extension(state);
                *slot = select_unpredictable(is_known, *slot, len as u32);
                *place = *slot;
                len += usize::from(!is_known);
            }
            memo.len = len;
            feature.extend_all(&mut extensions[first..len], options.store.symbols(decoder, number));
            for (candidate, &place) in candidates.iter_mut().zip(&self.places) {
                let Extension { state, score, .. } = extensions[place as usize];
                candidate.stateful_score += weight * score;
                candidate.states[number] = state.0;
                candidate.key = extend_hash(candidate.key, state.0);
            }
        }
        for candidate in candidates {
            let (step, option) =
                (&moves[candidate.step as usize], &options.store.all[candidate.option as usize]);
            let [own, next] = step.orientations.map(|orientation| orientation as usize);
            let parent = &hypotheses[candidate.parent as usize];
            let placed = options.store.placement(candidate.option);
            let entering = placed.map_or(0.0, |placed| options.jump(parent.context.exit, placed.entry));
            let before = parent.scores[next] + f64::from(step.jump + entering);
            candidate.score = before + f64::from(option.scores[own] + candidate.stateful_score);
            candidate.key ^= step.key ^ option.next_key;
        }
    }
}

impl Memo {
    /// Forgets all if it is full. Returns its length.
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

/// Adds what the end of the sentence scores.
pub fn finish(decoder: &Decoder, options: &Options, candidates: &mut [Candidate]) {
    let ends_monotone = decoder.settings.orientations == OrientationRule::Covered;
    for candidate in candidates {
        let next = options.store.all[candidate.option as usize].next_scores[Orientation::Monotone as usize];
        let leaving = options.jump(options.exit(candidate.option), options.next_walls.len() as u32);
        candidate.score +=
            f64::from(decoder.finish(&candidate.states) + leaving + if ends_monotone { next } else { 0.0 });
    }
}
