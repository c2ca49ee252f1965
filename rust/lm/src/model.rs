use serde::{Deserialize, Serialize};
use ssmt_base::{Array, Error, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, WordId};

use crate::automaton::{MAX_WORDS, ROOT, State, follow, root_arc, root_cells};
use crate::builder::{Automaton, build};
use crate::counting::count;
use crate::kneser_ney::{Smoothed, smooth};
use crate::ngrams::{END, FIRST_WORD, START, Symbol, UNSEEN};

pub const MAX_ORDER: usize = 32;

const VERSION: u32 = 1;
/// The answer for a state that is not this model's, where that shows.
const INVALID: (f32, State) = (-100.0, ROOT);

/// An n-gram model of sentences. Scores are natural logarithms; clones share the memory.
#[derive(Clone)]
pub struct LanguageModel {
    cells: Array<u32>,
    summary: Summary,
}

#[derive(Clone, Serialize, Deserialize)]
struct Summary {
    /// One more than the highest word id.
    words: u32,
    ngram_counts: Vec<u64>,
    fallback_orders: Vec<usize>,
}

impl LanguageModel {
    /// Estimates an interpolated modified Kneser-Ney model. The text's ids may have gaps, but may not be
    /// [`ssmt_base::UNKNOWN`].
    pub fn estimate(sentences: &Ragged<WordId>, order: usize, progress: &Progress) -> Result<Self> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::Input(format!(
                "the order of a language model must be from 1 to {MAX_ORDER}, not {order}"
            )));
        }
        progress.begin("language model", 3 * order);
        let Smoothed { levels, fallback_orders } = smooth(count(sentences, order, progress)?, progress)?;
        let ngram_counts = levels.iter().map(|level| level.ngrams.len() as u64).collect();
        let Automaton { cells, words } = build(levels, progress)?;
        Ok(Self { cells: cells.into(), summary: Summary { words, ngram_counts, fallback_orders } })
    }

    pub fn order(&self) -> usize {
        self.summary.ngram_counts.len()
    }

    /// For each order. As in an ARPA file, the unigrams include `<s>`, `</s>` and `<unk>`.
    pub fn ngram_counts(&self) -> &[u64] {
        &self.summary.ngram_counts
    }

    /// The orders, counted from one, that had too little text to estimate discounts and got fixed ones.
    pub fn fallback_orders(&self) -> &[usize] {
        &self.summary.fallback_orders
    }

    /// The state after the start of a sentence.
    #[inline]
    pub fn start(&self) -> State {
        root_arc(&self.cells, START).map_or(ROOT, |arc| arc.next)
    }

    /// The state with no context.
    #[inline]
    pub fn empty(&self) -> State {
        ROOT
    }

    /// The word's score and the state after it. Any id that the text lacked is `<unk>`.
    #[inline]
    pub fn score(&self, state: State, word: WordId) -> (f32, State) {
        follow(&self.cells, state, self.symbol(word)).unwrap_or(INVALID)
    }

    /// The score of ending the sentence.
    #[inline]
    pub fn end(&self, state: State) -> f32 {
        follow(&self.cells, state, END).unwrap_or(INVALID).0
    }

    #[inline]
    pub fn knows(&self, word: WordId) -> bool {
        root_arc(&self.cells, self.symbol(word)).is_some_and(|arc| arc.symbol != UNSEEN)
    }

    #[inline(always)]
    fn symbol(&self, word: WordId) -> Symbol {
        if word < self.summary.words { word + FIRST_WORD } else { UNSEEN }
    }
}

impl Stored for LanguageModel {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(&format!("{name}.summary"), VERSION, &self.summary);
        writer.array(&format!("{name}.cells"), VERSION, &self.cells);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let summary: Summary = file.json(&format!("{name}.summary"), VERSION)?;
        let cells: Array<u32> = file.array(&format!("{name}.cells"), VERSION)?;
        if summary.ngram_counts.is_empty()
            || summary.words > MAX_WORDS
            || cells.len() < root_cells(summary.words)
        {
            return Err(Error::damaged(name));
        }
        Ok(Self { cells, summary })
    }
}
