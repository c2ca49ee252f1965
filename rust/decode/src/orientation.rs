//! Lexicalised reordering in the search: a phrase's orientation to the previous one, by ssmt's rule or by Moses'.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ssmt_phrase::{Orientation, Reordering, extend_hash};

use crate::coverage::Coverage;

/// The definition of orientations that a model was trained with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OrientationRule {
    /// See [`Coverage::orientation`]. The end of the sentence follows the last phrase monotonically.
    #[default]
    Covered,
    /// Moses' rules for the backward and the forward direction. The end of the sentence is not scored.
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

/// What the next phrase's orientation depends on, apart from the coverage.
#[derive(Clone, Copy, Default)]
pub struct ReorderingHistory {
    pub last_end: u32,
    /// The start of the last phrase if the word before it is uncovered, so that a swap can follow. Otherwise zero.
    swap_end: u32,
    /// The top of the stack, in [`Blocks`].
    block: u32,
}

impl ReorderingHistory {
    /// Extends `hash` with this history.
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

    /// Shifts a span onto the stack and merges adjacent blocks. `coverage` must include the span.
    fn push(&mut self, top: u32, start: u32, end: u32, coverage: Coverage) -> u32 {
        let mut new = Block { start, end, below: Some(top) };
        while let Some(old) = new.below.map(|below| self.all[below as usize])
            && (old.end == new.start || old.start == new.end)
        {
            new = Block { start: old.start.min(new.start), end: old.end.max(new.end), below: old.below };
        }
        // Once no gap is left, the lower blocks cannot matter. Dropping them lets more hypotheses recombine.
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
    /// The reordering scores of an option that has none in any table. ssmt's own favour the monotone orientation.
    pub(crate) fn default_reordering(self) -> Reordering {
        match self {
            Self::Covered => Reordering::from_steps([[8, 60, 48, 60]; 2]),
            Self::Moses(_) => Reordering::default(),
        }
    }

    /// An uncovered span's orientation as its own option scores it, and as the last phrase scores it.
    #[inline(always)]
    pub(crate) fn orientations(
        self,
        (coverage, history): (Coverage, ReorderingHistory),
        blocks: &Blocks,
        start: u32,
        end: u32,
    ) -> [Orientation; 2] {
        let ReorderingHistory { last_end, swap_end, block } = history;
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

    /// The history after translating a span. `coverage` must include the span.
    #[inline(always)]
    pub(crate) fn after(
        self,
        (coverage, history): (Coverage, ReorderingHistory),
        blocks: &mut Blocks,
        start: u32,
        end: u32,
    ) -> ReorderingHistory {
        let Self::Moses([own, _]) = self else { return ReorderingHistory { last_end: end, ..history } };
        ReorderingHistory {
            last_end: end,
            swap_end: if start > 0 && coverage.is_free(start as usize - 1) { start } else { 0 },
            block: if own == Neighbour::Block { blocks.push(history.block, start, end, coverage) } else { 0 },
        }
    }
}
