//! The translations that each span of a sentence may get, best first.

use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, WordId};
use ssmt_phrase::{EMPTY_HASH, ORIENTATIONS, Reordering, Translation, extend_hash};

use crate::decoder::Decoder;
use crate::features::{COPIED, EXTRA, PHRASES, REORDERING, WORDS};
use crate::input::Input;

/// Options are kept from sentence to sentence until there are this many.
const CACHED_OPTIONS: usize = 1 << 17;

/// Bars phrase pairs of the tables. It sees no sentence, since options are cached by source phrase.
pub trait PhraseFilter: Sync {
    fn admits(&self, source: &[WordId], translation: &Translation) -> bool;
}

/// What the search needs of an option. Scores are weighted.
#[derive(Clone)]
pub struct PhraseOption {
    pub score: f32,
    /// `score` with the stateful features out of context.
    pub estimate: f32,
    pub reordering: [[f32; ORIENTATIONS]; 2],
    /// Equal for options that score the next phrase's orientation alike.
    pub next_key: u64,
    pub words: Range<u32>,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Table(usize, Translation<'a>),
    Copy { score: f32, reordering: Reordering },
    Supplied { score: f32, reordering: Reordering },
}

impl Origin<'_> {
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

#[derive(Clone)]
pub struct Span {
    pub end: usize,
    pub options: Range<u32>,
    /// Of the best option.
    pub estimate: f32,
    /// Of the best option, with each orientation.
    pub oriented: [f32; ORIENTATIONS],
}

#[derive(Default)]
pub struct Options<'a> {
    pub all: Vec<PhraseOption>,
    pub origins: Vec<Origin<'a>>,
    words: Vec<WordId>,
    cache: FxHashMap<(usize, usize), Range<u32>>,
    /// In order of start and then of end. A span has one entry for each table or other source of options.
    spans: Vec<Span>,
    first_spans: Vec<usize>,
    /// The first wall after each word, or the end of the sentence.
    pub next_walls: Vec<usize>,
    unsorted: Vec<(PhraseOption, Origin<'a>)>,
}

impl<'a> Options<'a> {
    #[inline]
    pub fn starting_at(&self, start: usize) -> &[Span] {
        &self.spans[self.first_spans[start]..self.first_spans[start + 1]]
    }

    #[inline]
    pub fn words(&self, option: u32) -> &[WordId] {
        let words = &self.all[option as usize].words;
        &self.words[words.start as usize..words.end as usize]
    }

    pub fn longest_span(&self) -> usize {
        let longest = |start| self.starting_at(start).last().map_or(0, |span| span.end - start);
        (0..self.next_walls.len()).map(longest).max().unwrap_or(0)
    }

    pub fn collect(&mut self, decoder: &Decoder<'a>, input: &Input, progress: &Progress) -> Result<()> {
        input.check()?;
        if self.all.len() > CACHED_OPTIONS {
            self.all.clear();
            self.origins.clear();
            self.words.clear();
            self.cache.clear();
        }
        let length = input.words.len();
        let forced = forced_spans(input);
        self.find_walls(input, &forced);
        let mut extras: Vec<_> = input.extras.iter().filter(|extra| fits(&extra.span, length)).collect();
        extras.sort_by_key(|extra| extra.span.start);
        let mut extras = &extras[..];
        let reordering = decoder.settings.orientations.usual_reordering();
        self.spans.clear();
        self.first_spans.clear();
        for start in 0..length {
            let first = self.spans.len();
            self.first_spans.push(first);
            let wall = self.next_walls[start];
            let is_open = |end: usize| end <= wall && forced[start..end].iter().all(Option::is_none);
            for (index, (_, table)) in decoder.model.tables.iter().enumerate() {
                for end in (start + 1..=start + table.longest()).take_while(|&end| is_open(end)) {
                    let Some(phrase) = table.find(&input.words[start..end]) else { continue };
                    let key = (index, phrase.id);
                    let options = self.cache.get(&key).cloned().unwrap_or_else(|| {
                        let source = &input.words[start..end];
                        phrase
                            .filter(|found| decoder.filter.is_none_or(|filter| filter.admits(source, found)))
                            .for_each(|found| self.add(decoder, Origin::Table(index, found), found.words()));
                        let options = self.keep_best(table.limit().unwrap_or(decoder.settings.table_limit));
                        self.cache.insert(key, options.clone());
                        options
                    });
                    self.push_span(end, options);
                }
            }
            let here = extras.split_off(..extras.partition_point(|extra| extra.span.start == start));
            for extra in here.into_iter().flatten() {
                let (span, score) = (extra.span.clone(), extra.score);
                if if extra.forced { forced[start].as_ref() == Some(&span) } else { is_open(span.end) } {
                    match &extra.words {
                        Some(words) => {
                            self.add(decoder, Origin::Supplied { score, reordering }, words.iter().copied())
                        }
                        None => self.add(
                            decoder,
                            Origin::Copy { score, reordering },
                            input.copies[span].iter().copied(),
                        ),
                    }
                    let options = self.keep_best(1);
                    self.push_span(extra.span.end, options);
                }
            }
            if forced[start].is_none() && self.spans[first..].iter().all(|span| span.end > start + 1) {
                let reordering = decoder.model.copy_reordering(input.words[start]).unwrap_or(reordering);
                self.add(decoder, Origin::Copy { score: 0.0, reordering }, [input.copies[start]].into_iter());
                let options = self.keep_best(1);
                self.push_span(start + 1, options);
            }
            self.spans[first..].sort_by_key(|span| span.end);
            progress.check()?;
        }
        self.first_spans.push(self.spans.len());
        Ok(())
    }

