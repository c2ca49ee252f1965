//! Back-off for rare and out-of-vocabulary source words: known words that are probably other forms of them.
//!
//! Two words are compared by their shared beginning, the stem, and by the endings in which they differ. The phrase
//! table shows how far pairs of known words with such endings share their translations.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use ssmt_base::{Array, ModelFile, ModelWriter, Progress, Result, Stored, Vocabulary, WordId};
use ssmt_phrase::{EMPTY_HASH, PhraseTable, extend_hash, letter_ngrams};
use ssmt_text::folded;

const VERSION: u32 = 1;
const SHORTEST_STEM: usize = 3;
/// A word is compared with this many words on each side in sorted order.
const NEIGHBOURS: usize = 16;
/// A less probable form is not offered. A lower bar gained 0.1 chrF on dev sets, with many wrong words.
/// The share of cognates in the table is added to it, since a copy is then a good translation too.
const LEAST_PROBABILITY: f32 = 0.3;
/// With a larger share, as between French and English, no form is offered. They gained no BLEU there, and replaced
/// readable copies by wrong words.
const MOST_COGNATES: f32 = 0.25;
/// A word and its translation are cognates if they share this many letter n-grams.
const COGNATE_NGRAMS: usize = 2;
const FORMS_KEPT: usize = 3;
/// About this many words are learned from, which bounds the time.
const MOST_WORDS: usize = 12_000;
/// A word's meaning is read from this many of its translations.
const TRANSLATIONS_READ: usize = 8;
/// Agreement rises from 0 to 1 between these shares of letter n-grams. Unrelated translations often begin alike too.
const AGREEMENTS: [f32; 2] = [0.35, 0.65];
/// A pair of endings that the corpus does not show is likely to be an accident. Each of their letters beyond the first
/// two multiplies its prior by this.
const ACCIDENT_PER_LETTER: f32 = 0.85;
/// The priors count as this many pairs of words: that of a shape, and that of an ending or a pair of endings.
const SHAPE_PRIOR: f32 = 10.0;
const ENDING_PRIOR: f32 = 2.0;
/// The two endings are not independent evidence, so the product of their ratios is raised to this power.
const ENDING_POWER: f32 = 0.6;
const MOST_ENDING_RATIO: f32 = 1.5;
/// No spelling proves that two words mean the same.
const HIGHEST_PROBABILITY: f32 = 0.9;

/// The pairs of known words that have some property.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Tally {
    key: u64,
    /// The summed agreement of their translations, each from 0 to 1.
    agreement: f32,
    /// For a shape, the number of pairs. For endings, the agreement that their shapes predict.
    expected: f32,
}

#[derive(Clone)]
pub struct RelatedForms {
    /// The words that the table translates, sorted by their folded spelling.
    sorted: Array<WordId>,
    /// Sorted by key.
    tallies: Array<Tally>,
    /// The agreement of words that surely mean the same. Links are noisy, so this is well below 1.
    ceiling: f32,
    least_probability: f32,
}

/// Two words with the length of their stem.
#[derive(Clone, Copy)]
struct Comparison<'a>([&'a [char]; 2], usize);

impl<'a> Comparison<'a> {
    fn new(word: &'a [char], other: &'a [char]) -> Option<Self> {
        let stem = word.iter().zip(other).take_while(|(a, b)| a == b).count();
        (stem >= SHORTEST_STEM || word == other).then_some(Self([word, other], stem))
    }

    /// The keys of the shape, which is the three lengths, of each ending, and of the two endings together.
    fn keys(self) -> [u64; 4] {
        let (Self(words, stem), start) = (self, |kind| extend_hash(EMPTY_HASH, kind));
        let [own, other] = words.map(|word| &word[stem..]);
        let spelled = |hash, ending: &[char]| {
            ending.iter().map(|&letter| letter.into()).chain([0]).fold(hash, extend_hash)
        };
        let after_stem = |kind| extend_hash(start(kind), stem.min(5) as u32);
        let lengths = [stem.min(8), own.len().min(5), other.len().min(5)].map(|length| length as u32);
        [
            lengths.into_iter().fold(start(0), extend_hash),
            spelled(after_stem(1), own),
            spelled(after_stem(2), other),
            spelled(spelled(after_stem(3), own), other),
        ]
    }

    fn longest(self) -> usize {
        self.0[0].len().max(self.0[1].len())
    }

