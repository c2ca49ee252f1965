//! Finds the numbers of a text, each with its magnitude and the word that may be its unit.

use std::ops::Range;

use crate::characters::{
    first_word, is_apostrophe, is_currency_sign, is_digit, is_letter, is_operator, is_sign, is_space,
    is_spaced_letter, is_unspaced, last_word, prefix, word_length,
};
use crate::language::{Case, Language};
use crate::number::{Amount, Number};
use crate::unit_symbols::looks_like_symbol;

/// How the word for a version begins in many languages. Few corpora have enough versions to show it.
const VERSION_STEMS: [&str; 6] = ["versi", "versã", "versj", "verz", "wersj", "верси"];
/// A longer run of digits and separators is no quantity.
const LONGEST_NUMERAL: usize = 96;
/// The magnitudes of one number multiply, as in `千万` or `thousand million`, up to this many.
const MOST_MAGNITUDES: usize = 3;
/// The most symbols in a compound unit such as `mg/kg/h`.
const MOST_SYMBOLS: usize = 4;

/// All ranges are of bytes.
pub struct Mention {
    /// The digits and separators.
    pub numeral: Range<usize>,
    /// The numeral with its magnitude.
    pub span: Range<usize>,
    /// `None` for a code, a time, a version and the like.
    pub number: Option<Number>,
    /// The power of ten that the magnitude stands for, or 0.
    pub exponent: i32,
    pub amount: Option<Amount>,
    /// Whether the amount has several magnitudes, as `1億2000万` and `5 thousand million` have.
    pub is_compound: bool,
    /// A character between the numeral and its magnitude, as in `10多万`.
    pub infix: Range<usize>,
    /// The word or symbol after the span, or else a unit before it. It may be empty.
    pub unit: Range<usize>,
}

impl Language {
    pub fn mentions(&self, text: &str) -> Vec<Mention> {
        let (mut mentions, mut end) = (Vec::<Mention>::new(), 0);
        while let Some(numeral) = next_numeral(text, end) {
            let mention = self.mention(text, numeral, end);
            end = mention.span.end;
            match mentions.last_mut().and_then(|last| Some((sum(text, last, &mention)?, last))) {
                Some((amount, last)) => {
                    (last.span.end, last.unit, last.amount) = (end, mention.unit, Some(amount));
                    last.is_compound = true;
                }
                None => mentions.push(mention),
            }
        }
        mentions
    }

    /// No part of the mention lies before `from`.
    fn mention(&self, text: &str, numeral: Range<usize>, from: usize) -> Mention {
        let number = (!is_code(text, &numeral)).then(|| self.notation.read(&text[numeral.clone()])).flatten();
        let (mut span, mut infix) = (numeral.clone(), numeral.end..numeral.end);
        let (mut length, mut exponent) = self.magnitude(&text[span.end..]);
        if exponent == 0
            && let Some(skipped) = self.infix(&text[span.end..], number.as_ref())
            && let (rest, large @ 4..) = self.magnitude(&text[span.end + skipped..])
        {
            (length, exponent, infix.end) = (skipped + rest, large, span.end + skipped);
        }
        span.end += length;
        let before = text[from..span.start].trim_end_matches(is_space);
        if exponent == 0
            && let Some((length, &found)) = self.magnitudes.ending(before, Case::Folded)
        {
            (span.start, exponent) = (from + before.len() - length, found);
        }
        let amount = number.as_ref().and_then(|number| number.amount(exponent));
        let unit = self.unit(text, from, &span, exponent != 0);
        let words = &text[infix.end..];
        let first = self.magnitudes.starting(&words[gap_length(words)..], Case::Folded);
        let is_compound = first.is_some_and(|(_, &first)| first < exponent) && span.end > numeral.end;
        Mention { numeral, span, number, exponent, amount, is_compound, infix, unit }
    }

