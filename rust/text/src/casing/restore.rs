//! Casing the translations of a line, from the recaser and from the source.

use rustc_hash::FxHashMap;
use ssmt_base::Link;

use super::recaser::{Entry, Key, Recaser};
use super::sentences::{Start, starts};
use super::shape::{Shape, upper_case};
use super::single_case::Case;
use super::token::{CaseToken, Placed, SourceCase};
use crate::Tokenizer;
use crate::orthography::Orthography;
use crate::spacing::Gap;

/// The log odds that a word's shape gains when the source has the same word in that shape.
const SOURCE_VOTE: f32 = 2.0;
/// It gains this much when the word that it translates agrees with it in having a capital or not.
const TRANSLATION_VOTE: f32 = 1.5;

/// The evidence from the source tokens that one target token is linked to.
#[derive(Clone, Copy, Default)]
struct Sources {
    /// The first of them that is the same word as the target token.
    same: Option<u32>,
    /// Whether all of them are emphasised, if there are any.
    emphasised: Option<bool>,
    /// Whether a capital starts a sentence after them, according to the first for which that is known.
    capital_after: Option<bool>,
    /// Whether any of them has a capital, of those whose case their position does not explain.
    has_capital: Option<bool>,
}

/// Holds what all translations of one line share, and buffers that they reuse.
pub struct CaseRestorer<'a> {
    recaser: &'a Recaser,
    /// That of the target.
    orthography: Orthography,
    source: SourceCase,
    /// What each side's neighbour adds to a word's odds, by the numbers of their tokens.
    shifts: [FxHashMap<[u32; 2], f32>; 2],
    starts: Vec<Option<Start>>,
    sources: Vec<Sources>,
    /// For each source token with a capital inside a sentence, whether its translation keeps it, if it has one.
    is_name: Vec<Option<bool>>,
}

/// One translation. `placed` indexes `tokens`, which starts with the source's tokens.
#[derive(Clone, Copy)]
struct Target<'a> {
    tokens: &'a [CaseToken<'a>],
    placed: &'a [Placed],
}

impl<'a> Target<'a> {
    #[inline]
    fn token(self, index: usize) -> &'a CaseToken<'a> {
        &self.tokens[self.placed[index].token as usize]
    }
}

impl<'a> CaseRestorer<'a> {
    pub fn new(tokenizer: Tokenizer, recaser: &'a Recaser, source: &[CaseToken]) -> Self {
        Self {
            recaser,
            orthography: tokenizer.reversed().orthography(),
            source: SourceCase::new(tokenizer, source),
            shifts: Default::default(),
            starts: Vec::new(),
            sources: Vec::new(),
            is_name: Vec::new(),
        }
    }

    /// Appends a translation with its gaps and capitals. `tokens` starts with the source's tokens, and only grows.
    pub fn write(&mut self, tokens: &[CaseToken], placed: &[Placed], links: &[Link], line: &mut String) {
        let target = Target { tokens, placed };
        self.starts.clear();
        self.starts.extend(starts((0..placed.len()).map(|index| target.token(index).role)));
        self.follow_links(target, links);
        // Capitals mark no names if a capitalised source word has a lower-case translation, as in German.
        let capitals_mark_names = !self.is_name.contains(&Some(false));
        for (index, placed) in placed.iter().enumerate() {
            if !target.token(index).text.is_empty() {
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
        let copies = (0..).zip(target.placed).map(|(to, placed)| [placed.token, to]);
        for [from, to] in copies.chain(links.iter().copied()).map(|link| link.map(|end| end as usize)) {
            let (Some(token), Some(sources)) = (self.source.tokens.get(from), self.sources.get_mut(to))
            else {
                continue;
            };
            let is_same = target.tokens[from].key == target.token(to).key;
            sources.same = sources.same.or(is_same.then_some(from as u32));
            sources.emphasised = Some(sources.emphasised.unwrap_or(true) & token.is_emphasised);
            sources.capital_after = sources.capital_after.or(token.capital_after);
            sources.has_capital = sources.has_capital.max(token.own_shape.map(Shape::starts_with_capital));
            if token.has_own_capital {
                let is_kept = is_same || target.token(to).is_usually_capital();
                self.is_name[from] = self.is_name[from].max(Some(is_kept));
            }
        }
    }

    #[inline]
    fn write_cased(&mut self, target: Target, index: usize, capitals_mark_names: bool, line: &mut String) {
        let token @ CaseToken { text, has_case, .. } = target.token(index);
        if token.kind.is_protected() {
            return line.push_str(text);
        }
        let dotted_i = self.recaser.conventions.dotted_i;
        match self.orthography.single_case(text) {
            Some(Case::Capital) if !has_case => {
                return line.push_str(&self.orthography.in_capitals(text, dotted_i));
            }
            Some(_) => return line.push_str(text),
            None => {}
        }
        let (apostrophe, text) = text.split_at(text.len() - self.orthography.cased_part(text).len());
        line.push_str(apostrophe);
        let shape = if *has_case { token.shape } else { self.shape(target, index, capitals_mark_names) };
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
        let Some(Entry { key, usual, other, odds }) = target.token(index).entry else { return Shape::LOWER };
        let has_capital = self.sources[index].has_capital;
        let vote = |shape: Shape| {
            if in_source == Some(shape) {
                SOURCE_VOTE
            } else if has_capital == Some(shape.starts_with_capital()) {
                TRANSLATION_VOTE
            } else {
                0.0
            }
        };
        let [left, right] = [0, 1].map(|side| self.shift(target, (index, key), side, neighbours[side]));
        if odds + (left + right) + vote(other) > vote(usual) { other } else { usual }
    }

    #[inline]
    fn shift(&mut self, target: Target, (index, word): (usize, Key), side: usize, neighbour: usize) -> f32 {
        let Some(beside) = target.placed.get(neighbour) else { return 0.0 };
        *self.shifts[side].entry([target.placed[index].token, beside.token]).or_insert_with(|| {
            let neighbour = target.token(neighbour);
            self.recaser.shift(word, side, neighbour.key, neighbour.is_usually_capital())
        })
    }

    #[inline]
    fn starts_with_capital(&self, target: Target, index: usize) -> bool {
        let Some(start) = self.starts[index] else { return false };
        let at_line_start =
            self.source.starts_with_capital.unwrap_or(self.recaser.conventions.capital_starts);
        match start {
            Start::Line => at_line_start,
            Start::Pause(mark) => self.sources[mark].capital_after.unwrap_or(false),
            // As in `.txt`.
            Start::Stop(mark) if mark + 1 == index && target.placed[index].gap == Gap::Glue => false,
            Start::Stop(mark) => self.sources[mark].capital_after.unwrap_or_else(|| {
                let abbreviated = target.token(mark).text == "."
                    && self.recaser.is_abbreviation(target.token(mark - 1).key);
                (at_line_start || self.recaser.conventions.capital_starts) && !abbreviated
            }),
        }
    }
}
