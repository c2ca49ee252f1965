//! A back-off automaton, and its exact layout in one array of `u32` cells. Model files hold it as it is.
//!
//! An arc is three cells: a symbol, the bits of its log probability, and the next state. The array starts with
//! the root, which is one arc for each symbol, in order; a word that the model lacks has a copy of the arc of
//! [`UNK`]. Any other state is the offset of a node, and nodes come after those of their suffixes. A node
//! is the bits of its log back-off weight, the state of its suffix, a shape, and then its slots for arcs.
//!
//! The low four bits of the shape tell its kind:
//!
//! - Up to [`LIST_ARCS`]: that many arcs, by ascending symbol. The other bits are a filter with one bit set for
//!   each arc, so most misses read only the shape.
//! - [`TABLE`]: a hash table with linear probing, whose number of slots is in the other bits. Arcs are inserted
//!   by ascending symbol, so a search stops at the first symbol that is not lower, even in a long cluster.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use ssmt_base::Array;

use crate::ngrams::{FIRST_WORD, Symbol, UNK};

/// The longest suffix of a history that the model can extend. Equal states give equal scores from then on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct State(pub u32);

pub const ROOT: State = State(0);
/// The vocabulary is limited so that the size of the largest hash table fits in a node's shape.
pub const MAX_WORDS: u32 = 1 << 27;

const HEADER_CELLS: usize = 3;
const ARC_CELLS: usize = 3;
pub const KIND_BITS: u32 = 4;
const FILTER_BITS: u32 = u32::BITS - KIND_BITS;
const LIST_ARCS: usize = 6;
const TABLE: u32 = (1 << KIND_BITS) - 1;
pub const VACANT: Symbol = Symbol::MAX;

#[derive(Clone, Copy)]
pub struct Arc {
    pub symbol: Symbol,
    pub log_prob: f32,
    pub next: State,
}

impl Arc {
    fn cells(self) -> [u32; ARC_CELLS] {
        [self.symbol, self.log_prob.to_bits(), self.next.0]
    }
}

/// What a node holds before its slots.
#[derive(Clone, Copy, Default)]
pub struct Header {
    pub backoff: f32,
    pub suffix: State,
    pub is_table: bool,
    /// The number of slots.
    pub size: u32,
    /// In a list, this has the [`Layout::filter_bit`] of each arc.
    pub filter: u32,
}

impl Header {
    /// How far it is from this node to the next.
    pub fn span<L: Layout>(&self) -> usize {
        (1 + self.size as usize) * L::STRIDE
    }
}

/// Reads an automaton's entries, which are headers and arcs, by their positions. A state is its header's position.
pub trait Layout: Copy {
    /// How far it is from one entry to the next.
    const STRIDE: usize;

    fn header(self, at: usize) -> Option<Header>;
    fn arc(self, at: usize) -> Option<Arc>;
    fn filter_bit(symbol: Symbol) -> u32;
    /// The symbol of an empty slot, which is above all others.
    fn vacant(self) -> Symbol;
    fn prefetch(self, at: usize);
    /// Verifies the entries from `at` on, if the file has left that for later.
    fn are_intact(self, at: usize, entries: usize) -> bool;
}

#[derive(Clone, Copy)]
pub struct Exact<'a> {
    array: &'a Array<u32>,
    cells: &'a [u32],
}

impl<'a> Exact<'a> {
    #[inline(always)]
    pub fn new(array: &'a Array<u32>) -> Self {
        Self { array, cells: array }
    }

    pub fn len(self) -> usize {
        self.cells.len()
    }
}

impl Layout for Exact<'_> {
    const STRIDE: usize = ARC_CELLS;

    #[inline(always)]
    fn header(self, at: usize) -> Option<Header> {
        let &[backoff, suffix, shape] = self.cells.get(at..at + HEADER_CELLS)?.first_chunk()?;
        let is_table = shape & TABLE == TABLE;
        let size = select_unpredictable(is_table, shape >> KIND_BITS, shape & TABLE);
        Some(Header {
            backoff: f32::from_bits(backoff),
            suffix: State(suffix),
            is_table,
            size,
            filter: shape,
        })
    }

    #[inline(always)]
    fn arc(self, at: usize) -> Option<Arc> {
        let &[symbol, log_prob, next] = self.cells.get(at..at + ARC_CELLS)?.first_chunk()?;
        Some(Arc { symbol, log_prob: f32::from_bits(log_prob), next: State(next) })
    }

    #[inline(always)]
    fn filter_bit(symbol: Symbol) -> u32 {
        filter_bit(symbol, FILTER_BITS)
    }

    fn vacant(self) -> Symbol {
        VACANT
    }

    #[inline(always)]
    fn prefetch(self, at: usize) {
        prefetch_index(self.cells, at);
        prefetch_index(self.cells, at + ARC_CELLS - 1);
    }

    #[inline(always)]
    fn are_intact(self, at: usize, entries: usize) -> bool {
        self.array.intact(at..at + entries * Self::STRIDE).is_some()
    }
}

/// Fibonacci hashing onto `0..size`.
#[inline(always)]
pub fn hash(symbol: Symbol, size: u32) -> u32 {
    ((u64::from(symbol.wrapping_mul(0x9E37_79B1)) * u64::from(size)) >> 32) as u32
}

#[inline(always)]
pub fn filter_bit(symbol: Symbol, bits: u32) -> u32 {
    1 << (KIND_BITS + hash(symbol, bits))
}

