//! Word classes under which a class bigram model gives a text the highest likelihood (Brown and others
//! 1992), found by moving one word at a time to its best class (Kneser and Ney 1993).
//!
//! Up to a constant, the log likelihood is the sum of n ln n over the counts of class bigrams, less twice
//! that sum over the counts of classes. The sentence boundary has a class to itself.

use std::cmp::Reverse;

use rayon::prelude::*;
use ssmt_base::{Error, Progress, Ragged, Result, WordId};

pub const MAX_CLASSES: usize = 1024;
/// The text is sampled down to this many bigrams. More would only change the classes of rare words.
const SAMPLE_SIZE: usize = 1 << 21;
const MOST_SWEEPS: usize = 20;
/// The search ends with a sweep that moves no more than this share of the tokens.
const CONVERGENCE_SHARE: f64 = 1e-3;
/// A move must gain more than rounding errors can, or a word would wander between equally good classes.
const LEAST_GAIN: f64 = 1e-6;

/// A class below `classes` for each id below `words`. A large text is sampled evenly. Ids that the sample
/// lacks get the class with the most words, which is where rare words gather.
pub fn word_classes(
    sentences: impl IntoIterator<Item = impl AsRef<[WordId]>>,
    words: usize,
    classes: usize,
    progress: &Progress,
) -> Result<Vec<u32>> {
    if !(1..=MAX_CLASSES).contains(&classes) {
        return Err(Error::Input(format!("there can be 1 to {MAX_CLASSES} word classes, not {classes}")));
    }
    let bigrams = sample_bigrams(sentences, words, progress)?;
    let tokens = bigrams.len();
    let mut exchange = Exchange::new(bigrams, words, classes);
    for _ in 0..MOST_SWEEPS {
        if exchange.sweep(progress)? as f64 <= CONVERGENCE_SHARE * tokens as f64 {
            break;
        }
    }
    Ok(exchange.finish())
}

/// The id `words` stands for the boundary.
fn sample_bigrams(
    sentences: impl IntoIterator<Item = impl AsRef<[WordId]>>,
    words: usize,
    progress: &Progress,
) -> Result<Vec<[WordId; 2]>> {
    // Multiples of the golden ratio spread evenly, whatever period the text has.
    let sample_key = |index: usize| (index as u32).wrapping_mul(0x9e37_79b9);
    let (mut sample, mut highest_key) = (Vec::new(), u32::MAX);
    for (index, sentence) in sentences.into_iter().enumerate() {
        progress.check()?;
        let sentence = sentence.as_ref();
        if let Some(id) = sentence.iter().find(|&&id| id as usize >= words) {
            return Err(Error::Input(format!("word id {id} is outside a vocabulary of {words} words")));
        }
        if sample_key(index) > highest_key || sentence.is_empty() {
            continue;
        }
        let mut previous = words as WordId;
        for &word in sentence.iter().take(SAMPLE_SIZE / 2).chain(&[words as WordId]) {
            sample.push((sample_key(index), [std::mem::replace(&mut previous, word), word]));
        }
        while sample.len() > SAMPLE_SIZE && highest_key > 0 {
            highest_key -= highest_key.div_ceil(4);
            sample.retain(|&(sample_key, _)| sample_key <= highest_key);
        }
    }
    Ok(sample.into_iter().map(|(_, bigram)| bigram).collect())
}

/// For each first word, its second words with their counts.
fn grouped(bigrams: &mut [[WordId; 2]], words: usize) -> Ragged<(WordId, u32)> {
    bigrams.par_sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));
    let mut runs = bigrams.chunk_by(|a, b| a == b).peekable();
    let mut rows = Ragged::default();
    for word in 0..=words as WordId {
        let own = std::iter::from_fn(|| runs.next_if(|run| run[0][0] == word));
        rows.push(own.map(|run| (run[0][1], run.len() as u32)));
    }
    rows
}

/// The state of the exchange algorithm. In each array of two, 0 is for following words and 1 for preceding.
struct Exchange {
    neighbours: [Ragged<(WordId, u32)>; 2],
    /// The sample's words, the most frequent first, with their counts.
    ranked: Vec<(usize, u32)>,
    class_of: Vec<u32>,
    /// The number of tokens in each class, except the boundary's.
    sizes: Vec<u32>,
    /// Counts by the neighbour's class and then the word's, so that trying each class reads along a row.
    bigrams: [Vec<Vec<u32>>; 2],
    n_ln_n: Vec<f64>,
}

/// The counts that one word adds to its class.
#[derive(Default)]
struct Contexts {
    occurrences: u32,
    /// How often it follows itself.
    repeats: u32,
    /// Its other neighbours, by their class.
    counts: [Vec<u32>; 2],
}