    fn is_close(self) -> bool {
        self.1 >= 5 && self.longest() <= self.1 + 1
    }
}

/// The probability that a word's translation is right, given its count. A rare word's links are often wrong.
pub fn reliability(count: f32) -> f32 {
    1.0 - 1.0 / (count + 1.0)
}

fn is_plain(letters: &[char]) -> bool {
    letters.iter().any(|letter| letter.is_alphabetic()) && !letters.iter().any(|letter| letter.is_numeric())
}

/// Whether the table translates the word, and not as itself. A word that resembles a name is another name, and its own
/// copy is the better guess.
fn is_translated(table: &PhraseTable, word: WordId, [sources, targets]: [&Vocabulary; 2]) -> bool {
    let is_copy = |target: WordId| {
        (target as usize) < targets.len() && folded(&targets[target]) == folded(&sources[word])
    };
    let best = table.find(&[word]).and_then(|mut entries| entries.next());
    best.is_some_and(|best| !best.words().any(is_copy))
}

/// The letter n-grams of the linked words in a word's best translations.
fn meaning(table: &PhraseTable, word: WordId, translations: usize, ngrams: &[Vec<u32>]) -> FxHashSet<u32> {
    let mut found = FxHashSet::default();
    for entry in table.find(&[word]).into_iter().flatten().take(translations) {
        found.extend(entry.linked_words().filter_map(|word| ngrams.get(word as usize)).flatten());
    }
    found
}

impl RelatedForms {
    pub fn learn(
        table: &PhraseTable,
        [sources, targets]: [&Vocabulary; 2],
        progress: &Progress,
    ) -> Result<Self> {
        let known = (0..sources.len() as WordId)
            .into_par_iter()
            .filter(|&word| is_translated(table, word, [sources, targets]));
        let mut words: Vec<_> =
            known.map(|word| (folded(&sources[word]), word)).filter(|word| is_plain(&word.0)).collect();
        words.par_sort_unstable();
        let ngrams: Vec<_> = (0..targets.len() as WordId)
            .into_par_iter()
            .map(|word| letter_ngrams(&folded(&targets[word])))
            .collect();
        let best: Vec<_> = words.par_iter().map(|word| meaning(table, word.1, 1, &ngrams)).collect();
        let is_cognate = |(word, best): &(&(Vec<char>, WordId), &FxHashSet<u32>)| {
            letter_ngrams(&word.0).iter().filter(|ngram| best.contains(ngram)).count() >= COGNATE_NGRAMS
        };
        let cognates = words.iter().zip(&best).filter(is_cognate).count() as f32 / words.len().max(1) as f32;
        if cognates > MOST_COGNATES {
            return Ok(Self {
                sorted: Array::default(),
                tallies: Array::default(),
                ceiling: 1.0,
                least_probability: 1.0,
            });
        }
        let examples_of = |at: usize| {
            let all = meaning(table, words[at].1, TRANSLATIONS_READ, &ngrams);
            let others = (at.saturating_sub(NEIGHBOURS)..words.len().min(at + NEIGHBOURS))
                .filter(move |&other| other != at);
            let (words, best) = (&words, &best);
            others.filter(|&other| !best[other].is_empty()).filter_map(move |other| {
                let pair = Comparison::new(&words[at].0, &words[other].0)?;
                // A translation that is much shorter than the word's own has lost a part, as of a compound.
                let length = best[other].len().max(2 * best[at].len() / 3);
                let shared = best[other].intersection(&all).count() as f32 / length as f32;
                let agreement = ((shared - AGREEMENTS[0]) / (AGREEMENTS[1] - AGREEMENTS[0])).clamp(0.0, 1.0);
                Some((pair.keys(), agreement, pair.is_close()))
            })
        };
        let sample = (0..words.len()).into_par_iter().step_by(words.len().div_ceil(MOST_WORDS).max(1));
        let examples: Vec<_> = sample.flat_map_iter(examples_of).collect();
        progress.check()?;
        let close = examples.iter().filter(|example| example.2).map(|example| example.1);
        let ceiling = (close.clone().sum::<f32>() + 2.5) / (close.count() as f32 + 5.0);
        Ok(Self {
            sorted: Vec::from_iter(words.iter().map(|word| word.1)).into(),
            tallies: tallies(&examples).into(),
            ceiling,
            least_probability: LEAST_PROBABILITY + cognates,
        })
    }

