//! How a phrase lies against the one translated before it, by ssmt's rule or by one of Moses'.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ssmt_phrase::{Orientation, Reordering, extend_hash};

use crate::coverage::Coverage;

/// The rule that a model's orientations were counted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OrientationRule {
    /// See [`Coverage::orientation`]. The end of the sentence follows the last phrase monotonically.
    #[default]
    Covered,
    /// For a phrase's own orientation and for the next one's. Nothing follows the last phrase.
    Moses([Neighbour; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Neighbour {
    /// Moses' `wbe` and `phrase`, which differ only in training.
    Phrase,
    /// Moses' `hier` (Galley and Manning 2008).
    Block,
}

/// What the next orientation depends on, beside coverage.
#[derive(Clone, Copy, Default)]
pub struct Trail {
    pub last_end: u32,
    /// The start of the last phrase if the word before it is free, so that a swap can follow; else zero.
    swap_end: u32,
    /// The top of the stack, in [`Blocks`].
    block: u32,
}

impl Trail {
    /// Continues a hash.
    #[inline]
    pub fn key(self, hash: u64) -> u64 {
        [self.last_end, self.swap_end, self.block].into_iter().fold(hash, extend_hash)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Block {
    start: u32,
    end: u32,
    below: Option<u32>,
}

/// The stacks of a shift-reduce parser that joins adjacent spans. Equal stacks have one number.
#[derive(Default)]
pub struct Blocks {
    all: Vec<Block>,
    numbers: FxHashMap<Block, u32>,
}

impl Blocks {
    pub fn reset(&mut self) {
        self.all.clear();
        self.numbers.clear();
        self.number(Block { start: 0, end: 0, below: None });
    }

    fn number(&mut self, block: Block) -> u32 {
        *self.numbers.entry(block).or_insert_with(|| {
            self.all.push(block);
            self.all.len() as u32 - 1
        })
    }

    /// `coverage` includes the span.
    fn push(&mut self, top: u32, start: u32, end: u32, coverage: Coverage) -> u32 {
        let mut new = Block { start, end, below: Some(top) };
        while let Some(old) = new.below.map(|below| self.all[below as usize])
            && (old.end == new.start || old.start == new.end)
        {
            new = Block { start: old.start.min(new.start), end: old.end.max(new.end), below: old.below };
        }
        // With no gap left behind, blocks that never joined can no longer matter, and would prevent recombining.
        self.number(if coverage.ahead() == 0 { Block { start: 0, end: new.end, below: None } } else { new })
    }
}

#[inline]
fn orientation(is_forward: bool, is_monotone: bool, is_swap: bool) -> Orientation {
    match (is_forward, if is_forward { is_monotone } else { is_swap }) {
        (true, true) => Orientation::Monotone,
        (true, false) => Orientation::JumpForward,
        (false, true) => Orientation::Swap,
        (false, false) => Orientation::JumpBack,
    }
}

impl OrientationRule {
    /// Of options that no table has counts for.
    pub(crate) fn usual_reordering(self) -> Reordering {
        match self {
            Self::Covered => Reordering::from_steps([[8, 60, 48, 60]; 2]),
            Self::Moses(_) => Reordering::default(),
        }
    }

    /// Of a free span: which of its own scores counts, and which of the last phrase's.
    #[inline(always)]
    pub(crate) fn orientations(
        self,
        (coverage, trail): (Coverage, Trail),
        blocks: &Blocks,
        start: u32,
        end: u32,
    ) -> [Orientation; 2] {
        let Trail { last_end, swap_end, block } = trail;
        let Self::Moses([own, next]) = self else {
            return [coverage.orientation(last_end as usize, start as usize, end as usize); 2];
        };
        let is_forward = start >= last_end;
        let by_phrase = orientation(is_forward, start == last_end, end == swap_end);
        let own = match own {
            Neighbour::Phrase => by_phrase,
            Neighbour::Block => {
                let top = blocks.all[block as usize];
                orientation(start >= top.end, start == top.end, end == top.start)
            }
        };
        // The next block is not known yet, so Moses asks only whether it could still come to touch the phrase.
        let next = match next {
            Neighbour::Phrase => by_phrase,
            Neighbour::Block => orientation(is_forward, coverage.is_free(last_end as usize), swap_end != 0),
        };
        [own, next]
    }

    /// `coverage` includes the span.
    #[inline(always)]
    pub(crate) fn after(
        self,
        (coverage, trail): (Coverage, Trail),
        blocks: &mut Blocks,
        start: u32,
        end: u32,
    ) -> Trail {
        let Self::Moses([own, _]) = self else { return Trail { last_end: end, ..trail } };
        Trail {
            last_end: end,
            swap_end: if start > 0 && coverage.is_free(start as usize - 1) { start } else { 0 },
            block: if own == Neighbour::Block { blocks.push(trail.block, start, end, coverage) } else { 0 },
        }
    }
}
