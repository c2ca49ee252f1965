//! Options with their weighted scores, in lists that are sorted and pruned.

use std::ops::Range;

use ssmt_base::WordId;
use ssmt_context::{ContextModel, Steps};
use ssmt_lm::{Extension, State};
use ssmt_phrase::{EMPTY_HASH, ORIENTATIONS, Reordering, Translation, extend_hash};

use crate::decoder::Decoder;
use crate::features::{COPIED, EXTRA, PHRASES, REORDERING, WORDS};
use crate::placement::{Exit, Placement, Sentence};
use crate::stateful::PhrasePair;

/// What the search needs of an option, in one cache line. Scores are weighted.
#[derive(Clone)]
#[repr(align(64))]
pub struct PhraseOption {
    /// With each of its own orientations.
    pub scores: [f32; ORIENTATIONS],
    /// The same with the stateful features out of context.
    pub ranks: [f32; ORIENTATIONS],
    /// Of each orientation of the next phrase.
    pub next_scores: [f32; ORIENTATIONS],
    /// Equal for options that score the next phrase's orientation alike.
    pub next_key: u64,
    words: Range<u32>,
}

impl PhraseOption {
    #[inline(always)]
    pub fn extension(&self, state: u32) -> Extension {
        extension(state, &self.words)
    }
}

#[inline(always)]
fn extension(state: u32, words: &Range<u32>) -> Extension {
    Extension { state: State(state), start: words.start, end: words.end, score: 0.0 }
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Table(usize, Translation<'a>),
    Copy { score: f32, reordering: Reordering },
    Supplied { score: f32, reordering: Reordering },
}

impl<'a> Origin<'a> {
    #[inline]
    pub fn links(&self) -> &'a [[u8; 2]] {
        if let Self::Table(_, translation) = self { translation.links } else { &[] }
    }

    pub fn reordering(&self) -> Reordering {
        match self {
            Self::Table(_, translation) => translation.reordering(),
            Self::Copy { reordering, .. } | Self::Supplied { reordering, .. } => *reordering,
        }
    }

    /// Calls `add(feature, value)` for the features that need no context.
    #[inline]
    pub fn features(&self, decoder: &Decoder, words: usize, mut add: impl FnMut(usize, f32)) {
        add(WORDS, words as f32);
        add(PHRASES, 1.0);
        match *self {
            Self::Table(table, translation) => {
                (decoder.model.table_offset(table)..)
                    .zip(translation.scores())
                    .for_each(|(at, score)| add(at, score));
            }
            Self::Copy { score, .. } => {
                add(COPIED, words as f32);
                add(EXTRA, score);
            }
            Self::Supplied { score, .. } => add(EXTRA, score),
        }
    }
}

/// The options of one source phrase in one table, or one option from elsewhere.
#[derive(Clone)]
pub struct List {
    /// Best first.
    pub options: Range<u32>,
    /// Of the best, with the stateful features out of context and without orientations.
    pub estimate: f32,
}

/// An option that is yet to be ranked.
struct Draft<'a> {
    origin: Origin<'a>,
    words: Range<u32>,
    score: f32,
    stateful_score: f32,
}

#[derive(Default)]
pub struct OptionStore<'a> {
    /// Those that hold in any sentence, and then those that are placed in this one.
    pub all: Vec<PhraseOption>,
    origins: Vec<Origin<'a>>,
    /// With the stateful features out of context and without orientations.
    estimates: Vec<f32>,
    placements: Vec<Placement>,
    /// Of one list, with their estimates and the changes to their scores and ranks.
    placing: Vec<(f32, [f32; 2], Placement)>,
    steps: Steps,
    words: Vec<WordId>,
    /// By factor, a symbol for each of `words`.
    spelled: Vec<Vec<WordId>>,
    pub lists: Vec<List>,
    /// Stateful features are quicker with many phrases at once, so lists wait for [`Self::rank_drafts`].
    drafts: Vec<Draft<'a>>,
    /// For each list that waits, where its drafts end and how many to keep.
    waiting: Vec<(usize, usize)>,
    extensions: Vec<Extension>,
    order: Vec<(f32, usize)>,
}

impl<'a> OptionStore<'a> {
    pub fn clear(&mut self) {
        self.all.clear();
        self.origins.clear();
        self.estimates.clear();
        self.words.clear();
        self.spelled.iter_mut().for_each(Vec::clear);
        self.lists.clear();
    }

    pub fn forget_placed(&mut self) {
        self.all.truncate(self.origins.len());
        self.placements.clear();
    }

    #[inline(always)]
    pub fn placement(&self, option: u32) -> Option<&Placement> {
        self.placements.get((option as usize).wrapping_sub(self.origins.len()))
    }

