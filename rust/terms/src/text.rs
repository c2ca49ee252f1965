//! One side of a corpus: its words without case, and how each was spelled.

use std::ops::Range;

use ssmt_base::{Ragged, Vocabulary, WordId, Words};
use ssmt_text::{Tokenizer, normalize_source};

/// Stands before and after a sentence, and for a tag, a placeholder or an address.
pub const BOUNDARY: WordId = 0;

/// A line's tokens, with those that hyphens join taken as one word.
#[derive(Default)]
pub struct Line {
    pub spellings: Words,
    /// Whether a space stands before each word.
    gaps: Vec<bool>,
    /// The word that each token is part of.
    pub word_of_token: Vec<u32>,
}

pub fn is_hyphen(token: &str) -> bool {
    matches!(token, "-" | "‐" | "‑")
}

impl Line {
    pub fn of_text(tokenizer: Tokenizer, line: &str) -> Self {
        let mut end = 0;
        let tokens = tokenizer.tokens(line).into_iter().map(|token| {
            let has_gap = std::mem::replace(&mut end, token.bytes.end) < token.bytes.start;
            (if token.protected { "" } else { &line[token.bytes] }, has_gap)
        });
        Self::of_tokens(&Vec::from_iter(tokens))
    }

    /// Each token comes with whether a space stands before it.
    pub fn of_tokens(tokens: &[(&str, bool)]) -> Self {
        let is_word = |at: usize| tokens[at].0.contains(char::is_alphanumeric);
        let joins = |at: usize| {
            matches!(tokens.get(at..at + 2), Some([(hyphen, false), (_, false)]) if is_hyphen(hyphen))
                && is_word(at - 1)
                && is_word(at + 1)
        };
        let (mut line, mut start) = (Self::default(), 0);
        while start < tokens.len() {
            let mut end = start + 1;
            while joins(end) {
                end += 2;
            }
            line.word_of_token.resize(end, line.gaps.len() as u32);
            line.spellings.push_with(|text| text.extend(tokens[start..end].iter().map(|token| token.0)));
            line.gaps.push(tokens[start].1);
            start = end;
        }
        line
    }
}

pub struct Text {
    pub words: Vocabulary,
    pub rows: Ragged<WordId>,
    spellings: Vocabulary,
    word_of_spelling: Vec<WordId>,
    /// For each item of `rows`.
    spelled: Vec<WordId>,
    gaps: Vec<bool>,
}

impl Default for Text {
    fn default() -> Self {
        let mut words = Vocabulary::default();
        words.intern("");
        let (rows, spellings, word_of_spelling, spelled, gaps) = Default::default();
        Self { words, rows, spellings, word_of_spelling, spelled, gaps }
    }
}

impl Text {
    /// The ids of each line's spellings.
    pub fn encode(&mut self, lines: &[&Line]) -> Ragged<WordId> {
        let rows = self.spellings.encode(lines, |line, words| words.clone_from(&line.spellings));
        for new in self.word_of_spelling.len()..self.spellings.len() {
            self.word_of_spelling.push(self.words.intern(&normalize_source(&self.spellings[new as WordId])));
        }
        rows
    }

    pub fn words_of(&self, spellings: &[WordId]) -> impl Iterator<Item = WordId> {
        spellings.iter().map(|&spelling| self.word_of_spelling[spelling as usize])
    }

    /// `spellings` are what [`Self::encode`] gave for the line.
    pub fn push(&mut self, line: &Line, spellings: &[WordId]) {
        self.rows.push(spellings.iter().map(|&spelling| self.word_of_spelling[spelling as usize]));
        self.spelled.extend(spellings);
        self.gaps.extend(&line.gaps);
    }
}

/// Writes phrases as they are spelled inside a sentence.
pub struct Speller<'a> {
    text: &'a Text,
    /// By spelling: whether it is a word, a number or a comma, after which no sentence starts.
    continues: Vec<bool>,
    /// By row: whether it has no small letters, as a heading in capitals.
    is_shouted: Vec<bool>,
    /// By word.
    usual: Vec<WordId>,
}

/// A spelling that its place may explain counts this much, and so decides only where there is no other.
const DOUBTFUL_WEIGHT: f32 = 1e-3;
/// A word after more numbers than this is in a table, and not in a sentence.
const MOST_NUMBERS: usize = 3;

impl<'a> Speller<'a> {
    pub fn new(text: &'a Text) -> Self {
        let having =
            |test: fn(char) -> bool| Vec::from_iter(text.spellings.iter().map(|word| word.contains(test)));
        let has_small = having(char::is_lowercase);
        let is_shouted =
            |row| !text.spelled[text.rows.range(row)].iter().any(|&word| has_small[word as usize]);
        let is_shouted = (0..text.rows.len()).map(is_shouted).collect();
        let continues = having(|c| c.is_alphanumeric() || c == ',');
        let mut speller = Self { text, continues, is_shouted, usual: Vec::new() };
        // Occurrences inside a sentence decide first, then those at its start, and last those among capitals.
        let mut counts = vec![[0_u64; 3]; text.spellings.len()];
        for row in 0..text.rows.len() {
            for at in text.rows.range(row) {
                let kind = usize::from(!speller.is_inside(row, at)) + usize::from(speller.is_shouted[row]);
                counts[text.spelled[at] as usize][kind] += 1;
            }
        }
        let mut best = vec![([0; 3], 0); text.words.len()];
        for ((spelling, &word), counts) in (0..).zip(&text.word_of_spelling).zip(counts) {
            best[word as usize] = best[word as usize].max((counts, spelling));
        }
        speller.usual = best.into_iter().map(|(_, spelling)| spelling).collect();
        speller
    }

    /// Whether nothing but the word itself can explain its capitals. `at` is a position among all rows' items.
    fn is_inside(&self, row: usize, at: usize) -> bool {
        let Text { rows, spellings, spelled, .. } = self.text;
        // Numbers are passed over, since they may be those of a heading or a list item.
        let mut before = spelled[rows.range(row).start..at].iter().rev().take(MOST_NUMBERS + 1);
        let word = before.find(|&&word| !spellings[word].starts_with(char::is_numeric));
        let follows_words = word.is_some_and(|&word| self.continues[word as usize]);
        follows_words && !self.is_shouted[row]
    }

    /// The usual spelling of a phrase, given the row and span of each of its occurrences.
    pub fn spell(&self, occurrences: impl Iterator<Item = (usize, Range<usize>)>) -> String {
        let Text { rows, spellings, spelled, gaps, .. } = self.text;
        let vote = |(row, span): (usize, Range<usize>)| {
            let start = rows.range(row).start + span.start;
            let word = |at: usize| {
                let usual = self.usual[rows.items()[at] as usize];
                (at > start && gaps[at], if self.is_inside(row, at) { spelled[at] } else { usual })
            };
            let weight = if self.is_inside(row, start) { 1.0 } else { DOUBTFUL_WEIGHT };
            (Vec::from_iter((start..start + span.len()).map(word)), weight)
        };
        let words = crate::votes::winner(occurrences.map(vote)).unwrap_or_default().0;
        words
            .into_iter()
            .flat_map(|(has_gap, word)| [if has_gap { " " } else { "" }, &spellings[word]])
            .collect()
    }
}
