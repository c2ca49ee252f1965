//! Moses' text tables, both ways, and its n-best lists. `moses.ini` is the Python layer's job.

mod export;
mod import;
mod lines;
mod nbest;
mod pairs;
mod reorderings;

pub use export::Export;
pub use import::{Import, TableSpec};
pub use nbest::ListWriter;
pub use reorderings::ReorderingSpec;
