//! How much a translator leaves out of its phrase table and n-gram models, by the text that each is estimated from.
//!
//! The less text there is, the more a phrase that was seen once is worth, and the less room pruning saves.

use ssmt_base::{Progress, Ragged, Result, WordId};
use ssmt_lm::LanguageModel;

/// Pruning is light from this many words of target text on, and heavy from the second number on.
const FEWEST_WORDS: [usize; 2] = [250_000, 4_000_000];
/// A text is sparse if more than one token in this many is a word that occurs only once. In 25,000 pairs of Europarl
/// it is one in a hundred, and light pruning costs nothing. In as much Upper Sorbian it costs 0.35 BLEU.
const TOKENS_PER_SINGLETON: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PruningLevel {
    None,
    Light,
    Heavy,
}

impl PruningLevel {
    /// The level is one lower if either side is sparse.
    pub fn of<'a>(
        source: impl IntoIterator<Item = &'a WordId>,
        target: impl IntoIterator<Item = &'a WordId>,
    ) -> Self {
        let sides = [tokens_and_singletons(source), tokens_and_singletons(target)];
        let is_sparse = sides.iter().any(|&(tokens, singletons)| singletons * TOKENS_PER_SINGLETON > tokens);
        let by_size = FEWEST_WORDS.partition_point(|&fewest| fewest <= sides[1].0);
        [Self::None, Self::Light, Self::Heavy][by_size.saturating_sub(is_sparse.into())]
    }

    pub fn phrase_pruning(self) -> Option<ssmt_phrase::Pruning> {
        let shortest_redundant = match self {
            Self::None => None,
            Self::Light => Some(4),
            Self::Heavy => Some(3),
        };
        shortest_redundant.map(|shortest_redundant| ssmt_phrase::Pruning { shortest_redundant })
    }

    fn ngram_pruning(self) -> ssmt_lm::Pruning<'static> {
        let shortest_redundant = match self {
            Self::None => None,
            Self::Light => Some(5),
            Self::Heavy => Some(3),
        };
        ssmt_lm::Pruning { thresholds: &[], shortest_redundant }
    }
}

fn tokens_and_singletons<'a>(text: impl IntoIterator<Item = &'a WordId>) -> (usize, usize) {
    let mut counts = Vec::new();
    for &word in text {
        counts.resize(counts.len().max(word as usize + 1), 0);
        counts[word as usize] += 1;
    }
    (counts.iter().sum(), counts.iter().filter(|&&count| count == 1).count())
}

/// A language model for a translator, which is pruned and packed. `source` has the words of the corpus's source side,
/// if it is at hand: the weaker the phrase table, the more the translator relies on rare n-grams.
pub fn language_model(
    source: &[WordId],
    text: &Ragged<WordId>,
    order: usize,
    progress: &Progress,
) -> Result<LanguageModel> {
    LanguageModel::estimate_packed(
        text,
        order,
        PruningLevel::of(source, text.items()).ngram_pruning(),
        progress,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_grows_with_the_text_and_is_a_level_lower_if_a_side_is_sparse() {
        use PruningLevel::{Heavy, Light, None};
        for (tokens, usual, lower) in
            [(0, None, None), (249_999, None, None), (250_000, Light, None), (4_000_000, Heavy, Light)]
        {
            let with_singletons = |one_in: WordId| {
                Vec::from_iter((0..tokens).map(|at| if at % one_in == 0 { at / one_in + 1 } else { 0 }))
            };
            let (dense, sparse) = (with_singletons(60), with_singletons(40));
            assert_eq!([PruningLevel::of(&dense, &dense), PruningLevel::of([], &dense)], [usual; 2]);
            assert_eq!([PruningLevel::of(&sparse, &dense), PruningLevel::of(&dense, &sparse)], [lower; 2]);
        }
    }
}
