//! Lines in, lines out.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use ssmt_base::{Link, Progress, Result};
use ssmt_decode::{Decoder, Derivation};
use ssmt_text::{Glossary, joint};

use crate::combination::best_combinations;
use crate::segment::{Attempt, Segment};
use crate::translator::Translator;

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
        let decoder = self.decoder(&self.weights, beam)?;
        let ranges: Vec<_> = lines.par_iter().map(|line| self.tokenizer.segments(line)).collect();
        let segments: Vec<_> = (lines.par_iter().zip(&ranges))
            .flat_map_iter(|(line, ranges)| {
                ranges.iter().map(|range| Segment::new(self, &line[range.clone()], glossary))
            })
            .collect();
        let mut parts = segments.iter().zip(translate_segments(&decoder, &segments, count, progress)?);
        let join = |(line, ranges): (&&str, &Vec<_>)| {
            progress.check()?;
            Ok(joined(line, ranges, parts.by_ref().take(ranges.len()).collect(), count))
        };
        lines.iter().zip(&ranges).map(join).collect()
    }
}

fn translate_segments(
    decoder: &Decoder,
    segments: &[Segment],
    count: usize,
    progress: &Progress,
) -> Result<Vec<Vec<Translation>>> {
    let mut lists: Vec<_> = segments.iter().map(|_| Vec::new()).collect();
    for attempt in [Attempt::Free, Attempt::Walled, Attempt::Copied] {
        let pending: Vec<_> = (0..lists.len()).filter(|&index| lists[index].is_empty()).collect();
        if pending.is_empty() {
            break;
        }
        progress.begin("translating", pending.len());
        let inputs: Vec<_> = pending.par_iter().map(|&index| segments[index].input(attempt)).collect();
        let usable = |index: usize, derivations: Vec<Derivation>| {
            let segment = &segments[pending[index]];
            let spelled: Vec<_> =
                derivations.into_iter().map(|found| segment.spell_out(found, attempt)).collect();
            // Only the head of the list decides, so the best does not depend on how many are asked for.
            let head = &spelled[..spelled.len().min(attempt.candidates())];
            let has_tidy = head.iter().flatten().any(|translation| segment.is_tidy(translation));
            if !has_tidy && (attempt == Attempt::Free || head.iter().all(Option::is_none)) {
                return Vec::new();
            }
            let kept =
                spelled.into_iter().flatten().filter(|translation| !has_tidy || segment.is_tidy(translation));
            distinct(kept, count)
        };
        let asked = count.max(attempt.candidates());
        for (&index, list) in pending.iter().zip(decoder.decode_all(&inputs, asked, progress, usable)?) {
            lists[index] = list;
        }
    }
    Ok(lists)
}

/// Different words can be spelled alike, as when one is copied and one is translated.
fn distinct(translations: impl Iterator<Item = Translation>, count: usize) -> Vec<Translation> {
    let mut seen = FxHashSet::default();
    translations
        .filter(|translation| count == 1 || seen.insert(translation.text.clone()))
        .take(count)
        .collect()
}

/// The best translations of a line, from those of its segments.
fn joined(
    line: &str,
    ranges: &[Range<usize>],
    mut parts: Vec<(&Segment, Vec<Translation>)>,
    count: usize,
) -> Vec<Translation> {
    if let [(_, only)] = &mut parts[..] {
        return std::mem::take(only);
    }
    let scores: Vec<_> = parts.iter().map(|(_, list)| list.iter().map(|part| part.score).collect()).collect();
    let join = |choices: Vec<usize>| {
        let (mut whole, mut tokens) = (Translation::default(), 0);
        for (index, ((segment, list), choice)) in parts.iter().zip(choices).enumerate() {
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
            tokens += segment.token_count() as u32;
        }
        whole
    };
    distinct(best_combinations(&scores, count).into_iter().map(join), count)
}
