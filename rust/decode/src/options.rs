//! Collects the translation options for each span of a sentence.

use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, WordId};
use ssmt_phrase::{ORIENTATIONS, Reordering, Translation};

use crate::context_scores::{Exit, SentenceScores};
use crate::decoder::Decoder;
use crate::input::{ExtraOption, Input, MOST_LINKS, RelatedForm};
use crate::option_store::{OptionList, OptionStore, Origin};
use crate::stateful::States;

/// The cache of options is emptied between sentences once it is this large, which bounds each thread's memory.
const CACHED_OPTIONS: usize = 1 << 17;
/// Options are ranked in batches of about this size, since language models are faster on many phrases at once.
const OPTIONS_PER_BATCH: usize = 1024;
/// A table's index is prefetched this many words ahead of the lookup, to hide the cache miss.
const LOOKAHEAD: usize = 2;
/// A phrase with a related form has at most this many words, and this many options. It is sought in the first table.
const LONGEST_RELATED: usize = 3;
const RELATED_LIMIT: usize = 6;

/// Excludes phrase pairs from the search. It is not given the sentence, since options are cached by source phrase.
pub trait PhraseFilter: Sync {
    fn admits(&self, source: &[WordId], translation: &Translation) -> bool;
}

/// Excludes translation options from the search for one sentence. The spans that it concerns are not cached.
pub trait OptionFilter {
    fn concerns(&self, span: &Range<usize>) -> bool;
    /// It is asked only about the tables' options, for spans that it concerns.
    fn admits(&self, span: &Range<usize>, words: &mut dyn Iterator<Item = WordId>) -> bool;
}

#[derive(Clone)]
pub struct Span {
    pub end: usize,
    pub options: Range<u32>,
    /// The best option's score without orientations, from which future costs are computed.
    pub estimate: f32,
    /// The best option's estimated score with each orientation.
    pub ranks: [f32; ORIENTATIONS],
}

#[derive(Default)]
pub struct Options<'a> {
    pub store: OptionStore<'a>,
    /// `None` without a context model.
    pub sentence: Option<SentenceScores>,
    /// Maps a table and a source phrase to the index of their option list in the store.
    cache: FxHashMap<(usize, usize), Option<usize>>,
    /// The end position and the option list of each span.
    found: Vec<(usize, usize)>,
    /// Sorted by start and then by end. A span has one entry for each table or other source of options.
    spans: Vec<Span>,
    first_spans: Vec<usize>,
    /// The first wall after each word, or the end of the sentence.
    pub next_walls: Vec<usize>,
    pub first_states: States,
}

impl<'a> Options<'a> {
    #[inline]
    pub fn starting_at(&self, start: usize) -> &[Span] {
        &self.spans[self.first_spans[start]..self.first_spans[start + 1]]
    }

    pub fn longest_span(&self) -> usize {
        let longest = |start| self.starting_at(start).last().map_or(0, |span| span.end - start);
        (0..self.next_walls.len()).map(longest).max().unwrap_or(0)
    }

    pub fn collect(
        &mut self,
        decoder: &Decoder<'a>,
        input: &Input,
        filter: Option<&dyn OptionFilter>,
        progress: &Progress,
    ) -> Result<()> {
        input.check()?;
        self.first_states = decoder.states_after(&input.history, input.is_muted);
        self.store.forget_placed();
        if self.store.all.len() > CACHED_OPTIONS {
            self.store.clear();
            self.cache.clear();
        }
        let length = input.words.len();
        let forced = forced_spans(input);
        self.find_walls(input, &forced);
        let mut extras: Vec<_> = input.extras.iter().filter(|extra| fits(&extra.span, length)).collect();
        extras.sort_by_key(|extra| extra.span.start);
        let mut extras = &extras[..];
        let mut related = related_forms(decoder, input);
        self.found.clear();
        self.first_spans.clear();
        for start in 0..length {
            let first = self.found.len();
            self.first_spans.push(first);
            let wall = self.next_walls[start];
            let is_open = |end: usize| end <= wall && forced[start..end].iter().all(Option::is_none);
            for (index, (_, table)) in decoder.model.tables.iter().enumerate() {
                table.prefetch(input.words.get(start + LOOKAHEAD..).unwrap_or_default());
                for end in (start + 1..=start + table.longest()).take_while(|&end| is_open(end)) {
                    let list =
                        self.look_up(decoder, index, (&input.words[start..end], None), start..end, filter);
                    self.found.extend(list.map(|list| (end, list)));
                }
            }
            let here = extras.split_off(..extras.partition_point(|extra| extra.span.start == start));
            for extra in here.into_iter().flatten() {
                let is_winner = forced[start].as_ref() == Some(&extra.span);
                if (extra.forced && is_winner) || (!extra.forced && is_open(extra.span.end)) {
                    self.add_extra(decoder, input, extra);
                }
            }
            if forced[start].is_none() && self.found[first..].iter().all(|&(end, _)| end > start + 1) {
                let known = decoder.model.copy_reordering(input.words[start]);
                let reordering = known.unwrap_or(decoder.settings.orientations.default_reordering());
                let (origin, copy) = (Origin::Copy { score: 0.0, reordering }, [input.copies[start]]);
                self.store.add(decoder, origin, &input.words[start..=start], copy.into_iter());
                self.found.extend(self.store.end_list(1).map(|list| (start + 1, list)));
            }
            related = &related[related.partition_point(|form| form.position < start)..];
            for &form in related.iter().take_while(|form| form.position < start + LONGEST_RELATED) {
                for end in (form.position + 1..=start + LONGEST_RELATED).take_while(|&end| is_open(end)) {
                    let word = |at: usize| {
                        if at == form.position { form.word } else { input.words[at.min(end - 1)] }
                    };
                    let source: [_; LONGEST_RELATED] = std::array::from_fn(|offset| word(start + offset));
                    let list =
                        self.look_up(decoder, 0, (&source[..end - start], Some(form)), start..end, filter);
                    self.found.extend(list.map(|list| (end, list)));
                }
            }
            self.found[first..].sort_by_key(|&(end, _)| end);
            if self.store.unranked() >= OPTIONS_PER_BATCH || start + 1 == length {
                self.store.rank_waiting_lists(decoder);
                progress.check()?;
            }
        }
        self.first_spans.push(self.found.len());
        self.make_spans(decoder, input, progress)
    }

