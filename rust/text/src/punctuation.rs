//! What the punctuation of other scripts means, in the marks of the Latin script.

use any_ascii::any_ascii_char;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use crate::characters::properties;

/// Ethiopic text often types its full stop as two word spaces.
pub const DOUBLED_WORD_SPACE: &str = "፡፡";

/// Each Latin mark as a source word, and as a target word with its usual spacing. The last stands for a sign
/// that the Latin script leaves out.
const MARKS: [(&str, &str); 16] = [
    (".", "￭."),
    (",", "￭,"),
    ("?", "￭?"),
    ("!", "￭!"),
    (";", "￭;"),
    (":", "￭:"),
    ("%", "￭%"),
    ("...", "￭..."),
    ("-", "￭-￭"),
    ("(", "(￭"),
    (")", "￭)"),
    ("[", "[￭"),
    ("]", "￭]"),
    ("“", "\"￭"),
    ("”", "￭\""),
    ("", ""),
];

/// A punctuation mark that the Latin script writes in another way.
#[derive(Clone, Copy)]
pub struct ScriptMark {
    /// An index into [`MARKS`].
    latin: u8,
    pub ends_sentence: bool,
}

impl ScriptMark {
    #[inline]
    pub fn of(token: &str) -> Option<Self> {
        let mut chars = token.chars();
        match (chars.next()?, chars.next()) {
            (mark, None) => properties(mark).script_mark,
            _ if token == DOUBLED_WORD_SPACE => properties('።').script_mark,
            _ => None,
        }
    }

    /// Goes by the mark's transliteration, except where that follows its shape and not its use.
    pub fn look_up(c: char) -> Option<Self> {
        let is_shared = matches!(c as u32, ..0x370 | 0x2000..0x2E80) && !matches!(c, '¿' | '¡');
        if is_shared || c.general_category_group() != GeneralCategoryGroup::Punctuation {
            return None;
        }
        // Unicode takes the Myanmar comma for the end of a sentence, and not the Tibetan shad.
        let ends_sentence =
            matches!(c, '།' | '༎') || c != '၊' && format!("a{c} a").split_sentence_bounds().count() > 1;
        let latin = match (c, any_ascii_char(c)) {
            ('〈'..='』' | '〝'..='〟' | '︽'..='﹄' | '｢' | '｣', _) => {
                if c.general_category() == GeneralCategory::OpenPunctuation { "“" } else { "”" }
            }
            ('¿' | '¡' | '་' | '༌' | '・' | '･' | '༄'..='༊' | '๏', _) | (_, " ") => "",
            (_, mark @ ("?" | "!")) => mark,
            _ if ends_sentence => ".",
            (_, "[(") => "[",
            (_, ")]") => "]",
            (_, mark) => Some(mark).filter(|mark| !mark.is_empty())?,
        };
        let latin = MARKS.iter().position(|mark| mark.0 == latin)? as u8;
        Some(Self { latin, ends_sentence })
    }

    /// Empty if the Latin script writes nothing in its place.
    pub fn latin(self) -> &'static str {
        MARKS[usize::from(self.latin)].0
    }
}

/// Armenian puts its question, exclamation and emphasis marks on a vowel of the word that they stress.
#[inline]
pub fn is_inside_words(c: char) -> bool {
    matches!(c, '՛' | '՜' | '՞')
}

/// The target word for a source token that is another script's mark, in a language that does not use that mark.
/// It is empty if nothing takes the mark's place.
pub fn latin_word(token: &str) -> Option<&'static str> {
    ScriptMark::of(token).map(|mark| MARKS[usize::from(mark.latin)].1)
}

/// The target words that a mark can be: with no gap recorded, or attached on either side or both.
pub fn spaced_forms(mark: &str) -> [String; 4] {
    [mark.into(), format!("￭{mark}"), format!("{mark}￭"), format!("￭{mark}￭")]
}
