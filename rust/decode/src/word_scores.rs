//! Features of single target words, which need no context.

use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

const VERSION: u32 = 1;

#[derive(Clone, Default)]
pub struct WordScores {
    /// The features' names and default weights.
    pub features: Vec<(String, f32)>,
    /// A row of feature values for each word id. A word without a row has zeros.
    pub values: Array<f32>,
}

impl WordScores {
    #[inline]
    pub fn of(&self, word: WordId) -> &[f32] {
        let width = self.features.len();
        self.values.get(word as usize * width..(word as usize + 1) * width).unwrap_or_default()
    }
}

impl Stored for WordScores {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(name, VERSION, &self.features);
        writer.array(&format!("{name}.values"), VERSION, &self.values);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        Ok(Self {
            features: file.json(name, VERSION)?,
            values: file.array(&format!("{name}.values"), VERSION)?,
        })
    }
}