    #[inline]
    pub fn origin(&self, option: u32) -> Option<&Origin<'a>> {
        self.origins.get(self.placement(option).map_or(option, |placed| placed.original) as usize)
    }

    #[inline]
    pub fn words(&self, option: u32) -> &[WordId] {
        let words = &self.all[option as usize].words;
        &self.words[words.start as usize..words.end as usize]
    }

    /// What a stateful feature scores, which [`PhraseOption::extension`] indexes.
    #[inline]
    pub fn symbols(&self, decoder: &Decoder, feature: usize) -> &[WordId] {
        let first_spelled = decoder.model.stateful.len() - decoder.model.factors.len();
        feature.checked_sub(first_spelled).and_then(|at| self.spelled.get(at)).unwrap_or(&self.words)
    }

    pub fn drafts(&self) -> usize {
        self.drafts.len()
    }

    #[inline]
    pub fn add(
        &mut self,
        decoder: &Decoder,
        origin: Origin<'a>,
        source: &[WordId],
        words: impl Iterator<Item = WordId>,
    ) {
        let first = self.words.len() as u32;
        self.words.extend(words);
        let links = origin.links();
        self.spelled.resize_with(decoder.model.factors.len(), Vec::new);
        for (factor, symbols) in decoder.model.factors.iter().zip(&mut self.spelled) {
            factor.symbols(PhrasePair { source, target: &self.words[first as usize..], links }, symbols);
        }
        let (words, mut score) = (first..self.words.len() as u32, 0.0);
        origin.features(decoder, words.len(), |feature, value| score += decoder.weights[feature] * value);
        self.drafts.push(Draft { origin, words, score, stateful_score: 0.0 });
    }

    /// Makes a list of the best `limit` options since the last list, if there are any. Returns its number.
    pub fn end_list(&mut self, limit: usize) -> Option<usize> {
        (self.drafts.len() > self.waiting.last().map_or(0, |&(end, _)| end)).then(|| {
            self.waiting.push((self.drafts.len(), limit));
            self.lists.len() + self.waiting.len() - 1
        })
    }

    pub fn rank_drafts(&mut self, decoder: &Decoder) {
        let mut extensions = std::mem::take(&mut self.extensions);
        for (number, (feature, weight)) in decoder.stateful().enumerate() {
            let state = feature.no_context();
            extensions.clear();
            extensions.extend(self.drafts.iter().map(|draft| extension(state, &draft.words)));
            feature.extend_all(&mut extensions, self.symbols(decoder, number));
            for (draft, extension) in self.drafts.iter_mut().zip(&extensions) {
                draft.stateful_score += weight * extension.score;
            }
        }
        self.extensions = extensions;
        let weights: [[f32; ORIENTATIONS]; 2] =
            REORDERING.map(|first| std::array::from_fn(|orientation| decoder.weights[first + orientation]));
        let mut start = 0;
        for (end, limit) in self.waiting.drain(..) {
            self.order.clear();
            self.order.extend(
                self.drafts[start..end].iter().map(|draft| draft.score + draft.stateful_score).zip(start..),
            );
            self.order.sort_by(|a, b| b.0.total_cmp(&a.0));
            let first = self.all.len() as u32;
            for &(estimate, index) in self.order.iter().take(limit) {
                let Draft { origin, ref words, score, .. } = self.drafts[index];
                let reordering = origin.reordering().log_probabilities();
                let [own, next_scores] =
                    [0, 1].map(|side| std::array::from_fn(|at| reordering[side][at] * weights[side][at]));
                self.all.push(PhraseOption {
                    scores: own.map(|own| score + own),
                    ranks: own.map(|own| estimate + own),
                    next_scores,
                    next_key: reordering[1].map(f32::to_bits).into_iter().fold(EMPTY_HASH, extend_hash),
                    words: words.clone(),
                });
                self.origins.push(origin);
                self.estimates.push(estimate);
            }
            self.lists.push(List { options: first..self.all.len() as u32, estimate: self.order[0].0 });
            start = end;
        }
        self.drafts.clear();
    }

    /// A copy of a list with the context model's scores at `span`, in their order. No drafts may follow.
    pub fn place(
        &mut self,
        decoder: &Decoder,
        (model, sentence): (&ContextModel, &Sentence),
        list: usize,
        span: Range<u32>,
    ) -> List {
        let [choice_weight, jump_weight] = decoder.context_weights;
        self.placing.clear();
        for original in self.lists[list].options.clone() {
            let words = &self.all[original as usize].words;
            let pair =
                (&self.origins[original as usize], &self.words[words.start as usize..words.end as usize]);
            let passage = sentence.passage(model, span.clone(), pair, &mut self.steps);
            let exit = Exit { from: passage.exit, advance: sentence.detour(passage.exit, span.end) };
            let score = choice_weight * passage.choices + jump_weight * passage.jumps + exit.advance;
            let rank = score + sentence.jump(span.start, passage.entry);
            let placement = Placement { original, entry: passage.entry, exit };
            self.placing.push((self.estimates[original as usize] + rank, [score, rank], placement));
        }
        self.placing.sort_by(|a, b| b.0.total_cmp(&a.0));
        let first = self.all.len() as u32;
        for &(_, [score, rank], placement) in &self.placing {
            let option = &self.all[placement.original as usize];
            self.all.push(PhraseOption {
                scores: option.scores.map(|old| old + score),
                ranks: option.ranks.map(|old| old + rank),
                next_key: extend_hash(option.next_key, placement.exit.from),
                ..option.clone()
            });
            self.placements.push(placement);
        }
        List { options: first..self.all.len() as u32, estimate: self.placing[0].0 }
    }
}
