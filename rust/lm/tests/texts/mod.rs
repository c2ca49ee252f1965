//! Texts and models for the tests.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, ModelFile, ModelWriter, Progress, Ragged, Stored, WordId};
use ssmt_lm::LanguageModel;

/// Skewed towards low ids, with only every third id in use, and with some empty and repeated sentences.
pub fn random_text(seed: u64, sentences: usize, words: u32) -> Ragged<WordId> {
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut text = Ragged::default();
    while text.len() < sentences {
        let sentence: Vec<_> =
            (0..rng.random_range(0..12)).map(|_| 3 * f64::from(words).powf(rng.random()) as WordId).collect();
        text.push(sentence.clone());
        while rng.random_bool(0.15) {
            text.push(sentence.clone());
        }
    }
    text
}

pub fn estimate(text: &Ragged<WordId>, order: usize) -> LanguageModel {
    LanguageModel::estimate(text, order, &Progress::default()).unwrap()
}

pub fn stored(model: &LanguageModel) -> Vec<u8> {
    let mut writer = ModelWriter::new("test");
    model.store("lm", &mut writer);
    writer.to_bytes()
}

pub fn restored(bytes: &[u8]) -> Result<LanguageModel, Error> {
    LanguageModel::restore("lm", &ModelFile::from_bytes(bytes)?)
}
