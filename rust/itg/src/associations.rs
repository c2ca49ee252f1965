//! What unlabelled pairs teach: which kinds of word the supervised model links with which.
//!
//! A few labelled pairs cannot show that adjectives go with adjectives, or a preposition with a case ending.
//! The model's own links on a thousand pairs can, and they follow the labels' conventions. As in the joint
//! aligner, each count is discounted by what one occurrence contributed, so that no link confirms itself.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::{Link, ModelFile, ModelWriter, Progress, Result};

use crate::sentence::Word;
use crate::spelling::MOST_TRIGRAMS;
use crate::word_kinds::{Clusters, KINDS, Kind};

const VERSION: u32 = 1;
/// The kinds whose links are counted. Two different kinds are counted both ways round, and give the sum.
const TABLES: [[Kind; 2]; 13] = [
    [Kind::Word, Kind::Word],
    [Kind::Stem, Kind::Stem],
    [Kind::Suffix, Kind::Suffix],
    [Kind::Shape, Kind::Shape],
    [Kind::Cluster, Kind::Cluster],
    [Kind::PreviousCluster, Kind::PreviousCluster],
    [Kind::NextCluster, Kind::NextCluster],
    [Kind::Cluster, Kind::PreviousCluster],
    [Kind::Cluster, Kind::Stem],
    [Kind::Cluster, Kind::Ending],
    [Kind::Suffix, Kind::FunctionWord],
    [Kind::Suffix, Kind::PreviousFunctionWord],
    [Kind::Suffix, Kind::PreviousSuffix],
];
/// Each table gives a link two features, and so do the letter trigrams.
pub const WIDTH: usize = 2 * TABLES.len() + 2;
/// Letter trigrams are compared only if a word occurs fewer times than this, and so has few counts of its own.
const RARE: f32 = 20.0;
/// A pair of groups with fewer links than this, after discounting, is not worth storing.
const MIN_LINKS: f32 = 0.02;

/// A table, with a source group and a target group. A group's total has `ANY` on the other side.
type Key = u64;
const ANY: u32 = u32::MAX - 2;
const TRIGRAMS: u32 = (KINDS * KINDS) as u32;
const TOTAL: Key = packed(0, ANY, ANY);

/// A group keeps its low 28 bits, which tell apart all ids and nearly all hashes.
const fn packed(table: u32, source: u32, target: u32) -> Key {
    const GROUP: u32 = (1 << 28) - 1;
    (table as u64) << 56 | ((source & GROUP) as u64) << 28 | (target & GROUP) as u64
}

fn key(kinds: [Kind; 2], groups: [&[u32; KINDS]; 2]) -> Key {
    let [source, target] = kinds.map(|kind| kind as usize);
    packed((source * KINDS + target) as u32, groups[0][source], groups[1][target])
}

fn total_key(table: u32, side: usize, group: u32) -> Key {
    if side == 0 { packed(table, group, ANY) } else { packed(table, ANY, group) }
}

fn both_ways([one, other]: [Kind; 2]) -> impl Iterator<Item = [Kind; 2]> {
    [[one, other], [other, one]].into_iter().take(if one == other { 1 } else { 2 })
}

fn has_rare_word(words: [&Word; 2]) -> bool {
    words.iter().any(|word| word.facts.occurrences < RARE)
}

/// A pair's words, and its plausible links with the probabilities that a model gives them.
pub struct Linked {
    pub words: [Vec<Word>; 2],
    pub links: Vec<(Link, f32)>,
}