    fn find_walls(&mut self, input: &Input, forced: &[Option<Range<usize>>]) {
        let length = input.words.len();
        self.next_walls.clear();
        self.next_walls.resize(length, length);
        for &wall in input.walls.iter().filter(|&&wall| (1..length).contains(&wall)) {
            if forced[wall].as_ref().is_none_or(|span| span.start == wall) {
                self.next_walls[wall - 1] = wall;
            }
        }
        for position in (1..length).rev() {
            self.next_walls[position - 1] = self.next_walls[position - 1].min(self.next_walls[position]);
        }
    }

    fn add(&mut self, decoder: &Decoder, origin: Origin<'a>, words: impl Iterator<Item = WordId>) {
        let first = self.words.len();
        self.words.extend(words);
        let words = &self.words[first..];
        let mut score = 0.0;
        origin.features(decoder, words.len(), |feature, value| score += decoder.weights[feature] * value);
        let in_isolation = decoder
            .stateful()
            .map(|(feature, weight)| weight * feature.extend(feature.no_context(), words).0);
        let mut reordering = origin.reordering().log_probabilities();
        let next_key = reordering[1].map(f32::to_bits).into_iter().fold(EMPTY_HASH, extend_hash);
        for (scores, offset) in reordering.iter_mut().zip(REORDERING) {
            scores.iter_mut().zip(&decoder.weights[offset..]).for_each(|(score, weight)| *score *= weight);
        }
        let option = PhraseOption {
            score,
            estimate: score + in_isolation.sum::<f32>(),
            reordering,
            next_key,
            words: first as u32..self.words.len() as u32,
        };
        self.unsorted.push((option, origin));
    }

    fn keep_best(&mut self, limit: usize) -> Range<u32> {
        self.unsorted.sort_by(|a, b| b.0.estimate.total_cmp(&a.0.estimate));
        let first = self.all.len() as u32;
        for (option, origin) in self.unsorted.drain(..).take(limit) {
            self.all.push(option);
            self.origins.push(origin);
        }
        first..self.all.len() as u32
    }

    fn push_span(&mut self, end: usize, options: Range<u32>) {
        if !options.is_empty() {
            let PhraseOption { estimate, reordering, .. } = self.all[options.start as usize];
            self.spans.push(Span {
                end,
                options,
                estimate,
                oriented: reordering[0].map(|score| score + estimate),
            });
        }
    }
}

fn fits(span: &Range<usize>, length: usize) -> bool {
    !span.is_empty() && span.end <= length
}

/// For each word, the forced span that it lies in.
fn forced_spans(input: &Input) -> Vec<Option<Range<usize>>> {
    let mut forced = vec![None; input.words.len()];
    for extra in input.extras.iter().filter(|extra| extra.forced && fits(&extra.span, input.words.len())) {
        let words = &mut forced[extra.span.clone()];
        if words.iter().all(Option::is_none) {
            words.fill(Some(extra.span.clone()));
        }
    }
    forced
}
