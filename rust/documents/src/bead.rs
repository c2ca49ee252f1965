use std::ops::Range;

/// The numbers of source and target sentences that a bead with both sides can have, commonest first.
pub const SHAPES: [[usize; 2]; 15] = [
    [1, 1],
    [1, 2],
    [2, 1],
    [1, 3],
    [3, 1],
    [2, 2],
    [1, 4],
    [4, 1],
    [2, 3],
    [3, 2],
    [1, 5],
    [5, 1],
    [2, 4],
    [4, 2],
    [3, 3],
];
pub const MOST_SENTENCES: usize = 5;

/// A place between sentences: how many source and target sentences come before it.
pub type Node = [usize; 2];

/// Source sentences and the target sentences that translate them. A *gap* has one sentence and an empty side.
#[derive(Clone, Debug, PartialEq)]
pub struct Bead(pub [Range<usize>; 2]);

impl Bead {
    pub fn ending_at(end: Node, shape: [usize; 2]) -> Self {
        Self([0, 1].map(|side| end[side] - shape[side]..end[side]))
    }

    pub fn of_pair([source, target]: [usize; 2]) -> Self {
        Self([source..source + 1, target..target + 1])
    }

    pub fn start(&self) -> Node {
        self.0.each_ref().map(|sentences| sentences.start)
    }

    pub fn end(&self) -> Node {
        self.0.each_ref().map(|sentences| sentences.end)
    }

    pub fn shape(&self) -> [usize; 2] {
        self.0.each_ref().map(Range::len)
    }

    /// Each of its source sentences with each of its target sentences.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0[0].clone().flat_map(|source| self.0[1].clone().map(move |target| [source, target]))
    }

    pub fn is_gap(&self) -> bool {
        self.0.iter().any(Range::is_empty)
    }
}
