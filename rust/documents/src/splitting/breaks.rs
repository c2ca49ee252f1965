//! The ends of the sentences in a paragraph: Unicode's (UAX #29), less those that the text's usage speaks against.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use super::usage::{Usage, bare};

/// In a script without full stops, a space ends a sentence of at least this many characters.
const SHORTEST_UNMARKED: usize = 40;

pub fn is_opener(mark: char) -> bool {
    matches!(mark.general_category(), GeneralCategory::OpenPunctuation | GeneralCategory::InitialPunctuation)
}

pub fn is_closer(mark: char) -> bool {
    matches!(mark.general_category(), GeneralCategory::ClosePunctuation | GeneralCategory::FinalPunctuation)
}

/// Thai and Lao end a sentence with a space alone, and Tibetan with a mark that also ends clauses.
fn ends_without_stop(letter: char) -> bool {
    matches!(letter, '\u{e01}'..='\u{eff}' | '།')
}

/// Where a break that Unicode proposes really is. It knows neither French spacing nor which way a quotation faces.
fn moved(paragraph: &str, at: usize) -> usize {
    let (before, after) = paragraph.split_at(at);
    if !before.ends_with(char::is_whitespace) {
        return before.trim_end_matches(is_opener).len();
    }
    let rest = after.trim_start_matches(is_closer);
    if rest.is_empty() || rest.starts_with(char::is_whitespace) { paragraph.len() - rest.len() } else { at }
}

fn ends_sentence(sentence: &str, rest: &str, usage: &Usage) -> bool {
    let (Some(last), Some(next)) = (
        sentence.split_whitespace().next_back(),
        rest.split_whitespace().take(3).map(bare).find(|word| !word.is_empty()),
    ) else {
        return false;
    };
    let is_spaced = sentence.ends_with(char::is_whitespace) || rest.starts_with(char::is_whitespace);
    // A question mark in an address ends nothing, but one between Chinese characters does.
    let is_inside_token =
        !is_spaced && last.ends_with(|c: char| c.is_ascii()) && next.starts_with(|c: char| c.is_ascii());
    // Georgian's letters count as small ones, but it has no capitals.
    let goes_on = is_spaced
        && usage.capitalises_sentences
        && next.starts_with(|c: char| c.is_lowercase() && !matches!(c, 'ა'..='ჿ'));
    // The number of a list's item belongs to what follows.
    if is_inside_token
        || goes_on
        || rest.trim_start().starts_with([',', ';'])
        || !sentence.contains(char::is_alphabetic)
    {
        return false;
    }
    // The part after an apostrophe is the word, as in "l'art. 5".
    let word = bare(last.trim_end_matches('.').rsplit(['\'', '’']).next().unwrap_or(last));
    !last.ends_with('.')
        || !(usage.may_be_abbreviated(bare(last)) || usage.may_be_abbreviated(word))
        || usage.opens_sentence(next)
}

fn split_at_spaces(text: &str) -> Vec<&str> {
    let (mut length, mut previous) = (0, ' ');
    let is_end = |character: char| {
        let is_end = character == ' ' && length >= SHORTEST_UNMARKED && ends_without_stop(previous);
        (length, previous) = (if is_end { 0 } else { length + 1 }, character);
        is_end
    };
    text.split(is_end).map(str::trim).filter(|piece| !piece.is_empty()).collect()
}

/// The sentences, without the white space around them.
pub fn split<'a>(paragraph: &'a str, usage: &Usage) -> Vec<&'a str> {
    // Unicode proposes no break before a small letter, though some texts have no others.
    let capitals = paragraph.to_ascii_uppercase();
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (proposed, _) in capitals.split_sentence_bound_indices().skip(1) {
        let at = moved(paragraph, proposed);
        if at > start && ends_sentence(&paragraph[start..at], &paragraph[at..], usage) {
            sentences.extend(split_at_spaces(&paragraph[start..at]));
            start = at;
        }
    }
    sentences.extend(split_at_spaces(&paragraph[start..]));
    sentences
}
