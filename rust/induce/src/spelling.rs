//! Cognates. A translator of letters learns from those in the table how spellings correspond.

use ssmt_align::Method;
use ssmt_base::{Progress, Result, Vocabulary, WordId};
use ssmt_text::Tokenizer;
use ssmt_translate::{TrainingData, TrainingSettings, Translator};

use crate::lexicon::Lexicon;
use crate::material::is_plain_word;
use crate::scores::best;

const COGNATE_LIKENESS: f32 = 0.5;
const FEWEST_COGNATES: usize = 20;
const MOST_COGNATES: usize = 8_000;
const SPELLINGS_TRIED: usize = 16;
const BEAM: usize = 10;
const EDGES: [&str; 2] = ["<w>", "</w>"];
const SETTINGS: TrainingSettings =
    TrainingSettings { order: 6, phrase_length: 5, distortion_limit: 0, table_bytes: None, is_basic: true };
/// Words compared on each side of a word, in the order of their skeletons.
const REACH: usize = 12;

/// Chosen by how many hidden cognates of a small French-English table came back.
fn weight(feature: &str) -> f32 {
    match feature {
        "words" => 0.55,
        "phrases" => -0.4,
        "phrases.direct" => 0.65,
        "phrases.inverse" => 0.2,
        "phrases.rarity" => -0.3,
        "lm" => 0.15,
        "target_text_lm" => 0.5,
        _ => 0.0,
    }
}

/// The word in Latin letters, without the differences that spelling systems usually make.
pub fn skeleton(word: &str) -> Vec<u8> {
    let latin = word.chars().flat_map(|letter| any_ascii::any_ascii_char(letter).bytes());
    let mut letters: Vec<_> = latin.map(ssmt_align::plain_letter).collect();
    letters.dedup();
    letters
}

/// Of two skeletons, from 0 to 1.
pub fn likeness(a: &[u8], b: &[u8]) -> f32 {
    let distance = strsim::generic_levenshtein(&a.to_vec(), &b.to_vec());
    1.0 - distance as f32 / a.len().max(b.len()).max(1) as f32
}

fn letter_by_letter(word: &str) -> String {
    let mut line = String::from(EDGES[0]);
    word.chars().for_each(|letter| line.extend([' ', letter]));
    line.extend([" ", EDGES[1]]);
    line
}

fn borrowed(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

/// A word's likely spellings in the target language.
#[derive(Default)]
pub struct Respelled {
    /// With their posterior probabilities.
    pub words: Vec<(String, f32)>,
    /// The best one's score for each letter.
    pub score: f32,
}

/// Spells nothing if the table has too few cognates.
#[derive(Default)]
pub struct Speller(Option<Translator>);

impl Speller {
    /// `attested` are the target words that the spellings should resemble.
    pub fn train(
        lexicon: &Lexicon,
        words: [&Vocabulary; 2],
        attested: impl Iterator<Item = WordId>,
        progress: &Progress,
    ) -> Result<Self> {
        let cognate = |word: WordId| {
            let senses = lexicon.senses(word).iter().filter(|sense| sense.1 >= 0.1);
            let mut pairs = senses.filter_map(|sense| Some([&words[0][word], &words[1][sense.0.single()?]]));
            pairs.find(|pair| {
                pair.iter().all(|word| is_plain_word(word) && word.chars().count() > 3)
                    && likeness(&skeleton(pair[0]), &skeleton(pair[1])) >= COGNATE_LIKENESS
            })
        };
        let cognates: Vec<_> = lexicon.known().filter_map(cognate).take(MOST_COGNATES).collect();
        if cognates.len() < FEWEST_COGNATES {
            return Ok(Self(None));
        }
        let sides =
            [0, 1].map(|side| cognates.iter().map(|pair| letter_by_letter(pair[side])).collect::<Vec<_>>());
        let attested: Vec<_> = attested.map(|word| letter_by_letter(&words[1][word])).collect();
        let mut data = TrainingData::new(Tokenizer::Whitespace);
        data.add_pairs([&borrowed(&sides[0]), &borrowed(&sides[1])], vec![1.0; cognates.len()])?;
        data.add_target_text(&borrowed(&attested));
        let model = data.train(&data.align(Method::Joint, 0.35, progress)?, &[], SETTINGS, progress)?;
        Ok(Self(Some(model.with_weights(model.feature_names().iter().map(|name| weight(name)).collect())?)))
    }

    pub fn respell(&self, words: &[&str], progress: &Progress) -> Result<Vec<Respelled>> {
        let Some(model) = &self.0 else { return Ok(words.iter().map(|_| Respelled::default()).collect()) };
        let lines: Vec<_> = words.iter().map(|word| letter_by_letter(word)).collect();
        let lists = model.translate(&borrowed(&lines), SPELLINGS_TRIED, Some(BEAM), None, progress)?;
        let respelled = |(list, word): (Vec<ssmt_translate::Translation>, &&str)| {
            let top = list.first().map_or(0.0, |found| found.score);
            let odds = |found: &ssmt_translate::Translation| (found.score - top).exp() as f32;
            let total: f32 = list.iter().map(odds).sum();
            let joined = |text: &str| text.split(' ').filter(|letter| !EDGES.contains(letter)).collect();
            let spellings = list.iter().map(|found| (joined(&found.text), odds(found) / total));
            Respelled {
                words: spellings.filter(|(word, _): &(String, _)| !word.is_empty()).collect(),
                score: top as f32 / word.chars().count() as f32,
            }
        };
        Ok(lists.into_iter().zip(words).map(respelled).collect())
    }
}

/// Target words by their skeletons, forwards and backwards: for cognates that the speller misses.
pub struct Lookalikes([Vec<(Vec<u8>, WordId)>; 2]);

impl Lookalikes {
    pub fn new(targets: &Vocabulary, attested: impl Iterator<Item = WordId>) -> Self {
        let forwards: Vec<_> = attested.map(|word| (skeleton(&targets[word]), word)).collect();
        let mut lists = [forwards.clone(), forwards];
        lists[1].iter_mut().for_each(|(letters, _)| letters.reverse());
        lists.iter_mut().for_each(|list| list.sort_unstable());
        Self(lists)
    }

    pub fn closest(&self, letters: &[u8], count: usize) -> Vec<(WordId, f32)> {
        let backwards: Vec<_> = letters.iter().rev().copied().collect();
        let near = self.0.iter().zip([letters, &backwards]).flat_map(|(list, letters)| {
            let at = list.partition_point(|(other, _)| other.as_slice() < letters);
            let others = &list[at.saturating_sub(REACH)..list.len().min(at + REACH)];
            others.iter().map(|(other, word)| (*word, likeness(letters, other)))
        });
        best(near.filter(|&(_, likeness)| likeness >= COGNATE_LIKENESS), count)
    }
}
