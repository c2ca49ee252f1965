//! How the gold alignments link each word, as smoothed rates. These capture the annotator's conventions.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use ssmt_align::WordFacts;
use ssmt_base::{Link, UNKNOWN};

use crate::training::Gold;

/// A word may be unlinked, share a link with a following or the previous word, or have several links.
pub const PATTERNS: [&str; 4] = ["unlinked", "shares_with_next", "shares_with_previous", "has_several"];
/// A rate backs off with this many pseudo-counts. They are few, since labelled pairs are few and reliable.
const SMOOTHING: f32 = 2.0;

#[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Key([u32; 3]);

impl Key {
    /// The keys of all words of the side, of the words with this ending, and of this word.
    fn of_word(side: usize, word: &WordFacts) -> [Self; 3] {
        let side = side as u32;
        [Self([0, side, 0]), Self([1, side, word.ending]), Self([2, side, word.id])]
    }

    fn of_pair([source, target]: [&WordFacts; 2]) -> Self {
        Self([3, source.id, target.id])
    }
}

/// The number of occurrences, then how many showed each pattern. A word pair's one pattern is being linked.
type Counts = [f32; PATTERNS.len() + 1];
pub type Rates = [f32; PATTERNS.len()];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Record(Key, Counts);

#[derive(Default)]
pub struct GoldRates(FxHashMap<Key, Counts>);

impl GoldRates {
    fn count(&mut self, key: Key, patterns: [f32; PATTERNS.len()]) {
        if !key.0.contains(&UNKNOWN) {
            let counts = self.0.entry(key).or_default();
            counts.iter_mut().zip([1.0].iter().chain(&patterns)).for_each(|(count, seen)| *count += seen);
        }
    }

    pub fn observe(&mut self, words: &[Vec<WordFacts>; 2], candidates: &[Link], gold: &Gold) {
        for (side, words) in words.iter().enumerate() {
            let mut partners = vec![Vec::new(); words.len()];
            gold.possible.iter().for_each(|link| partners[link[side] as usize].push(link[1 - side]));
            for (at, word) in words.iter().enumerate() {
                let shares = |steps: isize| {
                    let other = partners.get(at.wrapping_add_signed(steps));
                    other.is_some_and(|other| partners[at].iter().any(|partner| other.contains(partner)))
                };
                let patterns =
                    [partners[at].is_empty(), shares(1) || shares(2), shares(-1), partners[at].len() > 1];
                Key::of_word(side, word).into_iter().for_each(|key| self.count(key, patterns.map(f32::from)));
            }
        }
        for &link in candidates {
            let pair = [0, 1].map(|side| &words[side][link[side] as usize]);
            self.count(Key::of_pair(pair), [gold.credit(link), 0.0, 0.0, 0.0]);
        }
    }

    /// Each pattern's rate for the word, backing off to that of its ending and then to that of all words.
    pub fn of_word(&self, side: usize, word: &WordFacts) -> Rates {
        let known = Key::of_word(side, word).into_iter().filter_map(|key| self.0.get(&key));
        known.fold([0.1; PATTERNS.len()], |prior, counts| {
            std::array::from_fn(|at| (counts[at + 1] + SMOOTHING * prior[at]) / (counts[0] + SMOOTHING))
        })
    }

    /// How often the two words were linked when they were a candidate, and how often they were not.
    pub fn of_pair(&self, words: [&WordFacts; 2]) -> [f32; 2] {
        self.0.get(&Key::of_pair(words)).map_or([0.0; 2], |counts| [counts[1], counts[0] - counts[1]])
    }

    pub fn records(&self) -> Vec<Record> {
        let mut records: Vec<_> = self.0.iter().map(|(&key, &counts)| Record(key, counts)).collect();
        records.sort_unstable_by_key(|record| record.0);
        records
    }

    pub fn from_records(records: &[Record]) -> Self {
        Self(records.iter().map(|&Record(key, counts)| (key, counts)).collect())
    }
}
