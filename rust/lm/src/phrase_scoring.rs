//! Scores many short phrases, each from a state of its own, as a decoder needs.
//!
//! One phrase at a time, nearly every step would miss the cache and mispredict a branch. Here a phrase waits in
//! the queue for its next kind of step while its cells are fetched, and steps choose queues without branching.

use std::hint::select_unpredictable as select;

use prefetch_index::prefetch_index;
use ssmt_base::WordId;

use crate::automaton::{ARC_CELLS, HEADER_CELLS, KIND_BITS, ROOT, State, TABLE, VACANT, filter_bit, hash};
use crate::model::LanguageModel;
use crate::ngrams::Symbol;

const LANES: usize = 1 << u8::BITS;
const ARC: u32 = ARC_CELLS as u32;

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
    /// The cell at which the node's slots start.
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
        let (array, cells) = (self.cells(), &self.cells()[..]);
        for extensions in extensions.chunks_mut(LANES - 1) {
            if array.is_deferred() {
                extend(extensions, cells, |at| array.intact(at..at + ARC_CELLS)?.first_chunk(), &symbol_at);
            } else {
                extend(extensions, cells, |at| cells.get(at..at + ARC_CELLS)?.first_chunk(), &symbol_at);
            }
        }
    }
}

/// `read` gives a header or an arc, which have the same size. Where it fails, the search backs off to the root.
#[inline(always)]
fn extend<'a>(
    extensions: &mut [Extension],
    cells: &[u32],
    read: impl Fn(usize) -> Option<&'a [u32; ARC_CELLS]>,
    symbol_at: impl Fn(u32) -> Symbol,
) {
    let prefetch = |cell: u32| {
        prefetch_index(cells, cell as usize);
        prefetch_index(cells, cell as usize + ARC_CELLS - 1);
    };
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
            let [backoff, suffix, shape] = read(node as usize).copied().unwrap_or_default();
            let (is_root, is_table) = (node == ROOT.0, shape & TABLE == TABLE);
            let size = select(is_table, shape >> KIND_BITS, shape & TABLE);
            let slot = select(is_root, lane.symbol, select(is_table, hash(lane.symbol, size), 0));
            let may_have = is_root | is_table | (shape & filter_bit(lane.symbol) != 0);
            let suffix = select(suffix < node, suffix, ROOT.0);
            let first = select(is_root, 0, node.wrapping_add(HEADER_CELLS as u32));
            *lane = Lane {
                symbol: lane.symbol,
                backoffs: lane.backoffs + lane.backoff,
                log_prob: 0.0,
                backoff: f32::from_bits(backoff),
                suffix,
                size,
                slot,
                slots: first,
                tries_left: size,
            };
            extension.state.0 = select(may_have, node, suffix);
            prefetch(select(may_have, first.wrapping_add(slot.wrapping_mul(ARC)), suffix));
            slots.push_if(may_have, index);
            nodes.push_if(!may_have, index);
        }
        for place in 0..std::mem::take(&mut slots.len) {
            let index = slots.get(place);
            let (lane, extension) = (&mut lanes[index], &mut extensions[index]);
            let cell = lane.slots as usize + lane.slot as usize * ARC_CELLS;
            let [symbol, log_prob, next] = read(cell).copied().unwrap_or([VACANT, 0, ROOT.0]);
            // The root has an arc for every symbol, though it may be that of `<unk>`.
            let is_found = (symbol == lane.symbol) | (lane.slots == 0);
            let goes_on = !is_found & (symbol < lane.symbol) & (lane.tries_left > 1);
            let backs_off = !is_found & !goes_on;
            lane.log_prob = f32::from_bits(log_prob);
            extension.start += u32::from(is_found);
            extension.state.0 = select(is_found, next, select(goes_on, extension.state.0, lane.suffix));
            lane.slot = select(lane.slot + 1 == lane.size, 0, lane.slot + 1);
            lane.tries_left = lane.tries_left.wrapping_sub(1);
            prefetch(select(goes_on, (cell + ARC_CELLS) as u32, extension.state.0));
            words.push_if(is_found, index);
            slots.push_if(goes_on, index);
            nodes.push_if(backs_off, index);
        }
    }
}
