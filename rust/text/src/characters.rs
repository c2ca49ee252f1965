//! What the tokeniser needs to know about each character.

use std::iter::once;
use std::sync::OnceLock;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc_quick};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::punctuation::ScriptMark;
use crate::{model_word, source_words};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Space,
    Letter,
    Digit,
    /// Belongs to the character before it: combining marks, joiners, skin tones and format controls.
    Extend,
    /// A letter of a script that is written without spaces.
    Unspaced,
    /// Punctuation of such a script.
    WideMark,
    Opener,
    Mark,
}

#[derive(Clone, Copy)]
pub struct Properties {
    pub class: Class,
    /// Whether model words spell the character as it is, apart from ASCII lower-casing.
    pub plain: bool,
    pub script_mark: Option<ScriptMark>,
}

const PAGE: usize = 256;
type Page = OnceLock<Box<[Properties; PAGE]>>;

/// Filled on first use: the Unicode tables are slow to search, and a text touches few pages.
static PAGES: [Page; (char::MAX as usize + 1) / PAGE] = [const { OnceLock::new() }; _];

#[inline]
pub fn properties(c: char) -> Properties {
    let (page, offset) = (c as usize / PAGE, c as usize % PAGE);
    PAGES[page].get_or_init(|| {
        Box::new(std::array::from_fn(|offset| {
            look_up(char::from_u32((page * PAGE + offset) as u32).unwrap_or_default())
        }))
    })[offset]
}

#[inline]
pub fn class(c: char) -> Class {
    properties(c).class
}

fn look_up(c: char) -> Properties {
    use GeneralCategory::*;
    let class = match c.general_category() {
        _ if is_space(c) => Class::Space,
        _ if is_apostrophe(c) => Class::Mark,
        _ if matches!(c, '\u{1F3FB}'..='\u{1F3FF}') => Class::Extend,
        NonspacingMark | SpacingMark | EnclosingMark | Format => Class::Extend,
        DecimalNumber => Class::Digit,
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter | LetterNumber
        | ConnectorPunctuation => match is_unspaced_script(c) {
            true => Class::Unspaced,
            false => Class::Letter,
        },
        _ if is_wide(c) => Class::WideMark,
        OpenPunctuation => Class::Opener,
        _ if matches!(c, '¿' | '¡') => Class::Opener,
        _ => Class::Mark,
    };
    let plain = (c.is_ascii() || c.to_lowercase().eq([c]))
        && canonical_combining_class(c) == 0
        && is_nfc_quick(once(c)) == IsNormalized::Yes
        && !source_words::changes(c)
        && !source_words::is_respelled(c)
        && !model_word::is_escaped(c);
    Properties { class, plain, script_mark: ScriptMark::look_up(c) }
}

fn is_unspaced_script(c: char) -> bool {
    matches!(c as u32,
        0x0E00..=0x0EFF // Thai, Lao
        | 0x1000..=0x109F | 0xA9E0..=0xA9FF | 0xAA60..=0xAA7F // Myanmar
        | 0x1780..=0x17FF // Khmer
        | 0x1950..=0x19DF | 0x1A20..=0x1AAF | 0xAA80..=0xAADF // Tai scripts
        | 0x1B00..=0x1B7F | 0xA980..=0xA9DF // Balinese, Javanese
        | 0x3000..=0x312F | 0x31A0..=0x31FF | 0xFF66..=0xFF9F | 0x1AFF0..=0x1B16F // kana, Bopomofo
        | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF // Han
        | 0xA000..=0xA48F // Yi
    )
}

fn is_wide(c: char) -> bool {
    matches!(c as u32, 0x2329..=0x232A | 0x3000..=0x30FF | 0xFE10..=0xFE19 | 0xFE30..=0xFE6F | 0xFF00..=0xFF65)
}

/// As Python's `str.isspace`, which adds the four ASCII separators to Unicode's white space.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

pub fn is_no_break_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{202f}')
}

/// Whether a character would break a line or a tab-separated column.
pub fn is_separator(c: char) -> bool {
    is_space(c) && (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'))
}

#[inline]
pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | 'ʼ' | '´')
}

pub fn is_double_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '‟' | '«' | '»')
}

#[inline]
pub fn is_in_word(c: char) -> bool {
    matches!(class(c), Class::Letter | Class::Digit | Class::Extend)
}

/// The characters of a text without the marks that extend them.
pub fn bases(text: &str) -> impl DoubleEndedIterator<Item = char> + Clone {
    text.chars().filter(|&c| class(c) != Class::Extend)
}

/// The length in bytes of the longest prefix whose characters are all accepted.
#[inline]
pub fn prefix(text: &str, accept: impl FnMut(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(accept).len()
}
