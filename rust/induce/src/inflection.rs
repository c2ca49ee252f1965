//! Learns how a translation's ending changes with the source word's ending, and which endings go together.

use rustc_hash::FxHashMap;
use ssmt_base::WordId;

use crate::variants::{AffixRule, Variants};
use crate::{Lexicon, best, summed};

/// Two words are forms of one word only within these limits, in letters. Looser ones match by accident.
const SHORTEST_STEM: usize = 3;
const LONGEST_ENDING: usize = 5;
/// Words with longer endings than this, such as `creative` and `creatinine`, often differ in meaning.
const LONGEST_INFLECTION: usize = 3;
/// Only this many changes of ending are kept, since each is tried on every translation.
const CHANGES_KEPT: usize = 80;
/// The changes seen under all affix rules count as this many pairs, which smooths a rare rule.
const BACKOFF_WEIGHT: f32 = 2.0;
/// Endings are counted at each of these lengths, since the true length of a suffix is unknown.
const ENDING_LETTERS: [usize; 3] = [1, 2, 3];

/// The ending to remove from a word, and the ending to add.
type Change<'a> = [&'a str; 2];

fn change<'a>(from: &'a str, to: &'a str) -> Option<Change<'a>> {
    let stem = || from.chars().zip(to.chars()).take_while(|(a, b)| a == b);
    let bytes = stem().map(|(letter, _)| letter.len_utf8()).sum();
    let change = [&from[bytes..], &to[bytes..]];
    let fits = change.iter().all(|ending| ending.chars().count() <= LONGEST_ENDING);
    (from == to || fits && stem().count() >= SHORTEST_STEM).then_some(change)
}

/// Whether two words differ only in short endings, as the forms of one word do.
pub fn are_forms(word: &str, other: &str) -> bool {
    change(word, other).is_some_and(|endings| {
        let [own, others] = endings.map(|ending| ending.chars().count());
        own.max(others) <= LONGEST_INFLECTION && word.chars().count() - own > own.max(others)
    })
}

/// The last `letters` letters, or all if there are fewer.
pub fn ending(word: &str, letters: usize) -> &str {
    &word[word.char_indices().rev().take(letters).last().map_or(word.len(), |(at, _)| at)..]
}

pub struct Inflection<'a> {
    overall: Vec<(Change<'a>, f32)>,
    by_rule: FxHashMap<(AffixRule, Change<'a>), f32>,
    totals: FxHashMap<AffixRule, f32>,
}

impl<'a> Inflection<'a> {
    pub fn new(variants: &Variants, lexicon: &Lexicon<'a>) -> Self {
        let (targets, mut seen) = (lexicon.monolingual.words[1], Vec::new());
        for ([word, variant], rule, _) in variants.examples(lexicon).filter(|example| example.2 > 0.0) {
            for (to, p) in lexicon.options(word).iter().take(3) {
                for (from, q) in lexicon.options(variant).iter().take(3) {
                    let found = change(&targets[from.last()], &targets[to.last()]);
                    seen.extend(found.map(|change| ((rule, change), (p * q).sqrt())));
                }
            }
        }
        let total: f32 = seen.iter().map(|found| found.1).sum();
        let shares = seen.iter().map(|&((_, change), count)| (change, count / (total + 1.0)));
        Self {
            overall: best(summed(shares.chain([(["", ""], 1.0 / (total + 1.0))])), CHANGES_KEPT),
            totals: summed(seen.iter().map(|&((rule, _), count)| (rule, count))),
            by_rule: summed(seen),
        }
    }

    /// Visits each inflected form of a variant's translation, with its probability under the affix rule.
    pub fn forms(&self, translation: &str, rule: AffixRule, mut visit: impl FnMut(&str, f32)) {
        let total = self.totals.get(&rule).unwrap_or(&0.0) + BACKOFF_WEIGHT;
        let mut form = String::new();
        for &(change, share) in &self.overall {
            let stem = translation.strip_suffix(change[0]);
            if let Some(stem) = stem.filter(|stem| stem.len() >= SHORTEST_STEM || change == ["", ""]) {
                form.clear();
                form.extend([stem, change[1]]);
                let count = self.by_rule.get(&(rule, change)).unwrap_or(&0.0);
                visit(&form, (count + BACKOFF_WEIGHT * share) / total);
            }
        }
    }
}

/// Which source endings go with which target endings.
pub struct Endings<'a> {
    pairs: FxHashMap<[&'a str; 2], f32>,
    sides: [FxHashMap<&'a str, f32>; 2],
    /// For each source ending, the number of words that are copied.
    copied: FxHashMap<&'a str, f32>,
    total: f32,
}

impl<'a> Endings<'a> {
    pub fn new(lexicon: &Lexicon<'a>) -> Self {
        let words = lexicon.monolingual.words;
        let spelled = |word: WordId| [&words[0][word], &words[1][lexicon.options(word)[0].0.last()]];
        let all = || lexicon.known().flat_map(|word| Self::of(spelled(word)));
        Self {
            pairs: summed(all().map(|endings| (endings, 1.0))),
            sides: [0, 1].map(|side| summed(all().map(|endings| (endings[side], 1.0)))),
            copied: summed(
                lexicon.known().map(spelled).filter(|[a, b]| a == b).flat_map(Self::of).map(|e| (e[0], 1.0)),
            ),
            total: lexicon.known().count() as f32,
        }
    }

    fn of(words: [&str; 2]) -> [[&str; 2]; 3] {
        ENDING_LETTERS.map(|letters| words.map(|word| ending(word, letters)))
    }

    /// The share of the words with this word's ending that are their own translation.
    pub fn copy_rate(&self, word: &str) -> f32 {
        ENDING_LETTERS.into_iter().map(|letters| ending(word, letters)).fold(0.3, |share, ending| {
            (self.copied.get(ending).unwrap_or(&0.0) + 2.0 * share)
                / (self.sides[0].get(ending).unwrap_or(&0.0) + 2.0)
        })
    }

    /// A sum of smoothed pointwise mutual informations.
    pub fn association(&self, words: [&str; 2]) -> f32 {
        let information = |endings: [&str; 2]| {
            let [source, target] = [0, 1].map(|side| self.sides[side].get(endings[side]).unwrap_or(&0.0));
            let expected = source * target / self.total.max(1.0);
            ((self.pairs.get(&endings).unwrap_or(&0.0) + 1.0) / (expected + 1.0)).ln()
        };
        Self::of(words).into_iter().map(information).sum()
    }
}
