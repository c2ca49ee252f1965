//! The words, parts of words and pairs of words of one language that could be markers, and where they occur.

use rustc_hash::FxHashMap;
use ssmt_base::{Ragged, Vocabulary, WordId};

use crate::markers::{Markers, has_part};

/// A word that occurs this often is judged by itself. Only rarer words are judged by their parts.
const FREQUENT: usize = 20;
/// A candidate in fewer sentences is dropped.
pub const FEWEST_SENTENCES: usize = 3;
/// A part has at least this many bytes, so it can be three Latin letters or one syllable of Hangul.
const SHORTEST_PART: usize = 3;
/// In characters, with the space that marks a prefix or a suffix.
const LONGEST_PART: usize = 6;
/// In characters. This covers a grapheme cluster in the scripts that have no spaces.
const LONGEST_PAIRED_WORD: usize = 3;

pub struct Candidates {
    /// The words in lower case and without marks of spacing, which makes some of the corpus's words one.
    words: Vocabulary,
    is_frequent: Vec<bool>,
    /// As indices into `words`.
    sentences: Ragged<WordId>,
    /// Each candidate as it stands in text with a space around each word.
    spellings: Vocabulary,
    /// The candidates in each sentence.
    pub in_sentence: Ragged<u32>,
    /// The sentences that each candidate is in, in order.
    pub sentences_with: Ragged<u32>,
}

impl Candidates {
    pub fn new<'a>(text: impl Iterator<Item = &'a [WordId]>, spell: impl Fn(WordId) -> String) -> Self {
        let (mut words, mut ids) = (Vocabulary::default(), FxHashMap::default());
        let mut sentences = Ragged::default();
        for sentence in text {
            sentences.push(
                sentence.iter().map(|&word| *ids.entry(word).or_insert_with(|| words.intern(&spell(word)))),
            );
        }
        let is_frequent: Vec<_> =
            sentences.word_counts(words.len()).iter().map(|&count| count >= FREQUENT).collect();
        let (mut spellings, mut of_word) = (Vocabulary::default(), Ragged::default());
        for (word, &is_frequent) in words.iter().zip(&is_frequent) {
            let spaced = format!(" {word} ");
            let whole = word.contains(char::is_alphabetic).then_some(&spaced[..]);
            let parts = whole.filter(|_| !is_frequent).into_iter().flat_map(parts);
            of_word.push(whole.into_iter().chain(parts).map(|spelling| spellings.intern(spelling)));
        }
        let can_pair: Vec<_> = words.iter().map(can_pair).collect();
        let (mut pairs, mut last_seen) = (FxHashMap::default(), Vec::new());
        let (mut found, mut all) = (Vec::new(), Ragged::default());
        for (number, sentence) in sentences.iter().enumerate() {
            found.clear();
            sentence.iter().for_each(|&word| found.extend_from_slice(&of_word[word as usize]));
            for pair in sentence.windows(2).filter(|pair| pair.iter().all(|&word| can_pair[word as usize])) {
                let spell = || spellings.intern(&format!(" {} {} ", &words[pair[0]], &words[pair[1]]));
                found.push(*pairs.entry(pair).or_insert_with(spell));
            }
            last_seen.resize(spellings.len(), usize::MAX);
            all.push(
                found
                    .iter()
                    .copied()
                    .filter(|&id| std::mem::replace(&mut last_seen[id as usize], number) != number),
            );
        }
        let (spellings, in_sentence) = without_rare(&spellings, &all);
        let mut sentences_with = vec![Vec::new(); spellings.len()];
        for (number, candidates) in (0..).zip(in_sentence.iter()) {
            candidates.iter().for_each(|&id| sentences_with[id as usize].push(number));
        }
        let sentences_with = sentences_with.into_iter().collect();
        Self { words, is_frequent, sentences, spellings, in_sentence, sentences_with }
    }

    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    pub fn count(&self, candidate: u32) -> usize {
        self.sentences_with[candidate as usize].len()
    }

    /// Whether the candidate is one or two whole words.
    pub fn is_whole(&self, candidate: u32) -> bool {
        self.spellings[candidate].starts_with(' ') && self.spellings[candidate].ends_with(' ')
    }

    /// For each sentence, whether it has one of the candidates.
    pub fn contain(&self, candidates: &[u32]) -> Vec<bool> {
        let mut found = vec![false; self.sentences.len()];
        let sentences = candidates.iter().flat_map(|&candidate| &self.sentences_with[candidate as usize]);
        sentences.for_each(|&sentence| found[sentence as usize] = true);
        found
    }

    pub fn length(&self, sentence: usize) -> usize {
        self.sentences[sentence].len()
    }

    pub fn words_of(&self, sentence: usize) -> Vec<&str> {
        self.sentences[sentence].iter().map(|&word| &self.words[word]).collect()
    }

    /// The markers for some candidates and their strengths.
    pub fn markers(&self, chosen: &[(u32, f32)]) -> Markers {
        let mut markers = Markers::default();
        for &(candidate, strength) in chosen {
            let spelling = &self.spellings[candidate];
            match spelling.trim_matches(' ').split_once(' ') {
                Some((first, second)) => {
                    markers.sequences.push((vec![first.into(), second.into()], strength))
                }
                None if self.is_whole(candidate) => {
                    markers.words.insert(spelling.trim_matches(' ').into(), strength);
                }
                None => markers.parts.push((spelling.into(), strength)),
            }
        }
        for (word, &is_frequent) in self.words.iter().zip(&self.is_frequent) {
            if !is_frequent && !markers.words.contains_key(word) {
                continue;
            }
            for (_, strength) in markers.parts.iter().filter(|(part, _)| has_part(word, part)) {
                // A word's entry stands for its parts too, which count only if it is rare.
                let own = markers.words.entry(word.into()).or_default();
                *own += if is_frequent { 0.0 } else { (1.0 - *own) * strength };
            }
        }
        markers
    }
}

/// The parts of a word that has a space on either side.
fn parts(spaced: &str) -> impl Iterator<Item = &str> {
    let from = |(start, _)| {
        let rest: &str = &spaced[start..];
        rest.char_indices().take(LONGEST_PART).map(move |(at, last)| &rest[..at + last.len_utf8()])
    };
    spaced.char_indices().flat_map(from).filter(|part| (SHORTEST_PART..spaced.len()).contains(&part.len()))
}

/// Scripts without spaces have no capitals either, and are cut into short words.
pub fn can_pair(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() && !first.is_lowercase())
        && word.chars().count() <= LONGEST_PAIRED_WORD
}

/// Drops the candidates that are in too few sentences, and renumbers the others.
fn without_rare(spellings: &Vocabulary, in_sentence: &Ragged<u32>) -> (Vocabulary, Ragged<u32>) {
    let mut kept = Vocabulary::default();
    let counts = spellings.iter().zip(in_sentence.word_counts(spellings.len()));
    let ids: Vec<_> =
        counts.map(|(spelling, count)| (count >= FEWEST_SENTENCES).then(|| kept.intern(spelling))).collect();
    (kept, in_sentence.iter().map(|row| row.iter().filter_map(|&id| ids[id as usize])).collect())
}
