//! Translation options with their weighted scores, in lists that are sorted and pruned to the table limit.

use std::ops::Range;

use ssmt_base::{Link, WordId};
use ssmt_context::{AlignedWords, ContextModel};
use ssmt_lm::{Extension, State};
use ssmt_phrase::{EMPTY_HASH, ORIENTATIONS, Reordering, Translation, extend_hash};

use crate::context_scores::{Exit, Placement, SentenceScores};
use crate::decoder::Decoder;
use crate::features::{COPIED, EXTRA, PHRASES, RELATED_FORMS, REORDERING, WORDS};
use crate::input::{MOST_LINKS, RelatedForm};
use crate::stateful::PhrasePair;

/// What the search needs of a translation option, in one cache line. All scores are weighted.
#[derive(Clone)]
#[repr(align(64))]
pub struct TranslationOption {
    /// The score of the stateless features, with each orientation that the option may have.
    pub scores: [f32; ORIENTATIONS],
    /// Those scores plus the stateful features' estimates without a history. The search ranks options by these.
    pub ranks: [f32; ORIENTATIONS],
    /// The lexicalised reordering score for each orientation of the next phrase.
    pub next_scores: [f32; ORIENTATIONS],
    /// A hash of those scores, since hypotheses can be recombined only if they are equal.
    pub next_key: u64,
    words: Range<u32>,
}

impl TranslationOption {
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
    /// The table's index, the pair, and any related form by which it was found.
    Table(usize, Translation<'a>, Option<RelatedForm>),
    Copy {
        score: f32,
        reordering: Reordering,
    },
    Supplied {
        score: f32,
        reordering: Reordering,
        links: [[u8; 2]; MOST_LINKS],
        link_count: u8,
    },
}

impl Origin<'_> {
    #[inline]
    pub fn links(&self) -> &[[u8; 2]] {
        match self {
            Self::Table(_, translation, _) => translation.links,
            Self::Supplied { links, link_count, .. } => &links[..usize::from(*link_count)],
            Self::Copy { .. } => &[],
        }
    }

    pub fn is_copy(&self) -> bool {
        matches!(self, Self::Copy { .. })
    }

    pub fn related(&self) -> Option<RelatedForm> {
        if let Self::Table(.., related) = *self { related } else { None }
    }

    pub fn reordering(&self) -> Reordering {
        match self {
            Self::Table(_, translation, _) => translation.reordering(),
            Self::Copy { reordering, .. } | Self::Supplied { reordering, .. } => *reordering,
        }
    }

    /// Calls `add(feature, value)` for each stateless feature.
    #[inline]
    pub fn features(&self, decoder: &Decoder, words: &[WordId], mut add: impl FnMut(usize, f32)) {
        add(WORDS, words.len() as f32);
        add(PHRASES, 1.0);
        if let Some(scores) = decoder.model.word_scores.filter(|_| !self.is_copy()) {
            add(decoder.word_features[1], f32::from(words.is_empty()));
            for &word in words {
                (decoder.word_features[1] + 1..).zip(scores.of(word)).for_each(|(at, &score)| add(at, score));
            }
        }
        match *self {
            Self::Table(table, translation, related) => {
                if let Some(form) = related {
                    (decoder.word_features[0]..)
                        .zip(RELATED_FORMS)
                        .for_each(|(at, (.., value))| add(at, value(&form)));
                }
                (decoder.model.table_offset(table)..)
                    .zip(translation.scores())
                    .for_each(|(at, score)| add(at, score));
            }
            Self::Copy { score, .. } => {
                add(COPIED, words.len() as f32);
                add(EXTRA, score);
            }
            Self::Supplied { score, .. } => add(EXTRA, score),
        }
    }
}

/// The options of one source phrase in one table, or one option from elsewhere.
#[derive(Clone)]
pub struct OptionList {
    /// The indices of the options, best first.
    pub options: Range<u32>,
    /// The best option's entry in `OptionStore::estimates`.
    pub estimate: f32,
}

/// An option that the stateful features have not scored yet.
struct UnrankedOption<'a> {
    origin: Origin<'a>,
    words: Range<u32>,
    score: f32,
    stateful_score: f32,
}

