//! How much link probability a cell of the chart would rule out, by prefix sums.

use ssmt_base::Link;

/// A cell of the chart: a source span and a target span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub starts: [u32; 2],
    pub ends: [u32; 2],
}

pub struct LinkMass {
    /// For each source and target position, the total probability of the links before both.
    sums: Vec<f32>,
    lengths: [usize; 2],
}

impl LinkMass {
    pub fn new(lengths: [usize; 2], candidates: &[Link], probabilities: &[f32]) -> Self {
        let stride = lengths[1] + 1;
        let mut sums = vec![0.0; (lengths[0] + 1) * stride];
        for (&[i, j], probability) in candidates.iter().zip(probabilities) {
            sums[(i as usize + 1) * stride + j as usize + 1] = *probability;
        }
        for i in 1..=lengths[0] {
            let mut in_row = 0.0;
            for at in i * stride..(i + 1) * stride {
                in_row += sums[at];
                sums[at] = in_row + sums[at - stride];
            }
        }
        Self { sums, lengths }
    }

    #[inline]
    fn within(&self, starts: [u32; 2], ends: [u32; 2]) -> f32 {
        let before = |i: u32, j: u32| self.sums[i as usize * (self.lengths[1] + 1) + j as usize];
        (before(ends[0], ends[1]) - before(ends[0], starts[1]))
            - (before(starts[0], ends[1]) - before(starts[0], starts[1]))
    }

    /// The total probability of the links with one word or both in the cell.
    #[inline]
    pub fn touching(&self, cell: Cell) -> f32 {
        self.cut(cell) + self.within(cell.starts, cell.ends)
    }

    /// The total probability of the links with just one word in the cell, which the cell would rule out.
    #[inline]
    pub fn cut(&self, cell: Cell) -> f32 {
        let Cell { starts, ends } = cell;
        let rows = self.within([starts[0], 0], [ends[0], self.lengths[1] as u32]);
        let columns = self.within([0, starts[1]], [self.lengths[0] as u32, ends[1]]);
        rows + columns - 2.0 * self.within(starts, ends)
    }
}