    fn make_spans(&mut self, decoder: &Decoder, input: &Input, progress: &Progress) -> Result<()> {
        let is_copied = |start: usize| {
            let found = &self.found[self.first_spans[start]..self.first_spans[start + 1]];
            let alone =
                found.iter().filter(|found| found.0 == start + 1).map(|found| &self.store.lists[found.1]);
            let best = alone.max_by(|a, b| a.estimate.total_cmp(&b.estimate));
            best.is_none_or(|list| self.store.words(list.options.start) == [input.copies[start]])
        };
        let context = decoder.model.context.map(|model| {
            let sentence = self.sentence.get_or_insert_default();
            // The networks read an out-of-vocabulary word as its first related form.
            let mut words = input.words.clone();
            let unknown = related_forms(decoder, input)
                .iter()
                .filter(|form| form.replaced_count == 0.0 && !form.is_capitalised);
            unknown.rev().for_each(|form| words[form.position] = form.word);
            model.read(&words, &is_copied, &mut sentence.encoded);
            sentence.jump_weight = decoder.context_weights[1];
            (model, &*sentence)
        });
        self.spans.clear();
        for (start, found) in (0..).zip(self.first_spans.windows(2)) {
            for &(end, list) in &self.found[found[0]..found[1]] {
                let OptionList { options, estimate } = match context {
                    Some(context) => self.store.place(decoder, context, list, start..end as u32),
                    None => self.store.lists[list].clone(),
                };
                let ranks = self.store.all[options.start as usize].ranks;
                self.spans.push(Span { end, options, estimate, ranks });
            }
            progress.check()?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn exit(&self, option: u32) -> Exit {
        self.store.placement(option).map_or(Exit::default(), |placed| placed.exit)
    }

    /// The context model's weighted score for continuing at the source word `to`.
    #[inline(always)]
    pub fn jump(&self, exit: Exit, to: u32) -> f32 {
        self.sentence.as_ref().map_or(0.0, |sentence| sentence.jump(exit.from, to) - exit.expected_jump)
    }

    fn look_up(
        &mut self,
        decoder: &Decoder<'a>,
        index: usize,
        (source, related): (&[WordId], Option<RelatedForm>),
        span: Range<usize>,
        filter: Option<&dyn OptionFilter>,
    ) -> Option<usize> {
        let table = decoder.model.tables[index].1;
        let phrase = table.find(source)?;
        let (key, filter) = ((index, phrase.id), filter.filter(|filter| filter.concerns(&span)));
        let is_admitted = |found: &Translation| {
            // A guess at a word is no reason to leave it out.
            related.is_none_or(|form| {
                found.links.iter().any(|link| span.start + usize::from(link[0]) == form.position)
            }) && decoder.filter.is_none_or(|filter| filter.admits(source, found))
                && filter.is_none_or(|filter| filter.admits(&span, &mut found.words()))
        };
        let mut list = || {
            for found in phrase.filter(is_admitted) {
                self.store.add(decoder, Origin::Table(index, found, related), source, found.words());
            }
            let limit = table.limit().unwrap_or(decoder.settings.table_limit);
            self.store.end_list(related.map_or(limit, |_| limit.min(RELATED_LIMIT)))
        };
        if filter.is_some() || related.is_some() {
            list()
        } else {
            *self.cache.entry(key).or_insert_with(list)
        }
    }

    fn add_extra(&mut self, decoder: &Decoder, input: &Input, extra: &ExtraOption) {
        let reordering =
            extra.reordering.map_or(decoder.settings.orientations.default_reordering(), Reordering);
        let (score, link_count, mut links) = (extra.score, extra.links.len() as u8, [[0; 2]; MOST_LINKS]);
        links[..extra.links.len()].copy_from_slice(&extra.links);
        let (origin, words) = match &extra.words {
            Some(words) => (Origin::Supplied { score, reordering, links, link_count }, &words[..]),
            None => (Origin::Copy { score, reordering }, &input.copies[extra.span.clone()]),
        };
        self.store.add(decoder, origin, &input.words[extra.span.clone()], words.iter().copied());
        self.found.extend(self.store.end_list(1).map(|list| (extra.span.end, list)));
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
}

fn related_forms<'a>(decoder: &Decoder, input: &'a Input) -> &'a [RelatedForm] {
    if decoder.model.has_related_forms { &input.related } else { &[] }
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
