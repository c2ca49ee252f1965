//! The learned markers, and finding them in a sentence.
//!
//! Words are given in lower case, and an empty one is ignored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Each marker has a strength: the probability that it alone causes a marker in the other language.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Markers {
    /// Whole words. A frequent word is judged by itself, so it has the strength zero here if it has one of the `parts`.
    pub(crate) words: BTreeMap<String, f32>,
    /// A space marks the edge of the word: `" nje"` is a prefix, `"ti "` a suffix, and `"yama"` may stand anywhere.
    pub(crate) parts: Vec<(String, f32)>,
    /// Short words in a row, as a script without spaces gives.
    pub(crate) sequences: Vec<(Vec<String>, f32)>,
}

impl Markers {
    /// Calls `found` with the position of each marker's last word, its first or only string and its strength.
    fn find<'a>(&'a self, words: &[impl AsRef<str>], mut found: impl FnMut(usize, &'a String, f32)) {
        for (at, word) in words.iter().map(AsRef::as_ref).enumerate().filter(|(_, word)| !word.is_empty()) {
            if let Some((marker, &strength)) = self.words.get_key_value(word) {
                found(at, marker, strength);
            } else {
                let parts = self.parts.iter().filter(|(part, _)| has_part(word, part));
                parts.for_each(|(part, strength)| found(at, part, *strength));
            }
            for (sequence, strength) in &self.sequences {
                let before = words[..=at].iter().rev().take(sequence.len()).map(AsRef::as_ref);
                if let Some(first) = sequence.first().filter(|_| before.eq(sequence.iter().rev())) {
                    found(at, first, *strength);
                }
            }
        }
    }

    /// The probability that a translation of the words has a marker. A marker that is repeated counts once.
    pub fn strength(&self, words: &[impl AsRef<str>]) -> f32 {
        let (mut seen, mut none) = (Vec::new(), 1.0);
        self.find(words, |_, marker, strength| {
            if !seen.iter().any(|&other| std::ptr::eq(other, marker)) {
                seen.push(marker);
                none *= 1.0 - strength;
            }
        });
        1.0 - none
    }

    /// For each word, the strength of the markers that end in it.
    pub fn strengths(&self, words: &[impl AsRef<str>]) -> Vec<f32> {
        let mut strengths = vec![0.0; words.len()];
        self.find(words, |at, _, strength| strengths[at] += (1.0 - strengths[at]) * strength);
        strengths
    }

    /// The strength of the strongest marker that the word could complete, if the right word came before it.
    pub fn completed_by(&self, word: &str) -> f32 {
        self.sequences
            .iter()
            .filter(|(words, _)| words.last().is_some_and(|last| last == word))
            .map(|marker| marker.1)
            .fold(0.0, f32::max)
    }
}

pub(crate) fn has_part(word: &str, part: &str) -> bool {
    match (part.strip_prefix(' '), part.strip_suffix(' ')) {
        (Some(prefix), _) => word.starts_with(prefix),
        (_, Some(suffix)) => word.ends_with(suffix),
        _ => word.contains(part),
    }
}
