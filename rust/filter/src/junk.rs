//! Sides that are not text: no letters, addresses, the markup of web pages, and garbled characters.

use crate::sentence::Sentence;

/// These tags lay out a page. Others, such as `<b>`, belong inside sentences.
const PAGE_TAGS: [&str; 25] = [
    "body", "br", "div", "h1", "h2", "h3", "h4", "head", "html", "iframe", "img", "li", "meta", "nav", "ol",
    "p", "script", "style", "table", "tbody", "td", "th", "tr", "ul", "hr",
];
/// A side is junk if it has this many characters of tags and addresses for each letter.
const MOST_OTHER_PER_LETTER: usize = 2;
/// A side of this many words is junk if they are all the same.
const FEWEST_REPEATS: usize = 5;
/// The characters of Windows-1252's bytes from 0x80 to 0x9F.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

pub fn is_junk(sides: &[Sentence; 2]) -> bool {
    let unmatched_tags =
        |side: usize| sides[1 - side].tags.is_empty() && sides[side].tags.iter().any(is_html);
    sides.iter().any(is_junk_side) || unmatched_tags(0) || unmatched_tags(1)
}

fn is_junk_side(side: &Sentence) -> bool {
    let other = side.address_length + side.tags.iter().map(|tag| tag.chars().count()).sum::<usize>();
    side.words.is_empty()
        || other > MOST_OTHER_PER_LETTER * side.letter_count()
        || side.tags.iter().any(is_page_tag)
        || is_one_word_repeated(side.line)
        || side.line.contains(is_stray)
        || is_mojibake(side.line)
}

fn is_one_word_repeated(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let first = words.next();
    words.all(|word| Some(word) == first) && line.split_whitespace().count() >= FEWEST_REPEATS
}

fn is_page_tag(tag: &&str) -> bool {
    let name = tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_alphanumeric()).next();
    name.is_some_and(|name| PAGE_TAGS.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// A word in angle brackets may be a quotation or a placeholder.
fn is_html(tag: &&str) -> bool {
    tag.contains(['/', '='])
}

/// What a decoder writes for bytes that it cannot read, and control characters that no text has.
fn is_stray(c: char) -> bool {
    c == char::REPLACEMENT_CHARACTER || matches!(c, '\0'..='\x08' | '\x0e'..='\x1b')
}

/// Whether the line has UTF-8 that was read as Latin-1 or Windows-1252, such as `Ã©` for `é`.
fn is_mojibake(line: &str) -> bool {
    if line.is_ascii() {
        return false;
    }
    let byte = |c: char| {
        let in_windows = || WINDOWS_1252.chars().position(|known| known == c).map(|index| 0x80 + index as u8);
        u8::try_from(c).ok().or_else(in_windows).unwrap_or(b'?')
    };
    let bytes: Vec<u8> = line.chars().map(byte).collect();
    let (mut decoded, mut undecoded) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        // Latin letters and punctuation prove it. Others may be chance, as `ß“` and `É»` are.
        if chunk.valid().contains(|c| matches!(c, '\u{a0}'..='\u{17f}' | '\u{2010}'..='\u{2122}')) {
            return true;
        }
        decoded += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        undecoded += chunk.invalid().len();
    }
    decoded >= 2 + undecoded
}
