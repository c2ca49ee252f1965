//! Casing the translations of a line, from the recaser and from the source.

use rustc_hash::FxHashMap;
use ssmt_base::Link;

use super::piece::{Piece, Placed, SourceCase};
use super::recaser::{Entry, Key, Recaser};
use super::sentences::{Start, starts};
use super::shape::{Shape, upper_case};
use crate::spacing::Gap;

/// The log odds that a word's shape gains when the source has the same word in that shape.
const SOURCE_VOTE: f32 = 2.0;

/// What the source tokens that a target token is linked to say of it.
#[derive(Clone, Copy, Default)]
struct Sources {
    /// The first that is the same word.
    same: Option<u32>,
    /// Whether all of them are emphasised, if there are any.
    emphasised: Option<bool>,
    /// Whether a capital starts a sentence after them, by the first that tells.
    capital_after: Option<bool>,
}

/// Keeps what holds for every translation of the line, and its buffers.
pub struct Restorer<'a> {
    recaser: &'a Recaser,
    source: SourceCase,
    /// What each side's neighbour adds to a word's odds, by the numbers of their pieces.
    shifts: [FxHashMap<[u32; 2], f32>; 2],
    starts: Vec<Option<Start>>,
    sources: Vec<Sources>,
    /// For each source token with a capital inside a sentence, whether its translation keeps it, if it has one.
    is_name: Vec<Option<bool>>,
}

/// The pieces start with the source's tokens.
#[derive(Clone, Copy)]
struct Target<'a> {
    pieces: &'a [Piece<'a>],
    placed: &'a [Placed],
}

impl<'a> Target<'a> {
    #[inline]
    fn piece(self, index: usize) -> &'a Piece<'a> {
        &self.pieces[self.placed[index].piece as usize]
    }
}

impl<'a> Restorer<'a> {
    pub fn new(recaser: &'a Recaser, source: &[Piece]) -> Self {
        Self {
            recaser,
            source: SourceCase::new(source),
            shifts: Default::default(),
            starts: Vec::new(),
            sources: Vec::new(),
            is_name: Vec::new(),
        }
    }

    /// Appends a translation with its gaps and capitals. `pieces` starts with the source's tokens, and only grows.
    pub fn write(&mut self, pieces: &[Piece], placed: &[Placed], links: &[Link], line: &mut String) {
        let target = Target { pieces, placed };
        self.starts.clear();
        self.starts.extend(starts((0..placed.len()).map(|index| target.piece(index).role)));
        self.follow_links(target, links);
        // Not so when the source capitalises a word whose translation has no capital, as German and headlines do.
        let capitals_mark_names = !self.is_name.contains(&Some(false));
        for (index, placed) in placed.iter().enumerate() {
            if !target.piece(index).text.is_empty() {
                if !line.is_empty() {
                    placed.gap.write(line);
                }
                self.write_cased(target, index, capitals_mark_names, line);
            }
        }
    }

    fn follow_links(&mut self, target: Target, links: &[Link]) {
        let tokens = self.source.tokens.len();
        self.sources.clear();
        self.sources.resize(target.placed.len(), Sources::default());
        self.is_name.clear();
        self.is_name.resize(tokens, None);
        let copies = (0..).zip(target.placed).map(|(to, placed)| [placed.piece, to]);
        for [from, to] in copies.chain(links.iter().copied()).map(|link| link.map(|end| end as usize)) {
            let (Some(token), Some(sources)) = (self.source.tokens.get(from), self.sources.get_mut(to))
            else {
                continue;
            };
            let is_same = target.pieces[from].key == target.piece(to).key;
            sources.same = sources.same.or(is_same.then_some(from as u32));
            sources.emphasised = Some(sources.emphasised.unwrap_or(true) & token.is_emphasised);
            sources.capital_after = sources.capital_after.or(token.capital_after);
            if token.has_own_capital {
                let is_kept = is_same || target.piece(to).is_usually_capital();
                self.is_name[from] = self.is_name[from].max(Some(is_kept));
            }
        }
    }

    #[inline]
    fn write_cased(&mut self, target: Target, index: usize, capitals_mark_names: bool, line: &mut String) {
        let piece @ Piece { text, has_case, .. } = target.piece(index);
        if piece.kind.is_protected() {
            return line.push_str(text);
        }
        let dotted_i = self.recaser.habits.dotted_i;
        let shape = if *has_case { piece.shape } else { self.shape(target, index, capitals_mark_names) };
        if !has_case && (self.source.is_all_capitals || self.sources[index].emphasised == Some(true)) {
            line.push_str(&upper_case(&shape.apply(text), dotted_i));
        } else if shape == Shape::LOWER && self.starts_with_capital(target, index) {
            Shape::title(dotted_i).write(text, line);
        } else {
            if *has_case { Shape::LOWER } else { shape }.write(text, line);
        }
    }

    /// The shape of the same word among the linked source tokens, unless its position explains it.
    #[inline]
    fn source_shape(&self, index: usize) -> Option<Shape> {
        self.source.tokens[self.sources.get(index)?.same? as usize].own_shape
    }

    #[inline]
    fn shape(&mut self, target: Target, index: usize, capitals_mark_names: bool) -> Shape {
        let neighbours = [index.wrapping_sub(1), index + 1];
        let in_source = self.source_shape(index);
        // Two capitalised words that translation leaves alone are a name, whatever each means: `Bill Gates`.
        let in_name = || {
            neighbours.iter().any(|&index| self.source_shape(index).is_some_and(Shape::starts_with_capital))
        };
        if let Some(shape) = in_source.filter(|&shape| shape != Shape::LOWER)
            && (shape.has_inner_capital() || capitals_mark_names || in_name())
        {
            return shape;
        }
        let Some(Entry { key, usual, other, odds }) = target.piece(index).entry else { return Shape::LOWER };
        let vote = |shape| if in_source == Some(shape) { SOURCE_VOTE } else { 0.0 };
        let [left, right] = [0, 1].map(|side| self.shift(target, (index, key), side, neighbours[side]));
        if odds + (left + right) + vote(other) > vote(usual) { other } else { usual }
    }

    #[inline]
    fn shift(&mut self, target: Target, (index, word): (usize, Key), side: usize, neighbour: usize) -> f32 {
        let Some(beside) = target.placed.get(neighbour) else { return 0.0 };
        *self.shifts[side].entry([target.placed[index].piece, beside.piece]).or_insert_with(|| {
            let neighbour = target.piece(neighbour);
            self.recaser.shift(word, side, neighbour.key, neighbour.is_usually_capital())
        })
    }

    #[inline]
    fn starts_with_capital(&self, target: Target, index: usize) -> bool {
        let Some(start) = self.starts[index] else { return false };
        let at_line_start = self.source.starts_with_capital.unwrap_or(self.recaser.habits.capital_starts);
        match start {
            Start::Line => at_line_start,
            Start::Pause(mark) => self.sources[mark].capital_after.unwrap_or(false),
            // As in `.txt`.
            Start::Stop(mark) if mark + 1 == index && target.placed[index].gap == Gap::Glue => false,
            Start::Stop(mark) => self.sources[mark].capital_after.unwrap_or_else(|| {
                let abbreviated = target.piece(mark).text == "."
                    && self.recaser.is_abbreviation(target.piece(mark - 1).key);
                (at_line_start || self.recaser.habits.capital_starts) && !abbreviated
            }),
        }
    }
}
