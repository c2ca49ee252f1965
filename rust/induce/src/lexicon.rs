//! What a phrase table knows of single words.

use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::rendering::Rendering;
use crate::scores::best;
use crate::term::Term;

const SENSES_KEPT: usize = 8;

#[derive(Clone)]
pub struct Lexicon {
    /// By source word, its terms and their probabilities, likeliest first.
    senses: Vec<Vec<(Term, f32)>>,
    /// By side and word.
    counts: [Vec<f32>; 2],
    /// By side.
    pub totals: [f32; 2],
}

impl Lexicon {
    /// Of the source words that are `visible`.
    pub fn new(renderings: &[Vec<Rendering>], targets: usize, visible: impl Fn(WordId) -> bool) -> Self {
        let (mut all_senses, mut counts) = (Vec::new(), [Vec::new(), vec![0.0; targets]]);
        for (word, renderings) in (0..).zip(renderings) {
            // Each occurrence is in the table once bare, and again with each run of unlinked words beside it.
            let mut terms: FxHashMap<Term, f32> = FxHashMap::default();
            for rendering in renderings.iter().filter(|_| visible(word)) {
                let most = terms.entry(rendering.term).or_default();
                *most = most.max(rendering.row.count);
            }
            let mut senses = best(terms, usize::MAX);
            let total = senses.iter().map(|sense| sense.1).sum();
            for (term, count) in &mut senses {
                term.words().iter().for_each(|&word| counts[1][word as usize] += *count);
                *count /= total;
            }
            senses.truncate(SENSES_KEPT);
            all_senses.push(senses);
            counts[0].push(total);
        }
        Self { senses: all_senses, totals: counts.each_ref().map(|counts| counts.iter().sum()), counts }
    }

    pub fn senses(&self, word: WordId) -> &[(Term, f32)] {
        &self.senses[word as usize]
    }

    /// How often the corpus had a word of one side.
    pub fn count(&self, side: usize, word: WordId) -> f32 {
        self.counts[side].get(word as usize).copied().unwrap_or(0.0)
    }

    pub fn knows(&self, word: WordId) -> bool {
        !self.senses(word).is_empty()
    }

    pub fn known(&self) -> impl Iterator<Item = WordId> {
        (0..self.senses.len() as WordId).filter(|&word| self.knows(word))
    }

    /// The word that says most of a term: its rarest.
    pub fn head(&self, term: Term) -> WordId {
        let words = term.words().iter().rev().copied();
        words.min_by_key(|&word| self.count(1, word) as u64).unwrap_or(term.last())
    }

    /// How well a term translates a known word, from 0 to 1.
    pub fn merit(&self, word: WordId, term: Term) -> f32 {
        self.senses(word).iter().map(|&(sense, probability)| probability * term.overlap(sense)).sum()
    }

    /// Of a word given a term, and of the term given the word.
    pub fn probabilities(&self, word: WordId, term: Term) -> [f32; 2] {
        let direct = self.senses(word).iter().find(|sense| sense.0 == term).map_or(0.0, |sense| sense.1);
        let count = direct * self.count(0, word);
        [count / self.count(1, self.head(term)).max(f32::MIN_POSITIVE), direct]
    }
}
