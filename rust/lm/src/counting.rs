//! Finds and counts n-grams by refining one sorted list of text positions, an order at a time.
//!
//! The occurrences of a context lie together in that list. Sorting them by the n-gram of the same order that
//! starts one position later groups them by their next symbol, and gives each extension's suffix for free.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;
use ssmt_base::{Error, Progress, Ragged, Result, WordId};

use crate::automaton::MAX_WORDS;
use crate::ngrams::{END, FIRST_WORD, NGrams, START, Symbol};
use crate::tasks::{ITEMS_PER_TASK, split};

pub struct Counted {
    pub ngrams: NGrams,
    pub counts: Vec<u32>,
}

/// Advances `progress` by one step for each order.
pub fn count(sentences: &Ragged<WordId>, order: usize, progress: &Progress) -> Result<Vec<Counted>> {
    let (unigrams, ngram_at) = count_unigrams(sentences, progress)?;
    let mut occurrences = sort_by_unigram(&unigrams, &ngram_at, progress)?;
    let mut shards = Shard::divide(&unigrams, &mut occurrences);
    let mut orders = vec![unigrams];
    progress.advance(1)?;
    for lower in 0..order - 1 {
        let counted = extend(&orders[lower], &mut shards, &ngram_at, progress)?;
        if lower + 2 < order {
            shards
                .par_iter_mut()
                .try_for_each(|shard| shard.become_contexts(&counted, &ngram_at, progress))?;
        }
        orders.push(counted);
        progress.advance(1)?;
    }
    Ok(orders)
}

/// A sort key in the high half, and a position in the text in the low half.
type Occurrence = u64;

fn key(occurrence: Occurrence) -> u32 {
    (occurrence >> 32) as u32
}

fn position(occurrence: Occurrence) -> usize {
    occurrence as u32 as usize
}

impl Counted {
    /// Nothing follows the end of a sentence, so such occurrences are not kept.
    fn continued_occurrences(&self, ngram: usize) -> usize {
        if self.ngrams.last_symbols[ngram] == END { 0 } else { self.counts[ngram] as usize }
    }
}

/// Also returns the unigram at each position of the text, sentence markers included.
fn count_unigrams(sentences: &Ragged<WordId>, progress: &Progress) -> Result<(Counted, Vec<AtomicU32>)> {
    let length = sentences.items().len() + 2 * sentences.len();
    if length >= u32::MAX as usize {
        return Err(Error::Input(format!(
            "a language model takes fewer than {} words and sentence boundaries, and this text has {length}; \
             use less text",
            u32::MAX
        )));
    }
    let mut counts = vec![sentences.len() as u32, sentences.len() as u32, 0];
    for words in sentences.items().chunks(ITEMS_PER_TASK) {
        let highest = words.iter().copied().max().unwrap_or(0);
        if highest >= MAX_WORDS {
            return Err(Error::Input(format!(
                "a language model takes word ids below {MAX_WORDS}, not {highest}; use a smaller vocabulary"
            )));
        }
        counts.resize(counts.len().max((highest + FIRST_WORD) as usize + 1), 0);
        words.iter().for_each(|word| counts[(word + FIRST_WORD) as usize] += 1);
        progress.check()?;
    }
    let last_symbols: Vec<Symbol> = (0..counts.len() as Symbol)
        .filter(|&symbol| symbol < FIRST_WORD || counts[symbol as usize] > 0)
        .collect();
    let mut unigram_of = vec![0; counts.len()];
    for (unigram, &symbol) in (0..).zip(&last_symbols) {
        unigram_of[symbol as usize] = unigram;
    }
    let mut unigram_at = Vec::with_capacity(length);
    for sentence in sentences.iter() {
        let symbols = [START].into_iter().chain(sentence.iter().map(|word| word + FIRST_WORD)).chain([END]);
        unigram_at.extend(symbols.map(|symbol| AtomicU32::new(unigram_of[symbol as usize])));
        progress.check()?;
    }
    let counts: Vec<u32> = last_symbols.iter().map(|&symbol| counts[symbol as usize]).collect();
    let ngrams =
        NGrams { starts: vec![0, counts.len() as u32], last_symbols, suffixes: vec![0; counts.len()] };
    Ok((Counted { ngrams, counts }, unigram_at))
}

fn sort_by_unigram(
    unigrams: &Counted,
    unigram_at: &[AtomicU32],
    progress: &Progress,
) -> Result<Vec<Occurrence>> {
    let mut next_free = Vec::with_capacity(unigrams.counts.len());
    let mut total = 0;
    for unigram in 0..unigrams.counts.len() {
        next_free.push(total);
        total += unigrams.continued_occurrences(unigram);
    }
    let mut occurrences = vec![0; total];
    for (position, unigram) in (0..).zip(unigram_at) {
        // A marker's unigram has the number of its symbol.
        let unigram = unigram.load(Relaxed);
        if unigram == END {
            progress.check()?;
        } else {
            occurrences[next_free[unigram as usize]] = position;
            next_free[unigram as usize] += 1;
        }
    }
    Ok(occurrences)
}

