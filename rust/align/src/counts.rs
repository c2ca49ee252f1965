//! The expected counts of EM. A model keeps them, so that an update can add to them and estimate again.

use bytemuck::{Pod, Zeroable};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

use crate::hmm::JumpWeights;
use crate::ibm4;

const VERSION: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PairCount {
    pub words: [WordId; 2],
    pub sum: f32,
    /// The sum of the squared contributions. Divided by `sum`, it is what a typical occurrence contributed.
    pub squares: f32,
}

impl PairCount {
    pub fn key(&self) -> u64 {
        u64::from(self.words[0]) << 32 | u64::from(self.words[1])
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct WordCount {
    pub occurrences: f32,
    pub null: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JumpCounts {
    pub word: WordId,
    pub jumps: JumpWeights,
}

#[derive(Clone, Default)]
pub struct Counts {
    pub pairs: Array<PairCount>,
    /// By side and word.
    pub words: [Array<WordCount>; 2],
    /// Jump counts by emitted side: first for the given word jumped from, then for the word being emitted.
    pub jumps: [[Array<JumpCounts>; 2]; 2],
    /// Only IBM model 4 has these. `Parameters` stores them, since it knows the kind of model.
    pub ibm4: Option<ibm4::Counts>,
}

impl Counts {
    /// Whether every counted word id is below the vocabulary size of its side, given in `words`.
    pub fn fits(&self, words: [usize; 2]) -> bool {
        let is_known = |side: usize, word: WordId| (word as usize) < words[side];
        let side_fits = |side: usize| {
            let [departures, arrivals] = &self.jumps[side];
            self.words[side].len() <= words[side]
                && departures.iter().all(|counts| is_known(1 - side, counts.word))
                && arrivals.iter().all(|counts| is_known(side, counts.word))
        };
        (0..2).all(side_fits)
            && self.pairs.iter().all(|pair| is_known(0, pair.words[0]) && is_known(1, pair.words[1]))
    }
}

impl Stored for Counts {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(&format!("{name}.pairs"), VERSION, &self.pairs);
        for side in 0..2 {
            writer.array(&format!("{name}.words.{side}"), VERSION, &self.words[side]);
            writer.array(&format!("{name}.departures.{side}"), VERSION, &self.jumps[side][0]);
            writer.array(&format!("{name}.arrivals.{side}"), VERSION, &self.jumps[side][1]);
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let mut counts = Self { pairs: file.array(&format!("{name}.pairs"), VERSION)?, ..Self::default() };
        for side in 0..2 {
            counts.words[side] = file.array(&format!("{name}.words.{side}"), VERSION)?;
            counts.jumps[side][0] = file.array(&format!("{name}.departures.{side}"), VERSION)?;
            counts.jumps[side][1] = file.array(&format!("{name}.arrivals.{side}"), VERSION)?;
        }
        Ok(counts)
    }
}
