//! An n-gram model over word ids: training, queries and storage. Scores are natural logarithms.

use serde::{Deserialize, Serialize};
use ssmt_base::{Array, Error, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, WordId};

use crate::automaton::{Arc, Exact, Layout, MAX_WORDS, ROOT, State, follow, root_arc};
use crate::builder::{Automaton, build};
use crate::counting::count;
use crate::kneser_ney::{Smoothed, smooth};
use crate::ngrams::{END, FIRST_WORD, Level, START, Symbol, UNK};
use crate::packed::{Widths, pack};
use crate::phrase_scoring::Extension;
use crate::pruning::{Pruning, check_thresholds};

pub const MAX_ORDER: usize = 32;

const ARRAY_VERSION: u32 = 1;
/// Version 1 lacks [`Summary::unseen_in_ngrams`], which then reads as false. Only a packed model needs version 3.
const SUMMARY_VERSION: u32 = 2;
const PACKED_SUMMARY_VERSION: u32 = 3;
/// The result of a query from a state that is recognisably not this model's.
pub const INVALID: (f32, State) = (-100.0, ROOT);

#[derive(Clone)]
pub enum Entries {
    Exact(Array<u32>),
    Packed(Array<u8>, Widths),
}

/// Evaluates an expression with the model's [`Layout`], compiled once for each.
macro_rules! with_layout {
    ($model:expr, |$layout:ident| $body:expr) => {
        match $model.entries() {
            $crate::model::Entries::Exact(cells) => {
                let $layout = $crate::automaton::Exact::new(cells);
                $body
            }
            $crate::model::Entries::Packed(bytes, widths) => {
                let $layout = $crate::packed::Packed::new(bytes, *widths);
                $body
            }
        }
    };
}
pub(crate) use with_layout;

#[derive(Clone)]
pub struct LanguageModel {
    entries: Entries,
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
    /// Only a packed model has these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    widths: Option<Widths>,
}

impl LanguageModel {
    /// Estimates an interpolated modified Kneser-Ney model. The text's ids may have gaps, but may not be
    /// [`ssmt_base::UNKNOWN`].
    pub fn estimate(sentences: &Ragged<WordId>, order: usize, progress: &Progress) -> Result<Self> {
        Self::estimate_pruned(sentences, order, Pruning::default(), progress)
    }

    pub fn estimate_pruned(
        sentences: &Ragged<WordId>,
        order: usize,
        pruning: Pruning,
        progress: &Progress,
    ) -> Result<Self> {
        check_order(order)?;
        check_thresholds(pruning.thresholds, order)?;
        progress.begin("language model", 3 * order);
        let Smoothed { levels, fallback_orders } =
            smooth(count(sentences, order, progress)?, pruning, progress)?;
        Self::from_levels(levels, fallback_orders, progress)
    }

    /// Like [`Self::estimate_pruned`], in about half the memory. Its weights are rounded, typically by 0.02.
    pub fn estimate_packed(
        sentences: &Ragged<WordId>,
        order: usize,
        pruning: Pruning,
        progress: &Progress,
    ) -> Result<Self> {
        let mut model = Self::estimate_pruned(sentences, order, pruning, progress)?;
        if let Entries::Exact(cells) = &model.entries
            && let Some((bytes, widths)) = pack(Exact::new(cells), model.summary.words, progress)?
        {
            (model.entries, model.summary.widths) = (Entries::Packed(bytes.into(), widths), Some(widths));
        }
        Ok(model)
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
        let summary = Summary { words, ngram_counts, fallback_orders, unseen_in_ngrams, widths: None };
        Ok(Self::new(Entries::Exact(cells.into()), summary))
    }

    fn new(entries: Entries, summary: Summary) -> Self {
        Self { entries, direct_words: if summary.unseen_in_ngrams { 0 } else { summary.words }, summary }
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> &Entries {
        &self.entries
    }

    /// Whether entries must be verified as they are read. Those of the root never need to be.
    #[inline(always)]
    pub(crate) fn is_deferred(&self) -> bool {
        match &self.entries {
            Entries::Exact(cells) => cells.is_deferred(),
            Entries::Packed(bytes, _) => bytes.is_deferred(),
        }
    }

    #[inline]
    fn root_arc(&self, symbol: Symbol) -> Option<Arc> {
        with_layout!(self, |layout| root_arc(layout, symbol))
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
        self.root_arc(START).map_or(ROOT, |arc| arc.next)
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
        self.root_arc(self.symbol(word)).is_some_and(|arc| arc.symbol != UNK)
    }

    #[inline(always)]
    pub(crate) fn follow(&self, state: State, symbol: Symbol) -> (f32, State) {
        if self.is_deferred() {
            return self.follow_verifying(state, symbol);
        }
        with_layout!(self, |layout| follow(layout, state, symbol)).unwrap_or(INVALID)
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
            self.root_arc(word.saturating_add(FIRST_WORD))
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
        let version = self.summary.widths.map_or(SUMMARY_VERSION, |_| PACKED_SUMMARY_VERSION);
        writer.json(&format!("{name}.summary"), version, &self.summary);
        match &self.entries {
            Entries::Exact(cells) => writer.array(&format!("{name}.cells"), ARRAY_VERSION, cells),
            Entries::Packed(bytes, _) => writer.array(&format!("{name}.entries"), ARRAY_VERSION, bytes),
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let section = format!("{name}.summary");
        let summary: Summary = file.json(&section, file.version(&section, PACKED_SUMMARY_VERSION)?)?;
        let is_valid = !summary.ngram_counts.is_empty()
            && summary.words <= MAX_WORDS
            && summary.widths.is_none_or(Widths::are_valid);
        if !is_valid {
            return Err(Error::damaged(name));
        }
        let entries = match summary.widths {
            Some(widths) => {
                Entries::Packed(file.deferrable_array(&format!("{name}.entries"), ARRAY_VERSION)?, widths)
            }
            None => Entries::Exact(file.deferrable_array(&format!("{name}.cells"), ARRAY_VERSION)?),
        };
        let (symbols, model) = (FIRST_WORD + summary.words, Self::new(entries, summary));
        let has_root = with_layout!(model, |layout| layout.are_intact(0, symbols as usize));
        if has_root { Ok(model) } else { Err(Error::damaged(name)) }
    }
}
