//! Models hold words in lower case. This module learns their capitals and puts them back.

mod counts;
mod estimate;
mod piece;
mod recaser;
mod restore;
mod sentences;
mod shape;

pub use counts::CasingCounts;
pub use piece::{Piece, Placed};
pub use recaser::Recaser;
pub use restore::Restorer;
pub use sentences::Role;
pub use shape::Shape;
