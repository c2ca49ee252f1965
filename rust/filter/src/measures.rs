//! Counts that describe a pair and its links, from which Python makes the classifier's features.

use ssmt_align::Batch;
use ssmt_text::latin_word;

use crate::numbers::{Numbers, unmatched};
use crate::sentence::Sentence;

/// The columns of a side. The first two describe the pair, and are the same for both sides.
pub const MEASURES: &[&str] = &[
    "score",
    "unmatched_marks",
    "unmatched_numbers",
    "characters",
    "tokens",
    "linked",
    "linked_at_end",
    "linked_at_start",
    "longest_gap",
    "own_names",
    "final_mark",
    "inner_stops",
];

/// The marks that translations tend to keep.
const KEPT_MARKS: [&str; 8] = ["?", "!", ":", "(", ")", "%", "/", "|"];
const STOPS: [&str; 3] = [".", "?", "!"];

/// The source's `MEASURES` and then the target's, for the pair at `index`. The score is NaN if it was not aligned.
pub fn measures(pair: &[Sentence; 2], aligned: &Batch, index: usize, numbers: &Numbers) -> Vec<f32> {
    let (ids, alignment) = (aligned.chunk.pair(index), &aligned.alignments[index]);
    let numbers = unmatched(pair, numbers.factor);
    let marks = pair.each_ref().map(|side| marks(side.line));
    let count = |side: usize, mark| marks[side].iter().filter(|(_, found)| found == mark).count();
    let unmatched_marks: usize = KEPT_MARKS.iter().map(|mark| count(0, mark).abs_diff(count(1, mark))).sum();
    let mut row = Vec::with_capacity(2 * MEASURES.len());
    for (side, sentence) in pair.iter().enumerate() {
        let ids = [ids.source, ids.target][side];
        let mut posteriors = vec![0.0; ids.len()];
        alignment.links.iter().for_each(|&(link, posterior)| posteriors[link[side] as usize] += posterior);
        let is_word = |id| aligned.words[side][id].contains(char::is_alphanumeric);
        let linked: Vec<f32> = ids
            .iter()
            .zip(posteriors)
            .filter(|&(&id, _)| is_word(id))
            .map(|(_, sum)| f32::min(sum, 1.0))
            .collect();
        let third = linked.len().div_ceil(3);
        let text_end = sentence.line.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
        let is_inner_stop = |&&(at, mark): &&(usize, &str)| {
            at < text_end && STOPS.contains(&mark) && ends_sentence(sentence.line, at)
        };
        row.extend([
            alignment.score.unwrap_or(f32::NAN),
            unmatched_marks as f32,
            numbers[side].len() as f32,
            sentence.line.chars().filter(|c| !c.is_whitespace()).count() as f32,
            ids.len() as f32,
            mean(&linked),
            mean(&linked[linked.len() - third..]),
            mean(&linked[..third]),
            longest_gap(&linked),
            sentence.own_words().filter(|word| word.is_capitalized).count() as f32,
            f32::from(u8::from(has_final_mark(&sentence.line[text_end..]))),
            marks[side].iter().filter(is_inner_stop).count() as f32,
        ]);
    }
    row
}

/// The position of each character that is no letter, digit or space, with the Latin mark that it stands for.
fn marks(line: &str) -> Vec<(usize, &str)> {
    let others = line.match_indices(|c: char| !c.is_alphanumeric() && !c.is_whitespace());
    others.map(|(at, mark)| (at, latin_word(mark).unwrap_or(mark))).collect()
}

/// Whether the mark at `at` follows a word too long for most abbreviations, and no small letter or digit follows it.
fn ends_sentence(line: &str, at: usize) -> bool {
    let is_long =
        line[..at].trim_end().chars().rev().take(4).filter(|c| !c.is_whitespace() && *c != '.').count() == 4;
    let next = line[at..].chars().skip(1).find(|c| !c.is_whitespace());
    is_long && next.is_some_and(|c| !c.is_lowercase() && !c.is_numeric() && c != '.')
}

/// A comma or a dash ends no sentence. Scripts have too many marks that do for a list.
fn has_final_mark(ending: &str) -> bool {
    marks(ending).iter().any(|&(_, mark)| {
        !matches!(mark, "," | "-" | "–" | "(" | "'" | "’") && !mark.starts_with(ssmt_quantity::is_letter)
    })
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}

/// The most words by which the unlinked outnumber the linked in any stretch (Kadane's algorithm).
fn longest_gap(linked: &[f32]) -> f32 {
    let gaps = linked.iter().scan(0.0, |gap: &mut f32, linked| {
        *gap = (*gap + 1.0 - 2.0 * linked).max(0.0);
        Some(*gap)
    });
    gaps.fold(0.0, f32::max)
}
