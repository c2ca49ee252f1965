//! Interpolated modified Kneser-Ney, straight from its definition.

use std::collections::{BTreeSet, HashMap};

use ssmt_base::{Ragged, WordId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Token {
    Start,
    End,
    Word(WordId),
}

pub struct Oracle {
    order: usize,
    /// Context, then next token, then adjusted count.
    followers: HashMap<Vec<Token>, HashMap<Token, usize>>,
    discounts: Vec<[f64; 4]>,
    pub words: BTreeSet<WordId>,
    pub ngram_counts: Vec<u64>,
    pub fallback_orders: Vec<usize>,
}

impl Oracle {
    pub fn new(sentences: &Ragged<WordId>, order: usize) -> Self {
        let mut raw: HashMap<Vec<Token>, usize> = HashMap::new();
        for sentence in sentences.iter() {
            let words = sentence.iter().map(|&word| Token::Word(word));
            let tokens: Vec<_> = [Token::Start].into_iter().chain(words).chain([Token::End]).collect();
            for ngram in (1..=order).flat_map(|n| tokens.windows(n)) {
                *raw.entry(ngram.to_vec()).or_default() += 1;
            }
        }
        raw.remove(&vec![Token::Start]);
        let mut adjusted: HashMap<&[Token], usize> = HashMap::new();
        for (ngram, &count) in &raw {
            if ngram.len() == order || ngram[0] == Token::Start {
                adjusted.insert(ngram, count);
            }
            if ngram.len() > 1 {
                *adjusted.entry(&ngram[1..]).or_default() += 1;
            }
        }
        let mut followers: HashMap<_, HashMap<_, _>> = HashMap::new();
        for (ngram, &count) in &adjusted {
            let (&last, context) = ngram.split_last().unwrap();
            followers.entry(context.to_vec()).or_default().insert(last, count);
        }
        let words: BTreeSet<_> = sentences.items().iter().copied().collect();
        let (mut discounts, mut ngram_counts, mut fallback_orders) = (Vec::new(), Vec::new(), Vec::new());
        for n in 1..=order {
            let counts: Vec<_> =
                adjusted.iter().filter(|entry| entry.0.len() == n).map(|entry| *entry.1).collect();
            ngram_counts.push(if n == 1 { words.len() + 3 } else { counts.len() } as u64);
            let having = |k| counts.iter().filter(|&&count| count == k).count() as f64;
            let y = having(1) / (having(1) + 2.0 * having(2));
            let discount = |k: usize| k as f64 - (k + 1) as f64 * y * having(k + 1) / having(k);
            if (1..=3).all(|k| having(k) > 0.0 && discount(k) > 0.0 && discount(k) <= k as f64) {
                discounts.push([0.0, discount(1), discount(2), discount(3)]);
            } else {
                discounts.push([0.0, 0.5, 1.0, 1.5]);
                fallback_orders.push(n);
            }
        }
        Self { order, followers, discounts, words, ngram_counts, fallback_orders }
    }

    pub fn prob(&self, history: &[Token], token: Token) -> f64 {
        let context = &history[history.len().saturating_sub(self.order - 1)..];
        let lower = match context {
            [] => 1.0 / (self.words.len() + 2) as f64,
            [_, rest @ ..] => self.prob(rest, token),
        };
        let Some(followers) = self.followers.get(context) else { return lower };
        let discount = |count: usize| self.discounts[context.len()][count.min(3)];
        let count = followers.get(&token).copied().unwrap_or(0);
        let freed: f64 = followers.values().map(|&count| discount(count)).sum();
        (count as f64 - discount(count) + freed * lower) / followers.values().sum::<usize>() as f64
    }

    /// The longest end of the history that something follows in the model.
    pub fn context<'a>(&self, history: &'a [Token]) -> &'a [Token] {
        let mut ends = (0..history.len()).map(|start| &history[start..]);
        ends.find(|&end| self.followers.contains_key(end)).unwrap_or(&[])
    }
}
