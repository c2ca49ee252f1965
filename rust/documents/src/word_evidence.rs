//! What the words of a bead say of it: an IBM model 2 in each direction, over stems.
//!
//! The possible links of two sentences are found once, and shared by all the beads that hold both.

use std::ops::Range;

use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::bead::Bead;
use crate::documents::Documents;
use crate::lexicon::{Lexicon, NO_PAIR, PRIOR_OCCURRENCES, TRANSLATED_SHARE};

/// A count above this is hardly changed by one pair, which is then not looked up.
const LARGE_COUNT: f32 = 30.0;
const LEAST_COUNT: f32 = 0.01;
/// A count of this size is halved. Two wrong pairs can support each other, and so invent a translation.
const DISTRUSTED_COUNT: f32 = 1.5;
/// The mean weight of a pair, which is left out of its stems' occurrences.
const PAIR_WEIGHT: f32 = 0.8;
/// In a bead of this many tokens a side, most links lie within this share of its length from the diagonal.
const USUAL_TOKENS: f32 = 25.0;
const USUAL_REACH: f32 = 0.4;
/// That share shrinks with the product of the two lengths, to this power.
const REACH_POWER: f32 = 0.15;
const DISTANT_WEIGHT: f32 = 0.3;
const END: u32 = u32::MAX;

/// Two tokens that may translate each other.
#[derive(Clone, Copy)]
struct Link {
    /// The tokens' places in their sentences.
    places: [u32; 2],
    /// By side, how much likelier than by chance that token makes the other.
    ratios: [f32; 2],
}

/// A token of the source sentence that may give some target stem.
#[derive(Clone, Copy)]
struct Expectation {
    place: u32,
    target: WordId,
    count: f32,
    /// The next with the same target stem, or `END`.
    next: u32,
}

pub struct WordEvidence<'a> {
    documents: &'a Documents,
    lexicon: &'a Lexicon,
    /// By target stem, the first of the current source sentence's `expectations`, or `END`.
    first: Vec<u32>,
    expectations: Vec<Expectation>,
    links: Vec<Link>,
    /// By source and target sentence.
    links_of: FxHashMap<[usize; 2], Range<usize>>,
    sums: [Vec<f32>; 2],
}

impl<'a> WordEvidence<'a> {
    pub fn new(documents: &'a Documents, lexicon: &'a Lexicon) -> Self {
        let first = vec![END; documents.stems.len()];
        let (expectations, links, links_of, sums) = Default::default();
        Self { documents, lexicon, first, expectations, links, links_of, sums }
    }

    /// The log likelihood ratio of each bead. Beads that share sentences should come together.
    pub fn of_beads(&mut self, beads: &[Bead]) -> Vec<f32> {
        let mut pairs: Vec<_> = beads.iter().flat_map(Bead::pairs).collect();
        pairs.sort_unstable();
        pairs.dedup();
        self.compare(&pairs);
        beads.iter().map(|bead| self.of(bead)).collect()
    }

    /// Forgets the links found so far, and finds those of these pairs of sentences, which are sorted.
    fn compare(&mut self, pairs: &[[usize; 2]]) {
        self.links.clear();
        self.links_of.clear();
        for row in pairs.chunk_by(|a, b| a[0] == b[0]) {
            self.expect_from(row[0][0]);
            for &pair in row {
                let start = self.links.len();
                self.find_links(pair);
                self.links_of.insert(pair, start..self.links.len());
            }
        }
    }

    fn expect_from(&mut self, source: usize) {
        self.expectations.drain(..).for_each(|old| self.first[old.target as usize] = END);
        for (place, &stem) in self.documents.sides[0].stems[source].iter().enumerate() {
            for &(target, count) in &self.lexicon.translations[stem as usize] {
                let next =
                    std::mem::replace(&mut self.first[target as usize], self.expectations.len() as u32);
                self.expectations.push(Expectation { place: place as u32, target, count, next });
            }
        }
    }