    /// The length and the exponent of the magnitudes that follow a numeral.
    fn magnitude(&self, text: &str) -> (usize, i32) {
        let (mut end, mut exponent) = (0, 0);
        for _ in 0..MOST_MAGNITUDES {
            let start = end + gap_length(&text[end..]);
            match self.magnitudes.starting(&text[start..], Case::Folded) {
                Some((length, &found)) if found >= exponent && length >= self.unit_length(&text[start..]) => {
                    // An abbreviation's full stop may also end the sentence.
                    let is_final =
                        text[start + length..].trim().is_empty() && text[..start + length].ends_with('.');
                    (end, exponent) = (start + length - usize::from(is_final), exponent + found);
                }
                _ => break,
            }
        }
        // Alone, `百` also starts words such as `百分点`.
        if exponent < 3 && text[..end].ends_with(is_unspaced) { (0, 0) } else { (end, exponent) }
    }

    /// The length of a character that may say "more than" after a round number.
    fn infix(&self, text: &str, number: Option<&Number>) -> Option<usize> {
        let gap = prefix(text, is_space);
        let word = first_word(text);
        let is_round = number?.integer.ends_with('0');
        (is_round && word.starts_with(is_unspaced) && self.unit_length(&text[gap..]) == 0)
            .then_some(gap + word.len())
    }

    /// The length of the known unit that starts a text, or 0.
    pub fn unit_length(&self, text: &str) -> usize {
        let found =
            [self.unit_names.starting(text, Case::Folded), self.unit_symbols.starting(text, Case::Exact)];
        found.into_iter().flatten().map(|(length, _)| length).max().unwrap_or(0)
    }

    fn unit(&self, text: &str, from: usize, span: &Range<usize>, has_magnitude: bool) -> Range<usize> {
        let before = text[from..span.start].trim_end_matches(is_space);
        let leading =
            [self.unit_symbols.ending(before, Case::Exact), self.unit_names.ending(before, Case::Folded)];
        let start = span.end + gap_length(&text[span.end..]);
        let rest = &text[start..];
        let known = self.unit_length(rest);
        if let Some(length) = leading.into_iter().flatten().map(|(length, _)| length).max()
            && (known == 0 || text[..span.start].ends_with(is_currency_sign))
        {
            return from + before.len() - length..from + before.len();
        }
        // A short word may link a magnitude to its unit: `5 millions d'euros`.
        let link = word_length(rest);
        let linked = link + prefix(&rest[link..], |c| is_space(c) || is_apostrophe(c));
        if has_magnitude && (1..=2).contains(&link) && self.unit_length(&rest[linked..]) > 2 {
            return start + linked..start + linked + self.unit_length(&rest[linked..]);
        }
        let length = known.max(symbol_length(rest));
        let is_elided = rest[length..].starts_with(is_apostrophe);
        start..if is_elided { start } else { start + length }
    }
}

/// The length of the space or hyphen between a number and its word.
fn gap_length(text: &str) -> usize {
    let is_hyphenated = text.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_letter));
    if is_hyphenated { 1 } else { prefix(text, is_space) }
}

/// The length of the word, the sign or the compound of symbols that starts a text.
fn symbol_length(text: &str) -> usize {
    let powered = |text: &str| {
        let length = word_length(text);
        let power = text[length..].chars().next().filter(|&c| matches!(c, '²' | '³' | '2' | '3'));
        let is_power =
            |c: &char| text[..length].ends_with('m') && !text[length + c.len_utf8()..].starts_with(is_digit);
        length + power.filter(is_power).map_or(0, char::len_utf8)
    };
    match text.chars().next() {
        Some(degree @ ('°' | 'º')) => {
            let scale = first_word(&text[2..]);
            degree.len_utf8() + if matches!(scale, "C" | "F") { prefix(&text[2..], is_space) + 1 } else { 0 }
        }
        Some(sign) if matches!(sign, '%' | '‰' | '％' | '٪') || is_currency_sign(sign) => sign.len_utf8(),
        _ => {
            let mut length = powered(text);
            for _ in 1..MOST_SYMBOLS {
                let Some(rest) = text[length..].strip_prefix('/') else { break };
                let next = rest.trim_start_matches(is_space);
                if !looks_like_symbol(first_word(text)) || !looks_like_symbol(&next[..powered(next)]) {
                    break;
                }
                length = text.len() - next.len() + powered(next);
            }
            length
        }
    }
}

