use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ssmt_base::{ModelFile, ModelWriter, Result, Stored, consistent};

use crate::breaks::Breaks;
use crate::forms::Forms;
use crate::guide::Guide;
use crate::parameters::Parameters;
use crate::settings::{Method, Settings};

const KIND: &str = "aligner";
/// A model of version 2 has the counts of breaks. Any other is stored as version 1.
const VERSION: u32 = 2;

/// An immutable model, made by [`crate::Training`].
#[derive(Clone)]
pub struct Aligner {
    pub settings: Settings,
    /// The number of sentence pairs that it was trained on.
    pub pairs: usize,
    pub(crate) forms: Arc<[Forms; 2]>,
    /// One for each entry of the method's emitted sides.
    pub(crate) models: Vec<Parameters>,
    /// The mixture method's second set of parameters, estimated from gold links. Empty for other methods.
    pub(crate) gold: Vec<Parameters>,
    /// This is present if an encoder guides the links.
    pub(crate) guide: Option<Guide>,
    /// By side. Only a joint model has them, and only a model that has them refines its links.
    pub(crate) breaks: Option<[Breaks; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    #[serde(flatten)]
    settings: Settings,
    pairs: usize,
}

impl Aligner {
    /// The numbers of source and target words, without regard to case.
    pub fn vocabulary_sizes(&self) -> [usize; 2] {
        self.forms.each_ref().map(|forms| forms.words().len())
    }

    /// The id of a word without regard to case, or `UNKNOWN`.
    pub fn word_id(&self, side: usize, word: &str) -> ssmt_base::WordId {
        self.forms[side].look_up(word).ids[0]
    }

    pub fn word(&self, side: usize, id: ssmt_base::WordId) -> &str {
        &self.forms[side].words()[id]
    }

    pub fn writer(&self) -> ModelWriter<'_> {
        let mut writer = ModelWriter::new(KIND);
        self.store("aligner", &mut writer);
        writer
    }

    pub fn read(file: &ModelFile) -> Result<Self> {
        file.expect_kind(KIND)?;
        Self::restore("aligner", file)
    }
}

impl Stored for Aligner {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        let version = if self.breaks.is_some() { VERSION } else { 1 };
        writer.json(name, version, &Contents { settings: self.settings, pairs: self.pairs });
        for (side, breaks) in self.breaks.iter().flatten().enumerate() {
            breaks.store(&format!("{name}.breaks.{side}"), writer);
        }
        for (side, forms) in self.forms.iter().enumerate() {
            forms.store(&format!("{name}.forms.{side}"), writer);
        }
        for (index, model) in self.models.iter().enumerate() {
            model.store(&format!("{name}.models.{index}"), writer);
        }
        for (index, model) in self.gold.iter().enumerate() {
            model.store(&format!("{name}.gold.{index}"), writer);
        }
        self.guide.iter().for_each(|guide| guide.store(name, writer));
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let version = file.version(name, VERSION)?;
        let Contents { settings, pairs } = file.json(name, version)?;
        let breaks = |side| Breaks::restore(&format!("{name}.breaks.{side}"), file);
        let has_breaks = version == VERSION && settings.method == Method::Joint;
        let breaks = if has_breaks { Some([breaks(0)?, breaks(1)?]) } else { None };
        let forms = |side| Forms::restore(&format!("{name}.forms.{side}"), file);
        let model = |index| Parameters::restore(&format!("{name}.models.{index}"), file);
        let models = (0..settings.method.emitted_sides().len()).map(model).collect::<Result<_>>()?;
        let gold = |index| Parameters::restore(&format!("{name}.gold.{index}"), file);
        let gold = if settings.method == Method::Mixture { vec![gold(0)?, gold(1)?] } else { Vec::new() };
        let guide = Guide::restore(name, file, settings.method)?;
        let aligner =
            Self { settings, pairs, forms: Arc::new([forms(0)?, forms(1)?]), models, gold, guide, breaks };
        let mut models = aligner.models.iter().chain(&aligner.gold);
        consistent(name, models.all(|model| model.counts.fits(aligner.vocabulary_sizes())))?;
        aligner.supervised()
    }
}
