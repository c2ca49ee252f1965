//! The n-grams of a model, order by order, as they pass from estimation to the builder.

use std::ops::Range;

/// A word id plus [`FIRST_WORD`], or one of the three markers below that.
pub type Symbol = u32;

pub const START: Symbol = 0;
pub const END: Symbol = 1;
pub const UNK: Symbol = 2;
pub const FIRST_WORD: Symbol = 3;

/// The n-grams of one order, sorted by their symbols from the left.
///
/// An n-gram's context (all but its last symbol) and its suffix (all but its first) are n-grams of the order
/// below. Below the unigrams, which always begin with the three markers, there is just the empty n-gram.
pub struct NGrams {
    /// Where the extensions of each context start, and at last the number of n-grams.
    pub starts: Vec<u32>,
    pub last_symbols: Vec<Symbol>,
    pub suffixes: Vec<u32>,
}

impl NGrams {
    pub fn len(&self) -> usize {
        self.last_symbols.len()
    }

    pub fn context_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The n-grams that extend any of the contexts.
    #[inline]
    pub fn extensions(&self, contexts: Range<usize>) -> Range<usize> {
        self.starts[contexts.start] as usize..self.starts[contexts.end] as usize
    }
}

/// One order of a back-off model, in natural logarithms.
pub struct Level {
    pub ngrams: NGrams,
    pub log_probs: Vec<f32>,
    /// One for each context.
    pub backoffs: Vec<f32>,
}
