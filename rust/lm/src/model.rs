//! An n-gram model over word ids: training, queries and storage. Scores are natural logarithms.

use serde::{Deserialize, Serialize};
use ssmt_base::{Array, Error, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, WordId};

use crate::automaton::{MAX_WORDS, ROOT, State, follow, root_arc, root_cells};
use crate::builder::{Automaton, build};
use crate::counting::count;
use crate::kneser_ney::{Smoothed, smooth};
use crate::ngrams::{END, FIRST_WORD, Level, START, Symbol, UNK};
use crate::phrase_scoring::Extension;
use crate::pruning::check_thresholds;

pub const MAX_ORDER: usize = 32;

const CELLS_VERSION: u32 = 1;
/// Version 1 lacks [`Summary::unseen_in_ngrams`], which then reads as false.
const SUMMARY_VERSION: u32 = 2;
/// The result of a query from a state that is recognisably not this model's.
pub const INVALID: (f32, State) = (-100.0, ROOT);

#[derive(Clone)]
pub struct LanguageModel {
    cells: Array<u32>,
    summary: Summary,
    /// An id below this maps to its symbol by addition, with no lookup in the root.
    direct_words: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Summary {
    /// One more than the highest word id.
    words: u32,
    ngram_counts: Vec<u64>,
    fallback_orders: Vec<usize>,
    /// Some id below `words` is not in the model, and must match n-grams that end in `<unk>`.
    #[serde(default)]
    unseen_in_ngrams: bool,
}

impl LanguageModel {
    /// Estimates an interpolated modified Kneser-Ney model. The text's ids may have gaps, but may not be
    /// [`ssmt_base::UNKNOWN`].
    pub fn estimate(sentences: &Ragged<WordId>, order: usize, progress: &Progress) -> Result<Self> {
        Self::estimate_pruned(sentences, order, &[], progress)
    }

    /// Keeps the n-grams that occur more often than the threshold of their order. The last threshold holds for
    /// the higher orders too.
    pub fn estimate_pruned(
        sentences: &Ragged<WordId>,
        order: usize,
        thresholds: &[u32],
        progress: &Progress,
    ) -> Result<Self> {
        check_order(order)?;
        check_thresholds(thresholds, order)?;
        progress.begin("language model", 3 * order);
        let Smoothed { levels, fallback_orders } =
            smooth(count(sentences, order, progress)?, thresholds, progress)?;
        Self::from_levels(levels, fallback_orders, progress)
    }

    /// Advances `progress` by one step for each order.
    pub(crate) fn from_levels(
        levels: Vec<Level>,
        fallback_orders: Vec<usize>,
        progress: &Progress,
    ) -> Result<Self> {
        let ngram_counts: Vec<_> = levels.iter().map(|level| level.ngrams.len() as u64).collect();
        let predicts_unk = levels[1..].iter().any(|level| level.ngrams.last_symbols.contains(&UNK));
        let Automaton { cells, words } = build(levels, progress)?;
        let unseen_in_ngrams = predicts_unk && ngram_counts[0] < u64::from(words + FIRST_WORD);
        Ok(Self::new(cells.into(), Summary { words, ngram_counts, fallback_orders, unseen_in_ngrams }))
    }

    fn new(cells: Array<u32>, summary: Summary) -> Self {
        Self { cells, direct_words: if summary.unseen_in_ngrams { 0 } else { summary.words }, summary }
    }

    pub(crate) fn cells(&self) -> &Array<u32> {
        &self.cells
    }

    /// One more than the highest word id.
    pub(crate) fn word_limit(&self) -> u32 {
        self.summary.words
    }

    pub fn order(&self) -> usize {
        self.summary.ngram_counts.len()
    }

    /// The number of n-grams of each order. As in ARPA, the unigrams include `<s>`, `</s>` and `<unk>`.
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

    /// The word's score and the state after it. An out-of-vocabulary id is scored as `<unk>`.
    #[inline]
    pub fn score(&self, state: State, word: WordId) -> (f32, State) {
        self.follow(state, self.symbol(word))
    }

    /// The score of ending the sentence.
    #[inline]
    pub fn end(&self, state: State) -> f32 {
        self.follow(state, END).0
    }

    #[inline]
    pub fn knows(&self, word: WordId) -> bool {
        root_arc(&self.cells, self.symbol(word)).is_some_and(|arc| arc.symbol != UNK)
    }

    #[inline(always)]
    pub(crate) fn follow(&self, state: State, symbol: Symbol) -> (f32, State) {
        if self.cells.is_deferred() {
            return self.follow_verifying(state, symbol);
        }
        follow(&self.cells, state, symbol).unwrap_or(INVALID)
    }

    #[cold]
    fn follow_verifying(&self, state: State, symbol: Symbol) -> (f32, State) {
        let mut extension = [Extension { state, start: 0, end: 1, score: 0.0 }];
        self.extend_by_symbols(&mut extension, |_| symbol);
        (extension[0].score, extension[0].state)
    }

    #[inline(always)]
    pub(crate) fn symbol(&self, word: WordId) -> Symbol {
        if word < self.direct_words {
            word + FIRST_WORD
        } else {
            root_arc(&self.cells, word.saturating_add(FIRST_WORD))
                .filter(|_| word < self.summary.words)
                .map_or(UNK, |arc| arc.symbol)
        }
    }
}

pub fn check_order(order: usize) -> Result<()> {
    if !(1..=MAX_ORDER).contains(&order) {
        return Err(Error::Input(format!(
            "the order of a language model must be from 1 to {MAX_ORDER}, not {order}"
        )));
    }
    Ok(())
}

impl Stored for LanguageModel {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(&format!("{name}.summary"), SUMMARY_VERSION, &self.summary);
        writer.array(&format!("{name}.cells"), CELLS_VERSION, &self.cells);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let section = format!("{name}.summary");
        let summary: Summary = file.json(&section, file.version(&section, SUMMARY_VERSION)?)?;
        let cells: Array<u32> = file.deferrable_array(&format!("{name}.cells"), CELLS_VERSION)?;
        if summary.ngram_counts.is_empty()
            || summary.words > MAX_WORDS
            || cells.intact(0..root_cells(summary.words)).is_none()
        {
            return Err(Error::damaged(name));
        }
        Ok(Self::new(cells, summary))
    }
}
