//! Brown clusters of each side's words.

use ssmt_align::WordFacts;
use ssmt_base::{Array, Progress, Result, UNKNOWN};
use ssmt_lm::word_classes;

/// Each side has this many clusters, few enough for labelled pairs to show many pairs of them.
const CLASSES: usize = 50;

/// The cluster of each word, by side. The last entry serves all other words.
#[derive(Clone)]
pub struct Classes(pub [Array<u32>; 2]);

impl Classes {
    pub fn learn(pairs: &[&[Vec<WordFacts>; 2]], progress: &Progress) -> Result<Self> {
        let learn = |side: usize| {
            let ids = |pair: &&[Vec<WordFacts>; 2]| {
                pair[side].iter().map(|word| word.id).filter(|&id| id != UNKNOWN).collect()
            };
            let sentences: Vec<Vec<_>> = pairs.iter().map(ids).collect();
            let words = sentences.iter().flatten().max().map_or(0, |&id| id as usize + 1);
            word_classes(sentences, words + 1, CLASSES, progress)
        };
        let (source, target) = rayon::join(|| learn(0), || learn(1));
        Ok(Self([source?.into(), target?.into()]))
    }

    pub fn of(&self, words: [&WordFacts; 2]) -> [u32; 2] {
        [0, 1].map(|side| {
            self.0[side].get(words[side].id as usize).or(self.0[side].last()).copied().unwrap_or(0)
        })
    }
}
