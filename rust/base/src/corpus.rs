//! A parallel corpus as word ids, held in chunks that can spill to disk.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use rayon::prelude::*;

use crate::memory::Cap;
use crate::{Error, Ragged, Result, Vocabulary, WordId};

/// Reading a corpus from disk costs next to no time, so it gets only one part in this many of a cap on memory.
const CAP_PARTS: usize = 100;

/// Consecutive sentence pairs, each with the weight that its counts get.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chunk {
    pub source: Ragged<WordId>,
    pub target: Ragged<WordId>,
    pub weights: Vec<f32>,
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub source: &'a [WordId],
    pub target: &'a [WordId],
    pub weight: f32,
}

impl Chunk {
    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn pair(&self, index: usize) -> Pair<'_> {
        Pair { source: &self.source[index], target: &self.target[index], weight: self.weights[index] }
    }

    pub fn append(&mut self, other: Self) {
        self.source.append(other.source);
        self.target.append(other.target);
        self.weights.extend(other.weights);
    }

    fn bytes(&self) -> usize {
        size_of_val(self.source.items()) + size_of_val(self.target.items()) + 20 * self.len()
    }

    fn write(&self, file: &mut File) -> Result<()> {
        for side in [&self.source, &self.target] {
            write_array(file, side.items())?;
            write_array(file, side.offsets())?;
        }
        write_array(file, &self.weights)
    }

    fn read(file: &mut File) -> Result<Self> {
        let source = Ragged::from_parts(read_array(file)?, read_array(file)?);
        let target = Ragged::from_parts(read_array(file)?, read_array(file)?);
        Ok(Self { source, target, weights: read_array(file)? })
    }
}

fn write_array<T: Pod>(file: &mut File, items: &[T]) -> Result<()> {
    file.write_all(&items.len().to_ne_bytes())?;
    Ok(file.write_all(bytemuck::cast_slice(items))?)
}

fn read_array<T: Pod>(file: &mut File) -> Result<Vec<T>> {
    let mut len = [0; size_of::<usize>()];
    file.read_exact(&mut len)?;
    let mut items = bytemuck::zeroed_vec(usize::from_ne_bytes(len));
    file.read_exact(bytemuck::cast_slice_mut(&mut items))?;
    Ok(items)
}

enum Place {
    Memory(Chunk),
    Disk { offset: u64 },
}

/// Chunks past the memory budget go to an unnamed temporary file, so a killed process leaves nothing behind.
pub struct Corpus {
    pub source_words: Vocabulary,
    pub target_words: Vocabulary,
    chunks: Vec<Place>,
    pairs: usize,
    tokens: usize,
    free_bytes: usize,
    spill: Option<Mutex<File>>,
}

impl Corpus {
    pub fn new(budget_bytes: usize) -> Self {
        Self {
            source_words: Vocabulary::default(),
            target_words: Vocabulary::default(),
            chunks: Vec::new(),
            pairs: 0,
            tokens: 0,
            free_bytes: budget_bytes,
            spill: None,
        }
    }

    /// A corpus that takes only a small part of the process's [`Cap`], if it has one.
    pub fn within_cap() -> Self {
        Self::new(Cap::bytes().map_or(usize::MAX, |bytes| bytes / CAP_PARTS))
    }

    /// Adds pairs whose ids come from this corpus's vocabularies.
    pub fn push(&mut self, chunk: Chunk) -> Result<()> {
        let (pairs, tokens) = (chunk.len(), chunk.source.items().len() + chunk.target.items().len());
        if let Some(free_bytes) = self.free_bytes.checked_sub(chunk.bytes()) {
            self.free_bytes = free_bytes;
            self.chunks.push(Place::Memory(chunk));
        } else {
            let offset = self.write_out(&chunk).map_err(|error| Error::no_scratch("the corpus", &error))?;
            self.chunks.push(Place::Disk { offset });
        }
        self.pairs += pairs;
        self.tokens += tokens;
        Ok(())
    }

    /// Gives the chunk's offset in the temporary file.
    fn write_out(&mut self, chunk: &Chunk) -> Result<u64> {
        let spill = match &mut self.spill {
            Some(spill) => spill,
            empty => empty.insert(Mutex::new(tempfile::tempfile()?)),
        };
        let file = spill.get_mut().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0))?;
        chunk.write(file)?;
        Ok(offset)
    }

    pub fn len(&self) -> usize {
        self.pairs
    }

    pub fn is_empty(&self) -> bool {
        self.pairs == 0
    }

    /// The number of tokens on both sides.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    pub fn chunk(&self, index: usize) -> Result<Cow<'_, Chunk>> {
        match &self.chunks[index] {
            Place::Memory(chunk) => Ok(Cow::Borrowed(chunk)),
            Place::Disk { offset } => {
                let spill = self.spill.as_ref().expect("a spilled chunk has a file");
                let mut file = spill.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(*offset))?;
                Ok(Cow::Owned(Chunk::read(&mut file)?))
            }
        }
    }

    pub fn chunks(&self) -> impl Iterator<Item = Result<Cow<'_, Chunk>>> {
        (0..self.chunks.len()).map(|index| self.chunk(index))
    }

    /// A side's word ids from `first` on, most frequent first and then by spelling. Models store their words
    /// in this order: in order of first use, a sentence of new words could be read from the file.
    pub fn words_by_frequency(&self, side: usize, first: usize) -> Result<Vec<WordId>> {
        let words = [&self.source_words, &self.target_words][side];
        let mut counts = vec![0_u64; words.len()];
        for chunk in self.chunks() {
            let chunk = chunk?;
            [&chunk.source, &chunk.target][side].items().iter().for_each(|&word| counts[word as usize] += 1);
        }
        let mut ids: Vec<_> = (first as WordId..words.len() as WordId).collect();
        ids.par_sort_unstable_by_key(|&word| (Reverse(counts[word as usize]), words.bytes(word)));
        Ok(ids)
    }

    /// The whole corpus in memory, for stages that need random access.
    pub fn gather(&self) -> Result<Chunk> {
        let mut all = Chunk::default();
        for chunk in self.chunks() {
            all.append(chunk?.into_owned());
        }
        Ok(all)
    }
}
