//! Grows a group from one frequent word. Each side in turn gets the markers that predict the other side's core markers.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::candidates::Candidates;
use crate::noisy_or::{Fit, fit};

/// Each fit can add the synonyms of the last one's markers. Further ones drift to unrelated words.
const MOST_FITS: usize = 6;
/// A marker joins the core if it has this share of the strength of the first marker, which explains the most. The limit
/// is relative because all markers are weak while the other side's core is only one of several synonyms.
const CORE: f32 = 0.4;
const WEAKEST_CORE: f32 = 0.24;
/// A sentence of this strength counts as marked.
pub const MARKED: f32 = 0.4;
/// A group is given up if it agrees less after three fits.
const LEAST_FIRST_AGREEMENT: f32 = 0.35;
/// Growing stops once the agreement falls by this much.
const TOLERANCE: f32 = 0.02;
/// Each marker is taken to fit this many sentences by chance, which matters in a small corpus.
const FITTED_BY_CHANCE: f32 = 0.5;
/// Sentences whose lengths are below this fall into one class of length.
const SHORT: usize = 4;
/// Each class of length is taken to have this many more unmarked pairs, or nothing in a tiny corpus could beat chance.
const UNMARKED_PRIOR: f32 = 20.0;

pub struct Grown {
    pub fits: [Rc<Fit>; 2],
    /// The sentence pairs that are marked on both sides.
    pub marked: Vec<usize>,
    /// Cohen's kappa between the two sides' marked sentences.
    pub agreement: f32,
}

pub struct Grower<'a> {
    sides: &'a [Candidates; 2],
    /// By side and the other side's core. Many seeds lead to the same cores.
    fits: FxHashMap<(usize, Vec<u32>), Rc<Fit>>,
}

impl<'a> Grower<'a> {
    pub fn new(sides: &'a [Candidates; 2]) -> Self {
        Self { sides, fits: FxHashMap::default() }
    }

    /// `seed` is a candidate of the side `first`. Gives nothing if the seed does not end as a marker.
    pub fn grow(&mut self, (first, seed): (usize, u32)) -> Option<Grown> {
        let (mut cores, mut fits) = <([Vec<u32>; 2], [Rc<Fit>; 2])>::default();
        cores[first].push(seed);
        let mut best: Option<Grown> = None;
        for step in 1..=MOST_FITS {
            let (side, other) = ((first + step) % 2, (first + step + 1) % 2);
            let new = || Rc::new(fit(&self.sides[side], &self.sides[other].contain(&cores[other])));
            fits[side] = self.fits.entry((side, cores[other].clone())).or_insert_with(new).clone();
            let Some(&(_, strength)) = fits[side].markers.first() else { break };
            // The seed may be weak until the other side has its synonyms.
            let is_core = |marker: &&(u32, f32)| {
                marker.1 >= WEAKEST_CORE.max(CORE * strength) || (side, marker.0) == (first, seed)
            };
            let mut core: Vec<_> = fits[side].markers.iter().filter(is_core).map(|marker| marker.0).collect();
            core.sort_unstable();
            let is_last = core == cores[side] || core.is_empty();
            if step > 2 || is_last {
                let has_seed = fits[first]
                    .markers
                    .iter()
                    .any(|&(marker, strength)| marker == seed && strength >= MARKED);
                let least = best.as_ref().map_or(LEAST_FIRST_AGREEMENT, |best| best.agreement - TOLERANCE);
                match has_seed.then(|| Grown::new(&self.sides[0], fits.clone())) {
                    Some(grown) if grown.agreement >= least => best = Some(grown),
                    _ => break,
                }
            }
            if is_last {
                break;
            }
            cores[side] = core;
        }
        best
    }
}

impl Grown {
    fn new(source: &Candidates, fits: [Rc<Fit>; 2]) -> Self {
        // Long sentences have more of every word, so the chance of agreeing is taken for each doubling of the length.
        let mut by_length = [[0.0f32; 3]; usize::BITS as usize];
        let mut marked = Vec::new();
        for at in 0..fits[0].strengths.len() {
            let is_marked = fits.each_ref().map(|fit| fit.strengths[at] >= MARKED);
            let counts = &mut by_length[(source.length(at) + SHORT).ilog2() as usize];
            *counts =
                [counts[0] + f32::from(is_marked[0]), counts[1] + f32::from(is_marked[1]), counts[2] + 1.0];
            marked.extend((is_marked == [true; 2]).then_some(at));
        }
        let by_chance: f32 =
            by_length.iter().map(|[source, target, all]| source * target / (all + UNMARKED_PRIOR)).sum();
        let mean: f32 = by_length.iter().map(|[source, target, _]| (source + target) / 2.0).sum();
        let overfitted = FITTED_BY_CHANCE * (fits[0].distinct + fits[1].distinct) as f32;
        Self {
            agreement: (marked.len() as f32 - by_chance - overfitted) / (mean - by_chance).max(1.0),
            marked,
            fits,
        }
    }
}
