//! A group of markers in two languages, and how far a translation agrees with its source on them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ssmt_base::WordId;

use crate::growing::MARKED;
use crate::markers::Markers;
use crate::neighbours::Neighbours;

/// A weaker marker is a full counterpart if it has this share of the stronger one's strength.
const ENOUGH: f32 = 0.6;
/// A group's reliability rises from 0 to 1 between these values of its agreement.
const AGREEMENTS: [f32; 2] = [0.5, 0.8];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MarkerGroup {
    pub source: Markers,
    pub target: Markers,
    /// The target's markers with the characters that always go with them. Half of `ません` is no negation yet.
    pub complete_target: Markers,
    /// Cohen's kappa between the two sides of the corpus.
    pub(crate) agreement: f32,
    pub(crate) neighbours: Neighbours,
    /// Source words that need no marker but can be translated with one, as `introuvable` is by `not found`.
    pub(crate) allowing: BTreeSet<String>,
    /// The usual counterpart of each source word that is a marker, and under the empty word that of any marker.
    pub(crate) counterparts: BTreeMap<String, Vec<WordId>>,
}

/// What a source sentence asks of its translation.
#[derive(Clone, Copy)]
pub struct Demand {
    /// The probability that the translation needs a marker.
    needed: f32,
    /// The strength of the marker that the source accounts for.
    allowed: f32,
}

impl MarkerGroup {
    pub fn demand(&self, source: &[impl AsRef<str>]) -> Demand {
        let strength = self.source.strength(source);
        let adjusted = || self.neighbours.adjusted(source, &self.source.strengths(source), strength);
        let needed = if strength >= MARKED { adjusted() } else { strength };
        let is_allowed = source.iter().any(|word| self.allowing.contains(word.as_ref()));
        Demand { needed, allowed: if is_allowed { 1.0 } else { strength.max(needed) } }
    }

    /// From 0 to 1, how far the corpus bears the group out.
    pub fn reliability(&self) -> f32 {
        ((self.agreement - AGREEMENTS[0]) / (AGREEMENTS[1] - AGREEMENTS[0])).clamp(0.0, 1.0)
    }

    /// The target words that usually translate a source word, if that word is a marker in itself.
    pub fn counterpart(&self, word: &str) -> Option<&[WordId]> {
        self.counterparts.get(word).map(Vec::as_slice)
    }

    /// The target words that usually answer any marker.
    pub fn usual_counterpart(&self) -> Option<&[WordId]> {
        self.counterpart("")
    }
}

impl Demand {
    /// From 0 to 1, how surely a translation whose complete markers have this strength has lost one.
    pub fn lost(self, strength: f32) -> f32 {
        (self.needed - strength / ENOUGH).max(0.0)
    }

    /// From 0 to 1, how surely a translation whose markers have this strength has invented one.
    pub fn invented(self, strength: f32) -> f32 {
        (strength - self.allowed / ENOUGH).max(0.0)
    }
}
