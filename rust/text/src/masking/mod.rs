//! Hides whatever is not prose from translation, and puts it back afterwards.
//!
//! Each piece of markup or code is replaced by a mask: a placeholder or a tag, which every raw-text model
//! already keeps and places. So these rules need no tokens of their own, and serve stored models too.

mod code;
mod elements;
mod escapes;
mod inline;
mod margins;
pub mod message_format;
mod pieces;
mod placeholders;

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;
use ssmt_base::Link;

use self::pieces::{Piece, Pieces, Role};
use crate::characters::{is_separator, prefix};
use crate::protected::holds_positional;
use crate::{Token, Tokenizer, markup};

/// The same piece in a masked text and in its plain form.
struct Edit {
    masked: Range<usize>,
    plain: Range<usize>,
}

pub struct MaskedLine<'a> {
    tokenizer: Tokenizer,
    line: &'a str,
    text: Cow<'a, str>,
    /// Every mask holds this and then its index in `pieces`. The line itself does not hold it.
    stem: String,
    pieces: Vec<Piece>,
    /// One for each piece.
    edits: Vec<Edit>,
    /// The characters that the line writes as entities or escapes, with their spellings.
    spellings: Vec<(char, &'a str)>,
}

impl<'a> MaskedLine<'a> {
    /// `terms` gives the bytes of a glossary's terms, in order. One such as `R&D` is left for the glossary to translate.
    pub fn new(tokenizer: Tokenizer, line: &'a str, terms: impl FnOnce() -> Vec<Range<usize>>) -> Self {
        let mut pieces = if tokenizer == Tokenizer::Whitespace { Vec::new() } else { find(tokenizer, line) };
        if !pieces.is_empty() {
            spare_terms(&mut pieces, &terms());
        }
        let (stem, edits, spellings) = Default::default();
        let mut masked = Self { tokenizer, line, text: line.into(), stem, pieces, edits, spellings };
        if !masked.pieces.is_empty() {
            masked.write_masks();
        }
        masked
    }

    /// The text to translate.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn write_masks(&mut self) {
        self.stem = unused_stem(self.line);
        let (mut text, mut end) = (String::new(), 0);
        for (index, Piece { bytes, role }) in self.pieces.iter().enumerate() {
            text.push_str(&self.line[end..bytes.start]);
            let (start, original) = (text.len(), &self.line[bytes.clone()]);
            text.push_str(&mask(*role, &format!("{}{index}", self.stem), original));
            self.edits.push(Edit { masked: start..text.len(), plain: bytes.clone() });
            if let Role::Character(c) = *role
                && self.spellings.iter().all(|(known, _)| *known != c)
            {
                self.spellings.push((c, original));
            }
            end = bytes.end;
        }
        self.text = (text + &self.line[end..]).into();
    }

    /// Turns a translation of [`Self::text`] into one of the line. `length` is its number of tokens.
    pub fn restore(&self, translation: &mut String, length: &mut usize, links: &mut Vec<Link>) {
        if !self.pieces.is_empty() {
            let target = self.tokenizer.reversed();
            let masked_tokens = target.tokens(translation);
            let (plain, edits) = self.unmasked(translation, &masked_tokens);
            let (tokens, source_tokens) = (target.tokens(&plain), self.tokenizer.tokens(self.line));
            let sources = covered(&self.tokenizer.tokens(&self.text), &self.edits, &source_tokens);
            let targets = covered(&masked_tokens, &edits, &tokens);
            // The tokens of the left margin are the same on both sides.
            let margin = self.margin(0).map_or(0, |margin| self.tokenizer.tokens(margin).len());
            let ends = links
                .iter()
                .filter_map(|&[from, to]| sources.get(from as usize).zip(targets.get(to as usize)));
            *links = diagonal(&(0..margin), &(0..margin))
                .chain(ends.flat_map(|(from, to)| diagonal(from, to)))
                .collect();
            (*translation, *length) = (plain, tokens.len());
        }
        if self.tokenizer != Tokenizer::Whitespace {
            message_format::avoid_quoting(self.line, translation);
        }
    }

    /// The start of a translation of the line, with masks for the pieces that it has.
    pub fn masked_start(&self, typed: &str) -> String {
        let margin = self.margin(0).unwrap_or_default();
        let mut parts = vec![(typed.strip_prefix(margin).unwrap_or(typed), false)];
        for (piece, edit) in
            self.pieces.iter().zip(&self.edits).filter(|(piece, _)| piece.role != Role::Margin)
        {
            let original = &self.line[piece.bytes.clone()];
            let split = |(at, &(text, is_mask)): (usize, &(_, bool))| {
                Some((at, str::split_once(text, original).filter(|_| !is_mask)?))
            };
            if let Some((at, (before, after))) = parts.iter().enumerate().find_map(split) {
                parts.splice(
                    at..=at,
                    [(before, false), (&self.text[edit.masked.clone()], true), (after, false)],
                );
            }
        }
        parts.into_iter().map(|(text, _)| text).collect()
    }

    /// The end of a translation of [`Self::text`], as the end of one of the line.
    pub fn unmasked_end(&self, end: &str) -> String {
        let (plain, _) = self.unmasked(end, &self.tokenizer.reversed().tokens(end));
        plain.chars().skip(self.margin(0).map_or(0, |margin| margin.chars().count())).collect()
    }

    fn margin(&self, index: usize) -> Option<&str> {
        let piece = self.pieces.get(index).filter(|piece| piece.role == Role::Margin)?;
        (piece.bytes.start == 0).then(|| &self.line[piece.bytes.clone()])
    }

    fn unmasked(&self, translation: &str, tokens: &[Token]) -> (String, Vec<Edit>) {
        let original = |piece: &Piece| &self.line[piece.bytes.clone()];
        let mut changes = Vec::new();
        for piece in self.pieces.iter().filter(|piece| piece.role == Role::Margin) {
            let at = if piece.bytes.start == 0 { 0 } else { translation.len() };
            changes.push((at..at, original(piece)));
        }
        changes.extend(translation.match_indices(&self.stem).filter_map(|(at, _)| {
            let digits = &translation[at + self.stem.len()..];
            let index: usize = digits[..prefix(digits, |c| c.is_ascii_digit())].parse().ok()?;
            let mask = &self.text[self.edits.get(index)?.masked.clone()];
            let start = at.checked_sub(mask.find(&self.stem)?)?;
            let bytes = start..start + mask.len();
            (translation.get(bytes.clone())? == mask).then(|| (bytes, original(&self.pieces[index])))
        }));
        for token in tokens.iter().filter(|token| !token.protected && !self.spellings.is_empty()) {
            changes.extend(token.text(translation).char_indices().filter_map(|(offset, c)| {
                let (at, spelling) =
                    (token.bytes.start + offset, self.spellings.iter().find(|known| known.0 == c)?.1);
                Some((at..at + c.len_utf8(), spelling))
            }));
        }
        changes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));

        let (mut plain, mut edits, mut end) = (String::new(), Vec::new(), 0);
        for (masked, original) in changes {
            let Some(before) = translation.get(end..masked.start) else { continue };
            plain.push_str(before);
            let start = plain.len();
            plain.extend(original.chars().map(|c| if is_separator(c) && c != '\t' { ' ' } else { c }));
            end = masked.end;
            edits.push(Edit { masked, plain: start..plain.len() });
        }
        (plain + &translation[end..], edits)
    }
}

