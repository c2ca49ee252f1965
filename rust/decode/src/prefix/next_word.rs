//! Chooses the word after a prefix. Its probability is summed over all explanations of the prefix and all phrases that
//! start with it, which predicts it better than the best whole translation does.

use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use super::NextWord;
use super::forced::{Arrival, Forced, Step};
use super::pieces::{Piece, unit};
use crate::decoder::Decoder;
use crate::stateful::StatefulFeature;

/// The weight of what the stateful features gain for a phrase by following the prefix.
const FIT_WEIGHT: f32 = 1.1;

impl Forced<'_> {
    /// The hypothesis to go on from. It ends with the phrase that brings the next word, if there is one.
    pub fn choose_next(&mut self, decoder: &Decoder, next: &NextWord, is_muted: bool) -> usize {
        let whole = self.best_whole();
        if next.is_optional && self.left(whole).is_empty() {
            return whole;
        }
        let (states, store) = (decoder.states_after(&self.prefix.words, is_muted), &self.options.store);
        let fit_weight = FIT_WEIGHT / unit(decoder);
        let fit = |piece: &Piece| {
            let gain = |(number, ((feature, weight), state)): (usize, ((&dyn StatefulFeature, f32), u32))| {
                let symbols = store.symbols_of(decoder, number, piece.option);
                weight * (feature.extend(state, symbols).0 - feature.extend(feature.no_context(), symbols).0)
            };
            f64::from(fit_weight * decoder.stateful().zip(states).enumerate().map(gain).sum::<f32>())
        };
        let top =
            self.last.clone().map(|node| self.hypotheses[node].log_probability()).fold(f64::MIN, f64::max);
        let odds: Vec<_> =
            self.last.clone().map(|node| (self.hypotheses[node].log_probability() - top).exp()).collect();

        // Each word's summed log odds, and the likeliest step that brings it.
        let mut words: FxHashMap<WordId, (f64, Arrival)> = FxHashMap::default();
        let mut add = |word: WordId, parent: usize, step: Step, odds: f64| {
            let arrival =
                Arrival { parent, step, log_probability: (odds * f64::from((next.weight)(word))).ln() };
            let (sum, best) = words.entry(word).or_insert((0.0, arrival));
            *sum += arrival.log_probability.exp();
            if arrival.log_probability > best.log_probability {
                *best = arrival;
            }
        };
        for (index, piece) in self.pieces.iter().enumerate() {
            let chances = self.last.clone().zip(&odds);
            let chances = chances
                .filter_map(|(node, odds)| Some((node, odds * self.hypotheses[node].chance_of(piece)?)));
            if let Some((parent, _)) = chances.clone().max_by(|a, b| a.1.total_cmp(&b.1)) {
                let sum: f64 = chances.map(|chance| chance.1).sum();
                add(store.words(piece.option)[0], parent, Step::Phrase(index), sum * fit(piece).exp());
            }
        }
        for &(Arrival { parent, step, log_probability }, word) in &self.overhanging {
            add(word, parent, step, (log_probability - top).exp());
        }
        let likeliest = self.hypotheses[self.last.start].jumps.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        for &(word, chance, is_function_word) in next.insertions {
            let step = likeliest
                .filter(|_| !is_function_word)
                .map_or(Step::Inserted(word), |jump| Step::Word(word, jump.0));
            add(word, self.last.start, step, f64::from(chance) * odds.iter().sum::<f64>());
        }
        let possible = words.into_iter().filter(|(_, (sum, _))| *sum > 0.0);
        let best = possible.max_by(|a, b| a.1.0.total_cmp(&b.1.0).then(b.0.cmp(&a.0)));
        best.map_or(self.last.start, |(_, (_, arrival))| self.add(Some(arrival)))
    }
}
