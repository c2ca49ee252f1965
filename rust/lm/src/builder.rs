//! Turns the weighted n-grams of any back-off model into an automaton.

use std::ops::Range;

use rayon::prelude::*;
use ssmt_base::{Error, Progress, Result};

use crate::automaton::{Arc, Exact, ROOT, State, node_cells, root_span, write_node, write_root};
use crate::ngrams::{FIRST_WORD, Level};
use crate::tasks::{CONTEXTS_PER_TASK, ranges, split, update_each};

pub struct Automaton {
    pub cells: Vec<u32>,
    /// One more than the highest word id.
    pub words: u32,
}

/// Advances `progress` by one step for each order.
pub fn build(levels: Vec<Level>, progress: &Progress) -> Result<Automaton> {
    let words = levels[0].ngrams.last_symbols.last().map_or(0, |symbol| symbol + 1 - FIRST_WORD);
    let mut size = root_span::<Exact>(words);
    let mut placed = place(levels, &mut size, progress)?;
    let mut cells = vec![0; size];
    // From the top, so that each level is freed while the pages of the lower ones are still untouched.
    while let Some(top) = placed.pop() {
        match placed.last() {
            Some(contexts) => write_nodes(&top, contexts, &mut cells, progress)?,
            None => write_root(&mut cells[..root_span::<Exact>(words)], top.arcs(0..top.level.ngrams.len())),
        }
        progress.advance(1)?;
    }
    Ok(Automaton { cells, words })
}

/// A level whose `suffixes` have become states.
struct Placed {
    level: Level,
    /// The state after each n-gram. At the highest order it is that of the suffix, and is not stored twice.
    states: Option<Vec<u32>>,
    /// Where the nodes of each task's n-grams start, and at last where they end.
    task_offsets: Vec<usize>,
}

impl Placed {
    #[inline]
    fn states(&self) -> &[u32] {
        self.states.as_ref().unwrap_or(&self.level.ngrams.suffixes)
    }

    #[inline]
    fn arcs(&self, ngrams: Range<usize>) -> impl ExactSizeIterator<Item = Arc> {
        let symbols = self.level.ngrams.last_symbols[ngrams.clone()].iter();
        let arc = |((&symbol, &log_prob), &next)| Arc { symbol, log_prob, next: State(next) };
        symbols.zip(&self.level.log_probs[ngrams.clone()]).zip(&self.states()[ngrams]).map(arc)
    }
}

/// The size of a node. It is zero if a context scores as its suffix does and shares its state.
#[inline]
fn context_cells(level: &Level, context: usize) -> usize {
    let arcs = level.ngrams.extensions(context..context + 1).len();
    if arcs == 0 && level.backoffs[context] == 0.0 { 0 } else { node_cells(arcs) }
}

/// Gives every node its offset, from `size` on.
fn place(levels: Vec<Level>, size: &mut usize, progress: &Progress) -> Result<Vec<Placed>> {
    let mut placed: Vec<Placed> = Vec::new();
    let mut levels = levels.into_iter().peekable();
    while let Some(mut level) = levels.next() {
        let lower_states = placed.last().map_or(&[ROOT.0][..], Placed::states);
        update_each(&mut level.ngrams.suffixes, progress, |suffix| lower_states[suffix as usize])?;
        let mut task_offsets = vec![*size];
        let states = levels.peek().map(|higher| {
            let mut states = Vec::with_capacity(level.ngrams.len());
            for task in ranges(level.ngrams.len(), CONTEXTS_PER_TASK) {
                states.extend(task.map(|context| {
                    let (offset, cells) = (*size, context_cells(higher, context));
                    *size += cells;
                    if cells == 0 { level.ngrams.suffixes[context] } else { offset as u32 }
                }));
                task_offsets.push(*size);
                check_size(*size)?;
                progress.check()?;
            }
            Result::Ok(states)
        });
        placed.push(Placed { states: states.transpose()?, level, task_offsets });
    }
    Ok(placed)
}

pub fn check_size(cells: usize) -> Result<()> {
    let too_large = "the language model would pass its limit of 16 GiB; use a lower order or less text";
    if cells > u32::MAX as usize { Err(Error::Input(too_large.into())) } else { Ok(()) }
}

fn write_nodes(extensions: &Placed, contexts: &Placed, cells: &mut [u32], progress: &Progress) -> Result<()> {
    let (level, offsets) = (&extensions.level, &contexts.task_offsets);
    let tasks: Vec<_> = ranges(level.ngrams.context_count(), CONTEXTS_PER_TASK).collect();
    let parts = split(&mut cells[offsets[0]..], offsets.windows(2).map(|pair| pair[1] - pair[0]));
    (tasks, parts).into_par_iter().try_for_each(|(task, cells)| {
        let mut offset = 0;
        for context in task {
            let node = &mut cells[offset..][..context_cells(level, context)];
            offset += node.len();
            if !node.is_empty() {
                let suffix = State(contexts.level.ngrams.suffixes[context]);
                let arcs = extensions.arcs(level.ngrams.extensions(context..context + 1));
                write_node(node, level.backoffs[context], suffix, arcs);
            }
        }
        progress.check()
    })
}
