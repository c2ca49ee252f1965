//! Cuts raw text into tokens. The rules are the word boundaries of Unicode Standard Annex 29, tailored for
//! clitics, protected spans and scripts without spaces. The tokens of `unicode-1` must not change, so a later
//! rule asks [`Tokenizer::is_unicode_2`].

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::characters::{
    Class, bases, class, is_apostrophe, is_in_word, is_no_break_space, is_space, prefix,
};
use crate::scanner_scripts::ScriptState;
use crate::{Tokenizer, elision, protected};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A word or a number.
    Word,
    /// A word with the apostrophe that ties it to the next: `l'`.
    Elided,
    /// A grapheme cluster of a script without spaces.
    Unspaced,
    /// A placeholder, an entity or an address.
    Verbatim,
    OpeningTag,
    ClosingTag,
    Opener,
    WideMark,
    /// Any other punctuation or symbol, or a clitic such as `'s`.
    Mark,
}

impl Kind {
    /// The kind of a token, from its text alone.
    pub fn of(tokenizer: Tokenizer, token: &str) -> Self {
        match Scanner::new(tokenizer, token).next() {
            // Without the next word, a longer elision scans as a word and a closing quote.
            Some(span) if span.kind == Self::Word && span.bytes.end < token.len() => Self::Elided,
            span => span.map_or(Self::Mark, |span| span.kind),
        }
    }

    pub fn is_protected(self) -> bool {
        matches!(self, Self::Verbatim | Self::OpeningTag | Self::ClosingTag)
    }

    pub fn is_tag(self) -> bool {
        matches!(self, Self::OpeningTag | Self::ClosingTag)
    }

    pub fn is_unspaced(self) -> bool {
        matches!(self, Self::Unspaced | Self::WideMark)
    }

    pub fn is_word(self) -> bool {
        matches!(self, Self::Word | Self::Elided | Self::Unspaced)
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::Elided | Self::OpeningTag | Self::Opener)
    }
}

#[derive(Clone)]
pub struct Span {
    pub bytes: Range<usize>,
    pub kind: Kind,
}

pub struct Scanner<'a> {
    pub tokenizer: Tokenizer,
    pub line: &'a str,
    pub at: usize,
    /// The token that ends at `at`, if one does.
    pub touching: Option<Kind>,
    pub scripts: ScriptState,
    may_hold_email: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(tokenizer: Tokenizer, line: &'a str) -> Self {
        Self {
            tokenizer,
            line,
            at: 0,
            touching: None,
            scripts: ScriptState::default(),
            may_hold_email: line.contains('@'),
        }
    }

    #[inline]
    fn word(&mut self, text: &str) -> (usize, Kind) {
        let length = word_length(text);
        let email = || self.may_hold_email.then(|| protected::email(text)).flatten();
        if let Some(address) = protected::url(text, length).or_else(email) {
            return (address.max(length), Kind::Verbatim);
        }
        let length = self.whole_word(text, length);
        let (word, rest) = text.split_at(length);
        match rest.strip_prefix(is_apostrophe) {
            Some(rest) if !self.follows_quote() && elision::is_elided(word, rest) => {
                (text.len() - rest.len(), Kind::Elided)
            }
            _ => (length, Kind::Word),
        }
    }

    fn follows_quote(&self) -> bool {
        self.touching == Some(Kind::Mark) && self.line[..self.at].ends_with(['\'', '‘'])
    }

    fn mark(&mut self, text: &str, first: char, kind: Kind) -> (usize, Kind) {
        let before = &self.line[..self.at];
        let after_number = self.touching == Some(Kind::Word) && before.ends_with(char::is_numeric);
        let name = || {
            let last = before.chars().next_back().unwrap_or(' ');
            protected::signed_name(text, last, self.touching == Some(Kind::Verbatim))
        };
        let name = (self.tokenizer.is_unicode_2() && "%:$@#-".contains(first)).then(name).flatten();
        if let Some(length) = name.or_else(|| protected::placeholder(text, after_number)) {
            return (length, Kind::Verbatim);
        }
        if let Some(length) = protected::tag(text) {
            return (length, if text.starts_with("</") { Kind::ClosingTag } else { Kind::OpeningTag });
        }
        if let Some(token) = self.script_token(text, first) {
            return token;
        }
        let rest = &text[first.len_utf8()..];
        let has_host = || self.touching == Some(Kind::Verbatim) || before.ends_with(is_in_word);
        let length = if is_apostrophe(first) && rest.starts_with(|c| class(c) == Class::Letter) && has_host()
        {
            first.len_utf8() + word_length(rest)
        } else if matches!(first, '.' | '-') {
            prefix(text, |c| c == first)
        } else if first.is_ascii() {
            1
        } else {
            cluster_length(text)
        };
        (length, kind)
    }
}

impl Iterator for Scanner<'_> {
    type Item = Span;

    #[inline]
    fn next(&mut self) -> Option<Span> {
        let (length, kind) = loop {
            let text = &self.line[self.at..];
            let first = text.chars().next()?;
            break match class(first) {
                class if class == Class::Space || class == Class::Mark && self.is_at_separator(first) => {
                    self.at += first.len_utf8();
                    self.touching = None;
                    continue;
                }
                Class::Letter | Class::Digit => self.word(text),
                Class::Unspaced => {
                    (self.segmented_word(self.at).unwrap_or_else(|| cluster_length(text)), Kind::Unspaced)
                }
                Class::WideMark => (cluster_length(text), Kind::WideMark),
                Class::Opener => self.mark(text, first, Kind::Opener),
                _ => self.mark(text, first, Kind::Mark),
            };
        };
        let start = self.at;
        self.at += length;
        self.at += prefix(&self.line[self.at..], |c| !c.is_ascii() && class(c) == Class::Extend);
        self.touching = Some(kind);
        Some(Span { bytes: start..self.at, kind })
    }
}

fn cluster_length(text: &str) -> usize {
    // A prepended sign, such as Arabic U+0600, clusters with whatever follows it, even a space.
    text.graphemes(true).next().map_or(0, |cluster| prefix(cluster, |c| !is_space(c)))
}

#[inline]
pub fn word_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += text.as_bytes()[length..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let mut rest = text[length..].chars();
        match rest.next() {
            Some(c) if c != ' ' && (is_in_word(c) || joins(&text[..length], c, rest.as_str())) => {
                length += c.len_utf8();
            }
            _ => return length,
        }
    }
}

/// Whether a character that is no letter or digit lies inside a word or a number.
fn joins(word: &str, middle: char, rest: &str) -> bool {
    let Some(next) = rest.chars().next() else { return false };
    let Some(last) = bases(word).next_back() else { return false };
    match (class(last), class(next)) {
        (Class::Digit, Class::Digit) => {
            let is_thousands = || rest.chars().take(4).take_while(|&c| class(c) == Class::Digit).count() == 3;
            matches!(middle, '.' | ',' | '٫' | '٬' | '．')
                || is_apostrophe(middle)
                || is_no_break_space(middle) && is_thousands()
        }
        // Outside the Latin script an apostrophe is a letter, as in Ukrainian.
        (Class::Letter, Class::Letter) => {
            matches!(middle, '.' | '·' | '׳' | '״')
                || is_apostrophe(middle) && !elision::is_latin(last)
                || middle == '"' && matches!(last, 'א'..='ת')
        }
        _ => false,
    }
}
