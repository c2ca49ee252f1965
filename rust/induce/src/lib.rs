//! Bilingual lexicon induction: translates out-of-vocabulary and rare words with the help of monolingual text.
//!
//! 1. `word_pairs` and `lexicon` read the translations of single words from the phrase table.
//! 2. `folds` hides known words from the lexicon, a group at a time, to make labelled examples.
//! 3. `form_features` proposes `candidates` from morphological `variants` and their `inflection`, from
//!    `cognates` and from `compounds`. `context_features` proposes more from `context_vectors`.
//! 4. `ranking` trains boosted trees on the hidden words, and gives every candidate a probability.
//! 5. `selection` keeps the reliable candidates and leaves names alone.
//! 6. `table` adds `function_words` and writes phrase pairs.

mod candidates;
mod cognates;
mod compounds;
mod context_features;
mod context_vectors;
mod copy_rates;
mod folds;
mod form_features;
mod function_words;
mod induction;
mod inflection;
mod lexicon;
mod monolingual;
mod occurrences;
mod phrase;
mod ranking;
mod scores;
mod selection;
mod table;
mod variants;
mod word_pairs;

pub use induction::{Clue, Induced, induce};
pub use monolingual::{Capitals, MonolingualData};
pub use selection::InducedTranslations;

use candidates::{Candidates, Feature};
use lexicon::Lexicon;
use monolingual::is_plain_word;
use phrase::Phrase;
use scores::{best, summed};
use word_pairs::WordPair;
