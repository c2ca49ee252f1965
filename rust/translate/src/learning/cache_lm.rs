//! A cache language model (Kuhn and De Mori 1990) of the learned translations.
//!
//! It is interpolated with the model's own, and its feature is the log ratio of the mixture to that model. So it is near
//! zero wherever the learned text says nothing new, and the tuned weights stay right.

use ssmt_base::{UNKNOWN, WordId};
use ssmt_decode::StatefulFeature;

use super::layered::Layered;
use super::{OLD_WEIGHT, recency};

const ORDER: usize = 4;
/// For each order, the cache's greatest share of the mixture, and the count of the history at which it has half of that.
const INTERPOLATION: [(f32, f32); ORDER] = [(0.25, 245.0), (0.3, 2.0), (0.4, 2.0), (0.4, 2.0)];
/// A word that the model's own language models lack would otherwise be worth writing twice.
const LARGEST_RATIO: f32 = 150.0;
const ROOT: u32 = 0;
const MUTED: u32 = u32::MAX;
/// These stand for the edges of a sentence. No word has their ids.
const START: WordId = UNKNOWN;
const END: WordId = UNKNOWN - 1;

/// A count in which recent occurrences weigh more.
#[derive(Clone, Copy, Default)]
struct Count {
    total: f32,
    /// The occurrences' summed recencies, as of `time`.
    recent: f32,
    time: u32,
}

/// An n-gram.
#[derive(Clone, Copy, Default)]
struct Node {
    /// As an n-gram, and as the history of a longer one.
    counts: [Count; 2],
    /// The inverse of its last word's probability in the model's own language models.
    surprise: f32,
    /// The node without the first word.
    suffix: u32,
    order: u8,
}

#[derive(Clone, Default)]
pub struct CacheLm {
    children: Layered<(u32, WordId), u32>,
    nodes: Layered<u32, Node>,
    node_count: u32,
    /// The number of sentences so far.
    time: u32,
    /// This is added for each word, so that translations grow as long as the learned ones are.
    pub word_bonus: f32,
}

impl CacheLm {
    #[inline]
    fn recent(&self, count: Count) -> f32 {
        count.recent * recency(self.time - count.time)
    }

    #[inline]
    fn value(&self, count: Count) -> f32 {
        OLD_WEIGHT * count.total + self.recent(count)
    }

    #[inline]
    fn node(&self, id: u32) -> Node {
        self.nodes.get(&id).copied().unwrap_or_default()
    }

    fn add_to(&mut self, id: u32, which: usize, weight: f32) {
        let mut node = self.node(id);
        let old = node.counts[which];
        node.counts[which] =
            Count { total: old.total + weight, recent: self.recent(old) + weight, time: self.time };
        self.nodes.insert(id, node);
    }

    /// `log_probability` gives that of an n-gram's last word in the model's own language models. `None` is a sentence's edge.
    pub fn add(
        &mut self,
        sentence: &[WordId],
        weight: f32,
        log_probability: impl Fn(&[Option<WordId>]) -> f32,
    ) {
        self.time += 1;
        let words =
            Vec::from_iter([None].into_iter().chain(sentence.iter().copied().map(Some)).chain([None]));
        // The nodes that end before the word, by order.
        let mut histories = vec![ROOT];
        for (at, &word) in words.iter().enumerate() {
            let (symbol, mut ends) = (word.unwrap_or(if at == 0 { START } else { END }), vec![ROOT]);
            for (order, &history) in (1..=ORDER).zip(&histories) {
                let id = self.children.get(&(history, symbol)).copied().unwrap_or_else(|| {
                    self.node_count += 1;
                    let surprise = (-log_probability(&words[at + 1 - order..=at])).exp();
                    let node =
                        Node { surprise, suffix: ends[order - 1], order: order as u8, ..Node::default() };
                    self.nodes.insert(self.node_count, node);
                    self.children.insert((history, symbol), self.node_count);
                    self.node_count
                });
                // A sentence's start is only ever a history.
                if at > 0 {
                    self.add_to(id, 0, weight);
                    self.add_to(history, 1, weight);
                }
                ends.push(id);
            }
            histories = ends;
        }
    }

    /// How often the learned translations have a word.
    pub fn count(&self, word: WordId) -> f32 {
        self.children.get(&(ROOT, word)).map_or(0.0, |&id| self.node(id).counts[0].total)
    }

    /// The ratio for a word, the next state, and whether the whole n-gram was seen.
    fn ratio(&self, state: u32, word: WordId) -> (f32, u32, bool) {
        let history = self.node(state);
        let (shorter, next, may_be_seen) =
            if state == ROOT { (1.0, ROOT, true) } else { self.ratio(history.suffix, word) };
        let (total, order) = (self.value(history.counts[1]), usize::from(history.order));
        let (most, prior) = INTERPOLATION[order];
        let (kept, per_count) = (1.0 - most * total / (total + prior), most / (total + prior));
        match may_be_seen.then(|| self.children.get(&(state, word))).flatten() {
            Some(&id) => {
                let node = self.node(id);
                let ratio = kept * shorter + per_count * self.value(node.counts[0]) * node.surprise;
                (ratio, if order + 1 < ORDER { id } else { next }, true)
            }
            None => (kept * shorter, next, false),
        }
    }
}

impl StatefulFeature for CacheLm {
    fn start(&self) -> u32 {
        self.children.get(&(ROOT, START)).copied().unwrap_or(ROOT)
    }

    fn no_context(&self) -> u32 {
        ROOT
    }

    fn muted(&self) -> u32 {
        MUTED
    }

    fn extend(&self, state: u32, words: &[WordId]) -> (f32, u32) {
        if state == MUTED {
            return (0.0, MUTED);
        }
        words.iter().fold((0.0, state), |(sum, state), &word| {
            let (ratio, next, _) = self.ratio(state, word);
            (sum + ratio.min(LARGEST_RATIO).ln() + self.word_bonus, next)
        })
    }

    fn finish(&self, state: u32) -> f32 {
        self.extend(state, &[END]).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mixture_with_any_unigram_model_sums_to_one_after_every_history() {
        // Three words and the end of the sentence.
        let chance = |word: Option<WordId>| [0.4_f32, 0.3, 0.2, 0.1][word.unwrap_or(3) as usize];
        let mut model = CacheLm::default();
        for sentence in [&[0, 1, 2, 1][..], &[1, 2], &[0, 1, 2, 2, 2], &[]] {
            model.add(sentence, 1.0, |ngram| chance(ngram[ngram.len() - 1]).ln());
        }
        for number in 0..81_u32 {
            let history: Vec<_> = (0..number % 5).map(|place| number / 3_u32.pow(place) % 3).collect();
            let (_, state) = model.extend(model.start(), &history);
            let words: f32 =
                (0..3).map(|word| chance(Some(word)) * model.extend(state, &[word]).0.exp()).sum();
            assert!((words + chance(None) * model.finish(state).exp() - 1.0).abs() < 1e-4, "{history:?}");
        }
        assert!(model.extend(model.start(), &[0, 1, 2]).0 > model.extend(model.start(), &[2, 1, 0]).0);
    }
}
