//! What becomes of the quantities and symbols of one sentence.

use std::ops::Range;

use crate::capitals::Symbol;
use crate::characters::{is_digit, is_letter, is_space, is_unspaced, words};
use crate::draft::{Draft, Edit};
use crate::mention::Mention;
use crate::quantities::{Quantities, Rendering};
use crate::rewriting::{Written, are_joined, start_with_operator};
use crate::units::{Unit, unit_key};

/// A quantity or a symbol.
struct Item<'a> {
    /// Leaves the decoder as much freedom as it can have.
    free: Edit,
    /// Leaves it none, and so needs no check.
    pinned: Edit,
    /// Rewrites only the digits and separators of a quantity.
    numeral: Option<Edit>,
    is_pinned: bool,
    expected: Expected<'a>,
}

enum Expected<'a> {
    Quantity {
        numeral: String,
        /// `None` where the source may have a magnitude that is not known.
        exponent: Option<i32>,
        /// The unit, and whether a translation must have it.
        unit: Option<(Unit<'a>, bool)>,
    },
    Symbol(&'a Rendering),
    Measure(Unit<'a>),
    Nothing,
}

pub struct Plan<'a> {
    quantities: &'a Quantities,
    sentence: &'a str,
    /// In the order of the sentence.
    items: Vec<Item<'a>>,
}

impl Quantities {
    /// `is_phrase` tells whether the model has a phrase pair for some words.
    pub fn plan<'a>(&'a self, sentence: &'a str, is_phrase: &dyn Fn(&str) -> bool) -> Plan<'a> {
        let mentions = self.source.mentions(sentence);
        let (labels, mut items) = (self.labels(sentence, &mentions), Vec::<Item>::new());
        for (index, mention) in mentions.iter().enumerate() {
            let from = items.last().map_or(0, |item| item.pinned.bytes.end).min(mention.span.start);
            let next = mentions.get(index + 1).filter(|next| starts_range(sentence, mention, next));
            items.push(self.quantity(sentence, from, mention, next, labels[index]));
        }
        let quantities = items.len();
        let symbols = self.symbols(sentence, is_phrase).into_iter();
        let symbols = symbols.map(|(bytes, symbol)| symbol_item(&sentence[bytes.clone()], bytes, symbol));
        for item in symbols.chain(self.measures(sentence).map(|(bytes, unit)| self.measure(bytes, unit))) {
            let Range { start, end } = item.pinned.bytes;
            let after = items[..quantities].partition_point(|other| other.pinned.bytes.end <= start);
            if items[after..quantities].first().is_none_or(|other| other.pinned.bytes.start >= end) {
                items.push(item);
            }
        }
        items.sort_by_key(|item| item.pinned.bytes.start);
        Plan { quantities: self, sentence, items }
    }

    fn measure<'a>(&self, bytes: Range<usize>, unit: Unit<'a>) -> Item<'a> {
        let written =
            self.unit_pattern(&unit, 4).map_or(unit.text.into(), |pattern| pattern.replace("{0}", ""));
        Item {
            free: Edit { bytes: bytes.clone(), text: unit.text.into(), kept: 0..0 },
            pinned: Edit::pinned(bytes, written.trim().into()),
            numeral: None,
            is_pinned: false,
            expected: Expected::Measure(unit),
        }
    }

    /// `range_end` is the next mention, if it lends this one its magnitude: `3-5 million`.
    fn quantity<'a>(
        &'a self,
        text: &'a str,
        from: usize,
        mention: &Mention,
        range_end: Option<&Mention>,
        is_label: bool,
    ) -> Item<'a> {
        let Mention { span, numeral, .. } = mention;
        let written = self.written(text, mention, range_end, is_label);
        let is_word = |word: &str| self.is_common(word);
        let start = start_with_operator(text, from, span.start, is_word);
        let lead = &text[start..span.start];
        let mut number = Edit::pinned(start..span.end, format!("{lead}{}", written.text));
        if !mention.infix.is_empty() {
            number.text.extend([" ", text[mention.infix.clone()].trim_start()]);
        } else if mention.exponent != 0
            && text[span.end..].starts_with(is_letter)
            && !written.text.ends_with(is_unspaced)
        {
            number.text.push(' ');
        }

        // The decoder chooses the form of a magnitude that stays the same, if the corpus has shown it one.
        let magnitude = text[numeral.end..span.end].trim_start_matches(|c| is_space(c) || c == '-');
        let is_known = span.start == numeral.start && self.units.contains_key(&magnitude.to_lowercase());
        let is_free =
            mention.exponent == 0 || written.exponent == mention.exponent && is_known && !mention.is_compound;
        let mut free = number.clone();
        if is_free {
            free = Edit::pinned(start..numeral.end, format!("{lead}{}", written.numeral));
            // A phrase pair may hold a number of one token, since it has to repeat it.
            if free.text.starts_with(is_digit) && !free.text.contains(' ') {
                free.kept = 0..0;
            }
        }

        let unit =
            self.unit(text, mention).filter(|_| mention.unit.start >= from && mention.infix.is_empty());
        let pinned =
            unit.map_or(number.clone(), |unit| self.with_unit(text, mention, &unit, number, &written));
        let follower = unit_key(&text[mention.unit.clone()], false);
        let is_understood = mention.exponent != 0
            || unit.is_some()
            || follower.is_empty()
            || self.units.contains_key(&follower);
        let unit = unit.map(|unit| (unit, is_needed(&unit, &written.numeral)));
        Item {
            // The phrase table cannot know a unit that the corpus lacks.
            is_pinned: unit.is_some_and(|(unit, is_needed)| {
                is_needed && (unit.rendering.is_none() || unit.is_international())
            }),
            expected: Expected::Quantity {
                exponent: (is_understood && range_end.is_none()).then_some(written.exponent),
                unit,
                numeral: written.numeral,
            },
            numeral: Some(Edit::pinned(numeral.clone(), self.numeral(text, mention, is_label))),
            free,
            pinned,
        }
    }

    fn written(&self, text: &str, mention: &Mention, range_end: Option<&Mention>, is_label: bool) -> Written {
        let own = &text[mention.numeral.clone()];
        let plural_form = mention.number.as_ref().map_or(4, |number| number.plural_form());
        let numeral = self.numeral(text, mention, is_label);
        let scaled = range_end.unwrap_or(mention);
        let exponent = match scaled.amount {
            _ if scaled.exponent == 0 => 0,
            Some(amount) => self.target_exponent(amount, scaled.exponent),
            None => scaled.exponent,
        };
        if let (Some(end), Some(number)) = (range_end, &mention.number)
            && let Some(amount) = number.amount(end.exponent).filter(|_| exponent != end.exponent)
        {
            let numeral = self.amount(amount, exponent, own).numeral;
            return self.with_magnitude(numeral, 0, plural_form);
        }
        match mention.amount {
            _ if mention.exponent == 0 => self.with_magnitude(numeral, 0, plural_form),
            Some(amount) if exponent != mention.exponent || mention.is_compound => {
                self.amount(amount, exponent, own)
            }
            _ if self.target.written_magnitudes.contains_key(&exponent) => {
                self.with_magnitude(numeral, exponent, plural_form)
            }
            // A number that cannot be read is copied with its magnitude.
            _ => Written { text: text[mention.span.clone()].into(), numeral, exponent, plural_form },
        }
    }

    /// Extends the edit of a number over its unit.
    fn with_unit(&self, text: &str, mention: &Mention, unit: &Unit, number: Edit, written: &Written) -> Edit {
        let bytes = number.bytes.start.min(mention.unit.start)..number.bytes.end.max(mention.unit.end);
        let (before, after) = (&text[bytes.start..number.bytes.start], &text[number.bytes.end..bytes.end]);
        let lead = &text[number.bytes.start..mention.span.start];
        let is_linked = after.strip_suffix(unit.text).is_some_and(|link| link.contains(is_letter));
        let whole = match self.unit_pattern(unit, written.plural_form) {
            Some(pattern) if before.is_empty() && !lead.contains(unit.text) => {
                format!("{lead}{}", pattern.replace("{0}", &written.text))
            }
            Some(pattern) => pattern.replace("{0}", &written.text),
            None if is_linked => format!("{} {}", number.text, unit.text),
            None => format!("{before}{}{after}", number.text),
        };
        let is_glued =
            text[bytes.end..].starts_with(is_letter) && !whole.ends_with(|c| is_unspaced(c) || c == ' ');
        Edit { bytes, kept: 0..whole.len(), text: whole + if is_glued { " " } else { "" } }
    }
}

