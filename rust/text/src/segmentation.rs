//! The words of scripts without spaces, from the dictionaries of ICU4X.
//!
//! Its segmenter takes the longest word at each place, which cuts Chinese `会下雨` (will rain) as `会下 雨`.
//! So Chinese and Japanese take the likeliest sequence of words instead, by the costs in the same dictionary.

use std::sync::LazyLock;

use icu_provider::prelude::*;
use icu_segmenter::provider::{Baked, DictionaryBreakData, SegmenterDictionaryAutoV2};
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use crate::characters::{Class, class};

/// A longer run without punctuation is segmented in parts, which keeps the time linear.
const LONGEST_RUN: usize = 512;
/// A word's cost is a scaled negative log probability. This is that of a character that the dictionary lacks.
const UNKNOWN_COST: i32 = 255;
/// A Han character of this cost is seldom a word. Several in a row are a word that the dictionary lacks, most
/// often a name. The value was chosen on the development lines of the Chinese span projection set.
const RARE_COST: i32 = 68;
/// These make one word with the number before them, as in the Chinese treebanks: `3月`, `4点`.
pub const DATE_WORDS: [&str; 11] = ["年", "月", "日", "号", "號", "点", "點", "时", "時", "点钟", "點鐘"];

// The dictionaries are used where they lie in the library, so nothing is read until a text needs it.
static SEGMENTER: LazyLock<WordSegmenterBorrowed> =
    LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
static DICTIONARY: LazyLock<&DictionaryBreakData> = LazyLock::new(|| {
    let id = DataIdentifierBorrowed::for_marker_attributes(DataMarkerAttributes::from_str_or_panic("cjdict"));
    let found =
        DataProvider::<SegmenterDictionaryAutoV2>::load(&Baked, DataRequest { id, ..Default::default() });
    found.ok().and_then(|found| found.payload.get_static()).expect("the dictionary is compiled in")
});

fn is_han(c: char) -> bool {
    matches!(c as u32, 0x3005..=0x3007 | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF)
}

fn is_han_or_hiragana(c: char) -> bool {
    is_han(c) || matches!(c as u32, 0x3041..=0x309F)
}

/// The segmenter has no words for the Tai scripts, Balinese, Javanese and Yi.
fn is_for_segmenter(c: char) -> bool {
    !is_han_or_hiragana(c)
        && !matches!(c as u32, 0x1950..=0x1B7F | 0xA000..=0xA48F | 0xA980..=0xA9DF | 0xAA80..=0xAADF)
}

/// The words ahead of a scanner, as their ends in the line, last first.
#[derive(Default)]
pub struct WordEnds(Vec<usize>);

impl WordEnds {
    /// The length of the word that starts at this byte, if its script has a dictionary.
    pub fn word_length(&mut self, line: &str, start: usize) -> Option<usize> {
        while self.0.pop_if(|end| *end <= start).is_some() {}
        if self.0.is_empty() {
            let run = |accept: fn(char) -> bool| {
                let is_in_run = |&c: &char| accept(c) && matches!(class(c), Class::Unspaced | Class::Extend);
                let chars = line[start..].chars().take(LONGEST_RUN).take_while(is_in_run);
                &line[start..start + chars.map(char::len_utf8).sum::<usize>()]
            };
            if line[start..].starts_with(is_han_or_hiragana) {
                self.0 = likeliest_ends(run(is_han_or_hiragana));
            } else {
                self.0.extend(SEGMENTER.segment_str(run(is_for_segmenter)).filter(|&end| end > 0));
                self.0.reverse();
            }
            self.0.iter_mut().for_each(|end| *end += start);
        }
        self.0.last().map(|end| end - start)
    }
}

/// The best segmentation of the text up to some place.
#[derive(Clone, Copy)]
struct Path {
    cost: i32,
    last_word_start: usize,
    ends_in_rare_character: bool,
}

/// Viterbi search under a unigram model. Gives the ends of the words, last first.
fn likeliest_ends(run: &str) -> Vec<usize> {
    let DictionaryBreakData::Char16Trie(trie) = *DICTIONARY else {
        unreachable!("it has too many characters")
    };
    let mut paths =
        vec![Path { cost: i32::MAX, last_word_start: 0, ends_in_rare_character: false }; run.len() + 1];
    paths[0].cost = 0;
    for (start, _) in run.char_indices() {
        let mut cursor = trie.cursor();
        for (offset, c) in run[start..].char_indices() {
            cursor.step(c);
            if let Some(own) = cursor.value().or((offset == 0).then_some(UNKNOWN_COST)) {
                let (cost, end) = (paths[start].cost + own, start + offset + c.len_utf8());
                if cost < paths[end].cost {
                    let ends_in_rare_character = offset == 0 && own >= RARE_COST && is_han(c);
                    paths[end] = Path { cost, last_word_start: start, ends_in_rare_character };
                }
            }
            if cursor.is_empty() {
                break;
            }
        }
    }
    let (mut ends, mut end, mut precedes_rare_character) = (Vec::new(), run.len(), false);
    while end > 0 {
        let Path { last_word_start, ends_in_rare_character, .. } = paths[end];
        ends.extend((!(ends_in_rare_character && precedes_rare_character)).then_some(end));
        (end, precedes_rare_character) = (last_word_start, ends_in_rare_character);
    }
    ends
}

/// Where the first of some Latin words ends, if their spaces were deleted and case or a digit shows the place.
pub fn first_joined_word(words: &str) -> Option<usize> {
    let is_boundary = |pair: &[u8]| {
        pair[0].is_ascii_lowercase() && (pair[1].is_ascii_uppercase() || pair[1].is_ascii_digit())
            || pair[0].is_ascii_digit() && pair[1].is_ascii_uppercase()
    };
    words.as_bytes().windows(2).position(is_boundary).map(|at| at + 1)
}
