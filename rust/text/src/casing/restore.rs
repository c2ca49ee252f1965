//! Casing a translation, from the recaser and from the source.

use std::borrow::Cow;

use ssmt_base::Link;

use super::recaser::{Key, Recaser, key};
use super::sentences::{Role, Start, starts};
use super::shape::{Shape, capitals_only, is_all_capitals, upper_case};
use crate::scanner::Kind;
use crate::spacing::Gap;

/// Fewer capitals in a word and its neighbour are taken for an acronym, whose translation has its own case.
const MIN_EMPHASIS_LETTERS: usize = 5;
/// The log odds that a word's shape gains when the source has the same word in that shape.
const SOURCE_VOTE: f32 = 2.0;

/// A token of the source or of the translation.
pub struct Piece<'a> {
    pub text: Cow<'a, str>,
    pub kind: Kind,
    /// What stands before it.
    pub gap: Gap,
    pub copy_of: Option<usize>,
    /// A copy or a glossary's word, whose text has its capitals already.
    pub has_case: bool,
}

struct Sentence<'a> {
    pieces: &'a [Piece<'a>],
    keys: Vec<Key>,
    starts: Vec<Option<Start>>,
}

impl<'a> Sentence<'a> {
    fn new(pieces: &'a [Piece]) -> Self {
        let keys = pieces.iter().map(|piece| key(&piece.text)).collect();
        Self {
            pieces,
            keys,
            starts: starts(pieces.iter().map(|piece| Role::of(&piece.text, piece.kind))).collect(),
        }
    }

    /// For each index up to the length, whether the next word from there starts a sentence with a capital.
    /// `None` where it starts none, or tells nothing: a number, `iPhone`, a script without case.
    fn capital_starts(&self) -> Vec<Option<bool>> {
        let mut capitals = vec![None; self.pieces.len() + 1];
        for (index, piece) in self.pieces.iter().enumerate().rev() {
            let text = &piece.text;
            capitals[index] = match self.starts[index] {
                None if !Role::of(text, piece.kind).is_word() => capitals[index + 1],
                Some(_) if piece.kind.is_word() && text.starts_with(char::is_uppercase) => Some(true),
                Some(_) if piece.kind.is_word() && !text.contains(char::is_uppercase) => {
                    // Georgian letters are lower case to Unicode, but start sentences as they are.
                    (Shape::title(false).apply(text) != *text).then_some(false)
                }
                _ => None,
            };
        }
        capitals
    }

    fn is_all_capitals(&self) -> bool {
        let unprotected = self.pieces.iter().filter(|piece| !piece.kind.is_protected());
        is_all_capitals(unprotected.map(|piece| capitals_only(&piece.text)))
    }

    fn is_emphasised(&self, index: usize) -> bool {
        let letters = |index: usize| {
            let word = self.pieces.get(index).filter(|piece| piece.kind.is_word());
            word.and_then(|word| capitals_only(&word.text)).unwrap_or(0)
        };
        let beside = || letters(index.wrapping_sub(1)).max(letters(index + 1));
        letters(index) > 0 && letters(index) + beside() >= MIN_EMPHASIS_LETTERS
    }
}

struct Translation<'a> {
    recaser: &'a Recaser,
    source: Sentence<'a>,
    target: Sentence<'a>,
    /// The source tokens of each target token.
    linked: Vec<Vec<usize>>,
    source_capitals: Vec<Option<bool>>,
}

/// The text of each target piece, with its capitals.
pub fn restore_case(recaser: &Recaser, source: &[Piece], target: &[Piece], links: &[Link]) -> Vec<String> {
    let mut linked: Vec<Vec<usize>> =
        target.iter().map(|piece| piece.copy_of.into_iter().collect()).collect();
    for &[from, to] in links.iter().filter(|link| (link[0] as usize) < source.len()) {
        if let Some(sources) = linked.get_mut(to as usize) {
            sources.push(from as usize);
        }
    }
    let source = Sentence::new(source);
    let source_capitals = source.capital_starts();
    let translation = Translation { recaser, source, target: Sentence::new(target), linked, source_capitals };
    let all_capitals = translation.source.is_all_capitals();
    let names_only = translation.source_capitals_mark_names();
    (0..target.len()).map(|index| translation.cased(index, all_capitals, names_only)).collect()
}

