//! Python bindings: they convert arguments, release the GIL and map errors, and do nothing else.

mod adaptation;
mod aligner;
mod convert;
mod documents;
mod filter;
mod itg;
mod job;
mod language_model;
mod links;
mod memory;
mod message_format;
mod metrics;
mod model_file;
mod moses;
mod quantities;
mod sentences;
mod streams;
mod supervision;
mod terms;
mod tokens;
mod training;
mod translations;
mod translator;

#[pyo3::pymodule]
mod _core {
    use pyo3::prelude::*;

    /// Nothing imports `*` from this module, and with `__all__` its stub would have to list every name twice.
    #[pymodule_init]
    fn remove_star_exports(module: &Bound<PyModule>) -> PyResult<()> {
        module.delattr("__all__")
    }

    #[pymodule_export]
    use crate::{
        adaptation::{InducedLexicon, MonolingualText, NbestLists, PhraseTable, decode_packed},
        aligner::{AlignedBatch, Aligner, AlignerData},
        documents::{SentenceSearch, split_sentences},
        filter::{PairChecks, SeenPairs, check_rules},
        itg::{Forests, ItgTraining},
        job::Job,
        language_model::{DomainSelector, LanguageModel},
        links::{Links, check_bounds, merge_pharaoh, symmetrize},
        memory::MemoryCap,
        message_format::message_format_parts,
        metrics::{bleu_statistics, chrf_statistics},
        model_file::ModelFile,
        moses::{MosesExport, MosesImport},
        quantities::{guess_language, with_quantities},
        sentences::ShiftSearch,
        supervision::{ibm4_weights, with_gold, with_scoring, without_counts},
        terms::Concordance,
        tokens::{learn_tokenizer, token_offsets},
        training::{TrainingData, Tuning},
        translations::{LinkCounts, Translations},
        translator::{Glossary, Translator},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    // The names and defaults that Python shares with the core. In a list of choices, the default comes first.
    #[pymodule_export]
    const CLUES: &[&str] = <ssmt_adapt::Clue as strum::VariantNames>::VARIANTS;
    #[pymodule_export]
    const TUNING_OPTIMIZERS: &[&str] = <ssmt_translate::Optimizer as strum::VariantNames>::VARIANTS;
    #[pymodule_export]
    const LINK_THRESHOLD: f32 = ssmt_translate::LINK_THRESHOLD;
    #[pymodule_export]
    const UNKNOWN_WORD_PENALTY: &str = ssmt_decode::UNKNOWN_WORD_PENALTY;
    #[pymodule_export]
    const WORD_PENALTY: &str = ssmt_decode::WORD_PENALTY;

    // The aligner's choices and defaults, which Python lists and checks.
    #[pymodule_export]
    const ALIGNER_METHODS: &[&str] = ssmt_align::METHODS;
    #[pymodule_export]
    const LINK_SELECTIONS: &[&str] = ssmt_align::SELECTIONS;
    #[pymodule_export]
    const SYMMETRIZATION_HEURISTICS: &[&str] = ssmt_align::HEURISTICS;
    #[pymodule_export]
    const DEFAULT_LINK_THRESHOLD: f32 = ssmt_align::DEFAULT_THRESHOLD;
    #[pymodule_export]
    const DEFAULT_MAX_LENGTH: usize = ssmt_align::DEFAULT_MAX_LENGTH;

    // The columns of `PairChecks.measures`.
    #[pymodule_export]
    const PAIR_MEASURES: &[&str] = ssmt_filter::MEASURES;

    // The core's limits, by which Python refuses a setting before the work starts.
    #[pymodule_export]
    const HIGHEST_ORDER: usize = ssmt_lm::MAX_ORDER;
    #[pymodule_export]
    const LONGEST_JUMP: usize = ssmt_decode::WINDOW;
    #[pymodule_export]
    const LONGEST_PHRASE: usize = ssmt_phrase::LONGEST_PHRASE;
    #[pymodule_export]
    const MOST_LANGUAGE_MODELS: usize = ssmt_decode::MAX_STATEFUL;
    #[pymodule_export]
    const WIDEST_BEAM: usize = ssmt_decode::WIDEST_BEAM;
}
