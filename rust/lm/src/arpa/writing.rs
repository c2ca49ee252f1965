//! Writes a model as an ARPA file.

use std::borrow::Cow;
use std::f64::consts::LN_10;
use std::io::Write;

use rayon::prelude::*;
use ssmt_base::{Error, Progress, Result, Vocabulary};

use super::{LOG_ZERO, MARKERS, SEPARATORS, arpa_spelling};
use crate::automaton::{Arc, Layout, ROOT, State, node_arcs, root_arcs, root_span};
use crate::model::{LanguageModel, with_layout};
use crate::ngrams::{FIRST_WORD, START, Symbol};

const NGRAMS_PER_BLOCK: usize = 1 << 16;
const NGRAMS_PER_TASK: usize = 1 << 11;

fn damaged() -> Error {
    Error::damaged("its n-grams cannot be listed")
}

/// The n-grams of one order that have a node, with their symbols end to end.
#[derive(Default)]
struct Contexts {
    states: Vec<State>,
    symbols: Vec<Symbol>,
}

struct Row<'a> {
    context: &'a [Symbol],
    arc: Arc,
    backoff: f32,
}

impl LanguageModel {
    /// Writes an ARPA file, in large blocks. `words` is the vocabulary that the model's ids come from.
    pub fn write_arpa(&self, words: &Vocabulary, output: impl Write, progress: &Progress) -> Result<()> {
        with_layout!(self, |layout| self.write_arpa_from(layout, words, output, progress))
    }

    fn write_arpa_from<L: Layout>(
        &self,
        layout: L,
        words: &Vocabulary,
        mut output: impl Write,
        progress: &Progress,
    ) -> Result<()> {
        let unigrams: Vec<_> = root_arcs(layout, self.word_limit()).collect();
        let spellings = spellings(&unigrams, words)?;
        let counts = self.ngram_counts();
        progress.begin("writing n-grams", counts.iter().fold(0, |sum, &n| sum.saturating_add(n as usize)));
        writeln!(output, "\\data\\")?;
        for (order, count) in (1..).zip(counts) {
            writeln!(output, "ngram {order}={count}")?;
        }
        // Nodes lie in the order of their n-grams, so an arc leads to a node of its own, and not to that of a
        // suffix, exactly when it leads to the first node not yet seen.
        let mut next_node = root_span::<L>(self.word_limit());
        let mut contexts = Contexts { states: vec![ROOT], symbols: Vec::new() };
        for length in 0..self.order() {
            writeln!(output, "\n\\{}-grams:", length + 1)?;
            let (mut longer, mut rows, mut arcs) = (Contexts::default(), Vec::new(), unigrams.clone());
            for (index, &state) in contexts.states.iter().enumerate() {
                let context = &contexts.symbols[index * length..][..length];
                if state != ROOT {
                    arcs.clear();
                    arcs.extend(node_arcs(layout, state).ok_or_else(damaged)?);
                    arcs.sort_unstable_by_key(|arc| arc.symbol);
                }
                for &arc in &arcs {
                    let mut backoff = 0.0;
                    if arc.next.0 as usize == next_node {
                        let node = layout.header(next_node).ok_or_else(damaged)?;
                        next_node += node.span::<L>();
                        backoff = node.backoff;
                        longer.states.push(arc.next);
                        longer.symbols.extend(context.iter().chain([&arc.symbol]));
                    }
                    rows.push(Row { context, arc, backoff });
                }
                if rows.len() >= NGRAMS_PER_BLOCK || index + 1 == contexts.states.len() {
                    write_rows(&rows, &spellings, &mut output)?;
                    progress.advance(rows.len())?;
                    rows.clear();
                }
            }
            contexts = longer;
        }
        writeln!(output, "\n\\end\\")?;
        Ok(output.flush()?)
    }
}

/// The ARPA spelling of each symbol.
fn spellings<'a>(unigrams: &[Arc], words: &'a Vocabulary) -> Result<Vec<Cow<'a, str>>> {
    let spellings: Vec<_> =
        MARKERS.map(Cow::from).into_iter().chain(words.iter().map(arpa_spelling)).collect();
    for arc in unigrams.iter().filter(|arc| arc.symbol >= FIRST_WORD) {
        let word = spellings.get(arc.symbol as usize).ok_or_else(damaged)?;
        if word.is_empty() || word.contains(SEPARATORS) {
            return Err(Error::Input(format!("an ARPA file cannot hold the word {word:?}; split it first")));
        }
    }
    Ok(spellings)
}

fn write_rows(rows: &[Row], spellings: &[Cow<str>], output: &mut impl Write) -> Result<()> {
    let decimal = |log: f32| (f64::from(log) / LN_10) as f32;
    let format = |rows: &[Row]| {
        let mut text = Vec::new();
        for Row { context, arc, backoff } in rows {
            let is_start = context.is_empty() && arc.symbol == START;
            write!(text, "{}", if is_start { LOG_ZERO } else { decimal(arc.log_prob).min(0.0) })?;
            for (index, &symbol) in context.iter().chain([&arc.symbol]).enumerate() {
                text.push(if index == 0 { b'\t' } else { b' ' });
                text.extend(spellings.get(symbol as usize).ok_or_else(damaged)?.as_bytes());
            }
            if *backoff != 0.0 {
                write!(text, "\t{}", decimal(*backoff))?;
            }
            text.push(b'\n');
        }
        Ok(text)
    };
    let texts: Vec<_> = rows.par_chunks(NGRAMS_PER_TASK).map(format).collect::<Result<_>>()?;
    Ok(output.write_all(&texts.concat())?)
}
