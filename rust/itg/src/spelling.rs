//! What a token's letters say of it.

use ssmt_align::letter_span;

/// Only this many of a word's letter trigrams are kept, which bounds the time for a pair of words.
pub const MOST_TRIGRAMS: usize = 14;

#[derive(Clone, Copy)]
pub struct Spelling {
    pub length: f32,
    /// Punctuation 0, a number 1, a capitalised word 2, any other word 3.
    pub shape: f32,
    /// A hash of its last two letters, in lower case.
    pub suffix: u32,
    trigrams: [u32; MOST_TRIGRAMS],
    trigram_count: usize,
}

fn shape(word: &str) -> f32 {
    match word.chars().find(|letter| letter.is_alphanumeric()) {
        None => 0.0,
        Some(first) if first.is_numeric() => 1.0,
        Some(first) if first.is_uppercase() => 2.0,
        Some(_) => 3.0,
    }
}

/// FNV-1a. Stored models hold these hashes, so they must not depend on a library or a platform.
fn hash(letters: &str) -> u32 {
    letters.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Spelling {
    pub fn new(word: &str) -> Self {
        let marked = format!(" {} ", word.to_lowercase());
        let (mut trigrams, mut trigram_count) = ([0; MOST_TRIGRAMS], 0);
        for (trigram, (start, _)) in trigrams.iter_mut().zip(marked.char_indices()) {
            let end = start + letter_span(marked[start..].chars(), 3);
            (*trigram, trigram_count) = (hash(&marked[start..end]), trigram_count + 1);
            if end == marked.len() {
                break;
            }
        }
        let suffix = hash(&marked[marked.len() - letter_span(marked.chars().rev(), 3)..]);
        Self { length: word.chars().count() as f32, shape: shape(word), suffix, trigrams, trigram_count }
    }

    /// Hashes of its letter trigrams in lower case. The start and the end of the word count as letters.
    pub fn trigrams(&self) -> &[u32] {
        &self.trigrams[..self.trigram_count]
    }
}
