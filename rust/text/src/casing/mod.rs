//! Recasing: models hold words in lower case, and this module learns their capitals and restores them.

mod counts;
mod estimate;
mod recaser;
mod restore;
mod sentences;
mod shape;
mod single_case;
mod token;

pub use counts::CasingCounts;
pub use recaser::Recaser;
pub use restore::CaseRestorer;
pub use sentences::Role;
pub use shape::Shape;
pub use single_case::LetterCounts;
pub use token::{CaseToken, Placed};
