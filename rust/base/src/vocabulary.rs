//! The mapping between words and their ids.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::{Array, Error, ModelFile, ModelWriter, Ragged, Result, Stored, Words, consistent};

/// Words are numbered from zero in order of first appearance. No id is reserved, so no word is special.
pub type WordId = u32;

/// Stands for any word that a vocabulary lacks.
pub const UNKNOWN: WordId = WordId::MAX;

const VERSION: u32 = 1;
const LINES_PER_TASK: usize = 512;

#[derive(Clone, Default)]
pub struct Vocabulary {
    words: Words,
    ids: HashTable<WordId>,
}

#[inline]
fn hash(word: &[u8]) -> u64 {
    FxBuildHasher.hash_one(word)
}

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.words.iter()
    }

    /// Whether each of the other's words has the same id here.
    pub fn extends(&self, other: &Self) -> bool {
        self.words.text.starts_with(&other.words.text) && self.words.ends.starts_with(&other.words.ends)
    }

    pub(crate) fn bytes(&self, id: WordId) -> &[u8] {
        self.words.bytes(id as usize)
    }

    /// The word's id, or [`UNKNOWN`].
    #[inline]
    pub fn id(&self, word: &str) -> WordId {
        let word = word.as_bytes();
        self.ids.find(hash(word), |&id| self.words.bytes(id as usize) == word).map_or(UNKNOWN, |&id| id)
    }

    /// Returns the id of the word, adding it if it is new.
    pub fn intern(&mut self, word: &str) -> WordId {
        let known = self.id(word);
        if known != UNKNOWN {
            return known;
        }
        let id = self.words.len() as WordId;
        self.words.push(word);
        self.ids.insert_unique(hash(word.as_bytes()), id, |&id| hash(self.words.bytes(id as usize)));
        id
    }

    /// Splits lines into words and interns them. Known words are looked up in parallel and new ones are
    /// numbered afterwards, so the ids do not depend on the threads.
    pub fn encode<Line: Sync>(
        &mut self,
        lines: &[Line],
        split: impl Fn(&Line, &mut Words) + Sync,
    ) -> Ragged<WordId> {
        // Interning is serial, so a few lines go first to make the frequent words known.
        if self.is_empty() && lines.len() > 4 * LINES_PER_TASK {
            let (first, rest) = lines.split_at(2 * LINES_PER_TASK);
            let mut sentences = self.encode_known_first(first, &split);
            sentences.append(self.encode_known_first(rest, &split));
            return sentences;
        }
        self.encode_known_first(lines, &split)
    }

    fn encode_known_first<Line: Sync>(
        &mut self,
        lines: &[Line],
        split: &(impl Fn(&Line, &mut Words) + Sync),
    ) -> Ragged<WordId> {
        let parts: Vec<_> = lines
            .par_chunks(LINES_PER_TASK)
            .map(|lines| {
                let (mut words, mut new, mut rows) = (Words::default(), Words::default(), Ragged::default());
                for line in lines {
                    words.clear();
                    split(line, &mut words);
                    rows.push(words.iter().map(|word| {
                        let id = self.id(word);
                        if id == UNKNOWN {
                            new.push(word);
                        }
                        id
                    }));
                }
                (rows, new)
            })
            .collect();
        let mut sentences = Ragged::default();
        for (rows, new) in parts {
            let mut new = new.iter();
            for row in rows.iter() {
                sentences.push(row.iter().map(|&id| match id {
                    UNKNOWN => new.next().map_or(id, |word| self.intern(word)),
                    known => known,
                }));
            }
        }
        sentences
    }
}

impl Index<WordId> for Vocabulary {
    type Output = str;

    #[inline]
    fn index(&self, id: WordId) -> &str {
        &self.words[id as usize]
    }
}

impl Stored for Vocabulary {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(&format!("{name}.text"), VERSION, self.words.text.as_bytes());
        let ends: Vec<u64> = self.words.ends.iter().map(|&end| end as u64).collect();
        writer.owned_array(&format!("{name}.ends"), VERSION, &ends);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let text: Array<u8> = file.array(&format!("{name}.text"), VERSION)?;
        let ends: Array<u64> = file.array(&format!("{name}.ends"), VERSION)?;
        let text = std::str::from_utf8(&text).map_err(|_| Error::damaged(name))?;
        let mut vocabulary = Self { words: Words::default(), ids: HashTable::with_capacity(ends.len()) };
        let mut start = 0;
        for &end in ends.iter() {
            vocabulary.intern(text.get(start..end as usize).ok_or_else(|| Error::damaged(name))?);
            start = end as usize;
        }
        consistent(name, vocabulary.len() == ends.len()).map(|()| vocabulary)
    }
}
