//! The ways of grouping words under which links are counted, so that a rare word can learn from others.

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, UNKNOWN};
use ssmt_lm::word_classes;

use crate::sentence::Word;

/// A side has this many Brown clusters, few enough to act as parts of speech.
const CLUSTERS: usize = 16;
/// A word that occurs fewer times than this is clustered together with all rare words that end as it does.
const MIN_OCCURRENCES: usize = 4;
/// This many of a side's most frequent words are taken for function words.
const FUNCTION_WORDS: u32 = 150;

/// Stored models refer to these by position.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Stem,
    Ending,
    Suffix,
    /// Its shape and rough length, and whether it starts the sentence.
    Shape,
    /// The word if it is a function word, and else its shape.
    FunctionWord,
    Cluster,
    PreviousSuffix,
    PreviousFunctionWord,
    PreviousCluster,
    NextCluster,
}

pub const KINDS: usize = Kind::NextCluster as usize + 1;

/// One side's clusters: of frequent words by their id, and of rare ones by [`rare_key`].
#[derive(Default)]
pub struct Clusters(FxHashMap<u32, u32>);

fn rare_key(word: &Word) -> u32 {
    let shape = word.spelling.shape as u32;
    1 << 31 | if shape < 3 { shape } else { word.facts.ending.wrapping_add(4) }
}

impl Clusters {
    pub fn learn<'a>(
        sentences: impl Iterator<Item = &'a [Word]> + Clone,
        progress: &Progress,
    ) -> Result<Self> {
        let mut occurrences: FxHashMap<u32, usize> = FxHashMap::default();
        for word in sentences.clone().flatten().filter(|word| word.facts.id != UNKNOWN) {
            *occurrences.entry(word.facts.id).or_default() += 1;
        }
        let mut ids = FxHashMap::default();
        let mut id = |word: &Word| {
            let is_frequent = occurrences.get(&word.facts.id).is_some_and(|&count| count >= MIN_OCCURRENCES);
            let next = ids.len() as u32;
            *ids.entry(if is_frequent { word.facts.id } else { rare_key(word) }).or_insert(next)
        };
        let text: Vec<Vec<_>> = sentences.map(|words| words.iter().map(&mut id).collect()).collect();
        let clusters = word_classes(text, ids.len(), CLUSTERS, progress)?;
        Ok(Self(ids.into_iter().map(|(key, id)| (key, clusters[id as usize])).collect()))
    }

    /// For each word of a sentence, its group under each [`Kind`].
    pub fn groups(&self, words: &[Word]) -> Vec<[u32; KINDS]> {
        const EDGE: u32 = UNKNOWN - 1;
        let cluster =
            |word: &Word| self.0.get(&word.facts.id).or_else(|| self.0.get(&rare_key(word))).copied();
        let own = |word: &Word| {
            let (id, shape) = (word.facts.id, word.spelling.shape as u32);
            let function_word = if id < FUNCTION_WORDS { id } else { FUNCTION_WORDS + shape };
            [word.spelling.suffix, function_word, cluster(word).unwrap_or(UNKNOWN)]
        };
        let own: Vec<_> = words.iter().map(own).collect();
        let groups = |(at, Word { facts, spelling, .. }): (usize, &Word)| {
            let [before, [suffix, function_word, cluster], after] =
                [at.wrapping_sub(1), at, at + 1].map(|at| own.get(at).copied().unwrap_or([EDGE; 3]));
            let shape =
                (spelling.length as u32 / 2).min(6) << 3 | u32::from(at == 0) << 2 | spelling.shape as u32;
            let (id, stem, ending) = (facts.id, facts.stem, facts.ending);
            [
                id,
                stem,
                ending,
                suffix,
                shape,
                function_word,
                cluster,
                before[0],
                before[1],
                before[2],
                after[2],
            ]
        };
        words.iter().enumerate().map(groups).collect()
    }

    /// Each key with its cluster, sorted.
    pub fn records(&self) -> Vec<[u32; 2]> {
        let mut records: Vec<_> = self.0.iter().map(|(&key, &cluster)| [key, cluster]).collect();
        records.sort_unstable();
        records
    }

    pub fn from_records(records: &[[u32; 2]]) -> Self {
        Self(records.iter().map(|&[key, cluster]| (key, cluster)).collect())
    }
}
