//! Finds translations by the sentences that they share with a word, for capitals and for the names of units.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Pair, WordCounts};
use crate::capitals::capital_words;
use crate::characters::{is_spaced_letter, last_word, prefix, words};
use crate::quantities::{Quantities, Rendering};

/// More sentences than this tell no more of a word.
const MOST_SENTENCES: usize = 200;
/// The least Dice coefficient of a word and its translation.
const ASSOCIATION: f64 = 0.15;
/// The phrase table knows a word as a symbol if it has its capitals this many times as often as not.
const DOMINANCE: u32 = 4;

/// The translations of the sentences that have a word.
#[derive(Default)]
struct Sentences<'a> {
    count: u32,
    first: Vec<&'a str>,
    /// The word before each of them, in the source.
    previous: Vec<&'a str>,
}

/// A word of the translations, its share of them, and its Dice coefficient.
struct Associate<'a> {
    word: &'a str,
    count: u32,
    share: f64,
    dice: f64,
}

impl<'a> Sentences<'a> {
    fn add(&mut self, previous: &'a str, translation: &'a str) {
        self.count += 1;
        if self.first.len() < MOST_SENTENCES {
            self.first.push(translation);
            self.previous.push(previous);
        }
    }

    /// Whether the word in lower case would mostly fit in their place, as it does if the capitals are emphasis.
    fn fit(&self, contexts: &FxHashSet<&str>) -> bool {
        let previous = self.previous.iter().filter(|word| !word.is_empty());
        let fits =
            |word: &&&str| contexts.contains(**word) || contexts.contains(word.to_lowercase().as_str());
        2 * previous.clone().filter(fits).count() >= previous.count()
    }

    /// Best first.
    fn associates(&self, counts: &WordCounts) -> Vec<Associate<'a>> {
        let mut shared: BTreeMap<&str, u32> = BTreeMap::new();
        for text in &self.first {
            let mut own: Vec<_> = words(text).map(|word| &text[word]).collect();
            own.sort_unstable();
            own.dedup();
            own.into_iter().for_each(|word| *shared.entry(word).or_default() += 1);
        }
        let associate = |(word, count)| {
            let share = f64::from(count) / self.first.len() as f64;
            let dice = 2.0 * share * f64::from(self.count) / f64::from(self.count + counts[word]);
            Associate { word, count, share, dice }
        };
        let mut found: Vec<_> =
            shared.into_iter().map(associate).filter(|it| it.dice >= ASSOCIATION).collect();
        found.sort_by(|a, b| b.dice.total_cmp(&a.dice));
        found
    }

    /// The name that a word is part of in the translations, if hyphens join it to others: `États-Unis`.
    fn compound(&self, word: &str) -> Option<&'a str> {
        let is_in_name = |c| is_spaced_letter(c) || c == '-';
        let (text, at) = self
            .first
            .iter()
            .find_map(|text| Some((text, words(text).find(|at| text[at.clone()] == *word)?)))?;
        let start = text[..at.start].trim_end_matches(is_in_name).len();
        Some(text[start..at.end + prefix(&text[at.end..], is_in_name)].trim_matches('-'))
    }
}

pub fn learn(quantities: &mut Quantities, pairs: &[Pair], [source_counts, target_counts]: &[WordCounts; 2]) {
    let is_name = |word: &&str| quantities.source.unit_names.after.contains_key(&word.to_lowercase());
    let mut names: FxHashMap<&str, Sentences> =
        source_counts.keys().copied().filter(is_name).map(|word| (word, Sentences::default())).collect();
    let mut capitals: BTreeMap<&str, Sentences> = BTreeMap::new();
    for [source, target] in pairs {
        for word in capital_words(source) {
            capitals.entry(&source[word.clone()]).or_default().add(last_word(&source[..word.start]), target);
        }
    }
    // The words that precede each of those in lower case.
    let mut contexts: FxHashMap<String, FxHashSet<&str>> =
        capitals.keys().map(|word| (word.to_lowercase(), FxHashSet::default())).collect();
    for [source, target] in pairs {
        for word in words(source) {
            let previous = || last_word(&source[..word.start]);
            if let Some(sentences) = names.get_mut(&source[word.clone()]) {
                sentences.add(previous(), target);
            }
            if let Some(contexts) = contexts.get_mut(&source[word.clone()]) {
                contexts.insert(previous());
            }
        }
    }
    // A unit's name may have another sense, as French `livres` has.
    for (name, sentences) in names {
        let found = sentences.associates(target_counts).into_iter().filter(|it| it.count >= 2).take(3);
        let rendering = quantities.units.entry(name.to_lowercase()).or_default();
        rendering.accepted.extend(found.map(|it| it.word.to_lowercase()));
    }
    for (word, sentences) in capitals {
        let lower = word.to_lowercase();
        let as_word = source_counts.get(lower.as_str()).copied().unwrap_or(0);
        let is_mistaken = DOMINANCE * as_word > sentences.count;
        let rendering = match is_mistaken {
            true => symbol(word, &sentences, sentences.fit(&contexts[&lower]), target_counts),
            false => Rendering::default(),
        };
        // A letter that the corpus seldom has is copied, like one that it lacks.
        let is_word = sentences.count >= 3 && !is_mistaken;
        if word.chars().count() > 1 || is_word || rendering.written.is_some() {
            quantities.capitals.insert(word.into(), rendering);
        }
    }
}

/// Has no written form for a word that is only emphasised.
fn symbol(word: &str, sentences: &Sentences, fits_as_word: bool, counts: &WordCounts) -> Rendering {
    let associates = sentences.associates(counts);
    let copies = sentences.first.iter().filter(|text| words(text).any(|at| text[at] == *word)).count();
    let is_emphasised =
        |word: &str| counts.get(word.to_lowercase().as_str()).is_some_and(|&count| count > counts[word]);
    let is_symbol = |it: &&Associate| {
        it.word.chars().filter(|c| c.is_uppercase()).count() > 1
            && it.share > 0.3
            && !(fits_as_word && is_emphasised(it.word))
    };
    let is_name =
        |it: &&Associate| it.word.starts_with(char::is_uppercase) && it.count >= 3 && it.share > 0.3;
    let name = || associates.iter().find(is_name).and_then(|found| sentences.compound(found.word));
    let written = match associates.iter().find(is_symbol) {
        _ if 3 * copies >= sentences.first.len() => Some(word),
        _ if word.chars().count() == 1 => None,
        Some(found) => Some(found.word),
        None if fits_as_word => None,
        // One odd context does not prove that a word is no emphasised one.
        None => name().or((sentences.count >= 2).then_some(word)),
    };
    let accepted = associates
        .iter()
        .filter(|it| it.count >= 3 && written.is_some() && word.chars().count() > 1 && it.word != word);
    Rendering {
        written: written.map(Into::into),
        accepted: accepted.take(5).map(|it| it.word.into()).collect(),
        ..Rendering::default()
    }
}
