//! Writes the numbers of a source sentence as the target language writes them.

use crate::characters::{
    first_word, is_cased, is_currency_sign, is_letter, is_operator, is_sign, is_space, is_unspaced,
    last_word, with_digits, zero_of,
};
use crate::mention::{Mention, is_named};
use crate::notation::Parts;
use crate::number::{Amount, Number};
use crate::quantities::Quantities;

/// Smaller amounts are written in digits alone: `50,000`, not `50 thousand`.
const SMALLEST_WRITTEN_MAGNITUDE: i32 = 4;
/// Exponents from here on are known only in relation to each other. See `learning::magnitudes`.
pub const RELATIVE_EXPONENT: i32 = 100;
/// The longest word that joins the items of a list or the ends of a range, with its spaces.
const LONGEST_CONJUNCTION: usize = 5;

/// A number in the target language.
pub struct Written {
    pub numeral: String,
    /// The numeral with its magnitude.
    pub text: String,
    pub exponent: i32,
    pub plural_form: usize,
}

impl Quantities {
    /// For each mention, whether it is a label such as a version or a section's number, which keeps its point.
    pub(crate) fn labels(&self, text: &str, mentions: &[Mention]) -> Vec<bool> {
        let mut labels: Vec<bool> = Vec::with_capacity(mentions.len());
        for (index, mention) in mentions.iter().enumerate() {
            let follows_label =
                labels.last() == Some(&true) && are_joined(text, &mentions[index - 1], mention);
            let next = mentions.get(index + 1).filter(|next| are_joined(text, mention, next));
            let starts_range = next.is_some_and(|next| self.is_measured(text, next));
            let has_comma = mention
                .number
                .as_ref()
                .is_some_and(|number| !number.fraction.is_empty() && !number.is_grouped)
                && text[mention.numeral.clone()].contains(',');
            // Where the decimal separator is a point, `1,2` is a list.
            let is_list = has_comma && self.source.notation.decimal == Some('.');
            labels.push(
                (has_point(text, mention) || is_list)
                    && !self.is_measured(text, mention)
                    && !starts_range
                    && (is_list || follows_label || self.is_label(text, mention)),
            );
        }
        labels
    }

    /// Whether a sign, a magnitude or a unit shows that a numeral is a quantity.
    pub(crate) fn is_measured(&self, text: &str, mention: &Mention) -> bool {
        let before = &text[..mention.span.start];
        mention.exponent != 0
            || before.trim_end_matches(is_space).ends_with(|c| is_operator(c) || is_currency_sign(c))
            || before.strip_suffix(is_sign).is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '(']))
            || self.unit(text, mention).is_some_and(|unit| !(unit.is_hour() && is_like_time(mention)))
    }

    fn is_label(&self, text: &str, mention: &Mention) -> bool {
        let before = &text[..mention.span.start];
        let (previous, next) = (last_word(before.trim_end_matches([' ', '.'])), &text[mention.unit.clone()]);
        let learned = [previous, next].into_iter().zip(&self.point_contexts);
        let learned: Vec<_> =
            learned.filter_map(|(word, contexts)| contexts.get(&word.to_lowercase())).collect();
        let Some(Number { integer, fraction, .. }) = &mention.number else { return true };
        if learned.contains(&&false) || self.source.notation.decimal == Some(',') {
            return true;
        }
        if !learned.is_empty() || integer.is_empty() {
            return false;
        }
        let is_heading = before.trim().is_empty()
            && !first_word(&text[mention.span.end..]).starts_with(char::is_lowercase);
        let is_after_noun =
            !previous.is_empty() && !previous.starts_with(is_unspaced) && !self.is_function_word(previous);
        let is_quarter = matches!(fraction.as_str(), "00" | "15" | "30" | "45");
        let is_time = is_like_time(mention)
            && (is_quarter
                || next.contains('.')
                || next.chars().count() == 2 && !self.is_function_word(next));
        // Left as it is, a fraction of three digits would be read as thousands.
        fraction.len() != 3 && (is_heading || is_after_noun || is_time)
    }

    /// The numeral alone, in the target's digits and separators.
    pub(crate) fn numeral(&self, text: &str, mention: &Mention, is_label: bool) -> String {
        let numeral = &text[mention.numeral.clone()];
        let localised = mention.number.as_ref().filter(|_| !is_label).and_then(|number| {
            // A number that already has the target's separators keeps its own kind of space.
            let written = self.target.notation.write(number)?;
            (written.replace(is_space, " ") != numeral.replace(is_space, " ")).then_some(written)
        });
        // Names, versions, addresses and the placeholder `$1` have ASCII digits in every language.
        let (before, after) = (&text[..mention.numeral.start], &text[mention.numeral.end..]);
        let is_identifier = is_named(before) && before.ends_with(|c| is_cased(c) || c == '-' || c == '_')
            || after.starts_with(|c: char| c.is_ascii_uppercase()) && self.unit(text, mention).is_none()
            || before.ends_with('$') && numeral.len() == 1 && mention.exponent == 0
            || mention.number.is_none() && is_version(numeral);
        match localised {
            _ if is_identifier && self.target.notation.zero != Some('0') => numeral.into(),
            localised => self.in_target_digits(localised.as_deref().unwrap_or(numeral), numeral),
        }
    }

    fn in_target_digits(&self, written: &str, original: &str) -> String {
        let own = || original.chars().next_back().map_or('0', zero_of);
        with_digits(written, self.target.notation.zero.unwrap_or_else(own))
    }

    /// The magnitude in which the target language gives an amount that the source gives in another.
    pub(crate) fn target_exponent(&self, amount: Amount, own: i32) -> i32 {
        let is_relative = |exponent: i32| exponent >= RELATIVE_EXPONENT / 2;
        let known = self.target.written_magnitudes.keys().copied();
        let mut known = known.filter(|&exponent| is_relative(exponent) == is_relative(own));
        if self.target.written_magnitudes.contains_key(&own) {
            return own;
        }
        let fitting =
            known.clone().rfind(|exponent| (SMALLEST_WRITTEN_MAGNITUDE..=amount.order()).contains(exponent));
        fitting.or(known.next().filter(|_| is_relative(own))).unwrap_or(0)
    }

    /// An amount, written in the magnitude with the given exponent. `numeral` is the source's.
    pub(crate) fn amount(&self, amount: Amount, exponent: i32, numeral: &str) -> Written {
        let number = amount.in_units_of(exponent);
        let plain = || match number.fraction.as_str() {
            "" => number.integer.clone(),
            fraction => {
                format!("{}{}{fraction}", number.integer, self.source.notation.decimal.unwrap_or('.'))
            }
        };
        let written = self.target.notation.write(&number).unwrap_or_else(plain);
        self.with_magnitude(self.in_target_digits(&written, numeral), exponent, number.plural_form())
    }

    pub(crate) fn with_magnitude(&self, numeral: String, exponent: i32, plural_form: usize) -> Written {
        match self.target.written_magnitudes.get(&exponent) {
            Some(patterns) => Written {
                text: patterns[plural_form].replace("{0}", &numeral),
                numeral,
                exponent,
                plural_form: 4,
            },
            None => Written { text: numeral.clone(), numeral, exponent: 0, plural_form },
        }
    }
}

