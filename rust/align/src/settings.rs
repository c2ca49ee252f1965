use serde::{Deserialize, Serialize};
use ssmt_text::Tokenizer;

use crate::supervision::Chosen;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// One model, whose two directions are trained to agree.
    Joint,
    // These train a model for each direction.
    Ibm1,
    Ibm2,
    Hmm,
    Ibm4,
    // These are IBM model 4 with what labelled pairs taught it.
    Mixture,
    Emd,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub method: Method,
    pub tokenizer: Tokenizer,
    /// Pairs with a longer side get no links. Time and memory grow with the product of the two lengths.
    pub max_length: usize,
    /// There if the method is the mixture or EMD.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Chosen>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::Joint, tokenizer: Tokenizer::Whitespace, max_length: 4096, chosen: None }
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