fn extend(
    lower: &Counted,
    shards: &mut [Shard],
    ngram_at: &[AtomicU32],
    progress: &Progress,
) -> Result<Counted> {
    let sizes: Vec<usize> =
        shards.par_iter_mut().map(|shard| shard.sort(lower, ngram_at, progress)).collect::<Result<_>>()?;
    let mut total = 0;
    for (shard, size) in shards.iter_mut().zip(&sizes) {
        shard.ngrams = total..total + size;
        total += size;
    }
    let mut starts = vec![0; lower.counts.len() + 1];
    let [mut last_symbols, mut suffixes, mut counts] = [(); 3].map(|()| vec![0; total]);
    let ends = split(&mut starts[1..], shards.iter().map(|shard| shard.contexts.len()));
    let [symbol_parts, suffix_parts, count_parts] =
        [&mut last_symbols, &mut suffixes, &mut counts].map(|column| split(column, sizes.iter().copied()));
    (&*shards, ends, symbol_parts, suffix_parts, count_parts).into_par_iter().try_for_each(
        |(shard, ends, last_symbols, suffixes, counts)| {
            shard.list(lower, ends, suffixes, counts);
            for (symbol, &suffix) in last_symbols.iter_mut().zip(&*suffixes) {
                *symbol = lower.ngrams.last_symbols[suffix as usize];
            }
            progress.check()
        },
    )?;
    Ok(Counted { ngrams: NGrams { starts, last_symbols, suffixes }, counts })
}

/// Everything that starts with one of a run of unigrams: a thread's piece of work at every order.
///
/// Scattered reads have loops of their own, free of branches, so that their cache misses overlap.
struct Shard<'a> {
    /// The occurrences of the contexts, grouped in the order of the contexts.
    occurrences: &'a mut [Occurrence],
    contexts: Range<usize>,
    /// The extensions of the contexts.
    ngrams: Range<usize>,
}

impl<'a> Shard<'a> {
    fn divide(unigrams: &Counted, occurrences: &'a mut [Occurrence]) -> Vec<Self> {
        let mut runs = Vec::new();
        let (mut start, mut size) = (0, 0);
        for end in 1..=unigrams.counts.len() {
            size += unigrams.continued_occurrences(end - 1);
            if size >= ITEMS_PER_TASK || end == unigrams.counts.len() {
                runs.push((start..end, size));
                (start, size) = (end, 0);
            }
        }
        let parts = split(occurrences, runs.iter().map(|(_, size)| *size));
        let shard = |(occurrences, (contexts, _))| Self { occurrences, contexts, ngrams: 0..0 };
        parts.into_iter().zip(runs).map(shard).collect()
    }

    /// Sorts each context's occurrences by suffix, and gives the number of distinct extensions.
    fn sort(&mut self, lower: &Counted, ngram_at: &[AtomicU32], progress: &Progress) -> Result<usize> {
        for occurrence in self.occurrences.iter_mut() {
            let position = position(*occurrence);
            *occurrence =
                Occurrence::from(ngram_at[position + 1].load(Relaxed)) << 32 | position as Occurrence;
        }
        let (mut start, mut distinct) = (0, 0);
        for context in self.contexts.clone() {
            let group = &mut self.occurrences[start..][..lower.continued_occurrences(context)];
            start += group.len();
            distinct += group.len().min(1);
            if group.len() > 1 {
                group.sort_unstable_by_key(|&occurrence| key(occurrence));
                distinct += group.windows(2).filter(|pair| key(pair[0]) != key(pair[1])).count();
                progress.check()?;
            }
        }
        Ok(distinct)
    }

    fn list(&self, lower: &Counted, ends: &mut [u32], suffixes: &mut [u32], counts: &mut [u32]) {
        let (mut start, mut listed) = (0, 0);
        for (context, end) in self.contexts.clone().zip(ends) {
            let group = &self.occurrences[start..][..lower.continued_occurrences(context)];
            start += group.len();
            for run in group.chunk_by(|&a, &b| key(a) == key(b)) {
                (suffixes[listed], counts[listed]) = (key(run[0]), run.len() as u32);
                listed += 1;
            }
            *end = (self.ngrams.start + listed) as u32;
        }
    }

    /// Makes the n-grams just found the contexts of the next order.
    fn become_contexts(
        &mut self,
        counted: &Counted,
        ngram_at: &[AtomicU32],
        progress: &Progress,
    ) -> Result<()> {
        let (mut start, mut kept) = (0, 0);
        for ngram in self.ngrams.clone() {
            let continues = usize::from(counted.continued_occurrences(ngram) > 0);
            let end = start + counted.counts[ngram] as usize;
            for index in start..end {
                let occurrence = self.occurrences[index];
                ngram_at[position(occurrence)].store(ngram as u32, Relaxed);
                self.occurrences[kept] = occurrence;
                kept += continues;
            }
            start = end;
        }
        self.occurrences = &mut std::mem::take(&mut self.occurrences)[..kept];
        self.contexts = self.ngrams.clone();
        progress.check()
    }
}
