//! The mixture and EMD: IBM model 4, adjusted on labelled pairs. The caller searches for their settings.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ssmt_base::{Corpus, Error, Link, Progress, Ragged, Result};

use crate::aligner::Aligner;
use crate::counts::Counts;
use crate::dictionary::Dictionary;
use crate::ibm4::{LogLinear, Mixture, Weights};
use crate::parameters::Parameters;
use crate::settings::{Method, Settings};
use crate::training::Training;

/// The settings that were chosen on labelled pairs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ChosenSettings {
    #[serde(flatten)]
    pub scoring: Scoring,
    /// A link is kept if its mean posterior passes this.
    pub threshold: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Scoring {
    /// `weight` is the share of the tables that were counted from gold links.
    Mixture { weight: f32 },
    /// The weights serve both directions. Each `round` but the first began with a pass of EM.
    LogLinear { weights: Weights, round: u32 },
}

/// How one direction departs from IBM model 4.
pub enum Supervision {
    Mixture(Mixture),
    LogLinear(LogLinear),
}

impl Aligner {
    /// The same model, plus the mixture's tables counted from gold `links`, a row for each pair.
    pub fn with_gold(&self, corpus: &Corpus, links: &Ragged<Link>, progress: &Progress) -> Result<Self> {
        let (start, dictionary) = (&self.without_counts(), &Dictionary::default());
        let (settings, model_bytes) = (self.settings, usize::MAX);
        let training =
            Training { corpus, settings, dictionary, forced: links, start: Some(start), model_bytes };
        let gold = training.one_pass(start, true, progress)?;
        Self { forms: gold.forms, gold: gold.models, ..self.clone() }.supervised()
    }

    /// The same tables, scored as a mixture or as a log-linear model.
    pub fn with_scoring(&self, chosen: ChosenSettings) -> Result<Self> {
        let method = match chosen.scoring {
            Scoring::Mixture { .. } => Method::Mixture,
            Scoring::LogLinear { .. } => Method::Emd,
        };
        let settings = Settings { method, chosen: Some(chosen), ..self.settings };
        Self { settings, ..self.clone() }.supervised()
    }

    /// The same parameters with no counts, so that an update of the result is a plain pass of EM.
    pub fn without_counts(&self) -> Self {
        let mut emptied = Self { pairs: 0, ..self.clone() };
        for model in &mut emptied.models {
            let ibm4 = model.counts.ibm4.as_ref().map(|counts| counts.emptied());
            model.counts = Counts { ibm4, ..Counts::default() };
        }
        emptied
    }

    /// Gives each direction the supervision that the settings describe.
    pub(crate) fn supervised(mut self) -> Result<Self> {
        let Some(ChosenSettings { scoring, .. }) = self.settings.chosen else { return Ok(self) };
        let lacking =
            || Error::Input("this method needs the tables of IBM model 4 and labelled pairs".into());
        let has_ibm4 = |model: &&Parameters| model.ibm4.is_some();
        for side in 0..2 {
            let other = self.models.get(1 - side).filter(has_ibm4).ok_or_else(lacking)?;
            self.models[side].supervision = Some(Arc::new(match scoring {
                Scoring::Mixture { weight } => {
                    let gold = self.gold.get(side).ok_or_else(lacking)?.clone();
                    Supervision::Mixture(Mixture { gold, weight })
                }
                Scoring::LogLinear { weights, .. } => Supervision::LogLinear(LogLinear::new(weights, other)),
            }));
        }
        Ok(self)
    }
}
