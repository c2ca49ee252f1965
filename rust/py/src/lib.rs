//! Python bindings: they convert arguments, release the GIL and map errors, and do nothing else.

mod aligner;
mod convert;
mod itg;
mod job;
mod language_model;
mod links;
mod model_file;
mod moses;
mod streams;
mod supervision;
mod training;
mod translations;
mod translator;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::aligner::{AlignedBatch, Aligner, AlignerData, token_offsets};
    #[pymodule_export]
    use crate::itg::{Forests, ItgTraining};
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::language_model::{DomainSelector, LanguageModel};
    #[pymodule_export]
    use crate::links::{Links, merge_pharaoh, pharaoh_by_target, symmetrize};
    #[pymodule_export]
    use crate::model_file::ModelFile;
    #[pymodule_export]
    use crate::moses::{MosesExport, MosesImport};
    #[pymodule_export]
    use crate::supervision::{choosing, with_gold, without_counts};
    #[pymodule_export]
    use crate::training::{TrainingData, Tuning};
    #[pymodule_export]
    use crate::translations::{LinkCounts, Translations};
    #[pymodule_export]
    use crate::translator::{Glossary, Translator};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
