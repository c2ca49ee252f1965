//! Settings that follow the size of the corpus: what guards a small one against noise holds a large one back.

/// The number of words at which a setting is halfway between its two values.
const HALFWAY_WORDS: f32 = 6e5;

/// A setting's value for the smallest corpora and for the largest.
pub struct BySize(pub f32, pub f32);

impl BySize {
    #[inline(always)]
    pub fn at(&self, words: f32) -> f32 {
        self.0 + (self.1 - self.0) * words / (words + HALFWAY_WORDS)
    }
}
