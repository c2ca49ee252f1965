use serde::{Deserialize, Serialize};
use ssmt_text::Tokenizer;
use strum::VariantNames;

use crate::supervision::ChosenSettings;

/// By default a side may have this many tokens: more than a sentence has, yet a pair fits in memory.
pub const DEFAULT_MAX_LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// One HMM whose two directions are trained to agree. It comes first because it is the default.
    Joint,
    // These train a model for each direction.
    Ibm1,
    Ibm2,
    Hmm,
    Ibm4,
    // These are IBM model 4, adjusted on labelled pairs.
    Mixture,
    Emd,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub method: Method,
    pub tokenizer: Tokenizer,
    /// Pairs with a longer side get no links. Time and memory grow with the product of the two lengths.
    pub max_length: usize,
    /// This is present if the method is the mixture or EMD.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<ChosenSettings>,
}

impl Default for Settings {
    fn default() -> Self {
        let max_length = DEFAULT_MAX_LENGTH;
        Self { method: Method::Joint, tokenizer: Tokenizer::Whitespace, max_length, chosen: None }
    }
}

impl Settings {
    pub fn can_align(&self, sides: [usize; 2]) -> bool {
        sides.iter().all(|length| (1..=self.max_length).contains(length))
    }
}

/// The sides that a model emits: 0 is the source and 1 the target.
pub type Sides = &'static [usize];

impl Method {
    /// An entry for each of the method's models.
    pub(crate) fn emitted_sides(self) -> &'static [Sides] {
        if self == Self::Joint { &[&[0, 1]] } else { &[&[0], &[1]] }
    }
}