/// Whether a translation must have the unit. A date's is often left out, and many a currency's name is a common word.
fn is_needed(unit: &Unit, numeral: &str) -> bool {
    match unit.rendering {
        _ if unit.is_year() && numeral.chars().count() == 4 => false,
        rendering if unit.is_currency() && !unit.is_symbol => {
            rendering.is_some_and(|it| it.written.is_some())
        }
        Some(rendering) => !rendering.is_optional,
        None => !(unit.is_duration() && unit.text.starts_with(is_unspaced)),
    }
}

/// Whether a bare number and the next, which has a magnitude, are the ends of a range.
fn starts_range(text: &str, first: &Mention, second: &Mention) -> bool {
    let between = text[first.span.end..second.span.start].trim_matches(is_space);
    let size = |mention: &Mention| {
        let number = mention.number.as_ref()?;
        format!("0{}.{}", number.integer, number.fraction).parse::<f64>().ok()
    };
    first.exponent == 0
        && second.exponent != 0
        && !text[second.numeral.end..second.span.end].contains(is_digit)
        && are_joined(text, first, second)
        && !matches!(between, "" | "," | "，" | "、" | "%" | "年" | "月" | "日")
        && size(first).zip(size(second)).is_some_and(|(low, high)| low < high && high <= 20.0 * low)
}