/// The expected number of links, and the number of plausible ones, both less one occurrence.
type Counts = [f32; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record(Key, Counts);

pub struct Associations {
    clusters: [Clusters; 2],
    counts: FxHashMap<Key, Counts>,
}

/// Sums the links that `visit` reports with their probabilities, and discounts the sums.
fn counted(visit: impl FnOnce(&mut dyn FnMut(Key, f32))) -> Vec<(Key, Counts)> {
    let mut sums: FxHashMap<Key, [f64; 3]> = FxHashMap::default();
    visit(&mut |key, probability| {
        let (sums, probability) = (sums.entry(key).or_default(), f64::from(probability));
        *sums = [sums[0] + probability, sums[1] + probability * probability, sums[2] + 1.0];
    });
    let discounted = sums.into_iter().map(|(key, [links, squares, plausible])| {
        (key, [(links - squares / links.max(1e-9)) as f32, plausible as f32 - 1.0])
    });
    discounted.filter(|(_, [links, plausible])| *links > MIN_LINKS || *plausible > 1.0).collect()
}

impl Associations {
    pub fn learn(pairs: &[Linked], progress: &Progress) -> Result<Self> {
        let learn = |side: usize| Clusters::learn(pairs.iter().map(|pair| &pair.words[side][..]), progress);
        let (source, target) = rayon::join(|| learn(0), || learn(1));
        let clusters = [source?, target?];
        let groups: Vec<_> = pairs
            .par_iter()
            .map(|pair| [0, 1].map(|side| clusters[side].groups(&pair.words[side])))
            .collect();
        let links = || {
            pairs.iter().zip(&groups).flat_map(|(pair, groups)| {
                pair.links.iter().map(move |&([i, j], probability)| {
                    let (i, j) = (i as usize, j as usize);
                    ([&pair.words[0][i], &pair.words[1][j]], [&groups[0][i], &groups[1][j]], probability)
                })
            })
        };
        let tables: Vec<_> = TABLES.into_iter().flat_map(both_ways).collect();
        let of_table = |kinds| {
            counted(|add| links().for_each(|(_, groups, probability)| add(key(kinds, groups), probability)))
        };
        let totals = counted(|add| {
            for (words, groups, probability) in links() {
                add(TOTAL, probability);
                for side in 0..2 {
                    (0..)
                        .zip(groups[side])
                        .for_each(|(kind, &group)| add(total_key(kind, side, group), probability));
                    for &trigram in words[side].spelling.trigrams() {
                        add(total_key(TRIGRAMS, side, trigram), probability);
                    }
                }
            }
        });
        let of_trigrams = || {
            counted(|add| {
                for (words, _, probability) in links().filter(|link| link.2 > 0.1 && has_rare_word(link.0)) {
                    for &source in words[0].spelling.trigrams() {
                        words[1]
                            .spelling
                            .trigrams()
                            .iter()
                            .for_each(|&target| add(packed(TRIGRAMS, source, target), probability));
                    }
                }
            })
        };
        let (tables, trigrams) =
            rayon::join(|| tables.into_par_iter().map(of_table).collect::<Vec<_>>(), of_trigrams);
        progress.check()?;
        Ok(Self { clusters, counts: tables.into_iter().chain([totals, trigrams]).flatten().collect() })
    }

    #[inline]
    fn get(&self, key: Key) -> Counts {
        self.counts.get(&key).copied().unwrap_or_default()
    }

    /// A function that gives the features of a link between two of these words.
    pub fn features<'a>(&'a self, words: &'a [Vec<Word>; 2]) -> impl Fn(Link) -> [f32; WIDTH] + 'a {
        let groups = [0, 1].map(|side| self.clusters[side].groups(&words[side]));
        let totals: [Vec<[f32; KINDS]>; 2] = [0, 1].map(|side| {
            let total = |kind: usize, group| self.get(total_key(kind as u32, side, group))[0];
            groups[side].iter().map(|groups| std::array::from_fn(|kind| total(kind, groups[kind]))).collect()
        });
        let all_links = self.get(TOTAL)[0].max(1.0);
        move |link| {
            let [i, j] = link.map(|at| at as usize);
            let mut features = [0.0; WIDTH];
            for (table, features) in TABLES.into_iter().zip(features.chunks_mut(2)) {
                // These are the ratio of the links to those that chance would give, and their odds.
                let (mut ratio, mut odds) = (1.0, 1.0);
                for kinds in both_ways(table) {
                    let [links, plausible] = self.get(key(kinds, [&groups[0][i], &groups[1][j]]));
                    let by_chance =
                        totals[0][i][kinds[0] as usize] * totals[1][j][kinds[1] as usize] / all_links;
                    ratio *= (links + 1.0) / (by_chance + 1.0);
                    odds *= (links + 0.5) / ((plausible - links).max(0.0) + 0.5);
                }
                features.copy_from_slice(&[f32::ln(ratio), f32::ln(odds)]);
            }
            if has_rare_word([&words[0][i], &words[1][j]]) {
                features[2 * TABLES.len()..].copy_from_slice(&self.of_trigrams([&words[0][i], &words[1][j]]));
            }
            features
        }
    }

    /// The largest and the mean Dice coefficient of a trigram of one word with a trigram of the other.
    fn of_trigrams(&self, words: [&Word; 2]) -> [f32; 2] {
        let [sources, targets] = words.map(|word| word.spelling.trigrams());
        let totals = [(0, sources), (1, targets)].map(|(side, trigrams)| -> [f32; MOST_TRIGRAMS] {
            let total = |&trigram: &u32| self.get(total_key(TRIGRAMS, side, trigram))[0];
            std::array::from_fn(|at| trigrams.get(at).map_or(0.0, total))
        });
        let (mut largest, mut sum) = (0.0_f32, 0.0);
        for (&source, source_total) in sources.iter().zip(totals[0]) {
            for (&target, target_total) in targets.iter().zip(totals[1]) {
                let [links, _] = self.get(packed(TRIGRAMS, source, target));
                let dice = 2.0 * links / (source_total + target_total + 2.0);
                (largest, sum) = (largest.max(dice), sum + dice);
            }
        }
        [largest, sum / (sources.len() * targets.len()) as f32]
    }

    pub fn write(&self, name: &str, writer: &mut ModelWriter) {
        let mut records: Vec<_> = self.counts.iter().map(|(&key, &counts)| Record(key, counts)).collect();
        records.sort_unstable_by_key(|record| record.0);
        writer.owned_array(name, VERSION, &records);
        for (side, clusters) in self.clusters.iter().enumerate() {
            writer.owned_array(&format!("{name}.clusters.{side}"), VERSION, &clusters.records());
        }
    }

    pub fn read(name: &str, file: &ModelFile) -> Result<Self> {
        let clusters = |side| file.array(&format!("{name}.clusters.{side}"), VERSION);
        let counts = file.array(name, VERSION)?.iter().map(|&Record(key, counts)| (key, counts)).collect();
        Ok(Self {
            clusters: [clusters(0)?, clusters(1)?].map(|records| Clusters::from_records(&records)),
            counts,
        })
    }
}
