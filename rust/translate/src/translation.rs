//! From lines of text to their n-best lists. A line is translated one segment, or sentence, at a time.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use ssmt_base::{Error, Link, Progress, Result};
use ssmt_decode::Workspace;
use ssmt_text::{Glossary, Tokenizer, sentence_separator};

use crate::combination::best_combinations;
use crate::confidence::{CANDIDATES, Confidence};
use crate::guesses::Guess;
use crate::learning::CACHE_LM;
use crate::output::OutputBuilder;
use crate::polarity::{Check, keeping_polarity};
use crate::segment::{Attempt, Segment};
use crate::translator::Translator;

#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    /// The most translations to find for a line, at least one.
    pub n: usize,
    /// Replaces the model's own beam.
    pub beam: Option<usize>,
    pub glossary: Option<&'a Glossary>,
    pub with_confidence: bool,
}

pub struct TranslatedLine {
    /// Translations with different texts, best first. There is always one.
    pub nbest: Vec<Translation>,
    pub confidence: Option<Confidence>,
}

#[derive(Default)]
pub struct Translation {
    pub text: String,
    /// The number of output tokens.
    pub length: usize,
    /// Each joins a source token to an output token.
    pub links: Vec<Link>,
    pub features: Vec<f32>,
    pub score: f64,
    pub guesses: Vec<Guess>,
    /// From 0 to 1, how surely it has lost or invented a negation. Only the first of an n-best list is checked.
    pub mismatch: f32,
}

impl Translator {
    /// Gives what `finish` makes of each line's index and result, which it gets as soon as the line is done.
    pub fn translate<T: Send>(
        &self,
        lines: &[&str],
        search: Search,
        progress: &Progress,
        finish: impl Fn(usize, TranslatedLine) -> T + Sync,
    ) -> Result<Vec<T>> {
        progress.begin("translating", lines.len());
        let names = self.feature_names();
        self.decoder(&self.weights, search.beam)?.run_in_parallel(
            lines.len(),
            progress,
            |workspace, index| {
                Ok(finish(index, self.translate_line(workspace, lines[index], search, &names, progress)?))
            },
        )
    }

    /// Translates each line by repairing the translation of its near match, which is a source and a target.
    pub fn repair(
        &self,
        lines: &[(&str, [&str; 2])],
        search: Search,
        progress: &Progress,
    ) -> Result<Vec<TranslatedLine>> {
        progress.begin("repairing near matches", lines.len());
        let repair = |&(line, near): &(&str, [&str; 2])| {
            // What a person has corrected counts for more than a memory's pair.
            let is_learned = self.learned.correction_of(line).is_some();
            let model = if is_learned { self.clone() } else { self.repairing(near, progress)? };
            let (decoder, names) = (model.decoder(&model.weights, search.beam)?, model.feature_names());
            let mut found = model.translate_line(&mut decoder.workspace(), line, search, &names, progress)?;
            if let Some(added) =
                names.iter().position(|name| name == CACHE_LM).filter(|_| self.learned.is_empty())
            {
                found.nbest.iter_mut().for_each(|one| _ = one.features.remove(added));
            }
            progress.advance(1).map(|()| found)
        };
        lines.par_iter().map(repair).collect()
    }

    fn translate_line(
        &self,
        workspace: &mut Workspace,
        source: &str,
        search: Search,
        names: &[String],
        progress: &Progress,
    ) -> Result<TranslatedLine> {
        let masked = self.masked(source, search.glossary);
        let (line, ranges) = (masked.text(), self.tokenizer.segments(masked.text()));
        let mut list_of = |count| -> Result<_> {
            let part = |range: &Range<usize>| {
                let sentence = &line[range.clone()];
                let (tokens, mut list) = self.keeping_quantities(sentence, search.glossary, |segment| {
                    translate_segment(workspace, segment, count, progress)
                })?;
                if ranges.len() > 1 {
                    self.prefer_correction(sentence, &mut list);
                }
                Ok((tokens, list))
            };
            Ok(joined(self.tokenizer, line, &ranges, ranges.iter().map(part).collect::<Result<_>>()?, count))
        };
        let candidates = search.with_confidence.then(|| list_of(CANDIDATES)).transpose()?;
        let mut confidence = candidates.as_ref().map(|list| self.confidence(line, list, names));
        // The best translation is the same in a list of any length, so it need not be sought again.
        let mut nbest = candidates.filter(|_| search.n == 1).map_or_else(|| list_of(search.n), Ok)?;
        nbest.truncate(search.n);
        nbest.iter_mut().for_each(|one| masked.restore(&mut one.text, &mut one.length, &mut one.links));
        if self.prefer_correction(source, &mut nbest) {
            confidence.iter_mut().for_each(|confidence| confidence.estimate = 1.0);
        }
        Ok(TranslatedLine { nbest, confidence })
    }
}

