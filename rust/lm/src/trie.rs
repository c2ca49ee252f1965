//! Collects weighted n-grams that come order by order but otherwise unsorted, and perhaps with holes.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result};

use crate::builder::check_size;
use crate::ngrams::{Level, NGrams, Symbol};

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Weights {
    pub log_prob: f32,
    pub backoff: f32,
}

/// The numbers of an n-gram's context and suffix in the order below.
#[derive(Clone, Copy)]
pub struct Place {
    context: u32,
    suffix: u32,
}

struct Entry {
    place: Place,
    symbol: Symbol,
    weights: Weights,
}

#[derive(Default)]
struct Order {
    entries: Vec<Entry>,
    /// Finds an entry by its context and last symbol. It is unused at the lowest and the highest order.
    numbers: FxHashMap<(u32, Symbol), u32>,
}

pub struct Trie {
    orders: Vec<Order>,
    /// The number of each symbol's entry, or [`ABSENT`].
    unigrams: Vec<u32>,
}

impl Trie {
    pub fn new(order: usize) -> Self {
        Self { orders: (0..order).map(|_| Order::default()).collect(), unigrams: Vec::new() }
    }

    pub fn has_unigram(&self, symbol: Symbol) -> bool {
        self.unigrams.get(symbol as usize).is_some_and(|&number| number != ABSENT)
    }

    /// Keeps any weights that the unigram already has.
    pub fn add_unigram(&mut self, symbol: Symbol, weights: Weights) {
        if !self.has_unigram(symbol) {
            let entries = &mut self.orders[0].entries;
            self.unigrams.resize(self.unigrams.len().max(symbol as usize + 1), ABSENT);
            self.unigrams[symbol as usize] = entries.len() as u32;
            entries.push(Entry { place: Place { context: 0, suffix: 0 }, symbol, weights });
        }
    }

    /// The places of n-grams that lie end to end, unless a context or suffix is missing. It takes a step for
    /// all of them at a time, so that their cache misses overlap.
    pub fn locate(&self, order: usize, symbols: &[Symbol]) -> Vec<Option<Place>> {
        let ngrams = || symbols.chunks(order);
        let mut contexts: Vec<_> = ngrams().map(|ngram| self.find(1, 0, ngram[0])).collect();
        for length in 2..order {
            for (context, ngram) in contexts.iter_mut().zip(ngrams()) {
                *context = context.and_then(|context| self.find(length, context, ngram[length - 1]));
            }
        }
        let shorter = |context: u32| self.orders[order - 2].entries[context as usize].place.suffix;
        let contexts: Vec<_> = contexts.into_iter().map(|found| Some((found?, shorter(found?)))).collect();
        let place = |(found, ngram): (Option<_>, &[Symbol])| {
            let (context, shorter) = found?;
            Some(Place { context, suffix: self.find(order - 1, shorter, ngram[order - 1])? })
        };
        contexts.into_iter().zip(ngrams()).map(place).collect()
    }

    /// Adds an n-gram of two or more known symbols, with what [`Self::locate`] gave for it.
    pub fn add(&mut self, ngram: &[Symbol], place: Option<Place>, weights: Weights) -> Result<()> {
        let order = ngram.len();
        let symbol = ngram[order - 1];
        let place = match place {
            Some(place) => place,
            None => {
                let mut lengths = 1..order;
                let context =
                    lengths.try_fold(0, |found, length| self.fill(length, found, ngram[length - 1]));
                self.fill_place(order, context?, symbol)?
            }
        };
        self.push(order, Entry { place, symbol, weights }).map(drop)
    }

    #[inline]
    fn find(&self, order: usize, context: u32, symbol: Symbol) -> Option<u32> {
        match order {
            1 => Some(self.unigrams[symbol as usize]),
            _ => self.orders[order - 1].numbers.get(&(context, symbol)).copied(),
        }
    }

    /// An n-gram's number. A missing one is added with the probability that backing off would give it.
    fn fill(&mut self, order: usize, context: u32, symbol: Symbol) -> Result<u32> {
        if let Some(number) = self.find(order, context, symbol) {
            return Ok(number);
        }
        let place = self.fill_place(order, context, symbol)?;
        let lower = |number: u32| self.orders[order - 2].entries[number as usize].weights;
        let log_prob = lower(context).backoff + lower(place.suffix).log_prob;
        self.push(order, Entry { place, symbol, weights: Weights { log_prob, backoff: 0.0 } })
    }

    fn fill_place(&mut self, order: usize, context: u32, symbol: Symbol) -> Result<Place> {
        let shorter = self.orders[order - 2].entries[context as usize].place.suffix;
        Ok(Place { context, suffix: self.fill(order - 1, shorter, symbol)? })
    }

    #[inline]
    fn push(&mut self, order: usize, entry: Entry) -> Result<u32> {
        let is_highest = order == self.orders.len();
        let Order { entries, numbers } = &mut self.orders[order - 1];
        let new = entries.len() as u32;
        check_size(entries.len() + 1)?;
        let key = (entry.place.context, entry.symbol);
        let number = if is_highest { new } else { *numbers.entry(key).or_insert(new) };
        if number == new {
            entries.push(entry);
        }
        Ok(number)
    }

    /// Advances `progress` by one step for each order.
    pub fn into_levels(self, progress: &Progress) -> Result<Vec<Level>> {
        let orders: Vec<_> = self.orders.into_iter().map(|order| order.entries).collect();
        let (mut levels, mut lower_ranks, mut backoffs) = (Vec::new(), vec![0_u32], vec![0.0]);
        for entries in orders {
            let rank = |number: u32| lower_ranks[number as usize];
            let key =
                |(number, entry): (usize, &Entry)| (rank(entry.place.context), entry.symbol, number as u32);
            let mut keys: Vec<_> = entries.par_iter().enumerate().map(key).collect();
            keys.par_sort_unstable();
            keys.dedup_by_key(|&mut (context, symbol, _)| (context, symbol));
            progress.check()?;
            let (mut starts, mut ranks) = (vec![0; backoffs.len() + 1], vec![0; entries.len()]);
            for (rank, &(context, _, number)) in (0..).zip(&keys) {
                starts[context as usize + 1] += 1;
                ranks[number as usize] = rank;
            }
            (1..starts.len()).for_each(|context| starts[context] += starts[context - 1]);
            let sorted = || keys.par_iter().map(|&(_, _, number)| &entries[number as usize]);
            let last_symbols = keys.iter().map(|&(_, symbol, _)| symbol).collect();
            let suffixes = sorted().map(|entry| rank(entry.place.suffix)).collect();
            let (log_probs, own) =
                sorted().map(|entry| (entry.weights.log_prob, entry.weights.backoff)).unzip();
            let backoffs = std::mem::replace(&mut backoffs, own);
            levels.push(Level { ngrams: NGrams { starts, last_symbols, suffixes }, log_probs, backoffs });
            lower_ranks = ranks;
            progress.advance(1)?;
        }
        Ok(levels)
    }
}
