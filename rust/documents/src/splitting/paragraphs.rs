//! Joins the lines of hard-wrapped text. In other text, each line is a paragraph.

use super::breaks::{is_closer, is_opener};
use super::usage::{Usage, bare};

/// Text is wrapped at a width in this range, counted in columns.
const WIDTHS: std::ops::RangeInclusive<usize> = 24..=200;
/// A line is full if the next word would take it past this share of the width. Proportional type varies that much.
const FULL_SHARE: f32 = 0.85;
/// In wrapped text, this share of the lines that stop in mid-sentence is full.
const LEAST_FULL: f32 = 0.7;
/// In a list of unpunctuated lines, more than this share of them starts with a capital.
const MOST_CAPITALISED: f32 = 0.8;

fn is_wide(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{ff60}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a script has no spaces between its words.
fn is_unspaced(character: char) -> bool {
    is_wide(character) || matches!(character, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

fn width(text: &str) -> usize {
    text.chars()
        .map(|character| 1 + usize::from(is_wide(character) || matches!(character, '가'..='힣')))
        .sum()
}

fn is_unfinished(line: &str) -> bool {
    let text = line.trim_end_matches(|c| is_closer(c) || is_opener(c) || matches!(c, '"' | '\'' | ' '));
    text.ends_with(|c: char| {
        c.is_alphanumeric() || matches!(c, ',' | '-' | '，' | '、' | '\u{300}'..='\u{36f}')
    })
}

/// By line, whether its paragraph goes on in the next.
fn soft_breaks(lines: &[&str], usage: &Usage) -> Vec<bool> {
    let continued =
        |index: usize| !lines[index].is_empty() && lines.get(index + 1).is_some_and(|next| !next.is_empty());
    let unfinished: Vec<_> =
        (0..lines.len()).filter(|&index| continued(index) && is_unfinished(lines[index])).collect();
    let mut widths: Vec<_> = lines.iter().map(|line| width(line)).filter(|&width| width > 0).collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() * 9 / 10).copied().unwrap_or(0);
    let is_full = |index: usize| {
        let next =
            lines[index + 1].trim_start().split(|c| c == ' ' || is_unspaced(c)).next().unwrap_or_default();
        (width(lines[index]) + 1 + width(next)) as f32 > FULL_SHARE * usual as f32
    };
    let next = |index: usize| lines[index + 1].trim_start();
    let share = |test: &dyn Fn(usize) -> bool| {
        unfinished.iter().filter(|&&index| test(index)).count() as f32 / unfinished.len() as f32
    };
    let is_wrapped = WIDTHS.contains(&usual)
        && 10 * unfinished.len() > widths.len()
        && share(&is_full) >= LEAST_FULL
        && share(&|index| usage.is_capitalised(next(index))) <= MOST_CAPITALISED;
    let is_soft = |index: usize| {
        is_full(index) || is_unfinished(lines[index]) && next(index).starts_with(char::is_lowercase)
    };
    (0..lines.len()).map(|index| is_wrapped && continued(index) && is_soft(index)).collect()
}

/// For a word that a hyphen divides between two lines, how often the text has it without the hyphen, and with it.
fn spellings(line: &str, next: &str, usage: &Usage) -> Option<[u32; 2]> {
    let head =
        line.strip_suffix('-')?.rsplit(' ').next().filter(|head| head.ends_with(char::is_alphanumeric))?;
    let tail = next.split_whitespace().next()?;
    Some(["", "-"].map(|joint| usage.count(bare(&[head, joint, tail].concat()))))
}

pub fn of(lines: &[&str], usage: &Usage) -> Vec<String> {
    let lines: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
    let is_soft = soft_breaks(&lines, usage);
    let divided =
        |index: usize| is_soft[index].then(|| spellings(lines[index], lines[index + 1], usage)).flatten();
    // A typesetter adds hyphens, whereas an editor breaks lines only at those that are there.
    let votes: i64 =
        (0..lines.len()).filter_map(divided).map(|[solid, hyphenated]| solid.cmp(&hyphenated) as i64).sum();
    let (mut paragraphs, mut paragraph) = (Vec::new(), String::new());
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        paragraph.push_str(line.trim_start());
        if !is_soft[index] {
            paragraphs.push(std::mem::take(&mut paragraph));
            continue;
        }
        let next = lines[index + 1].trim_start();
        if let Some([solid, hyphenated]) = divided(index) {
            if solid > hyphenated || solid == hyphenated && votes > 0 && next.starts_with(char::is_lowercase)
            {
                paragraph.pop();
            }
        } else if line.ends_with('\u{ad}') {
            paragraph.pop();
        } else if !(line.ends_with(is_wide)
            || next.starts_with(is_wide)
            || line.ends_with(is_unspaced) && next.starts_with(is_unspaced))
        {
            paragraph.push(' ');
        }
    }
    paragraphs
}
