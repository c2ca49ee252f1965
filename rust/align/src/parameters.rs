use serde::{Deserialize, Serialize};
use ssmt_base::{ModelFile, ModelWriter, Result, Stored};

use crate::counts::Counts;
use crate::emissions::Prior;
use crate::forms::Form;
use crate::jumps::Jumps;
use crate::lexicon::Lexicon;

const VERSION: u32 = 1;

/// How a model explains where words go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WordOrder {
    Anywhere,
    Diagonal,
    Jumps,
}

impl WordOrder {
    pub fn prior(self) -> Prior {
        match self {
            Self::Anywhere => Prior { tension: 0.0, null: 0.1 },
            Self::Diagonal => Prior { tension: 3.5, null: 0.017 },
            Self::Jumps => Prior { tension: 0.1, null: 0.04 },
        }
    }
}

/// One model: of both directions if they are trained together, and else of one.
#[derive(Clone)]
pub struct Parameters {
    pub order: WordOrder,
    pub lexicon: Lexicon,
    /// By emitted side.
    pub jumps: [Jumps; 2],
    pub counts: Counts,
}

impl Parameters {
    /// The M-step.
    pub fn estimate(counts: Counts, forms: &[Vec<Form>; 2], order: WordOrder, discount: f32) -> Result<Self> {
        let (lexicon, jumps) = rayon::join(
            || Lexicon::estimate(&counts, forms, discount),
            || counts.jumps.each_ref().map(Jumps::estimate),
        );
        Ok(Self { order, lexicon: lexicon?, jumps, counts })
    }
}

impl Stored for Parameters {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(&format!("{name}.order"), VERSION, &self.order);
        self.lexicon.store(&format!("{name}.lexicon"), writer);
        for (side, jumps) in self.jumps.iter().enumerate() {
            jumps.store(&format!("{name}.jumps.{side}"), writer);
        }
        self.counts.store(&format!("{name}.counts"), writer);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let jumps = |side| Jumps::restore(&format!("{name}.jumps.{side}"), file);
        Ok(Self {
            order: file.json(&format!("{name}.order"), VERSION)?,
            lexicon: Lexicon::restore(&format!("{name}.lexicon"), file)?,
            jumps: [jumps(0)?, jumps(1)?],
            counts: Counts::restore(&format!("{name}.counts"), file)?,
        })
    }
}
