//! Scores many short phrases, each from a state of its own, as a decoder needs.
//!
//! One phrase at a time, nearly every step would miss the cache and mispredict a branch. Here a phrase waits in
//! the queue for its next kind of step while its entries are fetched, and steps choose queues without branching.

use std::hint::select_unpredictable as select;

use ssmt_base::WordId;

use crate::automaton::{Arc, Header, Layout, ROOT, State, VACANT, hash};
use crate::model::{LanguageModel, with_layout};
use crate::ngrams::Symbol;

const LANES: usize = 1 << u8::BITS;
const NO_ARC: Arc = Arc { symbol: VACANT, log_prob: 0.0, next: ROOT };

/// Words `start..end` of some array, after a state. Scoring moves `state` and `start` on, and adds to `score`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extension {
    pub state: State,
    pub start: u32,
    pub end: u32,
    pub score: f32,
}

/// The search for one word's arc.
#[derive(Clone, Copy, Default)]
struct Lane {
    symbol: Symbol,
    backoffs: f32,
    /// The log probability of the last arc examined.
    log_prob: f32,
    /// The last node's back-off weight. It is added on entering the next node, which avoids a branch.
    backoff: f32,
    suffix: u32,
    size: u32,
    slot: u32,
    /// The position at which the node's slots start.
    slots: u32,
    /// Bounds the probing, which would never end in the full hash table of a malformed file.
    tries_left: u32,
}

struct Queue {
    lanes: [u8; LANES],
    len: usize,
}

impl Queue {
    const EMPTY: Self = Self { lanes: [0; LANES], len: 0 };

    /// A lane is in one queue at a time, so there is always room.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, lane: usize) {
        self.lanes[self.len % LANES] = lane as u8;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn get(&self, place: usize) -> usize {
        self.lanes[place % LANES].into()
    }
}

impl LanguageModel {
    /// Gives each extension what [`Self::score`] gives word by word.
    #[inline]
    pub fn extend_all(&self, extensions: &mut [Extension], word_at: impl Fn(u32) -> WordId) {
        self.extend_by_symbols(extensions, |at| self.symbol(word_at(at)));
    }

    #[inline]
    pub(crate) fn extend_by_symbols(&self, extensions: &mut [Extension], symbol_at: impl Fn(u32) -> Symbol) {
        for extensions in extensions.chunks_mut(LANES - 1) {
            with_layout!(self, |layout| if self.is_deferred() {
                extend(extensions, layout, |at| layout.are_intact(at, 1), &symbol_at);
            } else {
                extend(extensions, layout, |_| true, &symbol_at);
            });
        }
    }
}

/// Where an entry is missing or not intact, the search backs off to the root.
#[inline(never)]
fn extend<L: Layout>(
    extensions: &mut [Extension],
    layout: L,
    is_intact: impl Fn(usize) -> bool,
    symbol_at: impl Fn(u32) -> Symbol,
) {
    let (stride, prefetch) = (L::STRIDE as u32, |at: u32| layout.prefetch(at as usize));
    let mut lanes = [Lane::default(); LANES];
    let (mut words, mut nodes, mut slots) = (Queue::EMPTY, Queue::EMPTY, Queue::EMPTY);
    for (index, extension) in extensions.iter().enumerate() {
        words.push_if(extension.start < extension.end, index);
        prefetch(extension.state.0);
    }
    while words.len + nodes.len + slots.len > 0 {
        for place in 0..std::mem::take(&mut words.len) {
            let index = words.get(place);
            let (lane, extension) = (&mut lanes[index], &mut extensions[index]);
            extension.score += lane.backoffs + lane.log_prob;
            let has_more = extension.start < extension.end;
            (lane.symbol, lane.backoffs, lane.backoff) =
                (symbol_at(extension.start - u32::from(!has_more)), 0.0, 0.0);
            nodes.push_if(has_more, index);
        }
        for place in 0..std::mem::take(&mut nodes.len) {
            let index = nodes.get(place);
            let (lane, extension) = (&mut lanes[index], &mut extensions[index]);
            let node = extension.state.0;
            let header = layout.header(node as usize).filter(|_| is_intact(node as usize));
            let Header { backoff, suffix: State(suffix), is_table, size, filter } =
                header.unwrap_or_default();
            let is_root = node == ROOT.0;
            let slot = select(is_root, lane.symbol, select(is_table, hash(lane.symbol, size), 0));
            let may_have = is_root | is_table | (filter & L::filter_bit(lane.symbol) != 0);
            let suffix = select(suffix < node, suffix, ROOT.0);
            let first = select(is_root, 0, node.wrapping_add(stride));
            *lane = Lane {
                symbol: lane.symbol,
                backoffs: lane.backoffs + lane.backoff,
                log_prob: 0.0,
                backoff,
                suffix,
                size,
                slot,
                slots: first,
                tries_left: size,
            };
            extension.state.0 = select(may_have, node, suffix);
            prefetch(select(may_have, first.wrapping_add(slot.wrapping_mul(stride)), suffix));
            slots.push_if(may_have, index);
            nodes.push_if(!may_have, index);
        }
        for place in 0..std::mem::take(&mut slots.len) {
            let index = slots.get(place);
            let (lane, extension) = (&mut lanes[index], &mut extensions[index]);
            let at = lane.slots as usize + lane.slot as usize * L::STRIDE;
            let Arc { symbol, log_prob, next: State(next) } =
                layout.arc(at).filter(|_| is_intact(at)).unwrap_or(NO_ARC);
            // The root has an arc for every symbol, though it may be that of `<unk>`.
            let is_found = (symbol == lane.symbol) | (lane.slots == 0);
            let goes_on = !is_found & (symbol < lane.symbol) & (lane.tries_left > 1);
            let backs_off = !is_found & !goes_on;
            lane.log_prob = log_prob;
            extension.start += u32::from(is_found);
            extension.state.0 = select(is_found, next, select(goes_on, extension.state.0, lane.suffix));
            lane.slot = select(lane.slot + 1 == lane.size, 0, lane.slot + 1);
            lane.tries_left = lane.tries_left.wrapping_sub(1);
            prefetch(select(goes_on, (at + L::STRIDE) as u32, extension.state.0));
            words.push_if(is_found, index);
            slots.push_if(goes_on, index);
            nodes.push_if(backs_off, index);
        }
    }
}
