//! What casing needs to know of a token, and of the source's capitals. Both are worked out once for a line.

use std::borrow::Cow;

use super::recaser::{Entry, Key, Recaser, key};
use super::sentences::{Role, starts};
use super::shape::{Shape, capitals_only, is_all_capitals};
use crate::Tokenizer;
use crate::scanner::Kind;
use crate::spacing::Gap;

/// A word and its neighbour need this many capitals to count as emphasised. Fewer are taken for an acronym.
const MIN_EMPHASIS_LETTERS: usize = 5;

/// A token of the source or of a translation.
pub struct CaseToken<'a> {
    pub text: Cow<'a, str>,
    pub kind: Kind,
    /// Whether the text already has its capitals, as a copied token and a glossary's word do.
    pub(super) has_case: bool,
    pub(super) key: Key,
    pub(super) role: Role,
    pub(super) shape: Shape,
    pub(super) entry: Option<Entry>,
}

impl<'a> CaseToken<'a> {
    /// `tokenizer` reads the token's own language.
    pub fn new(
        tokenizer: Tokenizer,
        recaser: &Recaser,
        text: Cow<'a, str>,
        kind: Kind,
        has_case: bool,
    ) -> Self {
        let (key, role) = (key(&text), Role::of(&text, kind));
        let shape =
            if has_case { Shape::of(tokenizer.orthography().cased_part(&text)) } else { Shape::LOWER };
        Self { text, kind, has_case, key, role, shape, entry: recaser.entry(key) }
    }

    pub(super) fn is_usually_capital(&self) -> bool {
        self.entry.is_some_and(|entry| entry.usual != Shape::LOWER)
    }
}

/// A token in a translation, by its number, with what stands before it.
#[derive(Clone, Copy)]
pub struct Placed {
    pub token: u32,
    pub gap: Gap,
}

pub struct SourceToken {
    /// The token's shape, or `None` if starting a sentence explains it.
    pub own_shape: Option<Shape>,
    /// Starts with a capital inside a sentence.
    pub has_own_capital: bool,
    pub is_emphasised: bool,
    /// Whether the next word starts a sentence with a capital. `None` where it starts none, or tells nothing: a
    /// number, `iPhone`, a script without case.
    pub capital_after: Option<bool>,
}

pub struct SourceCase {
    pub tokens: Vec<SourceToken>,
    /// As [`SourceToken::capital_after`], for the first word.
    pub starts_with_capital: Option<bool>,
    pub is_all_capitals: bool,
}

impl SourceCase {
    pub fn new(tokenizer: Tokenizer, tokens: &[CaseToken]) -> Self {
        let capital_letters = |token: &CaseToken| {
            let word = tokenizer.orthography().cased_part(&token.text);
            capitals_only(word).filter(|&letters| letters == 0 || !tokenizer.is_caseless(word))
        };
        let starts: Vec<_> = starts(tokens.iter().map(|token| token.role)).collect();
        let (mut cases, mut capital) = (Vec::with_capacity(tokens.len()), None);
        for (index, CaseToken { text, kind, role, shape, .. }) in tokens.iter().enumerate().rev() {
            let (text, has_case) = (tokenizer.orthography().cased_part(text), !tokenizer.is_caseless(text));
            let (is_inside, has_capital) =
                (starts[index].is_none(), has_case && text.starts_with(char::is_uppercase));
            cases.push(SourceToken {
                own_shape: (has_case && (is_inside || shape.has_inner_capital())).then_some(*shape),
                has_own_capital: is_inside && has_capital,
                is_emphasised: is_emphasised(tokens, index, capital_letters),
                capital_after: capital,
            });
            capital = match starts[index] {
                None if !role.is_word() => capital,
                Some(_) if kind.is_word() && has_capital => Some(true),
                Some(_) if kind.is_word() && has_case && !text.contains(char::is_uppercase) => {
                    // Georgian letters are lower case to Unicode, but start sentences as they are.
                    (Shape::title(false).apply(text) != text).then_some(false)
                }
                _ => None,
            };
        }
        cases.reverse();
        let unprotected = tokens.iter().filter(|token| !token.kind.is_protected());
        let is_all_capitals = is_all_capitals(unprotected.map(capital_letters));
        Self { tokens: cases, starts_with_capital: capital, is_all_capitals }
    }
}

fn is_emphasised(
    tokens: &[CaseToken],
    index: usize,
    capital_letters: impl Fn(&CaseToken) -> Option<usize>,
) -> bool {
    let letters = |index: usize| {
        let word = tokens.get(index).filter(|token| token.kind.is_word());
        word.and_then(&capital_letters).unwrap_or(0)
    };
    let beside = || letters(index.wrapping_sub(1)).max(letters(index + 1));
    letters(index) > 0 && letters(index) + beside() >= MIN_EMPHASIS_LETTERS
}
