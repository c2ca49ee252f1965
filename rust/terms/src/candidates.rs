//! Finds the repeated source phrases that start and end with a content word.
//!
//! The positions of content words are sorted by the words that follow, as in a suffix array, so that the occurrences of a
//! phrase lie together.

use std::ops::Range;

use rayon::prelude::*;
use ssmt_base::WordId;

use crate::concordance::{Concordance, SOURCE};
use crate::selection::Settings;
use crate::text::BOUNDARY;
use crate::word_classes::{Class, WordClasses};

/// At most this many connectors stand together in a term, as in `droits de l'homme`.
pub const MOST_CONNECTORS: usize = 2;

/// A row, and a position in its source.
pub type Place = [u32; 2];

pub struct Candidate<'a> {
    pub words: &'a [WordId],
    /// Its range in [`Candidates::places`].
    pub places: Range<usize>,
    pub count: f32,
}

pub struct Candidates<'a> {
    pub places: Vec<Place>,
    pub phrases: Vec<Candidate<'a>>,
}

struct Search<'a, 'b> {
    concordance: &'a Concordance,
    classes: &'b WordClasses,
    settings: Settings,
}

impl<'a> Candidates<'a> {
    pub fn find(concordance: &'a Concordance, classes: &WordClasses, settings: Settings) -> Self {
        let rows = (0..).zip(concordance.sides[SOURCE].rows.iter());
        let words = rows.flat_map(|(row, words)| (0..).zip(words).map(move |(at, &word)| (word, [row, at])));
        let mut starts = Vec::from_iter(words.filter(|&(word, _)| classes.class(word) == Class::Content));
        starts.par_sort_unstable();
        let lengths = Vec::from_iter(starts.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len));
        let mut places = Vec::from_iter(starts.into_iter().map(|(_, place)| place));
        let (mut rest, mut offset) = (&mut places[..], 0);
        let groups = Vec::from_iter(lengths.into_iter().map(|length| {
            offset += length;
            (offset - length, rest.split_off_mut(..length).expect("the lengths sum to the whole"))
        }));
        let search = Search { concordance, classes, settings };
        let phrases = groups.into_par_iter().flat_map_iter(|(offset, group)| {
            let mut found = Vec::new();
            search.extend(group, offset, 1, &mut found);
            found
        });
        Self { phrases: phrases.collect(), places }
    }
}

impl<'a> Search<'a, '_> {
    /// Adds the phrase of this length that stands at all of `places`, and the longer ones that start with it.
    fn extend(&self, places: &mut [Place], offset: usize, length: usize, found: &mut Vec<Candidate<'a>>) {
        let rows = &self.concordance.sides[SOURCE].rows;
        let words = &rows[places[0][0] as usize][places[0][1] as usize..][..length];
        let connectors =
            words.iter().rev().take_while(|&&word| self.classes.class(word) == Class::Connector).count();
        if connectors > MOST_CONNECTORS || self.weight(places, |_, _| true) < self.settings.min_count {
            return;
        }
        if connectors == 0 {
            found.push(Candidate {
                words,
                places: offset..offset + places.len(),
                count: self.count(places, length),
            });
        }
        if length < self.settings.max_words {
            let next =
                |&[row, at]: &Place| *rows[row as usize].get(at as usize + length).unwrap_or(&BOUNDARY);
            places.sort_by_cached_key(next);
            let mut offset = offset;
            for group in places.chunk_by_mut(|a, b| next(a) == next(b)) {
                if matches!(self.classes.class(next(&group[0])), Class::Content | Class::Connector) {
                    self.extend(group, offset, length + 1, found);
                }
                offset += group.len();
            }
        }
    }

    /// The weight of the places that `counts` accepts, given their position and the length of their row.
    fn weight(&self, places: &[Place], counts: impl Fn(usize, usize) -> bool) -> f32 {
        let Concordance { sides, weights, .. } = self.concordance;
        let counted =
            places.iter().filter(|&&[row, at]| counts(at as usize, sides[SOURCE].rows[row as usize].len()));
        counted.map(|&[row, _]| f64::from(weights[row as usize])).sum::<f64>() as f32
    }

    fn count(&self, places: &[Place], length: usize) -> f32 {
        if !self.concordance.has_phrases {
            return self.weight(places, |_, _| true);
        }
        // A table's phrase has its own count. But if no longer phrase shows its neighbours, it may be cut from a longer word or term.
        let alone = self.weight(places, |_, row| row == length);
        alone.min(self.weight(places, |at, _| at > 0)).min(self.weight(places, |at, row| at + length < row))
    }
}
