//! How often each word stands beside a break: a punctuation mark, or an end of the sentence.
//!
//! This tells which way a function word leans, in any language. An article or a preposition belongs to the
//! words after it, and so seldom comes before a break. A postposition seldom comes after one.

use bytemuck::{Pod, Zeroable};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Counts {
    occurrences: f32,
    /// How many of them came before a break, and how many after one.
    beside: [f32; 2],
}

/// One language's counts: by word id, and last for all words together.
#[derive(Clone, Default)]
pub struct Breaks(Array<Counts>);

pub fn is_punctuation(word: &str) -> bool {
    !word.chars().any(char::is_alphanumeric)
}

/// Sums the counts of a corpus, in 64 bits so that a large one loses none.
pub struct BreakCounter {
    sums: Vec<[f64; 3]>,
    is_break: Vec<bool>,
}

impl BreakCounter {
    /// `words` are in order of id, and include those that `earlier` counted.
    pub fn new<'a>(words: impl Iterator<Item = &'a str>, earlier: &Breaks) -> Self {
        let is_break: Vec<_> = words.map(is_punctuation).collect();
        let sums = (0..is_break.len()).map(|id| {
            let Counts { occurrences, beside: [before, after] } = earlier.counts(id as WordId);
            [occurrences, before, after].map(f64::from)
        });
        Self { sums: sums.collect(), is_break }
    }

    pub fn add(&mut self, sentence: impl Iterator<Item = WordId>, weight: f32) {
        let (mut sentence, mut follows_break) = (sentence.map(|id| id as usize).peekable(), true);
        while let Some(id) = sentence.next() {
            let precedes_break = sentence.peek().is_none_or(|&next| self.is_break[next]);
            for (sum, holds) in self.sums[id].iter_mut().zip([true, precedes_break, follows_break]) {
                *sum += f64::from(weight * f32::from(holds));
            }
            follows_break = self.is_break[id];
        }
    }

    pub fn finish(mut self) -> Breaks {
        self.sums.push(std::array::from_fn(|field| self.sums.iter().map(|sums| sums[field]).sum()));
        let counts = self.sums.iter().map(|sums| bytemuck::cast(sums.map(|sum| sum as f32)));
        Breaks(counts.collect::<Vec<Counts>>().into())
    }
}

impl Breaks {
    fn counts(&self, word: WordId) -> Counts {
        self.0.split_last().and_then(|(_, words)| words.get(word as usize).copied()).unwrap_or_default()
    }

    /// The log ratios of the word's counts before and after a break to those that chance would give it.
    /// Both are zero for an unknown word.
    pub fn log_ratios(&self, word: WordId) -> [f32; 2] {
        /// A lower ratio would only say that the word is frequent.
        const FLOOR: f32 = -3.0;
        let (own, all) = (self.counts(word), self.0.last().copied().unwrap_or_default());
        let share = own.occurrences / all.occurrences.max(1.0);
        [0, 1].map(|way| ((own.beside[way] + 1.0) / (share * all.beside[way] + 1.0)).ln().max(FLOOR))
    }
}

impl Stored for Breaks {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(name, VERSION, &self.0);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        file.array(name, VERSION).map(Self)
    }
}
