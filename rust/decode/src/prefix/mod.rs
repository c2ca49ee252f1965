//! Decoding when the first words of the translation are given (Wuebker and others 2016).
//!
//! `forced` finds the source words that the prefix translates, `next_word` chooses the word that follows it, and the
//! usual search translates what is left of the source.

mod forced;
mod next_word;
mod pieces;

use std::ops::Range;

use ssmt_base::{Link, Progress, Result, WordId};

use crate::decoder::Workspace;
use crate::derivation::Derivation;
use crate::input::{ExtraOption, Input, RelatedForm};
use crate::options::OptionFilter;
use forced::Forced;

/// Target words, and what explains them where no phrase pair does.
#[derive(Default)]
pub struct Prefix {
    pub words: Vec<WordId>,
    /// For each of the words, its probability as the translation of each source word.
    pub lexical: Vec<Vec<f32>>,
    /// For each of the words, its probability where it translates nothing.
    pub inserted: Vec<f32>,
    /// For each source word, the probability that it is passed over.
    pub skipped: Vec<f32>,
    /// The source words that are left out of the rest of the translation, once the prefix has passed them.
    pub is_dispensable: Vec<bool>,
}

/// What is known of the word after a prefix.
pub struct NextWord<'a> {
    /// A factor of each word's probability. It is zero for a word that does not start with the letters typed so far.
    pub weight: &'a (dyn Fn(WordId) -> f32 + Sync),
    /// Words that may follow without a phrase pair. Each has its probability, and whether it is a function word, which then
    /// translates nothing. Any other translates the source word that is likeliest to come next.
    pub insertions: &'a [(WordId, f32, bool)],
    /// Whether the translation may end with the prefix.
    pub is_optional: bool,
}

impl Workspace<'_> {
    /// The likeliest links of the input to a whole translation, sorted.
    pub fn align(&mut self, input: &Input, translation: &Prefix, progress: &Progress) -> Result<Vec<Link>> {
        self.options.collect(self.decoder, input, None, progress)?;
        let forced = Forced::search(self.decoder, &self.options, translation, progress)?;
        let mut links = forced.derivation(forced.best_whole()).links;
        links.sort_unstable();
        links.dedup();
        Ok(links)
    }

    /// An n-best list of translations that start with the prefix. Features and scores are those of the part that the usual
    /// search finds.
    pub fn complete(
        &mut self,
        input: &Input,
        (prefix, next): (&Prefix, &NextWord),
        filter: Option<&dyn OptionFilter>,
        count: usize,
        progress: &Progress,
    ) -> Result<Vec<Derivation>> {
        self.options.collect(self.decoder, input, filter, progress)?;
        let mut forced = Forced::search(self.decoder, &self.options, prefix, progress)?;
        let node = forced.choose_next(self.decoder, next, input.is_muted);
        let (start, left) = (forced.derivation(node), forced.left(node));
        let (rest, filter) =
            (input.part(&left, &start.words), filter.map(|filter| PartFilter(filter, &left)));
        let list = self.decode_filtered(&rest, filter.as_ref().map(|filter| filter as _), count, progress)?;
        let joined = |rest: Derivation| {
            let moved = |own: &[Link], links: Vec<Link>| {
                let links =
                    links.into_iter().map(|[i, j]| [left[i as usize] as u32, j + start.words.len() as u32]);
                own.iter().copied().chain(links).collect()
            };
            let related =
                rest.related.iter().map(|&form| RelatedForm { position: left[form.position], ..form });
            Derivation {
                words: [&start.words[..], &rest.words].concat(),
                links: moved(&start.links, rest.links),
                copies: moved(&start.copies, rest.copies),
                related: start.related.iter().copied().chain(related).collect(),
                ..rest
            }
        };
        Ok(list.into_iter().map(joined).collect())
    }
}

impl Input {
    /// The words at some positions, in order, as a sentence whose translation follows `history`.
    fn part(&self, positions: &[usize], history: &[WordId]) -> Self {
        let place = |position: usize| positions.partition_point(|&kept| kept < position);
        let pick = |ids: &[WordId]| positions.iter().map(|&at| ids[at]).collect();
        let extra = |extra: &ExtraOption| {
            let span = place(extra.span.start)..place(extra.span.end);
            // What is left of a copied span is still copied.
            (span.len() == extra.span.len() || extra.words.is_none())
                .then(|| ExtraOption { span, ..extra.clone() })
        };
        let related = |form: &RelatedForm| {
            Some(RelatedForm { position: positions.binary_search(&form.position).ok()?, ..*form })
        };
        Self {
            words: pick(&self.words),
            copies: pick(&self.copies),
            walls: self.walls.iter().map(|&wall| place(wall)).collect(),
            extras: self.extras.iter().filter_map(extra).collect(),
            related: self.related.iter().filter_map(related).collect(),
            history: history.into(),
            is_muted: self.is_muted,
        }
    }
}

/// Applies a sentence's filter to the part of it at some positions.
struct PartFilter<'a>(&'a dyn OptionFilter, &'a [usize]);

impl PartFilter<'_> {
    fn original(&self, span: &Range<usize>) -> Range<usize> {
        self.1[span.start]..self.1[span.end - 1] + 1
    }
}

impl OptionFilter for PartFilter<'_> {
    fn concerns(&self, span: &Range<usize>) -> bool {
        self.0.concerns(&self.original(span))
    }

    fn admits(&self, span: &Range<usize>, words: &mut dyn Iterator<Item = WordId>) -> bool {
        self.0.admits(&self.original(span), words)
    }
}
