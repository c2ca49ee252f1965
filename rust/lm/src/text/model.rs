//! A language model with its vocabulary and tokeniser, which scores lines of text.

use std::io::{BufRead, Read, Write};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ssmt_base::{Error, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, Vocabulary, WordId, Words};
use ssmt_text::Tokenizer;

use super::{LINES_PER_TASK, decimal_sum, look_up};
use crate::{LanguageModel, State};

const KIND: &str = "language model";
const VERSION: u32 = 1;

/// Starts the ARPA file of a raw-text model, which would otherwise lose its tokeniser.
const TOKENIZER_COMMENT: &str = "# ssmt tokenizer: ";

pub struct TextModel {
    pub tokenizer: Tokenizer,
    pub words: Vocabulary,
    pub ngrams: LanguageModel,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    tokenizer: Tokenizer,
}

pub struct WordScore {
    pub word: String,
    pub score: f64,
    pub ngram_length: usize,
    pub known: bool,
}

/// Sums over the lines that have words. The tokens are the words and the end of each such line.
#[derive(Default)]
pub struct Totals {
    pub sentences: usize,
    pub tokens: usize,
    pub unknown_words: usize,
    pub known_score: f64,
    pub unknown_score: f64,
}

impl TextModel {
    /// `start` and `end` say whether each line starts and ends a sentence.
    pub fn score(&self, lines: &[&str], start: bool, end: bool, progress: &Progress) -> Result<Vec<f64>> {
        let parts = self.each_task(lines, start, progress, |_, sentences, scores| {
            let rows = sentences.iter().zip(scores.iter());
            rows.map(|(words, scores)| decimal_sum(&scores[..words.len() + usize::from(end)])).collect()
        })?;
        Ok(<[Vec<f64>]>::concat(&parts))
    }

    pub fn score_words(
        &self,
        lines: &[&str],
        start: bool,
        end: bool,
        progress: &Progress,
    ) -> Result<Vec<Vec<WordScore>>> {
        let describe = |line: &str, ids: &[WordId], scores: &[f32]| {
            let mut words = Words::default();
            self.tokenizer.source_words(line, &mut words);
            let known = ids.iter().map(|&id| self.ngrams.knows(id));
            let tokens = words.iter().zip(known).chain(end.then_some(("</s>", true)));
            (tokens.zip(scores).zip(self.ngrams.ngram_lengths(ids, self.first_state(start))))
                .map(|(((word, known), &score), ngram_length)| WordScore {
                    word: word.into(),
                    score: decimal_sum(&[score]),
                    ngram_length,
                    known,
                })
                .collect()
        };
        let parts = self.each_task(lines, start, progress, |lines, sentences, scores| {
            (0..lines.len())
                .map(|row| describe(lines[row], &sentences[row], &scores[row]))
                .collect::<Vec<_>>()
        })?;
        Ok(parts.into_iter().flatten().collect())
    }

    /// Adds in the order of the lines, so that the threads do not change the rounding.
    pub fn add_totals(&self, lines: &[&str], totals: &mut Totals, progress: &Progress) -> Result<()> {
        let parts = self.each_task(lines, true, progress, |_, sentences, scores| {
            let (mut part, mut unknown) = (Totals::default(), Vec::new());
            for (words, scores) in sentences.iter().zip(scores.iter()).filter(|row| !row.0.is_empty()) {
                unknown.clear();
                unknown.extend(
                    words.iter().zip(scores).filter(|(id, _)| !self.ngrams.knows(**id)).map(|row| *row.1),
                );
                part.add(&Totals {
                    sentences: 1,
                    tokens: scores.len(),
                    unknown_words: unknown.len(),
                    known_score: decimal_sum(scores) - decimal_sum(&unknown),
                    unknown_score: decimal_sum(&unknown),
                });
            }
            part
        })?;
        parts.iter().for_each(|part| totals.add(part));
        Ok(())
    }

    fn first_state(&self, start: bool) -> State {
        if start { self.ngrams.start() } else { self.ngrams.empty() }
    }

    fn each_task<T: Send>(
        &self,
        lines: &[&str],
        start: bool,
        progress: &Progress,
        gather: impl Fn(&[&str], &Ragged<WordId>, &Ragged<f32>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let task = |lines: &[&str]| {
            progress.check()?;
            let sentences = look_up(lines, self.tokenizer, &self.words);
            Ok(gather(lines, &sentences, &self.ngrams.score_sentences(&sentences, self.first_state(start))))
        };
        lines.par_chunks(LINES_PER_TASK).map(task).collect()
    }

    pub fn writer(&self) -> ModelWriter<'_> {
        let mut writer = ModelWriter::new(KIND);
        writer.json("settings", VERSION, &Settings { tokenizer: self.tokenizer });
        self.words.store("words", &mut writer);
        self.ngrams.store("lm", &mut writer);
        writer
    }

    pub fn read(file: &ModelFile) -> Result<Self> {
        file.expect_kind(KIND)?;
        let Settings { tokenizer } = file.json("settings", VERSION)?;
        let (words, ngrams) = (Vocabulary::restore("words", file)?, LanguageModel::restore("lm", file)?);
        Ok(Self { tokenizer, words, ngrams })
    }

    pub fn write_arpa(&self, mut output: impl Write, progress: &Progress) -> Result<()> {
        if self.tokenizer != Tokenizer::Whitespace {
            writeln!(output, "{TOKENIZER_COMMENT}{}", self.tokenizer)?;
        }
        self.ngrams.write_arpa(&self.words, output, progress)
    }

    pub fn read_arpa(mut input: impl BufRead, progress: &Progress) -> Result<Self> {
        let mut head = Vec::new();
        (&mut input).take(1 << 12).read_to_end(&mut head)?;
        let tokenizer = (String::from_utf8_lossy(&head).lines())
            .find_map(|line| line.split_once(TOKENIZER_COMMENT))
            .map_or(Ok(Tokenizer::Whitespace), |(_, name)| name.trim_end().parse().map_err(Error::Model))?;
        let mut words = Vocabulary::default();
        let ngrams = LanguageModel::read_arpa(head.chain(input), &mut words, progress)?;
        Ok(Self { tokenizer, words, ngrams })
    }
}

impl Totals {
    fn add(&mut self, other: &Self) {
        self.sentences += other.sentences;
        self.tokens += other.tokens;
        self.unknown_words += other.unknown_words;
        self.known_score += other.known_score;
        self.unknown_score += other.unknown_score;
    }
}
