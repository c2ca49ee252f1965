//! Pairs of words that change places in translation, as a noun and its adjective may.
//!
//! The table shows which of its own pairs do. Endings, and word classes from the source text, carry that over
//! to the text's other pairs.

use std::hash::{BuildHasher, Hash};

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use ssmt_base::{Progress, Result, WordId};
use ssmt_boost::sigmoid;
use ssmt_lm::word_classes;
use ssmt_phrase::{
    Columns, Entry, PhraseTable, Reordering, Row, SCORE_NAMES, SourcePhrase, TableBuilder, TablePart,
};

use crate::inflection::ending;
use crate::material::{Material, is_plain_word};
use crate::rendering::is_linked;

const CLASSES: [usize; 2] = [24, 100];
/// The table's source phrases of this length stand in for the corpus when words are classed.
const FRAGMENT_WORDS: usize = 4;
const MOST_FRAGMENTS: usize = 200_000;
const MOST_EXAMPLES: usize = 200_000;
/// A word with this share of the text and no more letters than this belongs to the grammar.
const GRAMMAR: (f32, usize) = (0.001, 4);
const WEIGHT_BITS: u32 = 20;
const EPOCHS: usize = 4;
const LEARNING_RATE: f32 = 0.3;
const LEAST_CHANCE: f32 = 0.6;
const MOST_LOG_ODDS: f32 = 4.0;
const TRANSLATIONS_PER_WORD: usize = 4;
/// So little that a pair counts as rare.
const COUNT: f32 = 0.1;
const ORIENTATIONS: [f32; 4] = [0.8, 0.05, 0.1, 0.05];

type Pair = [WordId; 2];

/// Logistic regression on hashed features.
struct Swapping<'a> {
    material: &'a Material<'a>,
    classes: [Vec<u32>; 2],
    weights: Vec<f32>,
}

fn slot(key: impl Hash) -> usize {
    (FxBuildHasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - WEIGHT_BITS)) as usize
}

impl Swapping<'_> {
    fn features(&self, pair: Pair) -> Vec<usize> {
        let spelled = pair.map(|word| &self.material.words[0][word]);
        let class = |level: usize, word: WordId| self.classes[level][word as usize];
        let mut features = vec![
            0,
            slot((1, pair.map(|word| class(0, word)))),
            slot((2, spelled.map(|word| ending(word, 1)))),
        ];
        for (place, word) in pair.into_iter().enumerate() {
            features.push(slot((3, place, word)));
            features.extend((1..=4).map(|letters| slot((4, place, ending(spelled[place], letters)))));
            features.extend((0..CLASSES.len()).map(|level| slot((5, place, level, class(level, word)))));
        }
        features
    }

    fn log_odds(&self, features: &[usize]) -> f32 {
        features.iter().map(|&feature| self.weights[feature]).sum()
    }

    /// By AdaGrad, from pairs with the shares of their translations that are swapped.
    fn fit(&mut self, mut examples: Vec<(Pair, f32)>, progress: &Progress) -> Result<()> {
        examples.par_sort_by_key(|example| slot(example.0));
        examples.truncate(MOST_EXAMPLES);
        let mut squares = vec![1.0_f32; self.weights.len()];
        for &(pair, share) in (0..EPOCHS).flat_map(|_| &examples) {
            let features = self.features(pair);
            let error = share - sigmoid(self.log_odds(&features));
            for feature in features {
                squares[feature] += error * error;
                self.weights[feature] += LEARNING_RATE * error / squares[feature].sqrt();
            }
            progress.check()?;
        }
        Ok(())
    }
}

fn swapped_share(phrase: SourcePhrase, columns: Columns) -> Option<f32> {
    let (mut swapped, mut total) = (0.0, 0.0);
    for Row { origin, count, .. } in phrase.map(|entry| Row::new(entry, columns)) {
        let place = |source| origin.links.iter().rfind(|link| link[0] == source).map(|link| link[1]);
        if let Some((first, second)) = place(0).zip(place(1)).filter(|(first, second)| first != second) {
            total += count;
            swapped += if second < first { count } else { 0.0 };
        }
    }
    (total > 0.0).then(|| swapped / total)
}

