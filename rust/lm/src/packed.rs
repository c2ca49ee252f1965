//! The packed layout of an automaton, which translators use. It takes about half the room, and rounds the weights.
//!
//! Headers and arcs are in the same order as in the [exact layout](crate::automaton), but each is one little-endian
//! number of six to eight bytes, and a state is the index of such an entry. From the low bits up, an entry holds a
//! weight in 8 bits, a key, and a state. An arc's key is its symbol, or all ones in a vacant slot. A header's key
//! is its shape:
//!
//! - For a hash table, twice its number of slots, plus one.
//! - For a list, twice its number of arcs, and from bit 4 on a filter of [`FILTER_BITS`].
//!
//! The array ends in [`PADDING`] bytes, so that any entry can be read as eight.

use std::hint::select_unpredictable as select;

use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};
use ssmt_base::{Array, Progress, Result};

use crate::automaton::{Arc, Exact, Header, KIND_BITS, Layout, State, filter_bit, root_span};
use crate::ngrams::{FIRST_WORD, Symbol};

const FILTER_BITS: u32 = 12;
const PADDING: usize = 2;
/// A weight is this times the square of its code. So likely words are rounded least, and the lowest weight is -25.4.
const WEIGHT_UNIT: f32 = -1.0 / 2560.0;

static WEIGHTS: [f32; 256] = {
    let (mut weights, mut code) = ([0.0; 256], 0);
    while code < weights.len() {
        weights[code] = (code * code) as f32 * WEIGHT_UNIT;
        code += 1;
    }
    weights
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Widths {
    entry_bytes: u8,
    key_bits: u8,
}

impl Widths {
    /// The narrowest entries that hold these values, if eight bytes do.
    fn holding(highest_key: u32, highest_state: u32) -> Option<Self> {
        let bits = |highest: u32| (u32::BITS - highest.leading_zeros()) as u8;
        let key_bits = bits(highest_key).max((KIND_BITS + FILTER_BITS) as u8);
        let widths =
            Self { entry_bytes: (1 + (key_bits + bits(highest_state)).div_ceil(8)).max(6), key_bits };
        widths.are_valid().then_some(widths)
    }

    pub fn are_valid(self) -> bool {
        (6..=8).contains(&self.entry_bytes) && (16..32).contains(&self.key_bits)
    }
}

#[derive(Clone, Copy)]
pub struct Packed<'a> {
    array: &'a Array<u8>,
    bytes: &'a [u8],
    entry_bytes: usize,
    key_mask: u32,
    state_shift: u32,
    state_mask: u32,
}

impl<'a> Packed<'a> {
    #[inline(always)]
    pub fn new(array: &'a Array<u8>, Widths { entry_bytes, key_bits }: Widths) -> Self {
        let state_shift = u8::BITS + u32::from(key_bits);
        Self {
            array,
            bytes: array,
            entry_bytes: entry_bytes.into(),
            key_mask: (1 << key_bits) - 1,
            state_shift,
            state_mask: ((1_u64 << (u8::BITS * u32::from(entry_bytes) - state_shift)) - 1) as u32,
        }
    }

    #[inline(always)]
    fn entry(self, at: usize) -> Option<(f32, u32, State)> {
        let start = at * self.entry_bytes;
        let entry = u64::from_le_bytes(*self.bytes.get(start..start + size_of::<u64>())?.first_chunk()?);
        let state = State((entry >> self.state_shift) as u32 & self.state_mask);
        Some((WEIGHTS[usize::from(entry as u8)], (entry >> u8::BITS) as u32 & self.key_mask, state))
    }
}

impl Layout for Packed<'_> {
    const STRIDE: usize = 1;

    #[inline(always)]
    fn header(self, at: usize) -> Option<Header> {
        let (backoff, shape, suffix) = self.entry(at)?;
        let is_table = shape & 1 == 1;
        let size = select(is_table, shape, shape % (1 << KIND_BITS)) >> 1;
        Some(Header { backoff, suffix, is_table, size, filter: shape })
    }

    #[inline(always)]
    fn arc(self, at: usize) -> Option<Arc> {
        self.entry(at).map(|(log_prob, symbol, next)| Arc { symbol, log_prob, next })
    }

    #[inline(always)]
    fn filter_bit(symbol: Symbol) -> u32 {
        filter_bit(symbol, FILTER_BITS)
    }

    fn vacant(self) -> Symbol {
        self.key_mask
    }

    #[inline(always)]
    fn prefetch(self, at: usize) {
        prefetch_index(self.bytes, at * self.entry_bytes);
        prefetch_index(self.bytes, at * self.entry_bytes + size_of::<u64>() - 1);
    }

    #[inline(always)]
    fn are_intact(self, at: usize, entries: usize) -> bool {
        self.array.intact(at * self.entry_bytes..(at + entries) * self.entry_bytes).is_some()
    }
}

/// The packed form of a sound automaton whose weights are not positive, or `None` if its entries would be too wide.
pub fn pack(exact: Exact, words: u32, progress: &Progress) -> Result<Option<(Vec<u8>, Widths)>> {
    let node_at = |at: usize| exact.header(at).map(|header| (at, header));
    let nodes = std::iter::successors(node_at(root_span::<Exact>(words)), |(at, header)| {
        node_at(at + header.span::<Exact>())
    });
    let largest_node = nodes.clone().map(|(_, header)| header.size).max().unwrap_or(0);
    let entries = exact.len() / Exact::STRIDE;
    let Some(widths) = Widths::holding((FIRST_WORD + words).max(2 * largest_node + 1), entries as u32) else {
        return Ok(None);
    };
    let (entry_bytes, key_bits) = (usize::from(widths.entry_bytes), u32::from(widths.key_bits));
    let mut bytes = vec![0; entries * entry_bytes + PADDING];
    // Each entry is written as eight bytes, and the next one overwrites those that are too many.
    let mut write = |at: usize, weight: f32, key: u32, State(state)| {
        let code = ((weight / WEIGHT_UNIT).sqrt() + 0.5) as u8;
        let fields =
            u64::from(state / Exact::STRIDE as u32) << key_bits | u64::from(key & ((1 << key_bits) - 1));
        let entry = fields << u8::BITS | u64::from(code);
        bytes[at / Exact::STRIDE * entry_bytes..][..size_of::<u64>()].copy_from_slice(&entry.to_le_bytes());
    };
    let arcs = |first: usize, count: u32| {
        let places = (0..count as usize).map(move |slot| first + slot * Exact::STRIDE);
        places.filter_map(move |at| Some((at, exact.arc(at)?)))
    };
    arcs(0, FIRST_WORD + words).for_each(|(at, arc)| write(at, arc.log_prob, arc.symbol, arc.next));
    for (at, Header { backoff, suffix, is_table, size, .. }) in nodes {
        let arcs = arcs(at + Exact::STRIDE, size);
        let filter = || arcs.clone().fold(0, |filter, (_, arc)| filter | Packed::filter_bit(arc.symbol));
        write(at, backoff, size << 1 | if is_table { 1 } else { filter() }, suffix);
        arcs.for_each(|(at, arc)| write(at, arc.log_prob, arc.symbol, arc.next));
        progress.check()?;
    }
    Ok(Some((bytes, widths)))
}
