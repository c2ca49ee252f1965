//! The features of the log-linear model, and where each lies in the weight vector.
//!
//! In order: the trees' log odds, the dense link features (standardised), block shapes, each side's word
//! features, pairs of words and pairs of clusters.

use serde::{Deserialize, Serialize};
use ssmt_align::{Aligner, WordFacts};
use ssmt_base::WordId;

use crate::blocks::{Block, LONGEST_BLOCK};
use crate::classes::Classes;
use crate::gold_rates::Rates;
use crate::link_features;

/// This many of each side's most frequent words, mostly function words, have features of their own.
const OWN_WORDS: usize = 30;
const SHAPES: usize = 2 * LONGEST_BLOCK - 1;
const OF_ANY_WORD: [&str; 4] = ["null", "null_rate", "block_start_rate", "block_end_rate"];
const OF_OWN_WORD: [&str; 3] = ["null", "block_start", "block_end"];
const PER_SIDE: usize = OF_ANY_WORD.len() + OWN_WORDS * OF_OWN_WORD.len();

#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    pub extra_channels: usize,
    /// The mean and the inverse standard deviation of each dense feature.
    pub scales: Vec<[f32; 2]>,
    /// The pairs of words, and of clusters, that have an indicator feature. Both lists are sorted.
    pub word_pairs: Vec<[WordId; 2]>,
    pub cluster_pairs: Vec<[u32; 2]>,
}

impl Layout {
    /// The number of dense features: the trees' log odds and the link features.
    pub fn dense(&self) -> usize {
        1 + self.scales.len()
    }

    fn first_word_pair(&self) -> usize {
        self.dense() + SHAPES + 2 * PER_SIDE
    }

    pub fn len(&self) -> usize {
        self.first_word_pair() + self.word_pairs.len() + self.cluster_pairs.len()
    }

    /// Whether there is a scale for each link feature, and `base` knows the words.
    pub fn fits(&self, base: &Aligner) -> bool {
        let words = base.vocabulary_sizes();
        self.extra_channels <= self.scales.len()
            && link_features::names(self.extra_channels).len() == self.scales.len()
            && self.word_pairs.iter().all(|pair| (0..2).all(|side| (pair[side] as usize) < words[side]))
    }

    pub fn names(&self, base: &Aligner) -> Vec<String> {
        let mut names = vec!["trees".to_string()];
        names.extend(link_features::names(self.extra_channels));
        names.push("block.1x1".into());
        for size in 2..=LONGEST_BLOCK {
            names.extend([format!("block.{size}x1"), format!("block.1x{size}")]);
        }
        for side in ["source", "target"] {
            names.extend(OF_ANY_WORD.map(|name| format!("{side}.{name}")));
            for rank in 0..OWN_WORDS {
                names.extend(OF_OWN_WORD.map(|name| format!("{side}.word{rank}.{name}")));
            }
        }
        let lexical = |&[a, b]: &[WordId; 2]| format!("lexical.{} {}", base.word(0, a), base.word(1, b));
        names.extend(self.word_pairs.iter().map(lexical));
        names.extend(self.cluster_pairs.iter().map(|[a, b]| format!("cluster.{a} {b}")));
        names
    }

    /// The indicator features of a link between two words.
    pub fn of_link(&self, classes: &Classes, words: [&WordFacts; 2]) -> impl Iterator<Item = u32> + use<> {
        let lexical = self.word_pairs.binary_search(&words.map(|word| word.id)).ok();
        let cluster = self.cluster_pairs.binary_search(&classes.of(words)).ok();
        let cluster = cluster.map(|index| self.word_pairs.len() + index);
        let first = self.first_word_pair();
        lexical.into_iter().chain(cluster).map(move |index| (first + index) as u32)
    }

    /// The features of a block beyond those of its links.
    ///
    /// Null terminals have features too. Each word is either null or in a block, so charging a block the
    /// opposite of its words' null features changes every alignment's score by one constant.
    pub fn of_block(
        &self,
        block: &Block,
        words: &[Vec<WordFacts>; 2],
        rates: &[Vec<Rates>; 2],
    ) -> Vec<(u32, f32)> {
        let [rows, columns] = block.spans.each_ref().map(|span| span.len());
        let shape = if rows > 1 { 2 * rows - 3 } else { 2 * columns - 2 };
        let mut features = Vec::with_capacity(12);
        features.push(((self.dense() + shape) as u32, 1.0));
        for (side, span) in block.spans.iter().enumerate() {
            let first = self.dense() + SHAPES + side * PER_SIDE;
            for at in span.clone() {
                let (id, rates) = (words[side][at as usize].id as usize, rates[side][at as usize]);
                features.push((first as u32, -1.0));
                let roles = [(true, -1.0), (at + 1 < span.end, 1.0), (at > span.start, 1.0)];
                for (role, (_, sign)) in roles.into_iter().enumerate().filter(|(_, (holds, _))| *holds) {
                    features.push(((first + 1 + role) as u32, sign * rates[role]));
                    if id < OWN_WORDS {
                        features
                            .push(((first + OF_ANY_WORD.len() + id * OF_OWN_WORD.len() + role) as u32, sign));
                    }
                }
            }
        }
        features
    }
}