/// The translations of the two words in swapped order, favoured by the log odds of that order.
fn write_swapped(pair: Pair, log_odds: f32, table: &PhraseTable, part: &mut TablePart) {
    let columns = Columns::of(table);
    let [firsts, seconds] = pair.map(|word| -> Vec<_> {
        let entries = table.find(&[word]).into_iter().flatten();
        let bare = entries.filter(|entry| {
            entry.words().len() <= 3 && (0..entry.words().len()).all(|at| is_linked(entry, at))
        });
        bare.take(TRANSLATIONS_PER_WORD).map(|entry| Row::new(entry, columns)).collect()
    });
    if firsts.is_empty() || seconds.is_empty() {
        return;
    }
    part.begin_phrase(&pair, COUNT, firsts.len() * seconds.len());
    for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
        let words: Vec<_> = second.origin.words().chain(first.origin.words()).collect();
        let (split, end) = (second.origin.words().len() as u8, words.len() as u8);
        let links: Vec<_> = (split..end).map(|at| [0, at]).chain((0..split).map(|at| [1, at])).collect();
        let mut scores: [f32; SCORE_NAMES.len()] =
            std::array::from_fn(|at| first.scores[at] + second.scores[at]);
        scores[..4].iter_mut().for_each(|score| *score += 0.5 * log_odds.min(MOST_LOG_ODDS));
        let reordering = Reordering::from_probabilities([ORIENTATIONS; 2]);
        let (count, target_count) = (COUNT, COUNT);
        part.push_translation(&Entry {
            words: &words,
            links: &links,
            scores: &scores,
            reordering,
            count,
            target_count,
        });
    }
}

/// Phrases for those pairs of the source text that probably swap, and that `table` lacks.
pub fn swaps(table: &PhraseTable, material: &Material, progress: &Progress) -> Result<PhraseTable> {
    let ([sources, _], columns) = (material.words, Columns::of(table));
    let can_swap = |word: WordId| {
        let is_grammar =
            material.occurrences[0].frequency(word) > GRAMMAR.0 && sources[word].chars().count() <= GRAMMAR.1;
        is_plain_word(&sources[word]) && !is_grammar
    };
    let can_swap: Vec<_> = (0..sources.len() as WordId).map(can_swap).collect();
    let is_candidate = |pair: &Pair| pair.iter().all(|&word| can_swap[word as usize]);
    let (mut text, mut examples) = (material.texts[0].clone(), Vec::new());
    let step = (table.pairs() / (8 * MOST_FRAGMENTS)).max(1);
    for (number, phrase) in table.iter().enumerate() {
        match phrase.words().collect::<Vec<_>>()[..] {
            ref words if words.iter().any(|&word| word as usize >= sources.len()) => {}
            [first, second] if is_candidate(&[first, second]) => {
                examples.extend(swapped_share(phrase, columns).map(|share| ([first, second], share)));
            }
            ref words if words.len() == FRAGMENT_WORDS && number % step == 0 => text.push(phrase.words()),
            _ => {}
        }
        progress.check()?;
    }
    let classes = |level: usize| word_classes(text.iter(), sources.len(), CLASSES[level], progress);
    let classes = rayon::join(|| classes(0), || classes(1));
    let mut model =
        Swapping { material, classes: [classes.0?, classes.1?], weights: vec![0.0; 1 << WEIGHT_BITS] };
    model.fit(examples, progress)?;

    let pairs = material.texts[0].iter().flat_map(|words| words.windows(2)).map(|pair| [pair[0], pair[1]]);
    let mut pairs: Vec<_> = pairs.filter(is_candidate).collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    let mut part = TablePart::default();
    for pair in pairs {
        let log_odds = model.log_odds(&model.features(pair));
        if sigmoid(log_odds) >= LEAST_CHANCE && table.find(&pair).is_none() {
            write_swapped(pair, log_odds, table, &mut part);
        }
        progress.check()?;
    }
    TableBuilder { score_names: SCORE_NAMES.map(String::from).into(), parts: vec![part] }.finish(progress)
}