/// The position of the first node, which follows the root's arcs.
pub fn root_span<L: Layout>(words: u32) -> usize {
    (FIRST_WORD + words) as usize * L::STRIDE
}

pub fn node_cells(arcs: usize) -> usize {
    HEADER_CELLS + ARC_CELLS * if arcs <= LIST_ARCS { arcs } else { arcs + arcs / 2 }
}

pub fn write_root(cells: &mut [u32], arcs: impl Iterator<Item = Arc>) {
    let (slots, _) = cells.as_chunks_mut();
    for arc in arcs {
        if arc.symbol == UNK {
            slots[UNK as usize..].fill(arc.cells());
        }
        slots[arc.symbol as usize] = arc.cells();
    }
}

/// Fills [`node_cells`] cells from arcs that come by ascending symbol.
#[inline]
pub fn write_node(cells: &mut [u32], backoff: f32, suffix: State, arcs: impl ExactSizeIterator<Item = Arc>) {
    let (header, slots) = cells.split_at_mut(HEADER_CELLS);
    let (slots, _) = slots.as_chunks_mut();
    let size = slots.len() as u32;
    let shape = if arcs.len() <= LIST_ARCS {
        slots.iter_mut().zip(arcs).fold(size, |shape, (slot, arc)| {
            *slot = arc.cells();
            shape | Exact::filter_bit(arc.symbol)
        })
    } else {
        slots.fill([VACANT, 0, 0]);
        for arc in arcs {
            let mut slot = hash(arc.symbol, size) as usize;
            while slots[slot][0] != VACANT {
                slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
            }
            slots[slot] = arc.cells();
        }
        size << KIND_BITS | TABLE
    };
    header.copy_from_slice(&[backoff.to_bits(), suffix.0, shape]);
}

#[inline(always)]
pub fn root_arc<L: Layout>(layout: L, symbol: Symbol) -> Option<Arc> {
    layout.arc(symbol as usize * L::STRIDE)
}

/// The arcs of the unigrams, without the copies that stand for missing words.
pub fn root_arcs(layout: impl Layout, words: u32) -> impl Iterator<Item = Arc> {
    (0..FIRST_WORD + words)
        .filter_map(move |symbol| root_arc(layout, symbol).filter(|arc| arc.symbol == symbol))
}

/// The position of a node's slot.
#[inline(always)]
fn slot_at<L: Layout>(state: State, slot: u32) -> usize {
    state.0 as usize + (1 + slot as usize) * L::STRIDE
}

/// The arcs of a node, in no particular order.
pub fn node_arcs<L: Layout>(layout: L, state: State) -> Option<impl Iterator<Item = Arc>> {
    let slots = (0..layout.header(state.0 as usize)?.size)
        .map_while(move |slot| layout.arc(slot_at::<L>(state, slot)));
    Some(slots.filter(move |arc| arc.symbol != layout.vacant()))
}

pub enum Step {
    Arc(Arc),
    /// The back-off weight and the state of the suffix.
    BackOff(f32, State),
}

/// `None` means that the state or the automaton is invalid.
#[inline(always)]
pub fn step(layout: impl Layout, state: State, symbol: Symbol) -> Option<Step> {
    if state == ROOT {
        return root_arc(layout, symbol).map(Step::Arc);
    }
    let header = layout.header(state.0 as usize)?;
    match find(layout, state, header, symbol) {
        Some(arc) => Some(Step::Arc(arc)),
        None => (header.suffix.0 < state.0).then_some(Step::BackOff(header.backoff, header.suffix)),
    }
}

/// Backs off until a state has an arc for the symbol.
#[inline(always)]
pub fn follow(layout: impl Layout, mut state: State, symbol: Symbol) -> Option<(f32, State)> {
    let mut backoffs = 0.0;
    loop {
        match step(layout, state, symbol)? {
            Step::Arc(arc) => return Some((backoffs + arc.log_prob, arc.next)),
            Step::BackOff(weight, suffix) => (backoffs, state) = (backoffs + weight, suffix),
        }
    }
}

/// Prefetches the header and the first arc, which is all that most nodes have.
#[inline(always)]
pub fn prefetch_header<L: Layout>(layout: L, state: State) {
    layout.prefetch(state.0 as usize);
    layout.prefetch(slot_at::<L>(state, 0));
}

/// Reads the header, and fetches the end of a list, or the slot that a table would try first.
#[inline(always)]
pub fn prefetch_slots<L: Layout>(layout: L, state: State, symbol: Symbol) {
    let Header { is_table, size, .. } = layout.header(state.0 as usize).unwrap_or_default();
    let entries = select_unpredictable(is_table, hash(symbol, size) + 1, size);
    layout.prefetch(state.0 as usize + entries as usize * L::STRIDE);
}

#[inline(always)]
fn find<L: Layout>(layout: L, state: State, header: Header, symbol: Symbol) -> Option<Arc> {
    let mut slot = match header.is_table {
        true => hash(symbol, header.size),
        false if header.filter & L::filter_bit(symbol) == 0 => return None,
        false => 0,
    };
    for _ in 0..header.size {
        let arc = layout.arc(slot_at::<L>(state, slot))?;
        if arc.symbol >= symbol {
            return (arc.symbol == symbol).then_some(arc);
        }
        slot = if slot + 1 == header.size { 0 } else { slot + 1 };
    }
    None
}
