//! Training the second stage: on the labelled pairs, and then again with what its links on others teach.

use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Result};
use ssmt_boost::sigmoid;

use crate::associations::{Associations, Linked};
use crate::folds::Folds;
use crate::model::Parser;
use crate::rescoring::Rescorer;
use crate::sentence::{Reader, Word};
use crate::shortlist::Shortlist;

fn linked(list: &Shortlist, words: &[Vec<Word>; 2], log_odds: &[f32]) -> Linked {
    let rescored = list.links.iter().copied().zip(log_odds.iter().copied().map(sigmoid));
    Linked { words: words.clone(), links: rescored.chain(list.settled.iter().copied()).collect() }
}

/// A rescorer that has learned from the `unlabelled` pairs too, if there are any, and the held-out log odds
/// of the `labelled` pairs' links. `parser` has the first stage.
pub fn train(
    parser: &Parser,
    labelled: &[(Shortlist, [Vec<Word>; 2])],
    unlabelled: Option<&Reader>,
    folds: &Folds,
    progress: &Progress,
) -> Result<(Rescorer, Vec<Vec<f32>>)> {
    let first_width = parser.layout.scales.len();
    let (teacher, held_out) = Rescorer::fit(labelled, (first_width, None), folds, progress)?;
    let Some(unlabelled) = unlabelled else { return Ok((teacher, held_out)) };
    // A labelled pair counts once, with its held-out links. The teacher's own would give its gold links away,
    // and the associations would then seem more reliable than they are.
    let ids = |words: &[Vec<Word>; 2]| {
        words.each_ref().map(|words| words.iter().map(|word| word.facts.id).collect::<Vec<_>>())
    };
    let known: FxHashSet<_> = labelled.iter().map(|(_, words)| ids(words)).collect();
    let others = unlabelled.map(progress, |_, sentence| {
        (!known.contains(&ids(&sentence.words))).then(|| {
            let (features, log_odds) = parser.first_stage(sentence);
            let list = Shortlist::new(sentence, &features, &log_odds);
            linked(&list, &sentence.words, &teacher.log_odds(&list, &sentence.words))
        })
    })?;
    let own = labelled.iter().zip(&held_out).map(|((list, words), log_odds)| linked(list, words, log_odds));
    let pairs: Vec<_> = own.chain(others.into_iter().flatten().flatten()).collect();
    Rescorer::fit(labelled, (first_width, Some(Associations::learn(&pairs, progress)?)), folds, progress)
}
