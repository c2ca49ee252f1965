//! The links credit scoring: those that the HMM or an extra feature finds plausible, and their neighbours.

use ssmt_base::Link;

use crate::sentence::{Sentence, along};

/// A link is a candidate if either direction gives it this posterior. It is low, so few right links are lost.
const MIN_POSTERIOR: f32 = 0.02;
/// A link with this mean posterior is an anchor, and the links beside it are candidates too: annotators often
/// attach a word, such as an article, to the translation of its neighbour.
const MIN_ANCHOR: f32 = 0.25;
// Links this many words from an anchor are candidates: the near ones always, the far ones for unsure words.
const NEAR: [i32; 2] = [-1, 1];
const FAR: [i32; 3] = [-3, -2, 2];
/// A word is unsure if its best link's posterior is below this, or if it is unlinked more often than most.
const SURE_POSTERIOR: f32 = 0.8;

/// The candidate links of a pair, sorted.
pub fn candidates(sentence: &Sentence) -> Vec<Link> {
    let (inspection, columns) = (&sentence.inspection, sentence.mean.columns);
    let (mut links, mut anchors) = (Vec::new(), Vec::new());
    let cells = sentence.mean.values.iter().zip(&inspection.alone[0].values).zip(&inspection.alone[1].values);
    for (cell, ((&mean, &one), &other)) in cells.enumerate() {
        if (2.0 * mean).max(one).max(other) > MIN_POSTERIOR {
            let link = [(cell / columns) as u32, (cell % columns) as u32];
            if mean > MIN_ANCHOR { &mut anchors } else { &mut links }.push(link);
        }
    }
    for [rows, columns] in &sentence.extra_bests {
        for (i, &(_, j)) in (0..).zip(rows) {
            if columns[j as usize].1 == i { &mut anchors } else { &mut links }.push([i, j]);
        }
        links.extend((0..).zip(columns).map(|(j, &(_, i))| [i, j]));
    }
    anchors.sort_unstable();
    anchors.dedup();
    for &anchor in &anchors {
        for side in 0..2 {
            let moved = |steps: i32| sentence.moved(anchor, along(side, steps));
            let is_unsure = |link: &Link| {
                let word = sentence.word(side, *link);
                word.best < SURE_POSTERIOR || word.facts.null > 1.0
            };
            links.extend(NEAR.into_iter().filter_map(moved));
            links.extend(FAR.into_iter().filter_map(moved).filter(is_unsure));
        }
    }
    links.append(&mut anchors);
    links.sort_unstable();
    links.dedup();
    links
}
