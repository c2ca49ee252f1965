//! Matches the numbers of a sentence with those of its translation, with no knowledge of the languages.

use crate::characters::{first_word, is_digit, is_space};
use crate::mention::next_numeral;
use crate::notation::Parts;
use crate::number::Amount;

/// How magnitudes begin that are not powers of a thousand, so that a translation moves the decimal point.
const OTHER_MAGNITUDES: [&str; 20] = [
    "十",
    "百",
    "千",
    "万",
    "萬",
    "億",
    "亿",
    "兆",
    "천",
    "만",
    "억",
    "조",
    "lak",
    "crore",
    "लाख",
    "करोड",
    "লাখ",
    "কোটি",
    "لاکھ",
    "کروڑ",
];
/// One number may be written in this many pieces, as `1億2000万` and telephone numbers are.
const MOST_PIECES: usize = 4;
/// Only this many numerals of a side are compared, since the time grows with their square.
const MOST_NUMERALS: usize = 100;
/// A converted number is rounded, so it may be off by this share.
const ROUNDING: f64 = 0.02;

/// A numeral, or one of its runs of digits.
struct Numeral<'a> {
    runs: Vec<String>,
    /// Its values as an integer and as a fraction: `1,250` has both.
    readings: Vec<Amount>,
    /// The rest of the sentence.
    after: &'a str,
}

type Sides<'a> = [Vec<Numeral<'a>>; 2];

/// Each side's runs of digits that the other side lacks, in ASCII and without leading zeros.
///
/// With a `factor`, a number of the source also matches that multiple of it in the target.
pub fn unmatched_numbers(texts: [&str; 2], factor: Option<f64>) -> [Vec<String>; 2] {
    let mut sides = unmatched_numerals(texts);
    if let Some(factor) = factor {
        remove_directed_matches(&mut sides, |source, target| {
            source.values().any(|from| target.values().any(|to| is_conversion([from, to], factor)))
        });
    }
    // Dates, times and ranges are cut up and ordered differently, so their runs match one by one.
    let mut sides = sides.map(|side| side.into_iter().flat_map(Numeral::into_runs).collect());
    remove_matches(&mut sides, |a, b| a.runs == b.runs);
    remove_matches(&mut sides, |a, b| is_short_year(a, b) || is_afternoon(a, b));
    sides.map(|side| side.into_iter().flat_map(|run| run.runs).collect())
}

/// The values of each side's whole numerals that the other side lacks.
pub fn unmatched_values(texts: [&str; 2]) -> [Vec<f64>; 2] {
    unmatched_numerals(texts).map(|side| side.iter().filter_map(|numeral| numeral.values().next()).collect())
}

pub fn is_conversion([from, to]: [f64; 2], factor: f64) -> bool {
    (from * factor - to).abs() < ROUNDING * to
}

fn unmatched_numerals(texts: [&str; 2]) -> Sides<'_> {
    let mut sides = texts.map(numerals);
    remove_matches(&mut sides, |a, b| a.runs == b.runs);
    remove_matches(&mut sides, |a, b| a.readings.iter().any(|one| b.readings.contains(one)));
    remove_matches(&mut sides, is_rescaled);
    remove_pieces(&mut sides);
    sides
}

fn numerals(text: &str) -> Vec<Numeral<'_>> {
    let (mut found, mut end) = (Vec::new(), 0);
    while found.len() < MOST_NUMERALS
        && let Some(range) = next_numeral(text, end)
    {
        end = range.end;
        let parts = Parts::of(&text[range]);
        let numbers = [parts.as_integer(), parts.as_fraction()].into_iter().flatten();
        let readings = numbers.filter_map(|number| number.amount(0)).collect();
        found.push(Numeral { runs: parts.runs, readings, after: &text[end..] });
    }
    found
}

impl Numeral<'_> {
    fn into_runs(self) -> impl Iterator<Item = Self> {
        self.runs.into_iter().take(MOST_NUMERALS).map(move |run| Self {
            runs: vec![run.trim_start_matches('0').to_owned()],
            readings: Vec::new(),
            after: self.after,
        })
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.readings.iter().map(|amount| amount.digits as f64 * 10f64.powi(amount.exponent))
    }

    fn value(&self) -> Option<u32> {
        self.runs[0].parse().ok()
    }

    fn has_other_magnitude(&self) -> bool {
        let after = self.after.trim_start_matches(|c| is_space(c) || "多余餘".contains(c));
        OTHER_MAGNITUDES.iter().any(|magnitude| after.starts_with(magnitude))
    }
}

/// Removes the numerals that `is_match` pairs up, with either side as its first.
fn remove_matches(sides: &mut Sides, is_match: impl Fn(&Numeral, &Numeral) -> bool) {
    remove_directed_matches(sides, |source, target| is_match(source, target) || is_match(target, source));
}

fn remove_directed_matches([sources, targets]: &mut Sides, is_match: impl Fn(&Numeral, &Numeral) -> bool) {
    sources.retain(|source| {
        let found = targets.iter().position(|target| is_match(source, target));
        found.map(|index| targets.remove(index)).is_none()
    });
}

/// Whether `small` and the word after it may be `large`, as `1.5 million` is `1,500,000` or `150万`.
fn is_rescaled(small: &Numeral, large: &Numeral) -> bool {
    let is_any_step = small.has_other_magnitude() || large.has_other_magnitude();
    let has_word = !first_word(small.after).is_empty();
    small.readings.iter().any(|low| {
        large.readings.iter().any(|high| {
            let step = high.exponent - low.exponent;
            low.digits == high.digits && (is_any_step || has_word && step > 0 && step % 3 == 0)
        })
    })
}

/// Removes the numerals whose digits the other side has in several pieces.
fn remove_pieces(sides: &mut Sides) {
    let digits = |pieces: &[Numeral]| {
        let all: String = pieces.iter().flat_map(|piece| &piece.runs).map(String::as_str).collect();
        all.trim_matches('0').to_owned()
    };
    for _ in 0..2 {
        let [wholes, pieces] = &mut *sides;
        wholes.retain(|whole| {
            let wanted = digits(std::slice::from_ref(whole));
            let found = (2..=MOST_PIECES).find_map(|count| {
                let start = pieces.windows(count).position(|window| digits(window) == wanted)?;
                Some(start..start + count)
            });
            found.map(|range| drop(pieces.drain(range))).is_none()
        });
        sides.swap(0, 1);
    }
}

/// As in `the 90s` and `1998-99`.
fn is_short_year(short: &Numeral, long: &Numeral) -> bool {
    long.value().is_some_and(|year| (1800..2100).contains(&year) && short.value().unwrap_or(0) == year % 100)
}

/// As `3 p.m.` is `15:00`, `15 h` or `15 Uhr`.
fn is_afternoon(twelve: &Numeral, twenty_four: &Numeral) -> bool {
    let Some(hour @ 1..=12) = twelve.value() else { return false };
    let clock_word = |hour: &Numeral| {
        first_word(hour.after.trim_start_matches(|c| c == ':' || is_digit(c))).to_lowercase()
    };
    twenty_four.value() == Some(hour + 12)
        && (matches!(&*clock_word(twelve), "pm" | "p.m" | "p" | "o")
            || twenty_four.after.starts_with(':')
            || ["h", "uhr", "uur", "ч", "時", "点", "시"]
                .iter()
                .any(|start| clock_word(twenty_four).starts_with(start)))
}