impl Exchange {
    fn new(mut sample: Vec<[WordId; 2]>, words: usize, classes: usize) -> Self {
        let following = grouped(&mut sample, words);
        sample.iter_mut().for_each(|bigram| bigram.reverse());
        let neighbours = [following, grouped(&mut sample, words)];
        let occurrences = |word: usize| neighbours[0][word].iter().map(|&(_, count)| count).sum::<u32>();
        let mut ranked: Vec<_> = (0..words).map(|word| (word, occurrences(word))).collect();
        ranked.retain(|&(_, count)| count > 0);
        ranked.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));

        let (mut class_of, mut sizes) = (vec![classes as u32; words + 1], vec![0; classes]);
        for (rank, &(word, count)) in ranked.iter().enumerate() {
            let class = rank.min(classes - 1);
            class_of[word] = class as u32;
            sizes[class] += count;
        }
        let mut bigrams = [(); 2].map(|()| vec![vec![0; classes + 1]; classes + 1]);
        for bigram in &sample {
            let [second, first] = bigram.map(|word| class_of[word as usize] as usize);
            bigrams[0][second][first] += 1;
            bigrams[1][first][second] += 1;
        }
        let n_ln_n = (0..=sample.len()).map(|n| n as f64 * (n.max(1) as f64).ln()).collect();
        Self { neighbours, ranked, class_of, sizes, bigrams, n_ln_n }
    }

    /// Returns the number of tokens whose word changed class.
    fn sweep(&mut self, progress: &Progress) -> Result<u32> {
        let (mut contexts, mut gains, mut moved) = (Contexts::default(), Vec::new(), 0);
        for rank in 0..self.ranked.len() {
            progress.check()?;
            let (word, occurrences) = self.ranked[rank];
            self.gather(word, occurrences, &mut contexts);
            let old = self.class_of[word] as usize;
            self.shift(&contexts, old, |total, count| *total -= count);
            self.compute_gains(&contexts, &mut gains);
            let better = |best, class| if gains[class] > gains[best] + LEAST_GAIN { class } else { best };
            let new = (0..gains.len()).fold(old, better);
            self.shift(&contexts, new, |total, count| *total += count);
            self.class_of[word] = new as u32;
            moved += if new == old { 0 } else { occurrences };
        }
        Ok(moved)
    }

    fn gather(&self, word: usize, occurrences: u32, contexts: &mut Contexts) {
        (contexts.occurrences, contexts.repeats) = (occurrences, 0);
        for (counts, neighbours) in contexts.counts.iter_mut().zip(&self.neighbours) {
            counts.clear();
            counts.resize(self.sizes.len() + 1, 0);
            for &(other, count) in &neighbours[word] {
                if other as usize == word {
                    contexts.repeats = count;
                } else {
                    counts[self.class_of[other as usize] as usize] += count;
                }
            }
        }
    }

    /// Adds a word's counts to a class, or takes them away.
    fn shift(&mut self, contexts: &Contexts, class: usize, apply: impl Fn(&mut u32, u32)) {
        apply(&mut self.sizes[class], contexts.occurrences);
        for (way, counts) in contexts.counts.iter().enumerate() {
            apply(&mut self.bigrams[way][class][class], contexts.repeats);
            for (other, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                apply(&mut self.bigrams[way][other][class], count);
                apply(&mut self.bigrams[1 - way][class][other], count);
            }
        }
    }

    /// The gain in log likelihood from adding an unassigned word to each class.
    fn compute_gains(&self, contexts: &Contexts, gains: &mut Vec<f64>) {
        let growth =
            |total: u32, count: u32| self.n_ln_n[(total + count) as usize] - self.n_ln_n[total as usize];
        gains.clear();
        gains.extend(self.sizes.iter().enumerate().map(|(class, &size)| {
            // A class's bigram with itself grows from both sides at once, and the loop below takes them apart.
            let within = self.bigrams[0][class][class];
            let (after, before) = (contexts.counts[0][class], contexts.counts[1][class]);
            let overlap = growth(within + after, before + contexts.repeats) - growth(within, before);
            overlap - 2.0 * growth(size, contexts.occurrences)
        }));
        for (counts, bigrams) in contexts.counts.iter().zip(&self.bigrams) {
            for (&count, totals) in counts.iter().zip(bigrams).filter(|&(&count, _)| count > 0) {
                gains.iter_mut().zip(totals).for_each(|(gain, &total)| *gain += growth(total, count));
            }
        }
    }

    fn finish(mut self) -> Vec<u32> {
        let classes = self.sizes.len() as u32;
        let mut members = vec![0; self.sizes.len()];
        self.ranked.iter().for_each(|&(word, _)| members[self.class_of[word] as usize] += 1);
        let largest = (0..classes).max_by_key(|&class| (members[class as usize], class)).unwrap_or(0);
        self.class_of.pop();
        self.class_of.into_iter().map(|class| if class == classes { largest } else { class }).collect()
    }
}
