//! Settings that depend on the size of the corpus, since a small one needs other smoothing than a large one.

/// In a corpus of this many words, a setting is halfway between its two values.
const HALFWAY_WORDS: f32 = 6e5;

/// A setting's value for the smallest corpora, and its value for the largest.
pub struct ByCorpusSize(pub f32, pub f32);

impl ByCorpusSize {
    #[inline(always)]
    pub fn at(&self, words: f32) -> f32 {
        self.0 + (self.1 - self.0) * words / (words + HALFWAY_WORDS)
    }
}