    fn probability(&self, pair: Comparison) -> f32 {
        let find = |key| {
            self.tallies
                .binary_search_by_key(&key, |tally| tally.key)
                .map_or(Tally::default(), |at| self.tallies[at])
        };
        let [shape, own, other, both] = pair.keys().map(find);
        let smoothed = |tally: Tally, prior: f32, weight: f32| {
            (tally.agreement + weight * prior) / (tally.expected + weight)
        };
        let by_stem = 0.5 * (pair.1 as f32 / pair.longest() as f32).powi(3);
        let of_shape = smoothed(shape, by_stem * self.ceiling, SHAPE_PRIOR) / self.ceiling;
        let ratio = |tally, prior| smoothed(tally, prior, ENDING_PRIOR * self.ceiling);
        let differing = (pair.0[0].len() + pair.0[1].len() - 2 * pair.1).saturating_sub(2);
        let of_endings = (ratio(own, 1.0) * ratio(other, 1.0)).powf(ENDING_POWER).min(MOST_ENDING_RATIO);
        let estimate = of_shape * ratio(both, of_endings * ACCIDENT_PER_LETTER.powi(differing as i32));
        estimate.min(HIGHEST_PROBABILITY)
    }

    /// The best other forms of a word, each with the probability that it means the same. `count` gives a known word's
    /// occurrences, since a frequent form has more reliable translations.
    pub fn of(&self, word: &str, sources: &Vocabulary, count: impl Fn(WordId) -> f32) -> Vec<(WordId, f32)> {
        let letters = folded(word);
        if !is_plain(&letters) {
            return Vec::new();
        }
        let at = self.sorted.partition_point(|&other| folded(&sources[other]) < letters);
        let compared = |&other: &WordId| {
            let spelling = folded(&sources[other]);
            Comparison::new(&letters, &spelling).map(|pair| (other, self.probability(pair)))
        };
        let before = self.sorted[..at].iter().rev().take(NEIGHBOURS).map_while(compared);
        let near = before.chain(self.sorted[at..].iter().take(NEIGHBOURS).map_while(compared));
        let likely = near
            .filter(|&(other, probability)| probability >= self.least_probability && &sources[other] != word);
        let ranked = |(other, probability): (WordId, f32)| {
            (probability * reliability(count(other)), other, probability)
        };
        let mut forms: Vec<_> = likely.map(ranked).collect();
        forms.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        forms.into_iter().take(FORMS_KEPT).map(|(_, other, probability)| (other, probability)).collect()
    }

    pub fn offers_any(&self) -> bool {
        self.least_probability <= HIGHEST_PROBABILITY
    }

    pub fn fits(&self, sources: &Vocabulary) -> bool {
        self.sorted.iter().all(|&word| (word as usize) < sources.len())
    }
}

/// Endings that only one pair has are left out: they are most of the tallies, and say little.
fn tallies(examples: &[([u64; 4], f32, bool)]) -> Vec<Tally> {
    let mut tallies: FxHashMap<u64, (Tally, usize)> = FxHashMap::default();
    let add = |tallies: &mut FxHashMap<u64, (Tally, usize)>, key, agreement, expected| {
        let (tally, pairs) = tallies.entry(key).or_default();
        (*tally, *pairs) = (
            Tally { key, agreement: tally.agreement + agreement, expected: tally.expected + expected },
            *pairs + 1,
        );
    };
    examples.iter().for_each(|&(keys, agreement, _)| add(&mut tallies, keys[0], agreement, 1.0));
    for &(keys, agreement, _) in examples {
        let (shape, _) = tallies[&keys[0]];
        keys[1..].iter().for_each(|&key| add(&mut tallies, key, agreement, shape.agreement / shape.expected));
    }
    let mut kept: Vec<_> =
        tallies.into_values().filter(|&(_, pairs)| pairs > 1).map(|(tally, _)| tally).collect();
    kept.par_sort_unstable_by_key(|tally| tally.key);
    kept
}

impl Stored for RelatedForms {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(name, VERSION, &[self.ceiling, self.least_probability]);
        writer.array(&format!("{name}.sorted"), VERSION, &self.sorted);
        writer.array(&format!("{name}.tallies"), VERSION, &self.tallies);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let [ceiling, least_probability] = file.json(name, VERSION)?;
        Ok(Self {
            ceiling,
            least_probability,
            sorted: file.array(&format!("{name}.sorted"), VERSION)?,
            tallies: file.array(&format!("{name}.tallies"), VERSION)?,
        })
    }
}