impl Translation<'_> {
    fn cased(&self, index: usize, all_capitals: bool, names_only: bool) -> String {
        let Piece { text, kind, has_case, .. } = &self.target.pieces[index];
        if kind.is_protected() {
            return text.to_string();
        }
        let dotted_i = self.recaser.habits.dotted_i;
        let shape = if *has_case { Shape::of(text) } else { self.shape(index, names_only) };
        let sources = &self.linked[index];
        let emphasised = !sources.is_empty() && sources.iter().all(|&from| self.source.is_emphasised(from));
        if !has_case && (all_capitals || emphasised) {
            upper_case(&shape.apply(text), dotted_i)
        } else if shape == Shape::LOWER && self.starts_with_capital(index) {
            Shape::title(dotted_i).apply(text)
        } else if !has_case {
            shape.apply(text)
        } else {
            text.to_string()
        }
    }

    /// The shape of the same word among the linked source tokens, unless its position explains it.
    fn source_shape(&self, index: usize) -> Option<Shape> {
        let &from = self.linked.get(index)?.iter().find(|&&from| self.is_same_word(from, index))?;
        let shape = Shape::of(&self.source.pieces[from].text);
        (self.source.starts[from].is_none() || shape.has_inner_capital()).then_some(shape)
    }

    fn is_same_word(&self, from: usize, index: usize) -> bool {
        self.source.keys[from] == self.target.keys[index]
    }

    fn shape(&self, index: usize, names_only: bool) -> Shape {
        let neighbours = [index.wrapping_sub(1), index + 1];
        let in_source = self.source_shape(index);
        // Two capitalised words that translation leaves alone are a name, whatever each means: `Bill Gates`.
        let in_name = || {
            neighbours.iter().any(|&index| self.source_shape(index).is_some_and(Shape::starts_with_capital))
        };
        if let Some(shape) = in_source.filter(|&shape| shape != Shape::LOWER)
            && (shape.has_inner_capital() || names_only || in_name())
        {
            return shape;
        }
        let Some(entry) = self.recaser.entry(self.target.keys[index]) else { return Shape::LOWER };
        let vote = |shape| if in_source == Some(shape) { SOURCE_VOTE } else { 0.0 };
        let odds = self.recaser.odds(entry, neighbours.map(|index| self.target.keys.get(index).copied()));
        if odds + vote(entry.other) > vote(entry.usual) { entry.other } else { entry.usual }
    }

    /// False when the source capitalises a word whose translation has no capital, as German and headlines do.
    fn source_capitals_mark_names(&self) -> bool {
        let mut is_name = vec![None; self.source.pieces.len()];
        for (index, sources) in self.linked.iter().enumerate() {
            for &from in sources {
                if self.source.starts[from].is_none()
                    && self.source.pieces[from].text.starts_with(char::is_uppercase)
                {
                    let kept = self.is_same_word(from, index)
                        || self.recaser.is_usually_capital(self.target.keys[index]);
                    is_name[from] = is_name[from].max(Some(kept));
                }
            }
        }
        !is_name.contains(&Some(false))
    }

    fn starts_with_capital(&self, index: usize) -> bool {
        let at_line_start = self.source_capitals[0].unwrap_or(self.recaser.habits.capital_starts);
        let in_source =
            |mark: usize| self.linked[mark].iter().find_map(|from| self.source_capitals[from + 1]);
        match self.target.starts[index] {
            None => false,
            Some(Start::Line) => at_line_start,
            Some(Start::Pause(mark)) => in_source(mark).unwrap_or(false),
            // As in `.txt`.
            Some(Start::Stop(mark)) if mark + 1 == index && self.target.pieces[index].gap == Gap::Glue => {
                false
            }
            Some(Start::Stop(mark)) => in_source(mark).unwrap_or_else(|| {
                let abbreviated = self.target.pieces[mark].text == "."
                    && self.recaser.is_abbreviation(self.target.keys[mark - 1]);
                (at_line_start || self.recaser.habits.capital_starts) && !abbreviated
            }),
        }
    }
}
