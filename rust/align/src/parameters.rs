use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ssmt_base::{ModelFile, ModelWriter, Result, Stored, UNKNOWN, consistent};

use crate::counts::Counts;
use crate::emissions::Prior;
use crate::forms::Form;
use crate::ibm4;
use crate::jumps::Jumps;
use crate::lexicon::Lexicon;
use crate::supervision::Supervision;

const VERSION: u32 = 1;
// In short pairs the same words keep standing in the same places, so a pull towards the diagonal would be
// learned as their translations, whatever the languages' order. In long pairs it only rules out distant
// words. The loose tension therefore rises from slight to its full value between these two lengths.
const SHORT_PAIR: usize = 8;
const LONG_PAIR: usize = 24;
/// With less than this, chance decides between two words that always occur together.
const SHORT_TENSION: f32 = 0.2;
const LOOSE_TENSION: f32 = 2.0;
/// This only breaks ties, as between two occurrences of one word.
const SLIGHT_TENSION: f32 = 0.1;

/// How a model explains where words go: not at all (IBM model 1), by the diagonal (2), or by an HMM's jumps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WordOrder {
    Anywhere,
    Diagonal,
    /// Nearly anywhere in a short pair, and loosely by the diagonal in a long one. The opening passes use this.
    Loose,
    Jumps,
    /// IBM model 4, whose search starts from the HMM's links.
    Cepts,
}

impl WordOrder {
    pub fn has_jumps(self) -> bool {
        matches!(self, Self::Jumps | Self::Cepts)
    }

    /// The prior of a pair whose shorter side has `length` words.
    pub fn prior(self, length: usize) -> Prior {
        let tension = match self {
            Self::Anywhere => 0.0,
            Self::Diagonal => 3.5,
            Self::Loose => {
                let beyond_short = length.clamp(SHORT_PAIR, LONG_PAIR) - SHORT_PAIR;
                let share = beyond_short as f32 / (LONG_PAIR - SHORT_PAIR) as f32;
                SHORT_TENSION + share * (LOOSE_TENSION - SHORT_TENSION)
            }
            Self::Jumps | Self::Cepts => SLIGHT_TENSION,
        };
        Prior { tension, null: self.null_prior() }
    }

    pub fn null_prior(self) -> f32 {
        match self {
            Self::Anywhere => 0.1,
            Self::Diagonal => 0.017,
            Self::Loose => 0.03,
            Self::Jumps | Self::Cepts => 0.04,
        }
    }
}

/// The parameters of one direction, or of both if they are trained jointly.
#[derive(Clone)]
pub struct Parameters {
    pub order: WordOrder,
    pub lexicon: Lexicon,
    /// By emitted side.
    pub jumps: [Jumps; 2],
    /// This is present if the order is [`WordOrder::Cepts`].
    pub ibm4: Option<ibm4::Model>,
    /// This is rebuilt from the aligner's settings, so it is not stored.
    pub supervision: Option<Arc<Supervision>>,
    pub counts: Counts,
}

impl Parameters {
    /// The M-step.
    pub fn estimate(counts: Counts, forms: &[Vec<Form>; 2], order: WordOrder, discount: f32) -> Result<Self> {
        // Stored forms are checked here, when an update uses them: checking on loading would double its time.
        consistent("a word's stem", forms.iter().flatten().all(|form| !form.ids.contains(&UNKNOWN)))?;
        let (lexicon, jumps) = rayon::join(
            || Lexicon::estimate(&counts, forms, discount),
            || counts.jumps.each_ref().map(Jumps::estimate),
        );
        let lexicon = lexicon?;
        let ibm4 = counts.ibm4.as_ref().filter(|_| order == WordOrder::Cepts);
        let ibm4 = ibm4.map(|counts| ibm4::Model::estimate(counts, forms, &lexicon));
        Ok(Self { order, lexicon, jumps, ibm4, supervision: None, counts })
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
        if let (Some(model), Some(counts)) = (&self.ibm4, &self.counts.ibm4) {
            model.store(&format!("{name}.ibm4"), writer);
            counts.store(&format!("{name}.counts.ibm4"), writer);
        }
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let jumps = |side| Jumps::restore(&format!("{name}.jumps.{side}"), file);
        let mut parameters = Self {
            order: file.json(&format!("{name}.order"), VERSION)?,
            lexicon: Lexicon::restore(&format!("{name}.lexicon"), file)?,
            jumps: [jumps(0)?, jumps(1)?],
            ibm4: None,
            supervision: None,
            counts: Counts::restore(&format!("{name}.counts"), file)?,
        };
        if parameters.order == WordOrder::Cepts {
            parameters.ibm4 = Some(Stored::restore(&format!("{name}.ibm4"), file)?);
            parameters.counts.ibm4 = Some(Stored::restore(&format!("{name}.counts.ibm4"), file)?);
        }
        Ok(parameters)
    }
}
