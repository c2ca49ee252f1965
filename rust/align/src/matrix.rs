//! Dense matrices whose rows are whole SIMD vectors.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

pub const LANES: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

static ZEROS: Block = Block([0.0; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

/// A matrix whose buffer is reused from pair to pair. Lanes past the last column start as zeros.
#[derive(Clone, Default)]
pub struct Matrix {
    blocks: Vec<Block>,
    rows: usize,
    columns: usize,
    width: usize,
}

impl Matrix {
    #[inline(always)]
    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.reshape(rows, columns);
        self.blocks[..rows * self.width].fill(ZEROS);
    }

    /// Like `reset`, but leaves old values, for a caller that will write every block.
    #[inline(always)]
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns, self.width) = (rows, columns, columns.div_ceil(LANES));
        // The buffer never shrinks, or it would be filled again each time that it grew.
        if self.blocks.len() < rows * self.width {
            self.blocks.resize(rows * self.width, ZEROS);
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of blocks in a row.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn blocks(&self, row: usize) -> &[Block] {
        &self.blocks[row * self.width()..][..self.width()]
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self, row: usize) -> &mut [Block] {
        let width = self.width();
        &mut self.blocks[row * width..][..width]
    }

    #[inline(always)]
    pub fn two_rows_mut(&mut self) -> (&mut [Block], &mut [Block]) {
        let width = self.width();
        self.blocks[..2 * width].split_at_mut(width)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &bytemuck::cast_slice(self.blocks(row))[..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let columns = self.columns;
        &mut bytemuck::cast_slice_mut(self.blocks_mut(row))[..columns]
    }

    #[inline(always)]
    pub fn transpose_from<S: Simd>(&mut self, simd: S, other: &Self) {
        self.reshape(other.columns, other.rows);
        let (width, other_width) = (self.width(), other.width());
        macro_rules! for_lanes {
            ($lane:ident => $body:expr) => { for_lanes!($lane => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
            ($lane:ident => $body:expr; $($each:literal)*) => { [$({ let $lane: usize = $each; $body }),*] };
        }
        // Written out lane by lane, so that a tile stays in registers.
        for down in 0..width {
            for across in 0..other_width {
                let from = &other.blocks[down * LANES * other_width + across..other.rows * other_width];
                let mut tile = for_lanes!(lane => from.get(lane * other_width).unwrap_or(&ZEROS).load(simd));
                // Four perfect shuffles transpose sixteen rows.
                for _ in 0..4 {
                    tile = for_lanes!(lane => {
                        let (upper, lower) = (tile[lane / 2], tile[lane / 2 + LANES / 2]);
                        if lane.is_multiple_of(2) { upper.zip_low(lower) } else { upper.zip_high(lower) }
                    });
                }
                let to = &mut self.blocks[across * LANES * width + down..other.columns * width];
                for_lanes!(lane => if let Some(block) = to.get_mut(lane * width) { block.store(tile[lane]) });
            }
        }
    }

    /// Replaces each block by `merge` of it and the same block of `other`.
    #[inline(always)]
    pub fn merge<S: Simd>(
        &mut self,
        simd: S,
        other: &Self,
        merge: impl Fn(f32x16<S>, f32x16<S>) -> f32x16<S>,
    ) {
        for (block, from) in self.blocks[..self.rows * self.width].iter_mut().zip(&other.blocks) {
            block.store(merge(block.load(simd), from.load(simd)));
        }
    }

    /// The sum of a row that has no negative entry, and the column and value of its first largest entry.
    #[inline(always)]
    pub fn summary<S: Simd>(&self, simd: S, row: usize) -> (f32, usize, f32) {
        let (mut sum, mut most) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for block in self.blocks(row) {
            sum += block.load(simd);
            most = most.max(block.load(simd));
        }
        let (most, mut column) = (most.reduce_max(), 0);
        for (index, block) in self.blocks(row).iter().enumerate().rev() {
            let lanes = block.load(simd).simd_eq(most).to_bitmask();
            column = std::hint::select_unpredictable(
                lanes != 0,
                index * LANES + lanes.trailing_zeros() as usize,
                column,
            );
        }
        (sum.reduce_sum(), column, most)
    }

    /// Calls `visit(column, value)` for the entries of a row that exceed `floor`, which is not negative.
    #[inline(always)]
    pub fn above<S: Simd>(&self, simd: S, row: usize, floor: f32, mut visit: impl FnMut(usize, f32)) {
        for (index, block) in self.blocks(row).iter().enumerate() {
            let mut lanes = block.load(simd).simd_gt(floor).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                // The padding is zero, unless a model file holds impossible numbers.
                if index * LANES + lane < self.columns() {
                    visit(index * LANES + lane, block.0[lane]);
                }
                lanes &= lanes - 1;
            }
        }
    }
}
