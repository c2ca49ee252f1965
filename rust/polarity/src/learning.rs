//! Grows groups of markers from frequent words, and keeps those that the word links serve worst.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use ssmt_base::{Progress, Result, WordId};

use crate::candidates::{Candidates, FEWEST_SENTENCES};
use crate::details::add_details;
use crate::group::MarkerGroup;
use crate::growing::{Grower, Grown, MARKED};
use crate::sample::{LinkedPair, sample};

/// The most seeds of one side. Negation was among the 50 most frequent words in every language that was tried.
const MOST_SEEDS: usize = 60;
/// A rarer word is no seed.
const LEAST_SHARE: f32 = 0.015;
/// A seed or a group in a larger share of the sentences is an article or the like, unless the corpus is tiny.
const LARGEST_SHARE: f32 = 0.42;
const ALWAYS_FEW: usize = 10;
/// Negation has a kappa of 0.8 or more in a faithful translation, and of 0.55 in a free one.
const LEAST_AGREEMENT: f32 = 0.55;
/// The strong markers of a group that agrees this well are not grown again.
const SETTLED: f32 = 0.75;
const STRONG: f32 = 0.6;
/// Phrases keep the markers of a group by themselves if a smaller share of its pairs is badly linked.
const LEAST_BADLY_LINKED: f32 = 0.15;
/// The links of this many pairs are enough to tell that share.
const PAIRS_READ: usize = 200;
/// Two groups are the same if they share this much of the pairs that they mark.
const SAME: f32 = 0.75;
/// Each group costs some second searches.
const MOST_GROUPS: usize = 8;

/// `spell` gives a word of the source side, 0, or of the target side, 1, in lower case and without marks of spacing.
/// The groups come in the order of their need to be checked.
pub fn learn(
    pairs: &[LinkedPair],
    spell: impl Fn(usize, WordId) -> String + Sync,
    progress: &Progress,
) -> Result<Vec<MarkerGroup>> {
    let pairs = sample(pairs);
    let sides = <[_; 2]>::from(rayon::join(
        || Candidates::new(pairs.iter().map(|pair| pair.0), |word| spell(0, word)),
        || Candidates::new(pairs.iter().map(|pair| pair.1), |word| spell(1, word)),
    ));
    let most = ((LARGEST_SHARE * pairs.len() as f32) as usize).max(ALWAYS_FEW);
    let (mut grower, mut settled, mut found) = (Grower::new(&sides), FxHashSet::default(), Vec::new());
    for seed in seeds(&sides, most) {
        progress.check()?;
        let Some(grown) = (!settled.contains(&seed)).then(|| grower.grow(seed)).flatten() else { continue };
        if grown.agreement <= LEAST_AGREEMENT || grown.marked.len() > most {
            continue;
        }
        for side in (0..2).filter(|_| grown.agreement > SETTLED) {
            let strong = grown.fits[side].markers.iter().filter(|marker| marker.1 >= STRONG);
            settled.extend(strong.map(|marker| (side, marker.0)));
        }
        let [source, target] = [0, 1].map(|side| sides[side].markers(&grown.fits[side].markers));
        let group = MarkerGroup { source, target, ..Default::default() };
        let badly_linked = badly_linked(&group, &grown.marked, &sides, &pairs);
        if badly_linked >= LEAST_BADLY_LINKED {
            let need = grown.marked.len() as f32 * badly_linked * (grown.agreement - LEAST_AGREEMENT);
            found.push((need, group, grown));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<(MarkerGroup, Grown)> = Vec::new();
    for (_, mut group, grown) in found {
        if kept.len() < MOST_GROUPS && !kept.iter().any(|(_, other)| supersedes(other, &grown)) {
            add_details(&mut group, &grown, &sides, &pairs);
            kept.push((group, grown));
        }
    }
    Ok(kept.into_iter().map(|(group, _)| group).collect())
}

/// The side and candidate of the frequent words that are in at most `most` sentences, most frequent first.
fn seeds(sides: &[Candidates; 2], most: usize) -> Vec<(usize, u32)> {
    let fewest = ((LEAST_SHARE * sides[0].in_sentence.len() as f32) as usize).max(FEWEST_SENTENCES);
    let count = |&(side, candidate): &(usize, u32)| sides[side].count(candidate);
    let mut seeds = Vec::new();
    for (side, candidates) in sides.iter().enumerate() {
        let words = (0..candidates.len() as u32).filter(|&candidate| candidates.is_whole(candidate));
        let mut own: Vec<_> =
            words.map(|word| (side, word)).filter(|seed| (fewest..=most).contains(&count(seed))).collect();
        own.sort_by_key(|seed| Reverse(count(seed)));
        seeds.extend(own.into_iter().take(MOST_SEEDS));
    }
    seeds.sort_by_key(|seed| Reverse(count(seed)));
    seeds
}

/// The share of the `marked` pairs in which a marker has no link to a marker of the other side.
fn badly_linked(group: &MarkerGroup, marked: &[usize], sides: &[Candidates; 2], pairs: &[LinkedPair]) -> f32 {
    let is_bad = |&&pair: &&usize| {
        let mut strengths = [
            group.source.strengths(&sides[0].words_of(pair)),
            group.target.strengths(&sides[1].words_of(pair)),
        ];
        for link in pairs[pair].2 {
            let [from, to] = link.map(|end| end as usize);
            if strengths[0][from] > 0.0 && strengths[1][to] > 0.0 {
                (strengths[0][from], strengths[1][to]) = (f32::MIN_POSITIVE, f32::MIN_POSITIVE);
            }
        }
        strengths.iter().flatten().any(|&unlinked| unlinked >= MARKED)
    };
    let read = marked.iter().step_by(marked.len().div_ceil(PAIRS_READ));
    read.clone().filter(is_bad).count() as f32 / read.len() as f32
}

/// Whether `other` marks much the same pairs as `kept`, or is a less reliable group around one of its markers.
fn supersedes(kept: &Grown, other: &Grown) -> bool {
    let shared = other.marked.iter().filter(|pair| kept.marked.binary_search(pair).is_ok()).count();
    let has_first_marker = |side: usize| {
        let is_first = |marker: u32| other.fits[side].markers.first().is_some_and(|first| first.0 == marker);
        kept.fits[side].markers.iter().any(|&(marker, strength)| is_first(marker) && strength >= STRONG)
    };
    shared as f32 > SAME * kept.marked.len().max(other.marked.len()) as f32
        || kept.agreement > other.agreement + 0.05 && (0..2).any(has_first_marker)
}
