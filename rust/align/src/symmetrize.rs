//! One set of links from those of two directions (Och and Ney 2003; Koehn and others 2005).

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use ssmt_base::Link;
use strum::VariantNames;

/// The variants are named as in `atools`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Heuristic {
    Intersect,
    Union,
    GrowDiag,
    GrowDiagFinal,
    GrowDiagFinalAnd,
}

/// The alignment being grown. It uses sets, not grids, since links from other tools may hold any position.
#[derive(Default)]
struct Growing {
    links: FxHashSet<Link>,
    linked: [FxHashSet<u32>; 2],
}

impl Growing {
    fn add(&mut self, link: Link) {
        self.links.insert(link);
        self.linked[0].insert(link[0]);
        self.linked[1].insert(link[1]);
    }

    fn unlinked_words(&self, link: Link) -> usize {
        (0..2).filter(|&side| !self.linked[side].contains(&link[side])).count()
    }

    /// Sweeps the candidates in order until none that touches a link has an unlinked word. Only the
    /// neighbours of a new link are looked at again, so a long chain does not cost a sweep for each link.
    fn grow(&mut self, candidates: &BTreeSet<Link>) {
        let (mut sweep, mut next_sweep) = (candidates.clone(), BTreeSet::new());
        while let Some(link) = sweep.pop_first() {
            if self.unlinked_words(link) > 0 && neighbours(link).any(|near| self.links.contains(&near)) {
                self.add(link);
                for near in neighbours(link).filter(|near| candidates.contains(near)) {
                    if near > link { &mut sweep } else { &mut next_sweep }.insert(near);
                }
            }
            if sweep.is_empty() {
                std::mem::swap(&mut sweep, &mut next_sweep);
            }
        }
    }
}

fn neighbours([i, j]: Link) -> impl Iterator<Item = Link> {
    let around = |position: u32| position.saturating_sub(1)..=position.saturating_add(1);
    around(i).flat_map(move |i| around(j).map(move |j| [i, j])).filter(move |&near| near != [i, j])
}

/// The result is sorted. The order of the arguments matters only to the final step.
pub fn symmetrize(first: &[Link], second: &[Link], heuristic: Heuristic) -> Vec<Link> {
    let [first, second] = [first, second].map(|links| links.iter().copied().collect::<BTreeSet<_>>());
    let unlinked_words_needed = match heuristic {
        Heuristic::Intersect => return first.intersection(&second).copied().collect(),
        Heuristic::Union => return first.union(&second).copied().collect(),
        Heuristic::GrowDiag => None,
        Heuristic::GrowDiagFinal => Some(1),
        Heuristic::GrowDiagFinalAnd => Some(2),
    };
    let mut growing = Growing::default();
    first.intersection(&second).for_each(|&link| growing.add(link));
    growing.grow(&(&first ^ &second));
    if let Some(needed) = unlinked_words_needed {
        for &link in first.iter().chain(&second) {
            if growing.unlinked_words(link) >= needed {
                growing.add(link);
            }
        }
    }
    let mut links: Vec<_> = growing.links.into_iter().collect();
    links.sort_unstable();
    links
}
