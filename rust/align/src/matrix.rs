//! Dense matrices whose rows are whole SIMD vectors.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

pub const LANES: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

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

/// Reused from pair to pair. Lanes past the last column start as zeros.
#[derive(Clone, Default)]
pub struct Matrix {
    blocks: Vec<Block>,
    rows: usize,
    columns: usize,
}

impl Matrix {
    #[inline(always)]
    pub fn reset(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.blocks.clear();
        self.blocks.resize(rows * self.width(), Block::zeroed());
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Blocks in a row.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.columns.div_ceil(LANES)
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
        self.blocks.split_at_mut(width)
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
        self.reset(other.columns, other.rows);
        let (width, other_width) = (self.width(), other.width());
        for down in 0..width {
            for across in 0..other_width {
                let mut tile = [f32x16::splat(simd, 0.0); LANES];
                for (lane, vector) in tile.iter_mut().enumerate() {
                    if let Some(block) = other.blocks.get((down * LANES + lane) * other_width + across) {
                        *vector = block.load(simd);
                    }
                }
                // Four perfect shuffles transpose sixteen rows.
                for _ in 0..4 {
                    let before = tile;
                    for k in 0..LANES / 2 {
                        (tile[2 * k], tile[2 * k + 1]) = before[k].interleave(before[k + LANES / 2]);
                    }
                }
                for (lane, vector) in tile.into_iter().enumerate() {
                    if let Some(block) = self.blocks.get_mut((across * LANES + lane) * width + down) {
                        block.store(vector);
                    }
                }
            }
        }
    }

    /// Calls `visit(column, value)` for the entries of a row that exceed `floor`, which is not negative.
    #[inline(always)]
    pub fn above<S: Simd>(&self, simd: S, row: usize, floor: f32, mut visit: impl FnMut(usize, f32)) {
        for (index, block) in self.blocks(row).iter().enumerate() {
            let mut lanes = block.load(simd).simd_gt(floor).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                visit(index * LANES + lane, block.0[lane]);
                lanes &= lanes - 1;
            }
        }
    }
}