/// The amount of two mentions that are parts of one number.
fn sum(text: &str, first: &Mention, second: &Mention) -> Option<Amount> {
    let (gap, [large, small]) = (&text[first.span.end..second.span.start], [first.amount?, second.amount?]);
    let is_part = first.exponent > 0
        && second.amount?.order() < first.exponent.min(large.exponent)
        && (gap.is_empty() || gap == " " && second.exponent > 0);
    large.plus(small).filter(|_| is_part)
}

/// Whether a numeral is part of a name such as `B12` or `COVID-19`, of a version or of a time.
fn is_code(text: &str, numeral: &Range<usize>) -> bool {
    let (before, after) = (&text[..numeral.start], &text[numeral.end..]);
    numeral.len() > LONGEST_NUMERAL
        || is_named(before)
        || VERSION_STEMS.iter().any(|stem| last_word(before.trim_end()).to_lowercase().starts_with(stem))
            && text[numeral.clone()].contains('.')
        || before.strip_suffix(':').is_some_and(|rest| rest.ends_with(is_digit))
        || after.strip_prefix(':').is_some_and(|rest| rest.starts_with(is_digit))
}

/// Whether a numeral that follows this text is part of a name.
pub fn is_named(before: &str) -> bool {
    before.ends_with(|c| is_spaced_letter(c) || c == '_')
        || before.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_uppercase))
}

pub fn next_numeral(text: &str, from: usize) -> Option<Range<usize>> {
    let first = from + text[from..].find(is_digit)?;
    let opens = |c| is_space(c) || is_sign(c) || is_operator(c) || is_currency_sign(c) || "([".contains(c);
    let has_point =
        text[from..first].ends_with('.') && text[..first - 1].chars().next_back().is_none_or(opens);
    let mut end = first + prefix(&text[first..], is_digit);
    if !has_point {
        end += spaced_groups(text, first..end);
    }
    while let Some(rest) = text[end..].strip_prefix(|c| ".,٫٬．".contains(c) || is_apostrophe(c))
        && rest.starts_with(is_digit)
    {
        end = text.len() - rest.trim_start_matches(is_digit).len();
    }
    Some(first - usize::from(has_point)..end)
}

/// The length of the groups of three digits that follow the first after spaces, unless they look like a telephone number.
fn spaced_groups(text: &str, first: Range<usize>) -> usize {
    let (before, mut rest, mut groups) = (&text[..first.start], &text[first.end..], 0);
    let follows_digits = before.trim_end_matches([' ', ')']).ends_with(is_digit);
    if text[first.clone()].chars().count() > 3
        || follows_digits
        || before.ends_with(['/', ':'])
        || is_named(before)
    {
        return 0;
    }
    while let Some(group) = rest.strip_prefix(is_space)
        && group.chars().take(4).take_while(|&c| is_digit(c)).count() == 3
    {
        (rest, groups) = (group.trim_start_matches(is_digit), groups + 1);
    }
    let taken = &text[first.end..text.len() - rest.len()];
    let is_round = taken.ends_with("000");
    let is_counted = first_word(rest).starts_with(|c: char| !c.is_uppercase());
    let has_fraction = rest.strip_prefix([',', '.']).is_some_and(|rest| rest.starts_with(is_digit));
    let is_dialled = rest.strip_prefix([' ', '-']).is_some_and(|rest| rest.starts_with(is_digit))
        && !is_round
        || (groups > 1 || before.ends_with('+'))
            && taken.contains(' ')
            && !(is_round || is_counted || has_fraction);
    if is_dialled { 0 } else { taken.len() }
}
