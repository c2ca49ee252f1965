//! The steps of the mixture and of EMD.

use pyo3::prelude::*;
use ssmt_base::Corpus;
use ssmt_text::Tokenizer;

use crate::aligner::Aligner;
use crate::convert::{Pairs, from_json, to_json, to_python};
use crate::job::Job;
use crate::links::Links;

#[pyfunction]
pub fn with_gold(py: Python, job: &Job, model: &Aligner, pairs: Pairs, links: &Links) -> PyResult<Aligner> {
    job.run(py, |progress| {
        let mut corpus = Corpus::new(usize::MAX);
        let words = [&mut corpus.source_words, &mut corpus.target_words];
        let chunk =
            pairs.with(|lines, weights| ssmt_align::encode(Tokenizer::Whitespace, words, lines, weights));
        corpus.push(chunk)?;
        model.base.with_gold(&corpus, &links.0, progress).map(Aligner::from)
    })
}

#[pyfunction]
pub fn with_scoring(model: &Aligner, chosen: &str) -> PyResult<Aligner> {
    model.base.with_scoring(from_json(chosen)?).map(Aligner::from).map_err(to_python)
}

#[pyfunction]
pub fn ibm4_weights() -> String {
    to_json(&ssmt_align::Weights::IBM4)
}

#[pyfunction]
pub fn without_counts(model: &Aligner) -> Aligner {
    model.base.without_counts().into()
}
