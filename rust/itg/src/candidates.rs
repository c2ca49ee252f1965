//! The links worth scoring: those that the HMM or an extra feature finds plausible, and their neighbours.

use ssmt_base::Link;

use crate::sentence::{Sentence, along};

const LEAST_POSTERIOR: f32 = 0.02;
/// Conventions differ most on words that lean on a linked neighbour, such as articles.
const LEAST_ANCHOR: f32 = 0.25;
const NEAR: [i32; 2] = [-1, 1];
const FAR: [i32; 3] = [-3, -2, 2];
/// A word this sure of its partner, and not prone to be null, leans on no far one.
const SETTLED: f32 = 0.8;

/// Sorted.
pub fn candidates(sentence: &Sentence) -> Vec<Link> {
    let (inspection, columns) = (&sentence.inspection, sentence.mean.columns);
    let (mut links, mut anchors) = (Vec::new(), Vec::new());
    let cells = sentence.mean.values.iter().zip(&inspection.alone[0].values).zip(&inspection.alone[1].values);
    for (cell, ((&mean, &one), &other)) in cells.enumerate() {
        if (2.0 * mean).max(one).max(other) > LEAST_POSTERIOR {
            let link = [(cell / columns) as u32, (cell % columns) as u32];
            if mean > LEAST_ANCHOR { &mut anchors } else { &mut links }.push(link);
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
            let may_lean = |link: &Link| {
                sentence.word(side, *link).best < SETTLED || sentence.word(side, *link).facts.null > 1.0
            };
            links.extend(
                NEAR.into_iter().filter_map(moved).chain(FAR.into_iter().filter_map(moved).filter(may_lean)),
            );
        }
    }
    links.append(&mut anchors);
    links.sort_unstable();
    links.dedup();
    links
}
