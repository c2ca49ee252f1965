//! The layout of a back-off automaton in one array of `u32` cells. Model files hold it as it is.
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

use crate::ngrams::{FIRST_WORD, Symbol, UNK};

/// The longest suffix of a history that the model can extend. Equal states give equal scores from then on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct State(pub u32);

pub const ROOT: State = State(0);
/// The vocabulary is limited so that the size of the largest hash table fits in a node's shape.
pub const MAX_WORDS: u32 = 1 << 27;

pub const HEADER_CELLS: usize = 3;
pub const ARC_CELLS: usize = 3;
pub const KIND_BITS: u32 = 4;
const LIST_ARCS: usize = 6;
pub const TABLE: u32 = (1 << KIND_BITS) - 1;
pub const VACANT: Symbol = Symbol::MAX;

#[derive(Clone, Copy)]
pub struct Arc {
    pub symbol: Symbol,
    pub log_prob: f32,
    pub next: State,
}

impl Arc {
    #[inline(always)]
    fn read(cells: &[u32], slot: usize) -> Option<Self> {
        let &[symbol, log_prob, next] = cells.get(slot * ARC_CELLS..)?.first_chunk()?;
        Some(Self { symbol, log_prob: f32::from_bits(log_prob), next: State(next) })
    }

    fn cells(self) -> [u32; ARC_CELLS] {
        [self.symbol, self.log_prob.to_bits(), self.next.0]
    }
}

/// Fibonacci hashing onto `0..size`.
#[inline(always)]
pub fn hash(symbol: Symbol, size: u32) -> u32 {
    ((u64::from(symbol.wrapping_mul(0x9E37_79B1)) * u64::from(size)) >> 32) as u32
}

#[inline(always)]
pub fn filter_bit(symbol: Symbol) -> u32 {
    1 << (KIND_BITS + hash(symbol, u32::BITS - KIND_BITS))
}

pub fn root_cells(words: u32) -> usize {
    (FIRST_WORD + words) as usize * ARC_CELLS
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
            shape | filter_bit(arc.symbol)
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
pub fn root_arc(cells: &[u32], symbol: Symbol) -> Option<Arc> {
    Arc::read(cells, symbol as usize)
}

/// The arcs of the unigrams, without the copies that stand for missing words.
pub fn root_arcs(cells: &[u32], words: u32) -> impl Iterator<Item = Arc> {
    (0..FIRST_WORD + words).filter_map(|symbol| root_arc(cells, symbol).filter(|arc| arc.symbol == symbol))
}

/// A node, for listing its arcs.
pub struct Node<'a> {
    pub backoff: f32,
    slots: &'a [u32],
}

impl<'a> Node<'a> {
    pub fn at(cells: &'a [u32], state: State) -> Option<Self> {
        let (&[backoff, _, shape], slots) = cells.get(state.0 as usize..)?.split_first_chunk()?;
        let size = if shape & TABLE == TABLE { shape >> KIND_BITS } else { shape & TABLE };
        Some(Self { backoff: f32::from_bits(backoff), slots: slots.get(..size as usize * ARC_CELLS)? })
    }

    pub fn cells(&self) -> usize {
        HEADER_CELLS + self.slots.len()
    }

    /// The arcs come in no particular order.
    pub fn arcs(&self) -> impl Iterator<Item = Arc> {
        (0..).map_while(|slot| Arc::read(self.slots, slot)).filter(|arc| arc.symbol != VACANT)
    }
}

pub enum Step {
    Arc(Arc),
    /// The back-off weight and the state of the suffix.
    BackOff(f32, State),
}

/// `None` means that the state or the cells are invalid.
#[inline(always)]
pub fn step(cells: &[u32], state: State, symbol: Symbol) -> Option<Step> {
    if state == ROOT {
        return root_arc(cells, symbol).map(Step::Arc);
    }
    let (&[backoff, suffix, shape], slots) = cells.get(state.0 as usize..)?.split_first_chunk()?;
    match find(slots, shape, symbol) {
        Some(arc) => Some(Step::Arc(arc)),
        None => (suffix < state.0).then_some(Step::BackOff(f32::from_bits(backoff), State(suffix))),
    }
}

/// Backs off until a state has an arc for the symbol.
#[inline(always)]
pub fn follow(cells: &[u32], mut state: State, symbol: Symbol) -> Option<(f32, State)> {
    let mut backoffs = 0.0;
    loop {
        match step(cells, state, symbol)? {
            Step::Arc(arc) => return Some((backoffs + arc.log_prob, arc.next)),
            Step::BackOff(weight, suffix) => (backoffs, state) = (backoffs + weight, suffix),
        }
    }
}

/// Prefetches the header and the first arc, which is all that most nodes have.
#[inline(always)]
pub fn prefetch_header(cells: &[u32], state: State) {
    prefetch_index(cells, state.0 as usize);
    prefetch_index(cells, state.0 as usize + HEADER_CELLS + ARC_CELLS - 1);
}

/// Reads the header, and fetches the end of a list, or of the slot that a table would try first.
#[inline(always)]
pub fn prefetch_slots(cells: &[u32], state: State, symbol: Symbol) {
    let shape = *cells.get(state.0 as usize + HEADER_CELLS - 1).unwrap_or(&0);
    let slots =
        select_unpredictable(shape & TABLE == TABLE, hash(symbol, shape >> KIND_BITS) + 1, shape & TABLE);
    prefetch_index(cells, state.0 as usize + HEADER_CELLS + slots as usize * ARC_CELLS - 1);
}

#[inline(always)]
fn find(slots: &[u32], shape: u32, symbol: Symbol) -> Option<Arc> {
    let (size, mut slot) = match shape & TABLE {
        TABLE => (shape >> KIND_BITS, hash(symbol, shape >> KIND_BITS)),
        _ if shape & filter_bit(symbol) == 0 => return None,
        arcs => (arcs, 0),
    };
    for _ in 0..size {
        let arc = Arc::read(slots, slot as usize)?;
        if arc.symbol >= symbol {
            return (arc.symbol == symbol).then_some(arc);
        }
        slot = if slot + 1 == size { 0 } else { slot + 1 };
    }
    None
}
