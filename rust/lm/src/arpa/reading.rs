//! Reads and validates an ARPA file.

use std::f64::consts::LN_10;
use std::io::BufRead;

use rayon::prelude::*;
use ssmt_base::{Progress, Ragged, Result, UNKNOWN, Vocabulary};

use super::lines::{Lines, error_at};
use super::{LOG_ZERO, MARKERS, SEPARATORS, arpa_word, marker};
use crate::automaton::MAX_WORDS;
use crate::model::{LanguageModel, MAX_ORDER};
use crate::ngrams::{END, FIRST_WORD, START, Symbol, UNK};
use crate::tasks::ranges;
use crate::trie::{Trie, Weights};

const BLOCK_BYTES: usize = 1 << 20;
const LINES_PER_TASK: usize = 1 << 10;
/// The log probability of `<unk>` in a file that lacks it, as in KenLM.
const MISSING_UNK: f32 = -100.0;
/// A log probability may be this far above zero, because IRSTLM's rounding writes such values.
const ROUNDING_SLACK: f32 = 0.01;
/// Larger numbers are refused, so that every sum of scores stays finite.
const MAX_MAGNITUDE: f32 = 1e9;

impl LanguageModel {
    /// Reads an ARPA file, adding its words to `words`. Messages about its contents start with `line N: `.
    ///
    /// As in KenLM, the first of two equal n-grams counts. Contexts and suffixes that the file lacks are
    /// filled in, which changes no score.
    pub fn read_arpa(input: impl BufRead, words: &mut Vocabulary, progress: &Progress) -> Result<Self> {
        let mut lines = Lines::new(input)?;
        skip_preamble(&mut lines, progress)?;
        let counts = read_counts(&mut lines)?;
        progress.begin("reading n-grams", counts.iter().fold(0, |sum, &count| count.saturating_add(sum)));
        let mut trie = Trie::new(counts.len());
        for (order, &promised) in (1..).zip(&counts) {
            let (section, heading) = (Section { order, highest: order == counts.len() }, lines.number);
            lines.expect(&format!("\\{order}-grams:"))?;
            let found = section.read(&mut lines, words, &mut trie, progress)?;
            if found != promised {
                return Err(lines.error(format!(
                    "the header promises {promised} {order}-grams, but {found} end here; \
                     copy the file again, or correct the header"
                )));
            }
            if order == 1 {
                complete_markers(&mut trie, heading)?;
            }
        }
        lines.expect("\\end\\")?;
        if !lines.current().is_empty() {
            return Err(lines.error("text follows \\end\\; keep one model in a file"));
        }
        progress.begin("language model", 2 * counts.len());
        Self::from_levels(trie.into_levels(progress)?, Vec::new(), progress)
    }
}

fn skip_preamble(lines: &mut Lines<impl BufRead>, progress: &Progress) -> Result<()> {
    loop {
        let problem = match lines.current() {
            b"\\data\\" => return lines.advance(),
            [] => "the file ends without a \\data\\ line; give an ARPA file in UTF-8, with LF or CRLF",
            line if line.starts_with(b"mmap lm ") => {
                "this is a KenLM binary; give the ARPA file that it was built from"
            }
            line if [b"iARPA", b"qARPA", &b"blmt"[..]].iter().any(|start| line.starts_with(start)) => {
                "this is one of IRSTLM's own formats; convert it with compile-lm --text=yes"
            }
            _ => {
                progress.check()?;
                lines.advance()?;
                continue;
            }
        };
        return Err(lines.error(problem));
    }
}

fn read_counts(lines: &mut Lines<impl BufRead>) -> Result<Vec<usize>> {
    let mut counts = Vec::new();
    while counts.is_empty() || lines.current().starts_with(b"ngram") {
        let order = counts.len() + 1;
        if order > MAX_ORDER {
            return Err(lines.error(format!("the highest order is {MAX_ORDER}; use a model of lower order")));
        }
        let count = std::str::from_utf8(lines.current()).ok().and_then(|line| {
            let (named, count) = line.strip_prefix("ngram")?.split_once('=')?;
            count.trim().parse().ok().filter(|_| named.trim().parse() == Ok(order))
        });
        counts.push(count.ok_or_else(|| lines.error(format!("expected ngram {order}=COUNT; correct it")))?);
        lines.advance()?;
    }
    Ok(counts)
}

fn complete_markers(trie: &mut Trie, heading: usize) -> Result<()> {
    if let Some(missing) = [START, END].into_iter().find(|&symbol| !trie.has_unigram(symbol)) {
        let marker = MARKERS[missing as usize];
        return Err(error_at(heading, format!("the 1-grams lack {marker}; use a model of whole sentences")));
    }
    trie.add_unigram(UNK, Weights { log_prob: natural(MISSING_UNK), backoff: 0.0 });
    Ok(())
}

