//! Finds cognates in two ways: with a character-level translation model, trained on the cognates in the
//! phrase table, and by edit distance to the target words.

use ssmt_align::Method;
use ssmt_base::{Progress, Result, WordId};
use ssmt_text::Tokenizer;
use ssmt_translate::{Search, TrainingData, TrainingSettings, Translation, Translator};

use crate::{Lexicon, best, is_plain_word};

/// Two words count as cognates from this [`similarity`] up, where half of their letters agree.
const COGNATE_SIMILARITY: f32 = 0.5;
/// Fewer cognates than the first number teach the model nothing, and the second bounds its training time.
const FEWEST_COGNATES: usize = 20;
const MOST_COGNATES: usize = 8_000;
/// The n-best list and the beam are small, because decoding is monotone and runs for every word.
const NBEST_SIZE: usize = 16;
const BEAM: usize = 10;
/// These surround a word's letters, so that the model can learn prefixes and suffixes.
const BOUNDARIES: [&str; 2] = ["<w>", "</w>"];
const SETTINGS: TrainingSettings =
    TrainingSettings { order: 6, phrase_length: 5, distortion_limit: 0, has_styles: false, is_basic: true };
/// A word is compared with this many words on each side in sorted order, instead of with all.
const NEIGHBOURS_COMPARED: usize = 12;

/// The model's feature weights, chosen to recover the most hidden cognates of a small French-English table.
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
pub fn simplified(word: &str) -> Vec<u8> {
    let latin = word.chars().flat_map(|letter| any_ascii::any_ascii_char(letter).bytes());
    let mut letters: Vec<_> = latin.map(ssmt_align::plain_letter).collect();
    letters.dedup();
    letters
}

/// One minus the normalised edit distance of two [`simplified`] words.
pub fn similarity(a: &[u8], b: &[u8]) -> f32 {
    let distance = strsim::generic_levenshtein(&a.to_vec(), &b.to_vec());
    1.0 - distance as f32 / a.len().max(b.len()).max(1) as f32
}

/// A known word and its translation, if it has one with a similar spelling.
pub fn cognate<'a>(lexicon: &Lexicon<'a>, word: WordId) -> Option<[&'a str; 2]> {
    let words = lexicon.monolingual.words;
    let options = lexicon.options(word).iter().filter(|option| option.1 >= 0.1);
    let mut pairs = options.filter_map(|option| Some([&words[0][word], &words[1][option.0.single()?]]));
    pairs.find(|pair| {
        pair.iter().all(|word| is_plain_word(word) && word.chars().count() > 3)
            && similarity(&simplified(pair[0]), &simplified(pair[1])) >= COGNATE_SIMILARITY
    })
}

fn letter_by_letter(word: &str) -> String {
    let mut line = String::from(BOUNDARIES[0]);
    word.chars().for_each(|letter| line.extend([' ', letter]));
    line.extend([" ", BOUNDARIES[1]]);
    line
}

fn borrowed(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

/// A word's likely spellings in the target language.
#[derive(Default)]
pub struct Cognates {
    /// Each has its posterior probability in the n-best list.
    pub words: Vec<(String, f32)>,
    /// The model score of the best one, divided by the length of the source word.
    pub score: f32,
}

/// The character-level translation model, or `None` if the table has too few cognates.
#[derive(Default)]
pub struct CognateModel(Option<Translator>);

impl CognateModel {
    pub fn train(lexicon: &Lexicon, progress: &Progress) -> Result<Self> {
        let words = lexicon.monolingual.words;
        let cognates: Vec<_> =
            lexicon.known().filter_map(|word| cognate(lexicon, word)).take(MOST_COGNATES).collect();
        if cognates.len() < FEWEST_COGNATES {
            return Ok(Self(None));
        }
        let sides =
            [0, 1].map(|side| cognates.iter().map(|pair| letter_by_letter(pair[side])).collect::<Vec<_>>());
        let attested: Vec<_> =
            lexicon.attested_words().map(|word| letter_by_letter(&words[1][word])).collect();
        let mut data = TrainingData::new(Tokenizer::Whitespace);
        data.add_pairs([&borrowed(&sides[0]), &borrowed(&sides[1])], vec![1.0; cognates.len()])?;
        data.add_target_text(&borrowed(&attested));
        let model = data.train(
            &data.align(Method::Joint, ssmt_translate::LINK_THRESHOLD, progress)?,
            &[],
            SETTINGS,
            progress,
        )?;
        Ok(Self(Some(model.with_weights(model.feature_names().iter().map(|name| weight(name)).collect())?)))
    }

    pub fn translate(&self, words: &[&str], progress: &Progress) -> Result<Vec<Cognates>> {
        let Some(model) = &self.0 else { return Ok(words.iter().map(|_| Cognates::default()).collect()) };
        let lines: Vec<_> = words.iter().map(|word| letter_by_letter(word)).collect();
        let search = Search { n: NBEST_SIZE, beam: Some(BEAM), ..Search::default() };
        let lists = model.translate(&borrowed(&lines), search, progress, |_, line| line.nbest)?;
        let convert = |(list, word): (Vec<Translation>, &&str)| {
            let top = list.first().map_or(0.0, |found| found.score);
            let odds = |found: &Translation| (found.score - top).exp() as f32;
            let total: f32 = list.iter().map(odds).sum();
            let joined = |text: &str| text.split(' ').filter(|letter| !BOUNDARIES.contains(letter)).collect();
            let spellings = list.iter().map(|found| (joined(&found.text), odds(found) / total));
            Cognates {
                words: spellings.filter(|(word, _): &(String, _)| !word.is_empty()).collect(),
                score: top as f32 / word.chars().count() as f32,
            }
        };
        Ok(lists.into_iter().zip(words).map(convert).collect())
    }
}

/// Target words sorted by simplified spelling, forwards and backwards, to find cognates that the model
/// misses.
pub struct SpellingIndex([Vec<(Vec<u8>, WordId)>; 2]);

impl SpellingIndex {
    pub fn new(lexicon: &Lexicon) -> Self {
        let targets = lexicon.monolingual.words[1];
        let forwards: Vec<_> =
            lexicon.attested_words().map(|word| (simplified(&targets[word]), word)).collect();
        let mut lists = [forwards.clone(), forwards];
        lists[1].iter_mut().for_each(|(letters, _)| letters.reverse());
        lists.iter_mut().for_each(|list| list.sort_unstable());
        Self(lists)
    }

    pub fn closest(&self, letters: &[u8], count: usize) -> Vec<(WordId, f32)> {
        let backwards: Vec<_> = letters.iter().rev().copied().collect();
        let near = self.0.iter().zip([letters, &backwards]).flat_map(|(list, letters)| {
            let at = list.partition_point(|(other, _)| other.as_slice() < letters);
            let others =
                &list[at.saturating_sub(NEIGHBOURS_COMPARED)..list.len().min(at + NEIGHBOURS_COMPARED)];
            others.iter().map(|(other, word)| (*word, similarity(letters, other)))
        });
        best(near.filter(|&(_, similarity)| similarity >= COGNATE_SIMILARITY), count)
    }
}
