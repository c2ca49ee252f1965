//! The white space between two tokens (a gap), and which of the two records it in its model word.

use crate::scanner::{Kind, Span};
use crate::separators::separator_after;

#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Glue,
    Space,
    NoBreak,
    NarrowNoBreak,
    /// The word separator of the script before it. No model word records these two.
    Separator,
    SpacedSeparator,
}

/// The gaps that a token records on its left and right, or `None` where the gap is the usual one.
pub type Sides = [Option<Gap>; 2];

impl Gap {
    #[inline]
    pub fn of(spaces: &str) -> Self {
        match spaces {
            "" => Self::Glue,
            " " => Self::Space,
            _ if spaces.contains('\u{a0}') => Self::NoBreak,
            _ if spaces.contains('\u{202f}') => Self::NarrowNoBreak,
            _ => Self::Space,
        }
    }

    #[inline]
    pub fn write(self, line: &mut String) {
        match self {
            Self::Glue => {}
            Self::Space => line.push(' '),
            Self::NoBreak => line.push('\u{a0}'),
            Self::NarrowNoBreak => line.push('\u{202f}'),
            Self::Separator | Self::SpacedSeparator => {
                line.extend(line.chars().next_back().and_then(separator_after));
                line.extend((self == Self::SpacedSeparator).then_some(' '));
            }
        }
    }

    #[inline]
    pub fn usual(left: Kind, right: Kind) -> Self {
        if left.is_unspaced() || right.is_unspaced() { Self::Glue } else { Self::Space }
    }
}

/// The gap between two tokens, as the left one and the right one carry it. Only one of them does, so that
/// the bracket of `).` is the same word as any other closing bracket, and an ordinary word never does.
#[inline]
pub fn carried(line: &str, left: &Span, right: &Span) -> [Option<Gap>; 2] {
    let gap = Gap::of(line.get(left.bytes.end..right.bytes.start).unwrap_or(" "));
    if gap == Gap::usual(left.kind, right.kind) || (left.kind, right.kind) == (Kind::Word, Kind::Word) {
        [None, None]
    } else if right.kind != Kind::ClosingTag && (left.kind.opens() || rank(left.kind) > rank(right.kind)) {
        [Some(gap), None]
    } else {
        [None, Some(gap)]
    }
}

fn rank(kind: Kind) -> u8 {
    match kind {
        Kind::Word => 0,
        Kind::Elided | Kind::Unspaced => 1,
        Kind::Verbatim => 2,
        Kind::OpeningTag | Kind::ClosingTag => 3,
        Kind::Opener | Kind::WideMark | Kind::Mark => 4,
    }
}

pub fn sides(line: &str, before: Option<&Span>, span: &Span, after: Option<&Span>) -> Sides {
    [
        before.and_then(|left| carried(line, left, span)[1]),
        after.and_then(|right| carried(line, span, right)[0]),
    ]
}
