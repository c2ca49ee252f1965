//! Finds the training pairs that would mislead: repeats, and those that also stand in the dev set.

use rustc_hash::{FxHashMap, FxHashSet};
use ssmt_base::{Corpus, Result, WordId, Words};
use ssmt_text::Tokenizer;

use crate::training_data::TrainingData;

/// A corpus with fewer distinct pairs is used as it stands: it is too small for the estimates that repeats distort.
const FEWEST_DISTINCT: usize = 200;

impl TrainingData {
    /// Gives weight zero to each repeat of an earlier pair, among the first `count` pairs, and returns their indexes.
    ///
    /// Repeats would pass for evidence in the aligner and hide the singletons that smoothing needs. They only keep
    /// their say among different translations of one source, whose weights follow how often each stands.
    pub fn merge_repeats(&mut self, count: usize) -> Result<Vec<usize>> {
        let chunks = self.corpus.chunks().collect::<Result<Vec<_>>>()?;
        let pairs = || chunks.iter().flat_map(|chunk| (0..chunk.len()).map(|at| chunk.pair(at)));
        let (mut weights, mut repeats) = (Vec::from_iter(pairs().map(|pair| pair.weight)), Vec::new());
        // For each distinct pair: its first index, its occurrences, and the sum of their weights.
        let mut groups: FxHashMap<[&[WordId]; 2], (usize, f32, f32)> = FxHashMap::default();
        for (index, pair) in pairs().enumerate().take(count) {
            if pair.weight > 0.0 && !pair.source.is_empty() && !pair.target.is_empty() {
                let (first, times, sum) =
                    groups.entry([pair.source, pair.target]).or_insert((index, 0.0, 0.0));
                (*times, *sum) = (*times + 1.0, *sum + pair.weight);
                repeats.extend((*first != index).then_some(index));
            }
        }
        if repeats.is_empty() || groups.len() < FEWEST_DISTINCT {
            return Ok(Vec::new());
        }
        let mut fewest: FxHashMap<&[WordId], f32> = FxHashMap::default();
        for ([source, _], &(_, times, _)) in &groups {
            fewest.entry(source).and_modify(|least| *least = least.min(times)).or_insert(times);
        }
        groups.iter().for_each(|([source, _], &(first, _, sum))| weights[first] = sum / fewest[source]);
        repeats.iter().for_each(|&index| weights[index] = 0.0);

        let (mut merged, mut weights) = (Corpus::within_cap(), weights.into_iter());
        for chunk in chunks {
            let mut chunk = chunk.into_owned();
            chunk.weights = weights.by_ref().take(chunk.len()).collect();
            merged.push(chunk)?;
        }
        merged.source_words = std::mem::take(&mut self.corpus.source_words);
        merged.target_words = std::mem::take(&mut self.corpus.target_words);
        self.corpus = merged;
        Ok(repeats)
    }

    /// What must be held out to tune on these sentences: the pairs that share a side with them, and the lines of the
    /// target text, numbered after the pairs, that are references. Also gives the share of their words that so occur.
    pub fn overlap(&self, sources: &[&str], references: &[Vec<&str>]) -> Result<(Vec<usize>, f64)> {
        let ids = |side: usize, line: &str| {
            let mut words = Words::default();
            [Tokenizer::source_words, Tokenizer::target_words][side](self.tokenizer, line, &mut words);
            let vocabulary = [&self.corpus.source_words, &self.corpus.target_words][side];
            Vec::from_iter(words.iter().map(|word| vocabulary.id(word)))
        };
        let mut sentences: [FxHashMap<Vec<WordId>, Vec<usize>>; 2] = Default::default();
        for (row, (source, references)) in sources.iter().zip(references).enumerate() {
            for (side, line) in references.iter().map(|line| (1, line)).chain([(0, source)]) {
                sentences[side].entry(ids(side, line)).or_default().push(row);
            }
        }
        let (mut held_out, mut found, mut index) = (Vec::new(), FxHashSet::<usize>::default(), 0);
        let mut visit = |sides: [&[WordId]; 2]| {
            let rows = (0..2)
                .filter(|&side| !sides[side].is_empty())
                .filter_map(|side| sentences[side].get(sides[side]));
            held_out.extend(rows.inspect(|rows| found.extend(*rows)).last().map(|_| index));
            index += 1;
        };
        for chunk in self.corpus.chunks() {
            let chunk = chunk?;
            chunk.source.iter().zip(chunk.target.iter()).for_each(|(source, target)| visit([source, target]));
        }
        self.target_text.iter().for_each(|words| visit([&[], words]));
        let length = |row: usize| sources[row].len();
        let total: usize = (0..sources.len()).map(length).sum();
        Ok((held_out, found.into_iter().map(length).sum::<usize>() as f64 / total.max(1) as f64))
    }

    /// The pairs with a side too long for the aligner, and the share of the source words that occur only once. That
    /// share estimates the out-of-vocabulary rate of new text like the corpus (Good 1953).
    pub fn overlong_and_singletons(&self) -> Result<(Vec<usize>, f64)> {
        let (mut counts, mut overlong, mut index) =
            (vec![0_usize; self.corpus.source_words.len()], Vec::new(), 0);
        for chunk in self.corpus.chunks() {
            let chunk = chunk?;
            for pair in (0..chunk.len()).map(|at| chunk.pair(at)) {
                if pair.source.len().max(pair.target.len()) > ssmt_align::DEFAULT_MAX_LENGTH {
                    overlong.push(index);
                } else if pair.weight > 0.0 {
                    pair.source.iter().for_each(|&word| counts[word as usize] += 1);
                }
                index += 1;
            }
        }
        let words = || {
            self.corpus
                .source_words
                .iter()
                .zip(&counts)
                .filter(|(word, _)| word.contains(char::is_alphabetic))
        };
        let (once, all) = (
            words().filter(|(_, count)| **count == 1).count(),
            words().map(|(_, count)| count).sum::<usize>(),
        );
        Ok((overlong, once as f64 / all.max(1) as f64))
    }
}
