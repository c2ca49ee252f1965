use ssmt_base::{ModelFile, ModelWriter, Result, Stored};

use crate::Tokenizer;

#[derive(Clone, Default)]
pub struct CasingCounts {}

impl CasingCounts {
    pub fn observe(&mut self, _tokenizer: Tokenizer, _lines: &[&str]) {}

    pub fn finish(&self) -> Recaser {
        Recaser {}
    }
}

#[derive(Clone, Default)]
pub struct Recaser {}

impl Stored for Recaser {
    fn store<'a>(&'a self, _name: &str, _writer: &mut ModelWriter<'a>) {}

    fn restore(_name: &str, _file: &ModelFile) -> Result<Self> {
        Ok(Self {})
    }
}
