use rayon::prelude::*;
use ssmt_base::{Error, Result, WordId};

use crate::candidates::{Candidate, Candidates, Spellings};
use crate::metric::Statistics;

/// The n-best lists of every sentence of a dev set, merged over all rounds of decoding.
///
/// Candidates are distinct if their words or their features differ. Words match if their ids are equal. A
/// sentence with no candidate counts as translated by nothing.
pub struct Pool {
    pub(crate) sentences: Vec<Candidates>,
    spellings: Spellings,
    feature_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolUpdate {
    /// How many of the candidates were not in the pool before.
    pub new: usize,
    /// The BLEU of the lists' first entries, from 0 to 100.
    pub bleu: f64,
    /// Their score by the metric that tuning maximises.
    pub score: f64,
}

impl Pool {
    /// Takes the references of each sentence. Without `spellings`, only BLEU counts.
    pub fn new(references: &[Vec<Vec<WordId>>], spellings: Spellings, feature_count: usize) -> Self {
        let sentences =
            references.par_iter().map(|references| Candidates::new(references, &spellings, feature_count));
        Self { sentences: sentences.collect(), spellings, feature_count }
    }

    /// Takes one n-best list for each sentence, best first. A candidate is left out unless it has the pool's
    /// number of features and all are finite.
    pub fn add(&mut self, lists: &[Vec<Candidate>]) -> PoolUpdate {
        let add_list = |(index, sentence): (usize, &mut Candidates)| {
            let list = lists.get(index).map_or(&[][..], Vec::as_slice);
            let new = list.iter().filter(|candidate| sentence.insert(candidate, &self.spellings)).count();
            let first = sentence.overlap(list.first().map_or(&[], |first| first.words), &self.spellings);
            (new, sentence.statistics_of(first))
        };
        let added = self.sentences.par_iter_mut().enumerate().map(add_list);
        let (new, firsts) = added.reduce(Default::default, |a, b| (a.0 + b.0, a.1 + b.1));
        PoolUpdate { new, bleu: firsts.bleu(), score: firsts.score() }
    }

    /// The score of the best candidates under the weights. A tie goes to the candidate added first.
    pub fn score(&self, weights: &[f32]) -> f64 {
        let best =
            self.sentences.par_iter().map_init(Vec::new, |scores, sentence| sentence.best(weights, scores));
        best.sum::<Statistics>().score()
    }

    pub(crate) fn check_weights(&self, weights: &[f32]) -> Result<()> {
        let (needed, given) = (self.feature_count, weights.len());
        if given != needed {
            let problem = format!("tuning needs one weight for each of {needed} features, but got {given}");
            return Err(Error::Input(problem));
        }
        match weights.iter().find(|weight| !weight.is_finite()) {
            Some(weight) => Err(Error::Input(format!("tuning must start from finite weights, not {weight}"))),
            None => Ok(()),
        }
    }
}