fn translate_segment(
    workspace: &mut Workspace,
    segment: &Segment,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Translation>> {
    keeping_polarity(segment, |check| search_segment(workspace, segment, check, count, progress))
}

fn search_segment(
    workspace: &mut Workspace,
    segment: &Segment,
    check: &Check,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Translation>> {
    let mut builder = OutputBuilder::new(segment);
    for attempt in [Attempt::Free, Attempt::Walled, Attempt::Copied] {
        let input = check.with_rules(segment.input(attempt));
        let derivations =
            workspace.decode_filtered(&input, check.filter(), count.max(attempt.candidates()), progress)?;
        let built: Vec<_> = derivations.into_iter().map(|found| builder.build(found, attempt)).collect();
        // Only the head of the list decides on the attempt, so that the best translation is the same for any `count`.
        let head = &built[..built.len().min(attempt.candidates())];
        let has_well_formed = head.iter().flatten().any(|translation| builder.is_well_formed(translation));
        if has_well_formed || attempt != Attempt::Free && head.iter().any(Option::is_some) {
            let kept = built
                .into_iter()
                .flatten()
                .filter(|translation| !has_well_formed || builder.is_well_formed(translation));
            return Ok(distinct(kept.collect(), count));
        }
    }
    // An empty list would shift the lines after it.
    Err(Error::damaged("it finds no way even to copy a sentence"))
}

/// Different derivations can give the same text, as when one copies a word and another translates it as itself.
pub(crate) fn distinct(mut translations: Vec<Translation>, count: usize) -> Vec<Translation> {
    if count > 1 {
        let mut seen = FxHashSet::with_capacity_and_hasher(translations.len(), Default::default());
        let is_new: Vec<_> = translations.iter().map(|translation| seen.insert(&translation.text)).collect();
        let mut is_new = is_new.into_iter();
        translations.retain(|_| is_new.next() == Some(true));
    }
    translations.truncate(count);
    translations
}

/// The best translations of a line, given each segment's number of tokens and n-best list.
fn joined(
    tokenizer: Tokenizer,
    line: &str,
    ranges: &[Range<usize>],
    mut parts: Vec<(usize, Vec<Translation>)>,
    count: usize,
) -> Vec<Translation> {
    if let [(_, only)] = &mut parts[..] {
        return std::mem::take(only);
    }
    let scores: Vec<_> = parts.iter().map(|(_, list)| list.iter().map(|part| part.score).collect()).collect();
    let join = |choices: Vec<usize>| {
        let (mut whole, mut tokens) = (Translation::default(), 0);
        for (index, ((token_count, list), choice)) in parts.iter().zip(choices).enumerate() {
            let part = &list[choice];
            whole.text.push_str(&part.text);
            if let Some(next) = ranges.get(index + 1) {
                whole.text.push_str(&sentence_separator(tokenizer, line, [&ranges[index], next], &part.text));
            }
            whole.links.extend(part.links.iter().map(|[from, to]| [from + tokens, to + whole.length as u32]));
            whole.features.resize(part.features.len(), 0.0);
            whole.features.iter_mut().zip(&part.features).for_each(|(sum, value)| *sum += value);
            whole.guesses.extend_from_slice(&part.guesses);
            whole.score += part.score;
            whole.mismatch = whole.mismatch.max(part.mismatch);
            whole.length += part.length;
            tokens += *token_count as u32;
        }
        whole
    };
    distinct(best_combinations(&scores, count).into_iter().map(join).collect(), count)
}
