//! The links that the first trees leave in doubt, with the features that the second stage reads.
//! A saved model depends on the order of these features.

use ssmt_align::Grid;
use ssmt_base::Link;
use ssmt_boost::sigmoid;

use crate::link_features::LinkFeatures;
use crate::sentence::{Sentence, along, bests, sums};

/// A link is scored again if the first trees or the joint aligner give it this probability.
const MIN_PROBABILITY: f32 = 0.02;
/// It is not if both give it more than this, which saves a quarter of the time and costs no accuracy.
const SETTLED: f32 = 0.9;
const OF_LINK: usize = 8;
const OF_WORD: usize = 13;
/// A row has this many features before those of the first stage.
pub const WIDTH: usize = OF_LINK + 2 * OF_WORD;

#[derive(Default)]
pub struct Shortlist {
    /// The place of each link among the pair's candidates.
    indexes: Vec<usize>,
    pub links: Vec<Link>,
    /// A row for each link. Its first feature is a prior probability.
    pub rows: Vec<f32>,
    /// The links that are too sure to be scored again, with their probabilities.
    pub settled: Vec<(Link, f32)>,
}

/// The first stage's probabilities, with their sum and their largest for each word, by side.
struct FirstStage {
    grid: Grid,
    linked: [Vec<f32>; 2],
    bests: [Vec<(f32, u32)>; 2],
}

impl Shortlist {
    /// `log_odds` are the first trees' for the links of `features`.
    pub fn new(sentence: &Sentence, features: &LinkFeatures, log_odds: &[f32]) -> Self {
        let mut grid = Grid { values: vec![0.0; sentence.mean.values.len()], columns: sentence.mean.columns };
        for (&[i, j], &log_odds) in features.links.iter().zip(log_odds) {
            grid.values[i as usize * grid.columns + j as usize] = sigmoid(log_odds);
        }
        let first = FirstStage { linked: sums(&grid), bests: bests(&grid), grid };
        let (mut list, all_refined) = (Self::default(), &sentence.inspection.refined);
        let width = features.values.len() / features.links.len().max(1);
        for (index, &link) in features.links.iter().enumerate() {
            let found = all_refined.binary_search_by_key(&link, |&(link, _)| link);
            let refined = found.map_or(0.0, |at| all_refined[at].1);
            let own = first.grid.at(link);
            if own.min(refined) > SETTLED {
                list.settled.push((link, own));
            } else if own.max(refined) >= MIN_PROBABILITY {
                list.indexes.push(index);
                list.links.push(link);
                list.rows.extend(of_link(sentence, &first, link, refined));
                (0..2).for_each(|side| list.rows.extend(of_word(sentence, &first, link, side)));
                list.rows.extend(&features.values[index * width..][..width]);
            }
        }
        list
    }

    /// Replaces the first stage's log odds of these links by `rescored`.
    pub fn replace(&self, log_odds: &mut [f32], rescored: &[f32]) {
        self.indexes.iter().zip(rescored).for_each(|(&index, &rescored)| log_odds[index] = rescored);
    }
}

fn of_link(sentence: &Sentence, first: &FirstStage, link: Link, refined: f32) -> [f32; OF_LINK] {
    let near = |by: [i32; 2]| sentence.moved(link, by).map_or(0.0, |link| first.grid.at(link));
    let free = |side: usize| (1.0 - sentence.word(side, link).linked + sentence.mean.at(link)).max(0.0);
    let own = first.grid.at(link);
    let diagonals = [[-1, -1], [1, 1]].map(near);
    [
        (own + refined) / 2.0,
        own,
        refined,
        free(0) * free(1),
        diagonals[0],
        diagonals[1],
        near([-1, 1]),
        near([1, -1]),
    ]
}

fn of_word(sentence: &Sentence, first: &FirstStage, link: Link, side: usize) -> [f32; OF_WORD] {
    let (word, own) = (sentence.word(side, link), first.grid.at(link));
    let beside = |steps: i32| sentence.moved(link, along(side, steps));
    let in_grid = |grid: &Grid| [-1, 1, 2].map(|steps| beside(steps).map_or(0.0, |link| grid.at(link)));
    let linked = |link: Link| first.linked[side][link[side] as usize];
    let ([previous, next, after_next], of_hmms) = (in_grid(&first.grid), in_grid(&sentence.mean));
    let free = (1.0 - word.linked + sentence.mean.at(link)).max(0.0);
    let next_is_free = beside(1).map_or(0.0, |link| 1.0 - sentence.word(side, link).linked);
    [
        linked(link) - own,
        first.bests[side][link[side] as usize].0 - own,
        previous,
        next,
        after_next,
        beside(-1).map_or(-1.0, linked),
        beside(1).map_or(-1.0, linked),
        free,
        free * of_hmms[0],
        free * of_hmms[1].max(of_hmms[2] * next_is_free.max(of_hmms[1])),
        word.facts.breaks[0],
        word.facts.breaks[1],
        beside(2).map_or(-1.0, |link| sentence.word(side, link).facts.occurrences.ln_1p()),
    ]
}
