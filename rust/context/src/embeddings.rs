//! The rows of a trained layer. Training rounds them to a few bits a value, and older models hold them as floats.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, i32x16, prelude::*};
use prefetch_index::prefetch_index;
use ssmt_base::{Array, ModelFile, ModelWriter, Result};

use crate::vector::{BLOCKS, LANES, Loaded, Vector, by_block};

const FLOAT_VERSION: u32 = 1;
const QUANTISED_VERSION: u32 = 2;

/// Rows that a window can sum, both while they are learned and afterwards.
pub trait Rows {
    fn load<S: Simd>(&self, simd: S, row: usize) -> Loaded<S>;
    fn prefetch(&self, row: usize);
}

impl Rows for [Vector] {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, row: usize) -> Loaded<S> {
        self[row].load(simd)
    }

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        self[row].prefetch();
    }
}

/// A vector as signed multiples of its own step, of `4 * WORDS` bits each. A 32-bit word holds the same lane of
/// successive blocks, from its low bits up, so that two shifts unpack a whole block.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Quantised<const WORDS: usize> {
    codes: [[i32; LANES]; WORDS],
    step: f32,
}

// SAFETY: all fields are made of four-byte numbers, so there is no padding and any bytes are valid.
unsafe impl<const WORDS: usize> Zeroable for Quantised<WORDS> {}
// SAFETY: as above.
unsafe impl<const WORDS: usize> Pod for Quantised<WORDS> {}

impl<const WORDS: usize> Quantised<WORDS> {
    const BLOCKS_PER_WORD: usize = BLOCKS / WORDS;
    const BITS: u32 = i32::BITS / Self::BLOCKS_PER_WORD as u32;

    /// The word that holds a block, and the block's lowest bit.
    #[inline(always)]
    fn place(block: usize) -> (usize, u32) {
        (block / Self::BLOCKS_PER_WORD, (block % Self::BLOCKS_PER_WORD) as u32 * Self::BITS)
    }

    fn new(vector: &Vector) -> Self {
        let highest_code = ((1 << (Self::BITS - 1)) - 1) as f32;
        let largest = vector.0.as_flattened().iter().fold(0.0, |largest, value| value.abs().max(largest));
        let step = (largest / (highest_code + 0.5)).max(f32::MIN_POSITIVE);
        let mut codes = [[0; LANES]; WORDS];
        for (block, values) in vector.0.iter().enumerate() {
            let (word, shift) = Self::place(block);
            for (word, value) in codes[word].iter_mut().zip(values) {
                let code =
                    (value / step + 0.5_f32.copysign(*value)).clamp(-highest_code, highest_code) as i32;
                *word |= (code & ((1 << Self::BITS) - 1)) << shift;
            }
        }
        Self { codes, step }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Loaded<S> {
        by_block(
            simd,
            #[inline(always)]
            |block| {
                let ((word, shift), unused) = (Self::place(block), i32::BITS - Self::BITS);
                let codes = (i32x16::load_array_ref(simd, &self.codes[word]) << (unused - shift)) >> unused;
                codes.to_float::<f32x16<S>>() * self.step
            },
        )
    }
}

#[derive(Clone)]
pub enum Embeddings<const WORDS: usize> {
    Floats(Array<Vector>),
    Quantised(Array<Quantised<WORDS>>),
}

impl<const WORDS: usize> Embeddings<WORDS> {
    pub fn quantised(rows: &[Vector]) -> Self {
        Self::Quantised(Vec::from_iter(rows.iter().map(Quantised::new)).into())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Floats(rows) => rows.len(),
            Self::Quantised(rows) => rows.len(),
        }
    }

    pub fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        match self {
            Self::Floats(rows) => writer.array(name, FLOAT_VERSION, rows),
            Self::Quantised(rows) => writer.array(name, QUANTISED_VERSION, rows),
        }
    }

    pub fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        match file.version(name, QUANTISED_VERSION)? {
            FLOAT_VERSION => file.array(name, FLOAT_VERSION).map(Self::Floats),
            version => file.array(name, version).map(Self::Quantised),
        }
    }
}

impl<const WORDS: usize> Rows for Embeddings<WORDS> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, row: usize) -> Loaded<S> {
        match self {
            Self::Floats(rows) => rows[row].load(simd),
            Self::Quantised(rows) => rows[row].load(simd),
        }
    }

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        match self {
            Self::Floats(rows) => rows[row].prefetch(),
            Self::Quantised(rows) => [row, row + 1].into_iter().for_each(|row| prefetch_index(&**rows, row)),
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;

    fn largest_error<const WORDS: usize>(vector: &Vector) -> f32 {
        let (rows, mut read) = (Embeddings::<WORDS>::quantised(&[*vector]), Vector::filled(|| f32::NAN));
        dispatch!(Level::new(), simd => read.store(rows.load(simd, 0)));
        let pairs = read.0.as_flattened().iter().zip(vector.0.as_flattened());
        pairs.map(|(read, given)| (read - given).abs()).max_by(f32::total_cmp).unwrap()
    }

    #[test]
    fn values_come_back_within_half_a_step() {
        let mut rng = Pcg64::seed_from_u64(1);
        for size in [0.0, 1e-3, 1.0, 50.0] {
            let vector = Vector::filled(|| size * rng.random_range(-1.0..1.0));
            assert!(largest_error::<1>(&vector) <= size / 14.99, "{size}");
            assert!(largest_error::<2>(&vector) <= size / 254.9, "{size}");
        }
    }
}