#[derive(Default)]
pub struct OptionStore<'a> {
    /// The cached options, followed by copies that have the context model's scores for the current sentence.
    pub all: Vec<TranslationOption>,
    origins: Vec<Origin<'a>>,
    /// Each cached option's score, with the stateful features' estimates and without orientations.
    estimates: Vec<f32>,
    placements: Vec<Placement>,
    /// A buffer for one list: each option's new estimate, and what is added to its scores and to its ranks.
    placing: Vec<(f32, [f32; 2], Placement)>,
    aligned: AlignedWords,
    words: Vec<WordId>,
    /// For each factor, one symbol for each entry of `words`.
    factor_symbols: Vec<Vec<WordId>>,
    pub lists: Vec<OptionList>,
    /// Stateful features are faster on many phrases at once, so options wait here for [`Self::rank_waiting_lists`].
    unranked: Vec<UnrankedOption<'a>>,
    /// For each waiting list, where its options end in `unranked` and how many of them to keep.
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
        self.factor_symbols.iter_mut().for_each(Vec::clear);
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

    /// The words or factor symbols that a stateful feature scores. [`TranslationOption::extension`] indexes them.
    #[inline]
    pub fn symbols(&self, decoder: &Decoder, feature: usize) -> &[WordId] {
        let first_factor = decoder.model.stateful.len() - decoder.model.factors.len();
        feature.checked_sub(first_factor).and_then(|at| self.factor_symbols.get(at)).unwrap_or(&self.words)
    }

    /// What a stateful feature scores of one option.
    pub fn symbols_of(&self, decoder: &Decoder, feature: usize, option: u32) -> &[WordId] {
        let words = &self.all[option as usize].words;
        &self.symbols(decoder, feature)[words.start as usize..words.end as usize]
    }

    /// Appends the links of an option at `span`. Output positions count from its first word.
    pub fn write_links(&self, option: u32, span: Range<u32>, links: &mut Vec<Link>) {
        let Some(origin) = self.origin(option) else { return };
        let targets = 0..self.words(option).len() as u32;
        match origin {
            Origin::Copy { .. } => links.extend(span.zip(targets).map(Link::from)),
            Origin::Supplied { link_count: 0, .. } => {
                links.extend(span.flat_map(|i| targets.clone().map(move |j| [i, j])))
            }
            _ => links.extend(origin.links().iter().map(|&[i, j]| [span.start + u32::from(i), j.into()])),
        }
    }

    pub fn unranked(&self) -> usize {
        self.unranked.len()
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
        self.factor_symbols.resize_with(decoder.model.factors.len(), Vec::new);
        for (factor, symbols) in decoder.model.factors.iter().zip(&mut self.factor_symbols) {
            factor.symbols(PhrasePair { source, target: &self.words[first as usize..], links }, symbols);
        }
        let (words, mut score) = (first..self.words.len() as u32, 0.0);
        origin.features(decoder, &self.words[first as usize..], |feature, value| {
            score += decoder.weights[feature] * value
        });
        self.unranked.push(UnrankedOption { origin, words, score, stateful_score: 0.0 });
    }

    /// Ends a list, which will keep the best `limit` options added to it. Returns its index, unless it is empty.
    pub fn end_list(&mut self, limit: usize) -> Option<usize> {
        (self.unranked.len() > self.waiting.last().map_or(0, |&(end, _)| end)).then(|| {
            self.waiting.push((self.unranked.len(), limit));
            self.lists.len() + self.waiting.len() - 1
        })
    }

    pub fn rank_waiting_lists(&mut self, decoder: &Decoder) {
        let mut extensions = std::mem::take(&mut self.extensions);
        for (number, (feature, weight)) in decoder.stateful().enumerate() {
            let state = feature.no_context();
            extensions.clear();
            extensions.extend(self.unranked.iter().map(|option| extension(state, &option.words)));
            feature.extend_all(&mut extensions, self.symbols(decoder, number));
            for (option, extension) in self.unranked.iter_mut().zip(&extensions) {
                option.stateful_score += weight * extension.score;
            }
        }
        self.extensions = extensions;
        let weights: [[f32; ORIENTATIONS]; 2] =
            REORDERING.map(|first| std::array::from_fn(|orientation| decoder.weights[first + orientation]));
        let mut start = 0;
        for (end, limit) in self.waiting.drain(..) {
            self.order.clear();
            let estimates = self.unranked[start..end].iter().map(|new| new.score + new.stateful_score);
            self.order.extend(estimates.zip(start..));
            self.order.sort_by(|a, b| b.0.total_cmp(&a.0));
            let first = self.all.len() as u32;
            for &(estimate, index) in self.order.iter().take(limit) {
                let UnrankedOption { origin, ref words, score, .. } = self.unranked[index];
                let reordering = origin.reordering().log_probabilities();
                let [own, next_scores] =
                    [0, 1].map(|side| std::array::from_fn(|at| reordering[side][at] * weights[side][at]));
                self.all.push(TranslationOption {
                    scores: own.map(|own| score + own),
                    ranks: own.map(|own| estimate + own),
                    next_scores,
                    next_key: reordering[1].map(f32::to_bits).into_iter().fold(EMPTY_HASH, extend_hash),
                    words: words.clone(),
                });
                self.origins.push(origin);
                self.estimates.push(estimate);
            }
            self.lists.push(OptionList { options: first..self.all.len() as u32, estimate: self.order[0].0 });
            start = end;
        }
        self.unranked.clear();
    }

    /// Copies a list, adds the context model's scores at `span` and sorts it again. No `add` may follow.
    pub fn place(
        &mut self,
        decoder: &Decoder,
        (model, sentence): (&ContextModel, &SentenceScores),
        list: usize,
        span: Range<u32>,
    ) -> OptionList {
        let [choice_weight, jump_weight] = decoder.context_weights;
        self.placing.clear();
        for original in self.lists[list].options.clone() {
            let words = &self.all[original as usize].words;
            let pair =
                (&self.origins[original as usize], &self.words[words.start as usize..words.end as usize]);
            let scored = sentence.score_pair(model, span.clone(), pair, &mut self.aligned);
            let exit =
                Exit { from: scored.exit, expected_jump: sentence.relative_jump(scored.exit, span.end) };
            let score = choice_weight * scored.choices + jump_weight * scored.jumps + exit.expected_jump;
            let rank = score + sentence.jump(span.start, scored.entry);
            let placement = Placement { original, entry: scored.entry, exit };
            self.placing.push((self.estimates[original as usize] + rank, [score, rank], placement));
        }
        self.placing.sort_by(|a, b| b.0.total_cmp(&a.0));
        let first = self.all.len() as u32;
        for &(_, [score, rank], placement) in &self.placing {
            let option = &self.all[placement.original as usize];
            self.all.push(TranslationOption {
                scores: option.scores.map(|old| old + score),
                ranks: option.ranks.map(|old| old + rank),
                next_key: extend_hash(option.next_key, placement.exit.from),
                ..option.clone()
            });
            self.placements.push(placement);
        }
        OptionList { options: first..self.all.len() as u32, estimate: self.placing[0].0 }
    }
}
