//! Lines in, lines out.

use std::ops::Range;

use rustc_hash::FxHashSet;
use ssmt_base::{Error, Link, Progress, Result};
use ssmt_decode::Workspace;
use ssmt_text::{Glossary, joint};

use crate::combination::best_combinations;
use crate::segment::{Attempt, Segment};
use crate::spelling_out::Writer;
use crate::translator::Translator;

/// How many translations of a line to find, the beam, and the terms to force.
pub type Search<'a> = (usize, Option<usize>, Option<&'a Glossary>);

#[derive(Default)]
pub struct Translation {
    pub text: String,
    /// Output tokens.
    pub length: usize,
    /// Source token and output token.
    pub links: Vec<Link>,
    pub features: Vec<f32>,
    pub score: f64,
}

impl Translator {
    /// For each line, up to `count` translations with different texts, best first.
    pub fn translate(
        &self,
        lines: &[&str],
        count: usize,
        beam: Option<usize>,
        glossary: Option<&Glossary>,
        progress: &Progress,
    ) -> Result<Vec<Vec<Translation>>> {
        self.translate_each(lines, (count, beam, glossary), progress, |_, list| list)
    }

    /// Gives what `finish` makes of each line's index and translations, which it gets as soon as they are found.
    pub fn translate_each<T: Send>(
        &self,
        lines: &[&str],
        (count, beam, glossary): Search,
        progress: &Progress,
        finish: impl Fn(usize, Vec<Translation>) -> T + Sync,
    ) -> Result<Vec<T>> {
        progress.begin("translating", lines.len());
        self.decoder(&self.weights, beam)?.share_out(lines.len(), progress, |workspace, index| {
            let (line, ranges) = (lines[index], self.tokenizer.segments(lines[index]));
            let part = |range: &Range<usize>| {
                let segment = Segment::new(self, &line[range.clone()], glossary);
                Ok((segment.token_count(), translate_segment(workspace, &segment, count, progress)?))
            };
            let parts = ranges.iter().map(part).collect::<Result<_>>()?;
            Ok(finish(index, joined(line, &ranges, parts, count)))
        })
    }
}

fn translate_segment(
    workspace: &mut Workspace,
    segment: &Segment,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Translation>> {
    let mut writer = Writer::new(segment);
    for attempt in [Attempt::Free, Attempt::Walled, Attempt::Copied] {
        let derivations =
            workspace.decode(&segment.input(attempt), count.max(attempt.candidates()), progress)?;
        let spelled: Vec<_> = derivations.into_iter().map(|found| writer.spell_out(found, attempt)).collect();
        // Only the head of the list decides, so the best does not depend on how many are asked for.
        let head = &spelled[..spelled.len().min(attempt.candidates())];
        let has_tidy = head.iter().flatten().any(|translation| writer.is_tidy(translation));
        if has_tidy || attempt != Attempt::Free && head.iter().any(Option::is_some) {
            let kept =
                spelled.into_iter().flatten().filter(|translation| !has_tidy || writer.is_tidy(translation));
            return Ok(distinct(kept.collect(), count));
        }
    }
    // An empty list would shift the lines after it.
    Err(Error::damaged("it finds no way even to copy a sentence"))
}

/// Different words can be spelled alike, as when one is copied and one is translated.
fn distinct(mut translations: Vec<Translation>, count: usize) -> Vec<Translation> {
    if count > 1 {
        let mut seen = FxHashSet::with_capacity_and_hasher(translations.len(), Default::default());
        let is_new: Vec<_> = translations.iter().map(|translation| seen.insert(&translation.text)).collect();
        let mut is_new = is_new.into_iter();
        translations.retain(|_| is_new.next() == Some(true));
    }
    translations.truncate(count);
    translations
}

/// The best translations of a line, from each segment's number of tokens and translations.
fn joined(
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
                whole.text.push_str(&joint(line, [&ranges[index], next], &part.text));
            }
            whole.links.extend(part.links.iter().map(|[from, to]| [from + tokens, to + whole.length as u32]));
            whole.features.resize(part.features.len(), 0.0);
            whole.features.iter_mut().zip(&part.features).for_each(|(sum, value)| *sum += value);
            whole.score += part.score;
            whole.length += part.length;
            tokens += *token_count as u32;
        }
        whole
    };
    distinct(best_combinations(&scores, count).into_iter().map(join).collect(), count)
}
