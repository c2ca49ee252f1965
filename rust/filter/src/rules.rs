//! The faults that a pair shows on its own, and the key by which duplicates are found.

use strum::IntoStaticStr;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::junk::is_junk;
use crate::sentence::Sentence;

/// A pair is a copy if this share of each side's letters is in words that the other side has too.
const COPIED_SHARE: f32 = 0.95;

#[derive(Clone, Copy, Debug, IntoStaticStr, PartialEq)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    Empty,
    Junk,
    Copy,
}

/// The first fault whose name is not among the `allowed`, and a hash that is the same for pairs that differ only in
/// case, punctuation and spacing.
pub fn check(sides: &[Sentence; 2], allowed: &[String]) -> (Option<Fault>, u64) {
    let folded = sides.each_ref().map(|side| folded(side.line));
    let has = |fault: &Fault| match fault {
        Fault::Empty => sides.iter().any(|side| side.line.trim().is_empty()),
        Fault::Junk => is_junk(sides),
        Fault::Copy => folded[0] == folded[1] || sides.iter().all(is_copied),
    };
    let is_checked = |&fault: &Fault| !allowed.iter().any(|name| name == <&str>::from(fault));
    let fault = [Fault::Empty, Fault::Junk, Fault::Copy].into_iter().filter(is_checked).find(has);
    (fault, folded.iter().fold(0, |seed, line| xxh3_64_with_seed(line.as_bytes(), seed)))
}

fn is_copied(side: &Sentence) -> bool {
    let own: usize = side.own_words().map(|word| word.length).sum();
    (own as f32) < (1.0 - COPIED_SHARE) * side.letter_count() as f32
}

fn folded(line: &str) -> String {
    let is_kept = |&c: &char| {
        ssmt_quantity::is_letter(c)
            || c.is_numeric()
            || matches!(c, '$' | '+' | '<' | '=' | '>')
            || !c.is_ascii() && c.general_category() == GeneralCategory::CurrencySymbol
    };
    if line.is_ascii() {
        return line.chars().filter(is_kept).map(|c| c.to_ascii_uppercase()).collect();
    }
    // Capitals unite more than small letters do: ß with ss, and both Greek sigmas.
    line.nfkd().filter(is_kept).flat_map(char::to_uppercase).collect()
}
