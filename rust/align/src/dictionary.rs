//! A weighted dictionary as a prior: its entries become pseudo-counts, which are never discounted.

use ssmt_base::{Chunk, Vocabulary, WordId};

use crate::accumulator::{Accumulator, Events, TokenEvent};
use crate::counts::{Counts, PairCount, WordCount};
use crate::forms::Forms;

/// An entry of weight one counts as this many certain links: enough to decide a rare word's translation.
pub const LINKS_PER_ENTRY: f32 = 3.0;

/// Terms and their translations, weighted like sentence pairs.
#[derive(Clone, Default)]
pub struct Dictionary {
    pub words: [Vocabulary; 2],
    pub entries: Chunk,
}

impl Dictionary {
    /// `counts` with the entries added. Their words become known to `forms`.
    pub(crate) fn added_to(&self, counts: &Counts, forms: &mut [Forms; 2]) -> Counts {
        let ids: [Vec<WordId>; 2] =
            [0, 1].map(|side| self.words[side].iter().map(|word| forms[side].learn(word)).collect());
        let mut events = Events::default();
        for entry in (0..self.entries.len()).map(|index| self.entries.pair(index)) {
            let occurrences = LINKS_PER_ENTRY * entry.weight;
            if entry.source.is_empty() || entry.target.is_empty() || occurrences <= 0.0 {
                continue;
            }
            // Nothing says which word of a term goes with which, so they share the links evenly.
            let sum = occurrences / entry.source.len().max(entry.target.len()) as f32;
            for (side, words) in [entry.source, entry.target].into_iter().enumerate() {
                let count = WordCount { occurrences, null: 0.0 };
                events.tokens[side]
                    .extend(words.iter().map(|&word| TokenEvent { word: ids[side][word as usize], count }));
            }
            for source in entry.source.iter().map(|&word| ids[0][word as usize]) {
                let pair =
                    |&word: &WordId| PairCount { words: [source, ids[1][word as usize]], sum, squares: 0.0 };
                events.links_of(source).extend(entry.target.iter().map(pair));
            }
        }
        let mut accumulator = Accumulator::new(forms.each_ref().map(|forms| forms.words().len()), counts);
        accumulator.add(&[events]);
        accumulator.finish()
    }
}
