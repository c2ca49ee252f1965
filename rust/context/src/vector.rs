//! The embedding vectors of a network, with SIMD operations on them.

use std::array;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

pub const LANES: usize = 16;
pub const BLOCKS: usize = 8;
pub const WIDTH: usize = LANES * BLOCKS;

/// A vector in the processor's registers.
pub type Loaded<S> = [f32x16<S>; BLOCKS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector(pub [[f32; LANES]; BLOCKS]);

/// Replaces `array::from_fn`, which is not always inlined and is then compiled without the SIMD instruction set.
#[inline(always)]
pub fn by_block<S: Simd>(simd: S, mut block: impl FnMut(usize) -> f32x16<S>) -> Loaded<S> {
    let mut all = [f32x16::splat(simd, 0.0); BLOCKS];
    for (at, place) in all.iter_mut().enumerate() {
        *place = block(at);
    }
    all
}

impl Vector {
    pub fn filled(mut value: impl FnMut() -> f32) -> Self {
        Self(array::from_fn(|_| array::from_fn(|_| value())))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Loaded<S> {
        by_block(
            simd,
            #[inline(always)]
            |at| f32x16::load_array_ref(simd, &self.0[at]),
        )
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: Loaded<S>) {
        for (block, values) in self.0.iter_mut().zip(values) {
            values.store_array(block);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        for block in 0..BLOCKS {
            prefetch_index::prefetch_index(self.0.as_slice(), block);
        }
    }
}

#[inline(always)]
pub fn dot<S: Simd>(a: Loaded<S>, b: Loaded<S>) -> f32 {
    let mut sums = [a[0] * b[0], a[1] * b[1]];
    for at in 2..BLOCKS {
        sums[at % 2] = a[at].mul_add(b[at], sums[at % 2]);
    }
    (sums[0] + sums[1]).reduce_sum()
}

#[inline(always)]
pub fn plus_scaled<S: Simd>(simd: S, sum: Loaded<S>, scale: f32, term: Loaded<S>) -> Loaded<S> {
    let scale = f32x16::splat(simd, scale);
    by_block(
        simd,
        #[inline(always)]
        |at| term[at].mul_add(scale, sum[at]),
    )
}
