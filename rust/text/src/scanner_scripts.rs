//! The scanner's rules for writing systems, which hold only under `unicode-2`.

use crate::apostrophes::{self, is_variant};
use crate::characters::{Class, class, is_in_word, is_space};
use crate::punctuation::{DOUBLED_WORD_SPACE, is_inside_words};
use crate::scanner::{Kind, Scanner, word_length};
use crate::segmentation::{DATE_WORDS, WordEnds, first_joined_word};
use crate::separators::{GapCounts, can_separate, is_word_separator};

/// A Latin word of fewer bytes is more probably one name with an inner capital, such as `iPhone`, than several.
const SHORTEST_JOINED_WORDS: usize = 10;
/// Each cut scans the rest of the words again, so this bound keeps the time linear.
const LONGEST_JOINED_WORDS: usize = 128;

/// What these rules remember of a line.
#[derive(Default)]
pub struct ScriptState {
    /// The place of the mark that closes the latest quotation in apostrophes.
    closing_quote: Option<usize>,
    is_mostly_separated: Option<bool>,
    word_ends: WordEnds,
}

impl Scanner<'_> {
    /// The length of the word that starts `text`, given its `length` up to the first mark or space.
    #[inline]
    pub fn whole_word(&mut self, text: &str, length: usize) -> usize {
        match text.as_bytes().get(length) {
            Some(b' ') => length,
            _ if !self.tokenizer.is_unicode_2() => length,
            _ => self.word_before_mark(text, length),
        }
    }

    fn word_before_mark(&mut self, text: &str, mut length: usize) -> usize {
        if self.tokenizer.orthography().lacks_spaces
            && length <= LONGEST_JOINED_WORDS
            && (length >= SHORTEST_JOINED_WORDS || self.touching == Some(Kind::Word))
            && let Some(first) = first_joined_word(&text[..length])
        {
            return first;
        }
        if text[length..].starts_with(|c| class(c) == Class::Unspaced)
            && text[..length].chars().all(char::is_numeric)
            && let Some(next) = self.segmented_word(self.at + length)
            && DATE_WORDS.contains(&&text[length..length + next])
        {
            return length + next;
        }
        while let Some(mark) = text[length..].chars().next()
            && self.is_in_word_at(text, length, mark)
        {
            length += mark.len_utf8();
            length += word_length(&text[length..]);
        }
        length
    }

    fn is_in_word_at(&self, text: &str, at: usize, mark: char) -> bool {
        is_inside_words(mark)
            || is_variant(mark)
                && self.scripts.closing_quote != Some(self.at + at)
                && apostrophes::continues(
                    self.tokenizer.orthography(),
                    &text[..at],
                    &text[at + mark.len_utf8()..],
                )
    }

    /// The word of a script without spaces that starts at this byte, unless the tokens are characters.
    pub fn segmented_word(&mut self, start: usize) -> Option<usize> {
        let has_words = self.tokenizer.is_unicode_2() && !self.tokenizer.orthography().has_character_tokens;
        has_words.then(|| self.scripts.word_ends.word_length(self.line, start)).flatten()
    }

    /// Whether the mark here parts two words as a space does. Among words that spaces part, an Ethiopic word
    /// space with a space beside it is punctuation.
    #[inline]
    pub fn is_at_separator(&mut self, mark: char) -> bool {
        if !is_word_separator(mark) || !self.tokenizer.is_unicode_2() {
            return false;
        }
        let (before, after) = (&self.line[..self.at], &self.line[self.at + mark.len_utf8()..]);
        let of_line = || GapCounts::of(&[self.line]).are_mostly_separators();
        can_separate(before, after)
            || can_separate(before.trim_end_matches(is_space), after.trim_start_matches(is_space))
                && (self.tokenizer.orthography().has_separators
                    || *self.scripts.is_mostly_separated.get_or_insert_with(of_line))
    }

    /// A word that starts with an apostrophe, or a mark that is typed as two.
    #[inline]
    pub fn script_token(&mut self, text: &str, first: char) -> Option<(usize, Kind)> {
        if self.tokenizer.orthography().apostrophe_is_letter && is_variant(first) {
            self.word_from_apostrophe(text, first).map(|length| (length, Kind::Word))
        } else {
            (text.starts_with(DOUBLED_WORD_SPACE) && self.tokenizer.is_unicode_2())
                .then_some((DOUBLED_WORD_SPACE.len(), Kind::Mark))
        }
    }

    /// An apostrophe before a word opens a quotation if another can close it. Otherwise it is a letter.
    fn word_from_apostrophe(&mut self, text: &str, first: char) -> Option<usize> {
        let (start, rest) = (first.len_utf8(), &text[first.len_utf8()..]);
        let has_host = self.touching == Some(Kind::Verbatim)
            || self.line[..self.at].ends_with(|c| is_in_word(c) || c == first);
        if has_host || rest.starts_with(is_space) {
            return None;
        }
        let is_quoted = self.scripts.closing_quote.is_some_and(|end| end >= self.at);
        if !is_quoted
            && !first.is_alphabetic()
            && let Some(end) = apostrophes::closing_quote(rest)
        {
            self.scripts.closing_quote = Some(self.at + start + end);
            return None;
        }
        rest.starts_with(|c| class(c) == Class::Letter)
            .then(|| self.whole_word(text, start + word_length(rest)))
    }
}
