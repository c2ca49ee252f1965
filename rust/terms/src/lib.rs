//! Bilingual term extraction, with no tagger and no stop list.
//!
//! `concordance` holds linked sentence pairs, or a translator's phrase pairs. From `word_counts`, `word_classes` learns which
//! words are function words and where noun phrases start and end. `candidates` lists the repeated phrases, `selection` keeps
//! those that their `neighbours` show to be whole terms, `translations` finds their translations, and `ranking` orders them.

mod candidates;
mod concordance;
mod neighbours;
mod phrase_table;
mod ranking;
mod selection;
mod text;
mod translations;
mod votes;
mod word_classes;
mod word_counts;

pub use concordance::Concordance;
pub use phrase_table::word_translations;
pub use ranking::Entry;
pub use selection::Settings;
