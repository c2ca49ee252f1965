//! Where sentences start within a line.

use crate::characters::is_double_quote;
use crate::punctuation::ScriptMark;
use crate::scanner::Kind;

/// What a token does to the start of a sentence.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Word,
    /// A number with a full stop in it, which may be that of a heading.
    DottedNumber,
    FullStop,
    OtherStop,
    /// A colon, an ellipsis or a quotation mark.
    Pause,
    Bracket,
    Comma,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Line,
    /// After the token at this index, which ends sentences.
    Stop(usize),
    /// After the token at this index, which a sentence may or may not follow.
    Pause(usize),
}

impl Role {
    pub fn of(token: &str, kind: Kind) -> Self {
        let mark = ScriptMark::of(token);
        match token {
            "." => Self::FullStop,
            "!" | "?" => Self::OtherStop,
            _ if mark.is_some_and(|mark| mark.ends_sentence) => Self::OtherStop,
            ":" | "：" | "..." | "…" => Self::Pause,
            ")" => Self::Bracket,
            "," | ";" => Self::Comma,
            _ if token.starts_with(is_double_quote) => Self::Pause,
            _ if token.starts_with(char::is_numeric) && token.contains('.') => Self::DottedNumber,
            _ if kind.is_word() || kind == Kind::Verbatim => Self::Word,
            _ => Self::Other,
        }
    }

    pub fn is_word(self) -> bool {
        matches!(self, Self::Word | Self::DottedNumber)
    }
}

/// For each token, the start of the sentence whose first word it is. Tags and other marks are passed over.
pub fn starts(roles: impl Iterator<Item = Role>) -> impl Iterator<Item = Option<Start>> {
    let (mut pending, mut words) = (Some(Start::Line), 0);
    roles.enumerate().map(move |(index, role)| {
        let start = pending.take_if(|_| role.is_word());
        words += usize::from(role.is_word());
        pending = match (role, pending) {
            (_, Some(Start::Line)) => pending,
            (Role::FullStop | Role::OtherStop, _) => Some(Start::Stop(index)),
            (Role::Comma, _) => None,
            (Role::Pause, None) => Some(Start::Pause(index)),
            // The label of a heading or a list item: `4.2`, `(a)`.
            (Role::DottedNumber | Role::Bracket, None) if words == 1 => Some(Start::Pause(index)),
            _ => pending,
        };
        start
    })
}
