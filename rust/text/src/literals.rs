//! Literals are the placeholders, tags, addresses and numbers that a translation must repeat and may not add.

use std::borrow::Cow;

use crate::Tokenizer;
use crate::characters::{Class, class, is_double_quote};
use crate::model_word::read_target;
use crate::protected::is_positional;
use crate::scanner::{Kind, Scanner};
use crate::source_words::normalize_source;

/// The literals of a text or a phrase.
#[derive(Default)]
pub struct Literals {
    /// The positional placeholders, in the order of the text.
    positional: Vec<String>,
    /// The other literals, sorted. Only the number of a month is optional, since it may become a name.
    others: Vec<(String, Need)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Required,
    Optional,
}

impl Literals {
    pub fn of_text(tokenizer: Tokenizer, text: &str) -> Self {
        if !may_hold_literal(text) {
            return Self::default();
        }
        Self::of_tokens(
            Scanner::new(tokenizer, text).map(|span| (Cow::Borrowed(&text[span.bytes]), span.kind)),
        )
    }

    /// The literals of source or target model words.
    pub fn of_words<'a>(tokenizer: Tokenizer, words: impl Iterator<Item = &'a str> + Clone) -> Self {
        if !words.clone().any(may_hold_literal) {
            return Self::default();
        }
        Self::of_tokens(words.map(|word| {
            let token = read_target(word).0;
            let kind = Kind::of(tokenizer, &token);
            (token, kind)
        }))
    }

    fn of_tokens<'a>(tokens: impl Iterator<Item = (Cow<'a, str>, Kind)>) -> Self {
        let (mut literals, mut tokens) = (Self::default(), tokens.peekable());
        while let Some((token, kind)) = tokens.next() {
            if kind == Kind::Verbatim && is_positional(&token) {
                literals.positional.push(token.into());
            } else if kind.is_protected() {
                literals.others.push((token.into(), Need::Required));
            } else if token.contains(is_digit) {
                let is_month = token.contains('월') || tokens.peek().is_some_and(|next| next.0 == "月");
                let need = if is_month { Need::Optional } else { Need::Required };
                literals.others.extend(numbers(&token).map(|number| (normalize_source(number), need)));
            }
        }
        literals.others.sort_unstable();
        literals
    }

    pub fn agree_with(&self, other: &Self) -> bool {
        self.positional == other.positional && self.is_repeated_in(other) && other.is_repeated_in(self)
    }

    fn is_repeated_in(&self, other: &Self) -> bool {
        let mut offered = other.others.iter();
        let mut required = self.others.iter().filter(|(_, need)| *need == Need::Required);
        required.all(|(text, _)| offered.any(|(found, _)| found == text))
    }
}

/// Whether the quotation marks and round brackets of a text could all be paired.
pub fn is_balanced(text: &str) -> bool {
    text.matches(is_double_quote).count().is_multiple_of(2)
        && text.matches('(').count() == text.matches(')').count()
}

pub fn is_digit(c: char) -> bool {
    class(c) == Class::Digit
}

/// A quick test that most words and sentences fail. Every protected span has one of these signs.
fn may_hold_literal(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_sign = |byte: u8| matches!(byte, b'%' | b'{' | b'<' | b'&' | b'@' | b'/') | byte.is_ascii_digit();
    let is_host = |(&letter, &stop): (&u8, &u8)| letter.eq_ignore_ascii_case(&b'w') & (stop == b'.');
    let is_name = |(&sign, &next): (&u8, &u8)| {
        matches!(sign, b':' | b'#' | b'$') & (next > b' ') | (sign == b'-') & (next == b'-')
    };
    // Folds have no early exit, and so take many bytes at a time.
    bytes.iter().fold(false, |found, &byte| found | is_sign(byte))
        || bytes
            .iter()
            .zip(bytes.iter().skip(1))
            .fold(false, |found, pair| found | is_host(pair) | is_name(pair))
        || !text.is_ascii() && text.contains(is_digit)
}

/// The numbers in a word, each with its separators: `1` in `1st`, `2.5` in `v2.5`.
fn numbers(token: &str) -> impl Iterator<Item = &str> {
    let parts = token.split(|c| class(c) == Class::Letter);
    parts.map(|part| part.trim_matches(|c| !is_digit(c))).filter(|number| !number.is_empty())
}
