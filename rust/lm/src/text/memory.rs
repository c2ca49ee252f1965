//! Predicts the memory that training will need, from approximate counts of the text's n-grams.

use rayon::prelude::*;
use ssmt_base::{Error, Ragged, Result, Vocabulary, WordId};

use crate::ngrams::{END, FIRST_WORD, START};

const MEGABYTE: usize = 1_000_000;
/// The memory of the interpreter, a batch of text and the allocator's reserves.
const FIXED_BYTES: f64 = 90e6;
/// The memory of a word in two vocabularies and several tables, not counting its letters.
const WORD_BYTES: usize = 150;
/// The estimate is multiplied by this, which covers the sketch's error of 1% several times.
const MARGIN: f64 = 1.05;
const REGISTER_BITS: u32 = 14;

/// Counts distinct items to within about 1% (HyperLogLog; Flajolet and others 2007). It gives about 12,000
/// for any count below that, which is too few to matter here.
#[derive(Clone)]
struct Sketch(Vec<u8>);

impl Sketch {
    fn add(&mut self, hash: u64) {
        let register = &mut self.0[(hash >> (u64::BITS - REGISTER_BITS)) as usize];
        *register = (*register).max((hash << REGISTER_BITS).leading_zeros() as u8 + 1);
    }

    fn count(&self) -> f64 {
        let harmonic: f64 = self.0.iter().map(|&rank| 0.5_f64.powi(rank.into())).sum();
        0.7213 * (self.0.len() as f64).powi(2) / harmonic
    }
}

/// Folds the halves of a wide product, so that every bit of the input reaches every bit of the output.
fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}

pub struct Budget {
    bytes: usize,
    /// There is a sketch for each order.
    sketches: Vec<Sketch>,
    /// The count includes the sentence markers.
    tokens: usize,
    words: usize,
    vocabulary_bytes: usize,
}

impl Budget {
    pub fn new(megabytes: usize, order: usize) -> Self {
        let sketches = vec![Sketch(vec![0; 1 << REGISTER_BITS]); order];
        Self { bytes: megabytes * MEGABYTE, sketches, tokens: 0, words: 0, vocabulary_bytes: 0 }
    }

    /// Fails once even the vocabulary is too large to go on reading.
    pub fn count(&mut self, sentences: &Ragged<WordId>, words: &Vocabulary) -> Result<()> {
        self.tokens += sentences.items().len() + 2 * sentences.len();
        let new_words = (self.words..words.len()).map(|id| WORD_BYTES + 3 * words[id as WordId].len());
        self.vocabulary_bytes += new_words.sum::<usize>();
        self.words = words.len();
        let hashed = |row: usize| {
            let symbols = sentences[row].iter().map(|word| word + FIRST_WORD);
            [START].into_iter().chain(symbols).chain([END]).map(|symbol| mix(symbol.into()))
        };
        let hashes: Ragged<u64> = (0..sentences.len()).map(hashed).collect();
        self.sketches.par_iter_mut().enumerate().for_each(|(index, sketch)| {
            for ngram in hashes.iter().flat_map(|sentence| sentence.windows(index + 1)) {
                sketch
                    .add(mix(ngram.iter().fold(0, |all: u64, hash| all.rotate_left(7).wrapping_add(*hash))));
            }
        });
        if self.vocabulary_bytes > self.bytes { Err(self.refusal("more than")) } else { Ok(()) }
    }

    pub fn check(&self) -> Result<()> {
        if self.needed() > self.bytes { Err(self.refusal("about")) } else { Ok(()) }
    }

    fn refusal(&self, roughly: &str) -> Error {
        Error::Input(format!(
            "this language model needs {roughly} {} MB to train, and the budget is {} MB; \
             raise --memory, or use a lower order or less text",
            self.needed().div_ceil(MEGABYTE),
            self.bytes / MEGABYTE
        ))
    }

    /// The peak memory over all stages. It ignores pruning, which can only lower it.
    fn needed(&self) -> usize {
        // With the empty n-gram, so that the index is the order.
        let counts: Vec<f64> = [1.0].into_iter().chain(self.sketches.iter().map(Sketch::count)).collect();
        let orders = || 1..counts.len();
        let counted = |order: usize| 12.0 * counts[order] + 4.0 * counts[order - 1];
        let placed = |order: usize| 12.0 * counts[order] + 12.0 * counts[order - 1];
        // Only the arcs that a node has beyond its first can push it from a list to a table.
        let cells = |order: usize| placed(order) + 7.0 * (counts[order] - counts[order - 1]).max(0.0);
        let contexts = |order: usize| 4.0 * (order + 1) as f64 * counts[order];

        let tokens = self.tokens as f64;
        let counting = 12.0 * tokens + orders().map(counted).sum::<f64>();
        let building = |order: usize| {
            (1..=order).map(placed).sum::<f64>() + (order..counts.len()).map(cells).sum::<f64>()
        };
        let all_cells: f64 = orders().map(cells).sum();
        let writing_arpa = |order: usize| all_cells + contexts(order - 1) + contexts(order.saturating_sub(2));
        let peak = orders().flat_map(|order| [building(order), writing_arpa(order)]).fold(counting, f64::max);
        (FIXED_BYTES + MARGIN * (4.0 * tokens + peak)) as usize + self.vocabulary_bytes
    }
}