fn symbol_item<'a>(word: &str, bytes: Range<usize>, symbol: Symbol<'a>) -> Item<'a> {
    let free = Edit { bytes: bytes.clone(), text: word.into(), kept: 0..0 };
    let (written, expected) = match symbol {
        Symbol::Copied => (None, Expected::Nothing),
        Symbol::InducedTranslations(rendering) => (rendering.written.clone(), Expected::Symbol(rendering)),
    };
    Item {
        free,
        is_pinned: written.is_none(),
        pinned: Edit::pinned(bytes, written.unwrap_or(word.into())),
        numeral: None,
        expected,
    }
}

impl Plan<'_> {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Leaves alone whatever overlaps these ranges of bytes, which are in order of their starts.
    pub fn spare(&mut self, ranges: &[Range<usize>]) {
        // How far the ranges reach, up to and including each.
        let reaches = ranges.iter().scan(0, |end, range| {
            *end = range.end.max(*end);
            Some(*end)
        });
        let reaches: Vec<_> = reaches.collect();
        let overlaps = |Edit { bytes, .. }: &Edit| {
            reaches[..ranges.partition_point(|range| range.start < bytes.end)]
                .last()
                .is_some_and(|&end| end > bytes.start)
        };
        // A number is still rewritten if only its unit or its magnitude is taken.
        self.items.retain_mut(|item| {
            if !overlaps(&item.free) && !overlaps(&item.pinned) {
                return true;
            }
            let rest = [&item.free].into_iter().chain(&item.numeral).find(|edit| !overlaps(edit)).cloned();
            rest.map(|edit| (item.pinned, item.is_pinned, item.expected) = (edit, true, Expected::Nothing))
                .is_some()
        });
    }

    pub fn draft(&self) -> Draft {
        Draft::new(
            self.sentence,
            self.items.iter().map(|item| if item.is_pinned { &item.pinned } else { &item.free }),
        )
    }

    pub fn is_kept_by(&self, translation: &str) -> bool {
        self.changed_by(translation).is_empty()
    }

    /// Pins what a translation of the draft has changed, or everything if `is_last`. Returns whether it changed anything.
    pub fn pin_changes(&mut self, translation: &str, is_last: bool) -> bool {
        let changed = self.changed_by(translation);
        for (index, item) in self.items.iter_mut().enumerate() {
            item.is_pinned |= changed.contains(&index) || is_last && !changed.is_empty();
        }
        !changed.is_empty()
    }

    /// The items that could still be pinned, and that the translation has changed.
    fn changed_by(&self, text: &str) -> Vec<usize> {
        if self.items.iter().all(|item| item.is_pinned) {
            return Vec::new();
        }
        let mut found = self.quantities.target.mentions(text);
        let mut is_changed = |item: &Item| match &item.expected {
            Expected::Quantity { numeral, exponent, unit } => {
                let has_numeral = |mention: &Mention| text[mention.numeral.clone()] == *numeral;
                let agrees = |mention: &Mention| {
                    has_numeral(mention)
                        && exponent.is_none_or(|exponent| exponent == mention.exponent)
                        && !mention.is_compound
                        && match unit {
                            Some((unit, is_needed)) => {
                                self.quantities.keeps_unit(unit, *is_needed, text, mention)
                            }
                            None => exponent.is_none() || !self.quantities.has_unit(text, mention),
                        }
                };
                match found.iter().position(agrees) {
                    Some(at) => {
                        found.remove(at);
                        false
                    }
                    // The number of a month may have become its name.
                    None => {
                        unit.is_some_and(|(_, is_needed)| is_needed)
                            || exponent.is_some_and(|it| it != 0)
                            || found.iter().any(has_numeral)
                    }
                }
            }
            Expected::Symbol(Rendering { written, accepted, .. }) => {
                !written.iter().chain(accepted).any(|word| has_word(text, word))
            }
            Expected::Measure(unit) => self.quantities.replaces_measure(unit, self.sentence, text),
            Expected::Nothing => false,
        };
        // A number with a unit has first pick among the translation's equal numbers.
        let mut order: Vec<_> = (0..self.items.len()).collect();
        order.sort_by_key(|&index| {
            !matches!(self.items[index].expected, Expected::Quantity { unit: Some(_), .. })
        });
        order.retain(|&index| is_changed(&self.items[index]) && !self.items[index].is_pinned);
        order
    }
}

fn has_word(text: &str, word: &str) -> bool {
    words(text).any(|at| {
        text[at.start..]
            .strip_prefix(word)
            .is_some_and(|rest| !rest.starts_with(char::is_lowercase) && at.len() <= word.len())
    })
}