/// The pieces of a line, in order. An earlier rule hides its pieces from the later ones.
fn find(tokenizer: Tokenizer, line: &str) -> Vec<Piece> {
    let mut pieces =
        Pieces::new(if tokenizer.is_unicode_2() { tokenizer } else { Tokenizer::new(false) }, line);
    margins::find(&mut pieces);
    inline::find_code(&mut pieces);
    elements::find(&mut pieces);
    message_format::find(&mut pieces);
    code::find_statements(&mut pieces);
    inline::find_brackets(&mut pieces);
    inline::find_emphasis(&mut pieces);
    inline::find_bars(&mut pieces);
    escapes::find_backslashes(&mut pieces);
    placeholders::find_pairs(&mut pieces);
    code::find_runs(&mut pieces);
    placeholders::find_cut(&mut pieces, tokenizer);
    escapes::find_entities(&mut pieces);
    pieces.finish()
}

fn spare_terms(pieces: &mut Vec<Piece>, terms: &[Range<usize>]) {
    pieces.retain(|Piece { bytes, role }| {
        let term = terms.get(terms.partition_point(|term| term.end < bytes.end));
        *role != Role::Value || term.is_none_or(|term| term.start > bytes.start)
    });
}

fn unused_stem(line: &str) -> String {
    let digits = |rest: &str| rest[..prefix(rest, |c| c.is_ascii_digit())].parse().ok();
    let used: FxHashSet<usize> = line.split('k').filter_map(digits).collect();
    format!("k{}_", (0..).find(|number| !used.contains(number)).expect("a line is finite"))
}

/// Tags hold the name as an attribute, so that each of a pair has its own.
fn mask(role: Role, name: &str, original: &str) -> String {
    let is_positional = role == Role::Ordered || holds_positional(original);
    let value = if is_positional { "%s" } else { "" };
    match role {
        Role::Margin => String::new(),
        Role::Character(c) => c.into(),
        Role::Value | Role::Ordered => format!("{{{}{name}}}", if is_positional { ":" } else { "" }),
        Role::Opening => format!("<mask {name}={value}>"),
        Role::Closing => format!("</mask {name}={value}>"),
        Role::Wall => format!("<wall {name}={value}>"),
        Role::Break => format!("<br {name}=>"),
        Role::Tag => {
            format!("<{} {name}={}>", markup::name(original), if original.ends_with("/>") { "/" } else { "" })
        }
    }
}

/// For each token of a masked text, the tokens of the plain text that it stands for.
fn covered(masked: &[Token], edits: &[Edit], plain: &[Token]) -> Vec<Range<usize>> {
    let moved = |at: usize, passed: usize| match edits[..passed].last() {
        Some(edit) => edit.plain.end + at - edit.masked.end,
        None => at,
    };
    let tokens = |Range { start, end }: Range<usize>| {
        let start = moved(start, edits.partition_point(|edit| edit.masked.end <= start));
        let end = moved(end, edits.partition_point(|edit| edit.masked.end <= end && edit.masked.start < end));
        plain.partition_point(|token| token.bytes.end <= start)
            ..plain.partition_point(|token| token.bytes.start < end)
    };
    masked.iter().map(|token| tokens(token.bytes.clone())).collect()
}

/// Links two runs of tokens in order. The last of the shorter run takes the rest of the longer.
fn diagonal(from: &Range<usize>, to: &Range<usize>) -> impl Iterator<Item = Link> + use<> {
    let count = if from.is_empty() || to.is_empty() { 0 } else { from.len().max(to.len()) };
    let ends = [from.clone(), to.clone()];
    (0..count).map(move |step| ends.each_ref().map(|run| (run.start + step).min(run.end - 1) as u32))
}
