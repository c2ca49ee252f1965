//! A language's digits and separators.

use serde::{Deserialize, Serialize};

use crate::characters::{is_digit, with_digits};
use crate::number::Number;

/// Whatever is `None` is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notation {
    /// The zero of the language's digits.
    pub zero: Option<char>,
    pub decimal: Option<char>,
    pub group: Option<char>,
    /// Whether groups before the last have two digits, as in India: `12,34,567`.
    pub groups_pairs: bool,
}

/// A numeral, cut at its separators.
pub struct Parts {
    /// In ASCII digits. There is one more than there are separators.
    pub runs: Vec<String>,
    pub separators: Vec<char>,
}

pub fn may_be_decimal(separator: char) -> bool {
    matches!(separator, '.' | ',' | '٫')
}

impl Parts {
    pub fn of(numeral: &str) -> Self {
        let narrow = |c| if c == '．' { '.' } else { c };
        Self {
            runs: numeral.split(|c| !is_digit(c)).map(|run| with_digits(run, '0')).collect(),
            separators: numeral.chars().filter(|&c| !is_digit(c)).map(narrow).collect(),
        }
    }

    /// Whether the first `count` runs are an integer in groups.
    fn are_groups(&self, count: usize) -> bool {
        let [first, middle @ .., last] = &self.runs[..count] else { return true };
        let have = |digits| middle.iter().all(|run| run.len() == digits);
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && last.len() == 3
            && (have(3) || have(2) && first.len() < 3)
            && self.separators[..count - 1].iter().all(|&c| c == self.separators[0] && c != '٫')
    }

    pub fn as_integer(&self) -> Option<Number> {
        let number = || Number {
            integer: self.runs.concat(),
            fraction: String::new(),
            is_grouped: self.runs.len() > 1,
        };
        let is_address = self.separators == ['.'; 3]
            && self.runs.iter().all(|run| run.parse::<u8>().is_ok())
            && self.runs[3] != "000";
        (self.are_groups(self.runs.len()) && !is_address).then(number)
    }

    pub fn as_fraction(&self) -> Option<Number> {
        let ((&mark, groups), (fraction, whole)) = (self.separators.split_last()?, self.runs.split_last()?);
        let is_padded = whole[0].len() > 1 && whole[0].starts_with('0');
        (may_be_decimal(mark) && !groups.contains(&mark) && !is_padded && self.are_groups(whole.len())).then(
            || Number { integer: whole.concat(), fraction: fraction.clone(), is_grouped: whole.len() > 1 },
        )
    }
}

impl Notation {
    /// `None` for a version, a date or an address, and for `1,250` where the decimal separator is unknown.
    pub fn read(&self, numeral: &str) -> Option<Number> {
        let parts = Parts::of(numeral);
        let is_decimal = parts.separators.first().is_some_and(|&first| self.decimal == Some(first));
        match (parts.as_integer(), parts.as_fraction()) {
            (Some(_), Some(_)) if self.decimal.is_none() => None,
            (integer, fraction) if is_decimal => fraction.or(integer.filter(|_| parts.separators[0] == ',')),
            (integer, fraction) => integer.or(fraction),
        }
    }

    /// `None` if the number needs a separator that is unknown.
    pub fn write(&self, number: &Number) -> Option<String> {
        if self.decimal.is_none()
            && (!number.fraction.is_empty() || number.is_grouped && self.group.is_none())
        {
            return None;
        }
        let mut text = String::new();
        for (digit, left) in number.integer.chars().zip((0..number.integer.len()).rev()) {
            text.push(digit);
            if number.is_grouped && left >= 3 && (left - 3) % if self.groups_pairs { 2 } else { 3 } == 0 {
                text.extend(self.group);
            }
        }
        if !number.fraction.is_empty() {
            // Only a point can start a number.
            if text.is_empty() && self.decimal != Some('.') {
                text.push('0');
            }
            text.extend(self.decimal);
            text.push_str(&number.fraction);
        }
        Some(text)
    }
}
