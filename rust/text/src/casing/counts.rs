//! Counting the spellings of a target text.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::{Vocabulary, WordId};

use super::estimate::estimate;
use super::recaser::{Key, Recaser, key};
use super::sentences::{Role, Start, starts};
use super::shape::{Shape, capitals_only, is_all_capitals};
use crate::Tokenizer;
use crate::scanner::Kind;

/// Beyond this many distinct word pairs, new ones are not counted, which bounds the memory.
const MAX_PAIRS: usize = 3_500_000;

/// One spelling of a word.
#[derive(Clone)]
pub struct Form {
    pub key: Key,
    pub shape: Shape,
    /// Starts with a letter that has case, and is not protected.
    pub cased: bool,
    pub starts_with_plain_i: bool,
    role: Role,
    capitals_only: Option<usize>,
    /// How often it stood inside a sentence, first in a line, and first in a later sentence.
    pub inside: u64,
    pub line_starts: u64,
    pub other_starts: u64,
    /// How often a full stop after it was followed by a small letter, and by a capital.
    pub after_stop: [u64; 2],
}

impl Form {
    fn new(tokenizer: Tokenizer, token: &str) -> Self {
        let kind = Kind::of(tokenizer, token);
        let cased_part = tokenizer.orthography().cased_part(token);
        let protected = kind.is_protected();
        Self {
            key: key(token),
            shape: if protected { Shape::LOWER } else { Shape::of(cased_part) },
            cased: !protected && cased_part.starts_with(|c: char| c.is_lowercase() || c.is_uppercase()),
            starts_with_plain_i: !protected && token.starts_with('I'),
            role: Role::of(token, kind),
            capitals_only: if protected { Some(0) } else { capitals_only(token) },
            inside: 0,
            line_starts: 0,
            other_starts: 0,
            after_stop: [0; 2],
        }
    }
}

/// The counts of two adjacent forms: with the left one not starting a sentence, and with the right one not.
pub type Pairs = FxHashMap<[WordId; 2], [u32; 2]>;

/// Gathers what a [`Recaser`] learns from. The result does not depend on how the lines are batched.
#[derive(Clone, Default)]
pub struct CasingCounts {
    spellings: Vocabulary,
    forms: Vec<Form>,
    pairs: Pairs,
}

impl CasingCounts {
    /// Counts raw target lines. Tokenised text keeps its case, so it leaves nothing to learn.
    pub fn observe(&mut self, tokenizer: Tokenizer, lines: &[&str]) {
        if tokenizer == Tokenizer::Whitespace {
            return;
        }
        let tokenizer = tokenizer.reversed();
        let lines = self.spellings.encode(lines, |line, words| tokenizer.surface_words(line, words));
        let new = (self.forms.len()..self.spellings.len()).into_par_iter();
        self.forms.par_extend(new.map(|id| Form::new(tokenizer, &self.spellings[id as WordId])));
        let mut line_starts = Vec::new();
        for line in lines.iter() {
            let forms = line.iter().map(|&id| &self.forms[id as usize]);
            if !is_all_capitals(forms.clone().map(|form| form.capitals_only)) {
                line_starts.clear();
                line_starts.extend(starts(forms.map(|form| form.role)));
                self.count_words(line, &line_starts);
                self.count_pairs(line, &line_starts);
            }
        }
    }

    pub fn finish(&self) -> Recaser {
        estimate(&self.spellings, &self.forms, &self.pairs)
    }

    fn count_words(&mut self, line: &[WordId], starts: &[Option<Start>]) {
        for (&id, &start) in line.iter().zip(starts) {
            let form = &mut self.forms[id as usize];
            match start {
                None => form.inside += 1,
                Some(Start::Line) => form.line_starts += 1,
                Some(_) => form.other_starts += 1,
            }
            let (cased, capital) = (form.cased, form.shape.starts_with_capital());
            if let Some(Start::Stop(stop)) = start
                && cased
                && self.forms[line[stop] as usize].role == Role::FullStop
            {
                self.forms[line[stop - 1] as usize].after_stop[usize::from(capital)] += 1;
            }
        }
    }

    fn count_pairs(&mut self, line: &[WordId], starts: &[Option<Start>]) {
        for (ids, starts) in line.windows(2).zip(starts.windows(2)) {
            let pair = [ids[0], ids[1]];
            let counted = [0, 1].map(|side| starts[side].is_none() && self.forms[pair[side] as usize].cased);
            let counts = match self.pairs.len() {
                _ if counted == [false; 2] => None,
                ..MAX_PAIRS => Some(self.pairs.entry(pair).or_default()),
                _ => self.pairs.get_mut(&pair),
            };
            if let Some(counts) = counts {
                *counts = [0, 1].map(|side| counts[side].saturating_add(counted[side].into()));
            }
        }
    }
}
