//! The linked pairs in which terms are sought.

use std::hash::BuildHasher;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use ssmt_base::{Link, Ragged, WordId};
use ssmt_text::{Tokenizer, normalize_source};

use crate::text::{BOUNDARY, Line, Text};

pub const SOURCE: usize = 0;
pub const TARGET: usize = 1;

/// A pair of lines, the links of their tokens, and the pair's weight.
pub(crate) type Row = ([Line; 2], Vec<Link>, f32);

/// A span of one side of a row.
#[derive(Clone)]
pub struct Occurrence {
    pub row: usize,
    pub span: Range<usize>,
    pub weight: f32,
}

impl Occurrence {
    pub fn words<'a>(&self, concordance: &'a Concordance, side: usize) -> &'a [WordId] {
        &concordance.sides[side].rows[self.row][self.span.clone()]
    }
}

pub fn weight_of(occurrences: &[Occurrence]) -> f32 {
    occurrences.iter().map(|one| one.weight).sum()
}

pub struct Concordance {
    tokenizer: Tokenizer,
    pub(crate) sides: [Text; 2],
    pub(crate) links: Ragged<Link>,
    pub(crate) weights: Vec<f32>,
    /// The rows are a table's phrase pairs, and not sentences. They overlap, and nothing is known beyond their ends.
    pub(crate) has_phrases: bool,
    /// General text in the source language.
    pub(crate) general: Ragged<WordId>,
    seen: FxHashSet<u64>,
}

impl Concordance {
    pub fn new(tokenizer: Tokenizer) -> Self {
        let (sides, links, weights, has_phrases, general, seen) = Default::default();
        Self { tokenizer, sides, links, weights, has_phrases, general, seen }
    }

    /// Adds sentence pairs with the links of their tokens. A repeated pair counts once, since boilerplate is no evidence of a term.
    pub fn add_pairs(&mut self, lines: [&[&str]; 2], links: Vec<Vec<Link>>, weights: &[f32]) {
        let tokenizers = [self.tokenizer, self.tokenizer.reversed()];
        let row = |(index, links)| {
            ([0, 1].map(|side| Line::of_text(tokenizers[side], lines[side][index])), links, weights[index])
        };
        self.add_rows(links.into_par_iter().enumerate().map(row).collect());
    }

    pub(crate) fn add_rows(&mut self, rows: Vec<Row>) {
        let encoded =
            [0, 1].map(|side| self.sides[side].encode(&Vec::from_iter(rows.iter().map(|row| &row.0[side]))));
        for (index, (lines, links, weight)) in rows.iter().enumerate() {
            let words =
                || [0, 1].map(|side| Vec::from_iter(self.sides[side].words_of(&encoded[side][index])));
            if *weight > 0.0
                && !links.is_empty()
                && (self.has_phrases || self.seen.insert(FxBuildHasher.hash_one(words())))
            {
                (0..2).for_each(|side| self.sides[side].push(&lines[side], &encoded[side][index]));
                let of_words =
                    |link: &Link| [0, 1].map(|side| lines[side].word_of_token[link[side] as usize]);
                let mut links = Vec::from_iter(links.iter().map(of_words));
                links.sort_unstable();
                links.dedup();
                self.links.push(links);
                self.weights.push(*weight);
            }
        }
    }

    /// Adds general text in the source language. Call it after the pairs are added.
    pub fn add_general_text(&mut self, lines: &[&str]) {
        let ids = |line: &&str| -> Vec<_> {
            let words = Line::of_text(self.tokenizer, line).spellings;
            words.iter().map(|word| self.sides[SOURCE].words.id(&normalize_source(word))).collect()
        };
        let rows: Vec<_> = lines.par_iter().map(ids).collect();
        rows.into_iter().for_each(|row| self.general.push(row));
    }

    /// The number of source words. A table's phrases overlap, so only its single words are counted.
    pub(crate) fn source_length(&self) -> f32 {
        let length = |row: &[WordId]| if self.has_phrases { usize::from(row.len() == 1) } else { row.len() };
        let rows = self.sides[SOURCE].rows.iter().zip(&self.weights);
        rows.map(|(row, &weight)| length(row) as f64 * f64::from(weight)).sum::<f64>() as f32
    }

    /// The word at a position that may lie outside its row.
    pub(crate) fn word_at(&self, side: usize, row: usize, at: isize) -> Option<WordId> {
        let word = self.sides[side].rows[row].get(at as usize).copied();
        word.or((!self.has_phrases).then_some(BOUNDARY))
    }
}