/// Whether only a dash, a comma or a short word lies between two mentions.
pub fn are_joined(text: &str, first: &Mention, second: &Mention) -> bool {
    let between = &text[first.span.end..second.span.start];
    !between.contains(['.', '(', ')', ';', ':']) && between.chars().nth(LONGEST_CONJUNCTION).is_none()
}

/// Whether a numeral has one point and no other separator.
pub fn has_point(text: &str, mention: &Mention) -> bool {
    mention.number.as_ref().is_some_and(|number| !number.fraction.is_empty() && !number.is_grouped)
        && text[mention.numeral.clone()].contains('.')
}

fn is_like_time(mention: &Mention) -> bool {
    mention.number.as_ref().is_some_and(|Number { integer, fraction, .. }| {
        let is_minutes = fraction.len() == 2
            && fraction.parse().is_ok_and(|minutes: u8| minutes < 60 && minutes.is_multiple_of(5));
        is_minutes && integer.parse().is_ok_and(|hour: u8| (1..=24).contains(&hour))
    })
}

/// Three or more numbers between points, of which none is a year.
fn is_version(numeral: &str) -> bool {
    let Parts { runs, separators } = Parts::of(numeral);
    separators.len() > 1 && separators.iter().all(|&c| c == '.') && runs.iter().all(|run| run.len() < 4)
}

/// Where the sign, the operator and the variable that belong to a number start: `–5`, `≥ 5`, `x != 5`.
/// `is_word` tells a variable from a word of one letter.
pub fn start_with_operator(text: &str, from: usize, start: usize, is_word: impl Fn(&str) -> bool) -> usize {
    let mut before = &text[from..start];
    if let Some(rest) = before.strip_suffix(is_sign)
        && !text[..from + rest.len()]
            .ends_with(|c: char| c.is_alphanumeric() && !is_unspaced(c) || is_sign(c) || c == '%')
    {
        before = rest;
    }
    let spaced = before.trim_end_matches(is_space);
    let rest = spaced.trim_end_matches(is_operator);
    // A `>` may also end a tag.
    if rest.len() == spaced.len()
        || spaced.ends_with('>') && !rest.ends_with(' ') && text[..start].contains('<')
    {
        return from + before.len();
    }
    let operator = &spaced[rest.len()..];
    let rest = rest.strip_suffix('!').filter(|_| operator.starts_with('=')).unwrap_or(rest);
    let variable = last_word(rest);
    let is_variable = variable.chars().count() == 1
        && variable.starts_with(|c| is_letter(c) && is_cased(c))
        && (operator.contains('=') && variable.is_ascii() || !is_word(variable));
    from + if is_variable { rest.trim_end_matches(is_space).len() - variable.len() } else { rest.len() }
}
