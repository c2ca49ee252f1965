//! Writes the tables and language models of a translator as the files of a Moses system.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::Write;

use rayon::prelude::*;
use ssmt_base::{Error, Progress, Result, UNKNOWN, Vocabulary, WordId, Words};
use ssmt_lm::arpa_spelling;
use ssmt_phrase::{Orientation, Reordering, SourcePhrase, Translation};
use ssmt_translate::Translator;

use crate::lines::LOWEST_SCORE;

/// Source phrases are formatted in parallel tasks of this size, and written after a few tasks to bound the memory.
const PHRASES_PER_TASK: usize = 1024;
const TASKS_PER_WRITE: usize = 32;
/// This is the order of the orientations in Moses' `mslr` tables.
const COLUMNS: [Orientation; 4] =
    [Orientation::Monotone, Orientation::Swap, Orientation::JumpBack, Orientation::JumpForward];

/// Escapes only what Moses2 cannot read: the bar that separates factors, and the language model's markers.
/// The words of a model that was trained on text escaped for Moses are thus written unchanged.
fn escape(word: &str) -> Cow<'_, str> {
    let is_marker = arpa_spelling(word) != word;
    if is_marker {
        word.replace('<', "&lt;").replace('>', "&gt;").into()
    } else if word.contains('|') {
        word.replace('|', "&#124;").into()
    } else {
        word.into()
    }
}

/// The escaped words, with the same ids. One that would collide with another word gets its `&` escaped too.
fn escape_all(words: &Vocabulary) -> Vocabulary {
    let mut escaped = Vocabulary::default();
    for word in words.iter() {
        let mut written = escape(word);
        while written != word && (words.id(&written) != UNKNOWN || escaped.id(&written) != UNKNOWN) {
            written = written.replace('&', "&amp;").into();
        }
        escaped.intern(&written);
    }
    escaped
}

fn write_probabilities(scores: impl Iterator<Item = f32>, text: &mut String) {
    for score in scores {
        // Zero is what Moses reads as the lowest score.
        let probability = if score <= LOWEST_SCORE { 0.0 } else { score.exp().min(f32::MAX) };
        let written = if (1e-4..1e7).contains(&probability) {
            write!(text, " {probability}")
        } else {
            write!(text, " {probability:e}")
        };
        written.expect("writing to a string cannot fail");
    }
}

fn missing(part: &str) -> Error {
    Error::Input(format!("the model has no part named {part}"))
}

pub struct Export {
    model: Translator,
    escaped: [Vocabulary; 2],
}

impl Export {
    pub fn new(model: &Translator) -> Self {
        let escaped = [&model.source_words, &model.target_words].map(|words| escape_all(words));
        Self { model: model.clone(), escaped }
    }

    /// Tokenises and escapes a line of source text to match the exported tables.
    pub fn source_line(&self, line: &str) -> String {
        let mut words = Words::default();
        self.model.tokenizer.source_words(line, &mut words);
        let spell = |word| match self.model.source_words.id(word) {
            UNKNOWN => escape(word),
            id => self.escaped[0][id].into(),
        };
        words.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    pub fn write_language_model(&self, name: &str, output: impl Write, progress: &Progress) -> Result<()> {
        let found = self.model.language_models.iter().find(|(known, _)| known == name);
        found.ok_or_else(|| missing(name))?.1.write_arpa(&self.escaped[1], output, progress)
    }

    pub fn write_phrases(&self, name: &str, mut output: impl Write, progress: &Progress) -> Result<()> {
        let table =
            self.model.tables.iter().position(|(known, _)| known == name).ok_or_else(|| missing(name))?;
        self.write_pairs(table, &mut output, progress, |phrase, translation, text| {
            write_probabilities(translation.scores(), text);
            text.push_str(" |||");
            let links = translation.links.iter().try_for_each(|[i, j]| write!(text, " {i}-{j}"));
            let (target, source, pair) = (translation.target_count(), phrase.count, translation.count());
            let counts = write!(text, " ||| {target} {source} {pair}");
            links.and(counts).expect("writing to a string cannot fail");
        })
    }

    /// `sides` holds 0 for a phrase's own orientations, 1 for the next one's, or both.
    pub fn write_reordering(
        &self,
        sides: &[usize],
        mut output: impl Write,
        progress: &Progress,
    ) -> Result<()> {
        let write_scores = |Reordering(scores), text: &mut String| {
            let sides = sides.iter().filter_map(|&side| scores.get(side));
            write_probabilities(sides.flat_map(|side| COLUMNS.map(|column| side[column as usize])), text);
        };
        // Moses keeps the last of duplicate pairs, so the parallel corpus's table, the first, is written last.
        for (index, (_, table)) in self.model.tables.iter().enumerate().rev() {
            self.write_pairs(index, &mut output, progress, |_, pair, text| {
                write_scores(pair.reordering(), text)
            })?;
            for copy in table.copies().iter().filter(|copy| (copy.word as usize) < self.escaped[0].len()) {
                let word = &self.escaped[0][copy.word];
                let mut text = format!("{word} ||| {word} |||");
                write_scores(copy.reordering, &mut text);
                writeln!(output, "{text}")?;
            }
        }
        Ok(())
    }

    /// Writes a line for each phrase pair. `finish` appends the fields that follow the two phrases.
    fn write_pairs(
        &self,
        table: usize,
        output: &mut impl Write,
        progress: &Progress,
        finish: impl Fn(&SourcePhrase, &Translation, &mut String) + Sync,
    ) -> Result<()> {
        let write_phrase = |side: usize, words: &mut dyn Iterator<Item = WordId>, text: &mut String| {
            words.for_each(|word| text.extend([&self.escaped[side][word], " "]));
            text.push_str("|||");
        };
        let lines = |phrases: &[SourcePhrase]| {
            let mut text = String::new();
            for phrase in phrases {
                let [sources, targets] = self.escaped.each_ref().map(Vocabulary::len);
                let is_known = phrase.words().all(|word| (word as usize) < sources);
                // As in translation, a pair that does not fit the model counts as absent. Moses skips empty phrases.
                for translation in phrase.filter(|pair| {
                    is_known && pair.fits(phrase.words().len(), targets) && pair.words().len() > 0
                }) {
                    write_phrase(0, &mut phrase.words(), &mut text);
                    text.push(' ');
                    write_phrase(1, &mut translation.words(), &mut text);
                    finish(phrase, &translation, &mut text);
                    text.push('\n');
                }
            }
            text
        };
        let table = &self.model.tables[table].1;
        progress.begin("writing phrases", table.pairs());
        let mut phrases = table.iter().peekable();
        while phrases.peek().is_some() {
            let batch: Vec<_> = phrases.by_ref().take(PHRASES_PER_TASK * TASKS_PER_WRITE).collect();
            let texts: Vec<_> = batch.par_chunks(PHRASES_PER_TASK).map(lines).collect();
            texts.iter().try_for_each(|text| output.write_all(text.as_bytes()))?;
            progress.advance(batch.into_iter().flatten().count())?;
        }
        Ok(())
    }
}