    fn find_links(&mut self, sentences: [usize; 2]) {
        let lexicon = self.lexicon;
        let [sources, targets] = [0, 1].map(|side| &self.documents.sides[side].stems[sentences[side]]);
        let pairs = [0, 1].map(|side| lexicon.pair_of[side][sentences[side]]);
        let left_out = &pairs[..if pairs[0] == pairs[1] { 1 } else { 2 }];
        for (place, &target) in targets.iter().enumerate() {
            let mut at = self.first[target as usize];
            while let Some(expected) = self.expectations.get(at as usize) {
                at = expected.next;
                let (stems, mut count) = ([sources[expected.place as usize], target], expected.count);
                if count < LARGE_COUNT {
                    count -= left_out.iter().map(|&pair| lexicon.count_in(pair, stems)).sum::<f32>();
                }
                if count > LEAST_COUNT {
                    if stems[0] != stems[1] {
                        count *= count / (count + DISTRUSTED_COUNT);
                    }
                    let facts = [0, 1].map(|side| lexicon.stems[side][stems[side] as usize]);
                    let ratio = |side: usize| {
                        let own = if pairs[side] == NO_PAIR { 0.0 } else { PAIR_WEIGHT };
                        let occurrences = (facts[side].occurrences - own).max(PRIOR_OCCURRENCES);
                        TRANSLATED_SHARE * count / occurrences * facts[1 - side].rarity
                    };
                    self.links
                        .push(Link { places: [expected.place, place as u32], ratios: [ratio(0), ratio(1)] });
                }
            }
        }
    }

    /// Each pair of the bead's sentences must have been compared.
    fn of(&mut self, bead: &Bead) -> f32 {
        let sides = &self.documents.sides;
        let tokens = [0, 1].map(|side| sides[side].tokens(&bead.0[side]));
        let steps = tokens.each_ref().map(|tokens| 1.0 / tokens.len().max(1) as f32);
        for (sums, tokens) in self.sums.iter_mut().zip(&tokens) {
            sums.clear();
            sums.resize(tokens.len(), 0.0);
        }
        // The weights of a link's places form a triangle around the diagonal, above a floor, and average one.
        let reach = (USUAL_REACH * (USUAL_TOKENS.powi(2) * steps[0] * steps[1]).powf(REACH_POWER)).min(1.0);
        let (peak, slope) = ((1.0 - DISTANT_WEIGHT) / (reach * (1.0 - reach / 3.0)), 1.0 / reach);
        for source in bead.0[0].clone() {
            for target in bead.0[1].clone() {
                let before = [(0, source), (1, target)]
                    .map(|(side, sentence)| sides[side].stems.offsets()[sentence] - tokens[side].start);
                for link in &self.links[self.links_of[&[source, target]].clone()] {
                    let [i, j] = [0, 1].map(|side| before[side] + link.places[side] as usize);
                    let distance = ((i as f32 + 0.5) * steps[0] - (j as f32 + 0.5) * steps[1]).abs();
                    let nearness = DISTANT_WEIGHT + peak * (1.0 - distance * slope).max(0.0);
                    self.sums[0][i] += nearness * link.ratios[0];
                    self.sums[1][j] += nearness * link.ratios[1];
                }
            }
        }
        let of_side = |side: usize| {
            let stems = sides[side].stems_of(&bead.0[side]);
            let ratio = |(&stem, sum): (&WordId, &f32)| {
                f64::from(self.lexicon.stems[side][stem as usize].unexplained + sum * steps[1 - side])
            };
            // Logs are dear, and a product of this many ratios cannot overflow.
            let runs = stems.chunks(32).zip(self.sums[side].chunks(32));
            runs.map(|(stems, sums)| stems.iter().zip(sums).map(ratio).product::<f64>().ln()).sum::<f64>()
        };
        0.5 * (of_side(0) + of_side(1)) as f32
    }
}