fn natural(log10: f32) -> f32 {
    (f64::from(log10) * LN_10) as f32
}

#[derive(Default)]
struct Block {
    lines: Ragged<u8>,
    numbers: Vec<usize>,
}

struct Section {
    order: usize,
    highest: bool,
}

impl Section {
    /// Reads the section and returns its number of n-grams.
    fn read(
        &self,
        lines: &mut Lines<impl BufRead>,
        words: &mut Vocabulary,
        trie: &mut Trie,
        progress: &Progress,
    ) -> Result<usize> {
        let mut found = 0;
        loop {
            let mut block = Block::default();
            while block.lines.items().len() < BLOCK_BYTES && !matches!(lines.current(), [] | [b'\\', ..]) {
                block.lines.push(lines.current().iter().copied());
                block.numbers.push(lines.number);
                lines.advance()?;
            }
            match self.order {
                _ if block.lines.is_empty() => return Ok(found),
                1 => self.add_unigrams(&block, words, trie)?,
                _ => self.add_ngrams(&block, words, trie)?,
            }
            found += block.lines.len();
            progress.advance(block.lines.len())?;
        }
    }

    fn add_unigrams(&self, block: &Block, words: &mut Vocabulary, trie: &mut Trie) -> Result<()> {
        for (line, &number) in block.lines.iter().zip(&block.numbers) {
            let mut symbol = UNK;
            let weights = self.parse(line, |spelling| {
                symbol = marker(spelling).unwrap_or_else(|| words.intern(arpa_word(spelling)) + FIRST_WORD);
                let fits = symbol < MAX_WORDS + FIRST_WORD;
                fits.then_some(()).ok_or_else(|| format!("more than {MAX_WORDS} words; use a smaller model"))
            });
            trie.add_unigram(symbol, weights.map_err(|problem| error_at(number, problem))?);
        }
        Ok(())
    }

    fn add_ngrams(&self, block: &Block, words: &Vocabulary, trie: &mut Trie) -> Result<()> {
        let symbol = |spelling: &str| -> Option<Symbol> {
            let word = || Some(words.id(arpa_word(spelling))).filter(|&word| word != UNKNOWN);
            marker(spelling).or_else(|| Some(word()? + FIRST_WORD)).filter(|&found| trie.has_unigram(found))
        };
        let tasks: Vec<_> = ranges(block.lines.len(), LINES_PER_TASK).collect();
        let parts: Vec<Result<_>> = (tasks.into_par_iter())
            .map(|task| {
                let (mut symbols, mut weights) = (Vec::new(), Vec::new());
                for index in task {
                    let parsed = self.parse(&block.lines[index], |spelling| {
                        symbols.push(symbol(spelling).ok_or_else(|| {
                            format!("'{spelling:.60}' is not among the 1-grams; correct the line")
                        })?);
                        Ok(())
                    });
                    weights.push(parsed.map_err(|problem| error_at(block.numbers[index], problem))?);
                }
                Ok((trie.locate(self.order, &symbols), symbols, weights))
            })
            .collect();
        for part in parts {
            let (places, symbols, weights) = part?;
            for ((place, ngram), weights) in places.into_iter().zip(symbols.chunks(self.order)).zip(weights) {
                trie.add(ngram, place, weights)?;
            }
        }
        Ok(())
    }

    fn parse(
        &self,
        line: &[u8],
        mut visit: impl FnMut(&str) -> std::result::Result<(), String>,
    ) -> std::result::Result<Weights, String> {
        let malformed = || {
            let rest = if self.highest { "no" } else { "perhaps a" };
            let order = self.order;
            format!("expected a log probability, a {order}-gram and {rest} back-off weight; correct the line")
        };
        let number = |field: &str| match field.parse() {
            Ok(f32::NEG_INFINITY) => Ok(LOG_ZERO),
            Ok(value) if value.abs() <= MAX_MAGNITUDE => Ok(value),
            _ => Err(malformed()),
        };
        let line = std::str::from_utf8(line).map_err(|_| "this is not UTF-8; convert the file with iconv")?;
        let mut fields = line.split(SEPARATORS).filter(|field| !field.is_empty());
        let log_prob = number(fields.next().unwrap_or_default())?;
        if log_prob > ROUNDING_SLACK {
            return Err(format!("the log probability {log_prob} is above zero; correct the line"));
        }
        for _ in 0..self.order {
            visit(fields.next().ok_or_else(malformed)?)?;
        }
        let backoff = fields.next().map_or(Ok(0.0), number)?;
        if fields.next().is_some() || (self.highest && backoff != 0.0) {
            return Err(malformed());
        }
        Ok(Weights { log_prob: natural(log_prob.min(0.0)), backoff: natural(backoff) })
    }
}
