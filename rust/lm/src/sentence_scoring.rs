//! Scores whole sentences.

use ssmt_base::{Ragged, WordId};

use crate::automaton::{Layout, State, Step, prefetch_header, prefetch_slots, step};
use crate::model::{INVALID, LanguageModel, with_layout};
use crate::ngrams::{END, Symbol};

/// This many sentences are scored at once: enough to overlap cache misses, while their nodes fit the L1
/// cache.
const LANES: usize = 128;

#[derive(Clone, Copy)]
struct Lane {
    at: usize,
    symbol: Symbol,
    state: State,
    backoffs: f32,
}

impl LanguageModel {
    /// For each sentence, what [`Self::score`] gives its words from `first` on, and then [`Self::end`].
    ///
    /// Nearly every step of a large model misses the cache. So many sentences take a step in turn, and
    /// each one's next node is fetched while the others take theirs.
    pub fn score_sentences(&self, sentences: &Ragged<WordId>, first: State) -> Ragged<f32> {
        with_layout!(self, |layout| self.score_sentences_in(layout, sentences, first))
    }

    fn score_sentences_in(
        &self,
        layout: impl Layout,
        sentences: &Ragged<WordId>,
        first: State,
    ) -> Ragged<f32> {
        let to_symbols = |index: usize| sentences[index].iter().map(|&word| self.symbol(word)).chain([END]);
        let rows: Ragged<Symbol> = (0..sentences.len()).map(to_symbols).collect();
        let mut scores: Ragged<f32> = rows.iter().map(|row| std::iter::repeat_n(0.0, row.len())).collect();
        let (symbols, found) = (rows.items(), scores.items_mut());
        let start = |&at: &usize| Lane { at, symbol: symbols[at], state: first, backoffs: 0.0 };
        let mut waiting = rows.offsets()[..rows.len()].iter().map(start);
        let mut lanes = Vec::with_capacity(LANES);
        loop {
            lanes.extend(waiting.by_ref().take(LANES - lanes.len()));
            if lanes.is_empty() {
                return scores;
            }
            lanes.iter().for_each(|lane| prefetch_slots(layout, lane.state, lane.symbol));
            lanes.retain_mut(|lane| {
                let (score, next) = match step(layout, lane.state, lane.symbol) {
                    Some(Step::BackOff(weight, suffix)) => {
                        (lane.backoffs, lane.state) = (lane.backoffs + weight, suffix);
                        prefetch_header(layout, suffix);
                        return true;
                    }
                    Some(Step::Arc(arc)) => (lane.backoffs + arc.log_prob, arc.next),
                    None => INVALID,
                };
                found[lane.at] = score;
                let goes_on = lane.symbol != END;
                if goes_on {
                    prefetch_header(layout, next);
                    *lane = Lane { state: next, ..start(&(lane.at + 1)) };
                }
                goes_on
            });
        }
    }

    /// The length of the longest n-gram of the model that ends at each word, and then at the sentence's end.
    pub fn ngram_lengths(&self, sentence: &[WordId], first: State) -> Vec<usize> {
        // The states after the last 0, 1, 2, ... words. One that differs from the one before has that length.
        let mut states = vec![self.empty(), first];
        let length = |symbol: Symbol| {
            let extends = |state| {
                matches!(with_layout!(self, |layout| step(layout, state, symbol)), Some(Step::Arc(_)))
            };
            let longest = states.windows(2).rposition(|pair| pair[0] != pair[1] && extends(pair[1]));
            states.truncate(self.order() - 1);
            states.iter_mut().for_each(|state| *state = self.follow(*state, symbol).1);
            states.insert(0, self.empty());
            longest.map_or(1, |index| index + 2)
        };
        sentence.iter().map(|&word| self.symbol(word)).chain([END]).map(length).collect()
    }
}
