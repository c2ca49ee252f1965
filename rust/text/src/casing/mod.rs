//! Models hold words in lower case. This module learns their capitals and puts them back.

mod counts;
mod estimate;
mod recaser;
mod restore;
mod sentences;
mod shape;

pub use counts::CasingCounts;
pub use recaser::Recaser;
pub use restore::{Piece, restore_case};
pub use sentences::Role;
pub use shape::Shape;
