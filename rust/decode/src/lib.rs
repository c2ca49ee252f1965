//! Beam search and n-best lists for a log-linear phrase-based model.

mod context_scores;
mod coverage;
mod decoder;
mod derivation;
mod features;
mod future_cost;
mod input;
mod lattice;
mod nbest;
mod option_store;
mod options;
mod orientation;
mod prefix;
mod search;
mod stateful;
mod word_scores;

pub use coverage::WINDOW;
pub use decoder::{Decoder, Settings, WIDEST_BEAM, Workspace};
pub use derivation::Derivation;
pub use features::{
    COPIED, DISTORTION_PENALTY, EXTRA_SCORE, Model, PHRASE_PENALTY, UNKNOWN_WORD_PENALTY, WORD_PENALTY,
    reordering_names, reordering_weights_without_context,
};
pub use input::{ExtraOption, Input, MOST_LINKS, RelatedForm};
pub use options::{OptionFilter, PhraseFilter};
pub use orientation::{Neighbour, OrientationRule};
pub use prefix::{NextWord, Prefix};
pub use stateful::{Factor, MAX_STATEFUL, PhrasePair, StatefulFeature};
pub use word_scores::WordScores;
