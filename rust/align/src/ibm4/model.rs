//! IBM model 4's parameters for one direction, and the probability that they give to each factor.

use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId, consistent};

use super::counts::{Counts, Event};
use super::distortion::{self, Distortion, Jump, NON_HEAD, ROWS, START};
use super::factor::{Factor, NULL, SURPLUS};
use super::fertility::{self, Fertility};
use super::insertion;
use crate::forms::Form;
use crate::hmm::Evidence;
use crate::lexicon::Lexicon;
use crate::parameters::WordOrder;

const VERSION: u32 = 1;

#[derive(Clone)]
pub struct Model {
    /// By given word; the last row is for unknown words.
    fertilities: Array<Fertility>,
    distortions: Array<Distortion>,
    p1: f32,
}

impl Model {
    pub fn estimate(counts: &Counts, forms: &[Vec<Form>; 2], lexicon: &Lexicon) -> Self {
        let emitted = lexicon.overall[counts.side];
        Self {
            fertilities: fertility::estimate(&counts.fertilities, &forms[1 - counts.side]).into(),
            distortions: distortion::estimate(&counts.distortions).into(),
            p1: insertion::p1(emitted.null, emitted.occurrences),
        }
    }

    #[inline(always)]
    pub(super) fn probability(&self, pair: &Words, evidence: &Evidence, factor: Factor) -> f32 {
        match factor {
            // The HMM's evidence includes its own chance of a null, which p1 replaces.
            Factor::Translation { word, cept: NULL } => evidence.nulls[word] / WordOrder::Jumps.null_prior(),
            Factor::Translation { word, cept } => evidence.links.row(word)[cept - 1],
            Factor::Fertility { cept, size } => {
                self.fertilities[(pair.given[cept - 1] as usize).min(self.fertilities.len() - 1)][size]
            }
            Factor::Surplus => SURPLUS,
            Factor::Insertion { earlier } => insertion::factor(self.p1, pair.classes.len(), earlier),
            Factor::Head { word, previous, jump } => {
                pair.head(word, previous, jump).probability(&self.distortions)
            }
            Factor::NonHead { word, jump } => pair.non_head(word, jump).probability(&self.distortions),
        }
    }
}

impl Stored for Model {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.array(&format!("{name}.fertilities"), VERSION, &self.fertilities);
        writer.array(&format!("{name}.distortions"), VERSION, &self.distortions);
        writer.json(&format!("{name}.p1"), VERSION, &self.p1);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let model = Self {
            fertilities: file.array(&format!("{name}.fertilities"), VERSION)?,
            distortions: file.array(&format!("{name}.distortions"), VERSION)?,
            p1: file.json(&format!("{name}.p1"), VERSION)?,
        };
        consistent(name, !model.fertilities.is_empty() && model.distortions.len() == ROWS).map(|()| model)
    }
}

/// What the tables are indexed by, for one pair.
#[derive(Default)]
pub struct Words {
    pub given: Vec<WordId>,
    /// The classes of the given words.
    pub contexts: Vec<usize>,
    /// The classes of the emitted words.
    pub classes: Vec<usize>,
}

impl Words {
    #[inline(always)]
    fn head(&self, word: usize, previous: usize, distance: isize) -> Jump {
        let context = if previous == NULL { START } else { self.contexts[previous - 1] };
        Jump { context, class: self.classes[word], distance }
    }

    #[inline(always)]
    fn non_head(&self, word: usize, distance: usize) -> Jump {
        Jump { context: NON_HEAD, class: self.classes[word], distance: distance as isize }
    }

    /// The count increment for a factor. Translations and nulls have none: they are counted from posteriors.
    pub fn event(&self, factor: Factor, count: f32) -> Option<Event> {
        match factor {
            Factor::Fertility { cept, size } => {
                Some(Event::fertility(self.given[cept - 1] as usize, size, count))
            }
            Factor::Head { word, previous, jump } => {
                Some(Event::distortion(self.head(word, previous, jump).cell(), count))
            }
            Factor::NonHead { word, jump } => {
                Some(Event::distortion(self.non_head(word, jump).cell(), count))
            }
            Factor::Translation { .. } | Factor::Surplus | Factor::Insertion { .. } => None,
        }
    }
}
