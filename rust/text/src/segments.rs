//! The sentences and blocks of a line, which are translated one by one.
//!
//! A missed end costs little, since the two sentences are then translated as one. A false end cuts a phrase
//! and adds a capital. So whatever may be an abbreviation or an ordinal ends nothing.

use std::ops::Range;

use crate::casing::Role;
use crate::characters::{Class, bases, class, is_apostrophe, is_double_quote, is_separator};
use crate::elision::{is_latin, is_vowel};
use crate::markup::is_block_tag;
use crate::scanned_line::ScannedLine;
use crate::scanner::{Kind, Scanner, Span};
use crate::{Tokenizer, whitespace};

/// A capitalised word of up to this length may be an abbreviated title, such as `Prof` or `Mlle`.
const MAX_TITLE_LETTERS: usize = 4;
/// A number of up to this length may be an ordinal. A longer one is more probably a year.
const MAX_ORDINAL_DIGITS: usize = 3;
/// The decoder's memory grows with a segment's length, so a longer one is cut. Real sentences are far shorter.
const MAX_SEGMENT_TOKENS: usize = 1000;

impl Tokenizer {
    /// Returns at least one range of bytes. The ranges cover every token, with only white space between them.
    pub fn segments(self, line: &str) -> Vec<Range<usize>> {
        let text = match self {
            Self::Whitespace if line.len() <= MAX_SEGMENT_TOKENS => {
                return Vec::from_iter(Some(0..line.len()));
            }
            Self::Whitespace => {
                let spans = whitespace::split(line).map(|bytes| Span { bytes, kind: Kind::Word }).collect();
                ScannedLine { tokenizer: self, line, spans }
            }
            _ => ScannedLine::new(self, line),
        };
        let (mut segments, mut start, mut first, count) = (Vec::new(), 0, 0, text.spans.len());
        let stops = if self == Self::Whitespace { 0..0 } else { 0..count };
        for end in stops.filter_map(|index| text.segment_after(index)).chain([count]) {
            while first < end {
                first = if end - first > MAX_SEGMENT_TOKENS { text.cut_after(first) } else { end };
                if let Some(next) = text.spans.get(first) {
                    segments.push(start..text.spans[first - 1].bytes.end);
                    start = next.bytes.start;
                }
            }
        }
        segments.push(start..line.len());
        segments
    }
}

/// What to write between the translations of two neighbouring segments: the line's own white space, unless
/// only one language uses spaces. `translation` is that of the first.
pub fn sentence_separator(
    tokenizer: Tokenizer,
    line: &str,
    [first, second]: [&Range<usize>; 2],
    translation: &str,
) -> String {
    if tokenizer == Tokenizer::Whitespace {
        return " ".into();
    }
    let ends_unspaced = |tokenizer, text: &str| {
        let counts =
            |span: &Span| !span.kind.is_tag() && !text[span.bytes.clone()].starts_with(is_double_quote);
        Scanner::new(tokenizer, text).filter(counts).last().is_some_and(|span| span.kind.is_unspaced())
    };
    let next = &line[second.clone()];
    let [source, target] =
        [(tokenizer, &line[first.clone()]), (tokenizer.reversed(), translation)].map(|(tokenizer, text)| {
            !(next.starts_with('<') && is_block_tag(next)) && ends_unspaced(tokenizer, text)
        });
    match (&line[first.end..second.start], source, target) {
        ("", true, false) => " ".into(),
        (" ", false, true) => String::new(),
        (gap, ..) => gap.replace(|c| is_separator(c) && c != '\t', " "),
    }
}

impl ScannedLine<'_> {
    fn role(&self, index: usize) -> Role {
        Role::of(self.token(index), self.spans[index].kind)
    }

    fn is_block(&self, index: usize) -> bool {
        self.spans[index].kind.is_tag() && is_block_tag(self.token(index))
    }

    /// The first token of the next segment, if this token ends one.
    fn segment_after(&self, index: usize) -> Option<usize> {
        let count = self.spans.len();
        if index + 1 < count && (self.is_block(index) || self.is_block(index + 1)) {
            return Some(index + 1);
        }
        if index == 0 || !self.is_stop(index) {
            return None;
        }
        let first = (index + 1..count).find(|&next| !self.closes(next))?;
        let word = (first..count).find(|&next| self.role(next).is_word() || self.is_stop(next))?;
        let (gap, opening) = (self.gap_before(first)?, self.token(word));
        let is_evident = self.spans[index].kind == Kind::WideMark || gap.chars().count() > 1 || gap == "\t";
        let goes_on = self.spans[word].kind != Kind::Verbatim
            && opening.starts_with(|c: char| c.is_lowercase() || c.is_numeric());
        let abbreviated = self.role(index) == Role::FullStop && self.may_be_abbreviated(index - 1);
        let ends = is_evident || gap == " " && !goes_on && !abbreviated;
        (ends && !self.is_stop(word) && self.role(first) != Role::Comma).then_some(first)
    }

    /// Where to cut an overlong segment that starts at this token: after punctuation, or else between two
    /// plain words, which parts no number from its sign or unit.
    fn cut_after(&self, first: usize) -> usize {
        let is_plain =
            |index: usize| self.spans[index].kind.is_word() && !self.token(index).contains(char::is_numeric);
        let pruning_score = |&next: &usize| {
            let is_apart = !self.is_glued(next) || self.spans[next - 1].kind.is_unspaced();
            let follows_mark = self.is_stop(next - 1) || self.role(next - 1) == Role::Comma;
            (is_apart, follows_mark, is_plain(next - 1) && is_plain(next))
        };
        (first + MAX_SEGMENT_TOKENS / 2..=first + MAX_SEGMENT_TOKENS)
            .max_by_key(pruning_score)
            .expect("the range is not empty")
    }

    fn is_stop(&self, index: usize) -> bool {
        matches!(self.role(index), Role::FullStop | Role::OtherStop)
    }

    /// Whether a token after a stop still belongs to its sentence.
    fn closes(&self, index: usize) -> bool {
        let token = self.token(index);
        let is_closer = |c| is_double_quote(c) || is_apostrophe(c) || ")]）」』".contains(c);
        // French leaves a space before its closing quotation mark, and German opens with that mark.
        self.spans[index].kind == Kind::ClosingTag && !self.is_block(index)
            || token.starts_with(is_closer)
                && (self.is_glued(index) || token == "»" && !self.is_glued(index + 1))
    }

    fn may_be_abbreviated(&self, index: usize) -> bool {
        let word = self.token(index);
        let length = bases(word).count();
        match self.spans[index].kind {
            Kind::Word if word.contains('.') => true,
            Kind::Word if word.starts_with(|c| class(c) == Class::Digit) => length <= MAX_ORDINAL_DIGITS,
            Kind::Word if word.starts_with(char::is_uppercase) => length <= MAX_TITLE_LETTERS,
            Kind::Word => length == 1 || word.chars().all(|c| is_latin(c) && !is_vowel(c)),
            _ => false,
        }
    }
}
