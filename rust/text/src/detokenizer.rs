//! Detokenising: turns the output words into tokens, and chooses the white space between them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::casing::{CaseToken, Placed};
use crate::characters::is_double_quote;
use crate::scanned_line::ScannedLine;
use crate::scanner::Kind;
use crate::separators::can_separate;
use crate::spacing::{self, Gap, Sides};
use crate::{Output, Recaser, Token, Tokenizer, model_word};

/// The search for a tag's neighbouring word passes at most this many tokens, which keeps the time linear.
const MAX_JOINED_TAGS: usize = 8;

/// Serves all translations of one line. An n-best list has few distinct words, and each is read once.
pub struct Detokenizer<'a> {
    recaser: &'a Recaser,
    source: ScannedLine<'a>,
    /// The source's tokens, an empty one, and then the target words so far.
    pub tokens: Vec<CaseToken<'a>>,
    /// The gaps that each token's model word records on its left and right.
    sides: Vec<Sides>,
    /// The token number of each model word, by its address and length, which are quicker to hash than its
    /// text.
    numbers: FxHashMap<[usize; 2], u32>,
    /// The latest translation.
    pub placed: Vec<Placed>,
}

impl<'a> Detokenizer<'a> {
    pub fn new(tokenizer: Tokenizer, recaser: &'a Recaser, line: &'a str, tokens: &[Token]) -> Self {
        let spans = tokens.iter().map(|token| token.span(tokenizer, line)).collect();
        let source = ScannedLine { tokenizer, line, spans };
        let token =
            |index| CaseToken::new(tokenizer, recaser, source.token(index).into(), source.kind(index), true);
        Self {
            recaser,
            tokens: (0..=tokens.len()).map(token).collect(),
            sides: (0..=tokens.len()).map(|index| source.copy_sides(index)).collect(),
            source,
            numbers: FxHashMap::with_capacity_and_hasher(2 * tokens.len(), Default::default()),
            placed: Vec::new(),
        }
    }

    pub fn source_tokens(&self) -> &[CaseToken<'a>] {
        &self.tokens[..self.source.spans.len()]
    }

    fn add_token(&mut self, word: &'a str, spelling: Option<&'a str>) -> u32 {
        let (text, sides) = model_word::read_target(word);
        let text = spelling.map_or(text, Cow::Borrowed);
        let tokenizer = self.source.tokenizer.reversed();
        let kind = Kind::of(tokenizer, &text);
        self.tokens.push(CaseToken::new(tokenizer, self.recaser, text, kind, spelling.is_some()));
        self.sides.push(sides);
        self.tokens.len() as u32 - 1
    }

    #[inline]
    fn number(&mut self, item: Output<'a>) -> u32 {
        match item {
            Output::Word(word) => {
                let place = [word.as_ptr().addr(), word.len()];
                self.numbers.get(&place).copied().unwrap_or_else(|| {
                    let number = self.add_token(word, None);
                    self.numbers.insert(place, number);
                    number
                })
            }
            Output::Spelled { word, spelling } => self.add_token(word, Some(spelling)),
            Output::Copy(index) | Output::Tag(index) => index.min(self.source.spans.len()) as u32,
        }
    }

    #[inline]
    fn is_copy(&self, token: usize) -> bool {
        token < self.source.spans.len()
    }

    pub fn arrange(&mut self, output: &[Output<'a>]) {
        self.placed.clear();
        // The last token that is not an `Output::Tag`.
        let mut previous = None;
        for (at, &item) in output.iter().enumerate() {
            let token = self.number(item);
            self.placed.push(Placed { token, gap: Gap::Glue });
            if !matches!(item, Output::Tag(_))
                && let Some(before) = previous.replace(at)
            {
                // The gap goes after any closing tags and before any opening tags.
                let kind = |tag: usize| self.tokens[self.placed[tag].token as usize].kind;
                let outside = (before + 1..at).find(|&tag| kind(tag) != Kind::ClosingTag);
                self.placed[outside.unwrap_or(at)].gap =
                    self.with_separator(self.gap(before, at), before, at);
            }
        }
    }

    /// The gap between two placed tokens that have only tags between them.
    #[inline]
    fn gap(&self, before: usize, at: usize) -> Gap {
        let [last, token] = [before, at].map(|at| self.placed[at].token as usize);
        let joins =
            |tag: &Placed| self.is_copy(tag.token as usize) && self.source.joins_words(tag.token as usize);
        if self.is_copy(token) && token == last + 1 {
            self.source.gap(token)
        } else if self.placed[before + 1..at].iter().any(joins) {
            Gap::Glue
        } else {
            let asked = self.sides[token][0].or(self.sides[last][1]);
            asked.unwrap_or_else(|| Gap::usual(self.kind_beside(last, token), self.kind_beside(token, last)))
        }
    }

    /// A space becomes the script's word separator, if the target is written with those.
    #[inline]
    fn with_separator(&self, gap: Gap, before: usize, at: usize) -> Gap {
        let orthography = self.source.tokenizer.reversed().orthography();
        let text = |at: usize| &self.tokens[self.placed[at].token as usize].text;
        match orthography.has_separators && gap == Gap::Space && can_separate(text(before), text(at)) {
            true if orthography.has_space_after_separators => Gap::SpacedSeparator,
            true => Gap::Separator,
            false => gap,
        }
    }

    /// A token copied from a script without spaces is spaced like a word when its neighbour uses spaces.
    #[inline]
    fn kind_beside(&self, token: usize, other: usize) -> Kind {
        match self.tokens[token].kind {
            Kind::Unspaced if self.is_copy(token) && !self.tokens[other].kind.is_unspaced() => Kind::Word,
            kind => kind,
        }
    }
}

impl ScannedLine<'_> {
    fn kind(&self, index: usize) -> Kind {
        self.spans.get(index).map_or(Kind::Mark, |span| span.kind)
    }

    fn gap(&self, index: usize) -> Gap {
        self.gap_before(index).map_or(Gap::Space, Gap::of)
    }

    /// Whether a tag lies inside a word, as in `H<sub>2</sub>O`.
    fn joins_words(&self, tag: usize) -> bool {
        let is_word = |index: usize| matches!(self.spans[index].kind, Kind::Word | Kind::Verbatim);
        let is_text = |&index: &usize| !self.spans[index].kind.is_tag();
        let before =
            (0..tag).rev().take(MAX_JOINED_TAGS).take_while(|&index| self.is_glued(index + 1)).find(is_text);
        let after = (tag + 1..).take(MAX_JOINED_TAGS).take_while(|&index| self.is_glued(index)).find(is_text);
        before.is_some_and(is_word) && after.is_some_and(is_word)
    }

    /// The gaps around a copied token: those of the source, except any that are due to the source's script.
    fn copy_sides(&self, index: usize) -> Sides {
        let Some(span) = self.spans.get(index) else { return [None; 2] };
        let before = index.checked_sub(1).map(|index| &self.spans[index]);
        let sides = spacing::sides(self.line, before, span, self.spans.get(index + 1));
        let [left, right] = sides.map(|side| side.filter(|&gap| gap != Gap::Space));
        let closes = span.kind == Kind::ClosingTag
            || span.kind == Kind::Mark
                && before.is_some_and(|before| before.kind.is_unspaced())
                && !self.token(index).starts_with(is_double_quote);
        let glued = |attaches: bool, gap: Gap| (attaches && gap == Gap::Glue).then_some(gap);
        [left.or(glued(closes, self.gap(index))), right.or(glued(span.kind.opens(), self.gap(index + 1)))]
    }
}
