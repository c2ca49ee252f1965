//! Finds a term's translations by a vote of its occurrences.

use ssmt_base::WordId;

use crate::candidates::MOST_CONNECTORS;
use crate::concordance::{Concordance, Occurrence, SOURCE, TARGET};
use crate::votes::tally;
use crate::word_classes::{Class, WordClasses};

/// A translation has at most this many words more than twice its term's.
const EXTRA_WORDS: usize = 4;
/// An aligner often links a compound to only one word of its translation. So up to this many unlinked words on either side
/// may belong to it, if they stand there in this share of its occurrences, and it is not yet this many times the usual length.
const MOST_ADDED: usize = 2;
const ADDED_SHARE: f32 = 0.7;
const FULL_LENGTH: f32 = 1.2;

pub struct Translations<'a> {
    concordance: &'a Concordance,
    classes: &'a [WordClasses; 2],
    /// For each occurrence that no translation has explained yet, the target spans that may translate it.
    options: Vec<Vec<Occurrence>>,
}

impl<'a> Translations<'a> {
    pub fn of(
        concordance: &'a Concordance,
        classes: &'a [WordClasses; 2],
        occurrences: &[Occurrence],
    ) -> Self {
        let mut translations = Self { concordance, classes, options: Vec::new() };
        translations.options = occurrences.iter().filter_map(|one| translations.target_spans(one)).collect();
        translations
    }

    fn words(&self, target: &Occurrence) -> &'a [WordId] {
        target.words(self.concordance, TARGET)
    }

    /// A translation's length, as a multiple of what is usual for its term's.
    pub fn length_ratio(&self, term: &Occurrence, target: &Occurrence) -> f32 {
        let share = |side: usize, one: &Occurrence| {
            self.classes[side].words.bits_of(one.words(self.concordance, side))
                / self.classes[side].words.total_bits
        };
        share(TARGET, target) / share(SOURCE, term)
    }

    fn target_spans(&self, occurrence: &Occurrence) -> Option<Vec<Occurrence>> {
        let &Occurrence { row, ref span, weight } = occurrence;
        let words = self.concordance.sides.each_ref().map(|side| &side.rows[row]);
        let class = |side: usize, at: usize| {
            words[side].get(at).map_or(Class::Mark, |&word| self.classes[side].class(word))
        };
        let links = self.concordance.links[row].iter().map(|link| link.map(|at| at as usize));
        let links = links.filter(|link| class(SOURCE, link[0]) != Class::Connector);
        let is_term_word = |at: &usize| self.classes[TARGET].may_end_term(words[TARGET][*at]);
        let own =
            links.clone().filter(|link| span.contains(&link[0])).map(|link| link[1]).filter(is_term_word);
        let linked = own.clone().min()?..own.max()? + 1;
        // Such a word translates more than the term, as a compound does for each of its parts.
        let is_taken = |at: usize| links.clone().any(|[from, to]| to == at && !span.contains(&from));
        let is_foreign = |at: usize| match class(TARGET, at) {
            Class::Mark | Class::Number => true,
            _ => is_term_word(&at) && is_taken(at),
        };
        if linked.len() > 2 * span.len() + EXTRA_WORDS || linked.clone().any(is_foreign) {
            return None;
        }
        let target = |span| Occurrence { row, span, weight };
        let added =
            if self.length_ratio(occurrence, &target(linked.clone())) < FULL_LENGTH { MOST_ADDED } else { 0 };
        let ends = |end: usize, step: isize| {
            let next = move |&at: &usize| {
                let mut beyond =
                    (1..=MOST_CONNECTORS as isize + 1).map(|steps| at.wrapping_add_signed(step * steps));
                let next = beyond.find(|&at| class(TARGET, at) != Class::Connector)?;
                let is_free = self.concordance.links[row].iter().all(|link| link[1] as usize != next);
                (class(TARGET, next) == Class::Content && is_free).then_some(next)
            };
            std::iter::successors(Some(end), next).take(added + 1)
        };
        let spans =
            ends(linked.start, -1).flat_map(|first| ends(linked.end - 1, 1).map(move |last| first..last + 1));
        Some(spans.map(target).collect())
    }
}

/// Yields the occurrences of each translation in the target, commonest first.
impl Iterator for Translations<'_> {
    type Item = Vec<Occurrence>;

    fn next(&mut self) -> Option<Self::Item> {
        let votes = tally(self.options.iter().flatten().map(|target| (self.words(target), target.weight)));
        let &(commonest, most) = votes.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let longer = votes.iter().filter(|(words, weight)| {
            *weight >= ADDED_SHARE * most && words.windows(commonest.len()).any(|part| part == commonest)
        });
        let best = longer.max_by_key(|(words, _)| words.len())?.0;
        let mut options = std::mem::take(&mut self.options);
        let found = options
            .iter()
            .filter_map(|spans| spans.iter().find(|target| self.words(target) == best))
            .cloned()
            .collect();
        options.retain(|spans| spans.iter().all(|target| ![best, commonest].contains(&self.words(target))));
        self.options = options;
        Some(found)
    }
}
