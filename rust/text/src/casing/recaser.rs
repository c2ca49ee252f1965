//! The recasing model: how a target text capitalises each word, and how its neighbours change that.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored};
use xxhash_rust::xxh3::xxh3_64;

use super::shape::Shape;
use crate::model_word::normalize;

const VERSION: u32 = 1;

/// The hash of a word in lower case. Tables are sorted by key and used in place, so opening reads no words.
pub type Key = u64;

pub fn key(token: &str) -> Key {
    let is_normal = token.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_normal { xxh3_64(token.as_bytes()) } else { xxh3_64(normalize(token).as_bytes()) }
}

/// The two commonest shapes of a word away from sentence starts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Entry {
    pub key: Key,
    pub usual: Shape,
    pub other: Shape,
    /// The log odds of `other`.
    pub odds: f32,
}

/// What a neighbour adds to the log odds of a word's other shape.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Context {
    pub key: Key,
    pub shift: f32,
}

pub enum Neighbour {
    Word(Key),
    /// All words that usually have a capital, or all that do not. This predicts the case of a German
    /// adjective.
    Class {
        capital: bool,
    },
}

/// `side` is 0 for a neighbour on the left and 1 for one on the right.
pub fn context_key(word: Key, side: usize, neighbour: Neighbour) -> Key {
    let neighbour = match neighbour {
        Neighbour::Word(key) => key,
        Neighbour::Class { capital } => capital.into(),
    };
    xxh3_64(bytemuck::bytes_of(&[word, side as u64, neighbour]))
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Conventions {
    /// Most lines start with a capital.
    pub capital_starts: bool,
    /// The capital of `i` is `İ`, as in Turkish.
    pub dotted_i: bool,
}

/// Made by [`crate::CasingCounts::finish`]. The default knows no words, and takes all case from the source.
#[derive(Clone, Default)]
pub struct Recaser {
    /// Words that never have a capital are left out.
    pub(super) entries: Array<Entry>,
    pub(super) contexts: Array<Context>,
    /// Words after which a full stop seldom ends the sentence.
    pub(super) abbreviations: Array<Key>,
    pub(super) conventions: Conventions,
}

impl Recaser {
    /// Adds the other recaser's shapes for the words that this one lacks.
    pub fn extended_by(&self, other: &Self) -> Self {
        let new = other.entries.iter().filter(|entry| self.entry(entry.key).is_none());
        let mut entries: Vec<_> = self.entries.iter().chain(new).copied().collect();
        entries.sort_by_key(|entry| entry.key);
        Self { entries: entries.into(), ..self.clone() }
    }

    /// A word in lower case, with the capitals that it usually has inside a sentence.
    pub fn usual_spelling(&self, word: &str) -> String {
        self.entry(key(word)).map_or(Shape::LOWER, |entry| entry.usual).apply(word)
    }

    pub(super) fn entry(&self, word: Key) -> Option<Entry> {
        self.entries.binary_search_by_key(&word, |entry| entry.key).ok().map(|index| self.entries[index])
    }

    pub(super) fn is_abbreviation(&self, word: Key) -> bool {
        self.abbreviations.binary_search(&word).is_ok()
    }

    /// What a neighbour, which may usually have a `capital`, adds to the log odds of a word's other shape.
    pub(super) fn shift(&self, word: Key, side: usize, neighbour: Key, capital: bool) -> f32 {
        let shift = |neighbour| {
            let key = context_key(word, side, neighbour);
            let index = self.contexts.binary_search_by_key(&key, |context| context.key).ok()?;
            Some(self.contexts[index].shift)
        };
        [Neighbour::Word(neighbour), Neighbour::Class { capital }].into_iter().find_map(shift).unwrap_or(0.0)
    }
}

impl Stored for Recaser {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(&format!("{name}.entries"), VERSION, &self.entries);
        writer.array(&format!("{name}.contexts"), VERSION, &self.contexts);
        writer.array(&format!("{name}.abbreviations"), VERSION, &self.abbreviations);
        writer.json(&format!("{name}.habits"), VERSION, &self.conventions);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        Ok(Self {
            entries: file.array(&format!("{name}.entries"), VERSION)?,
            contexts: file.array(&format!("{name}.contexts"), VERSION)?,
            abbreviations: file.array(&format!("{name}.abbreviations"), VERSION)?,
            conventions: file.json(&format!("{name}.habits"), VERSION)?,
        })
    }
}
