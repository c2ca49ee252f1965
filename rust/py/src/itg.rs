//! Training a block ITG.

use std::sync::Arc;

use pyo3::prelude::*;
use ssmt_align::Batch;
use ssmt_base::Link;
use ssmt_itg::{Gold, Parameters, Text, Training};

use crate::aligner::Aligner;
use crate::convert::{Extras, Pairs, from_json, from_name, to_python};
use crate::job::Job;

/// The forests that a block ITG's weights are learned on.
#[pyclass(frozen, module = "ssmt._core")]
pub struct ItgTraining {
    base: Arc<ssmt_align::Aligner>,
    training: Training,
}

#[pymethods]
impl ItgTraining {
    /// The labelled pairs are tokenised, and come with their sure and their possible links, both sorted.
    #[new]
    fn new(
        py: Python,
        job: &Job,
        base: &Aligner,
        labelled: (Pairs, Extras, Vec<[Vec<Link>; 2]>),
        unlabelled: (Pairs, Extras),
        dictionary: Pairs,
        settings: &str,
    ) -> PyResult<Self> {
        let (base, settings) = (base.base.clone(), from_json(settings)?);
        let gold: Vec<_> = labelled.2.into_iter().map(|[sure, possible]| Gold { sure, possible }).collect();
        let training = job.run(py, |progress| {
            let encode = |pairs: &Pairs, tokenizer| pairs.with(|lines, _| Batch::encode(tokenizer, lines));
            let (first, second) = (
                encode(&labelled.0, ssmt_text::Tokenizer::Whitespace),
                encode(&unlabelled.0, base.settings.tokenizer),
            );
            let labelled = Text { words: &first.words, chunk: &first.chunk, extras: &labelled.1.0 };
            let unlabelled = Text { words: &second.words, chunk: &second.chunk, extras: &unlabelled.1.0 };
            let terms = encode(&dictionary, base.settings.tokenizer).word_pairs(&base);
            Training::new(&base, (labelled, &gold), unlabelled, terms, settings, progress)
        })?;
        Ok(Self { base, training })
    }

    #[getter]
    fn feature_names(&self) -> Vec<String> {
        self.training.feature_names(&self.base)
    }

    #[getter]
    fn folds(&self) -> Vec<usize> {
        self.training.folds.clone()
    }

    #[getter]
    fn labelled(&self) -> Forests {
        Forests(self.training.labelled.clone())
    }

    #[getter]
    fn unlabelled(&self) -> Forests {
        Forests(self.training.unlabelled.clone())
    }

    fn finish(&self, weights: Vec<f64>, blend: f32, threshold: f32, notes: String) -> PyResult<Aligner> {
        let itg = self.training.finish(Parameters { weights, blend, threshold, notes }).map_err(to_python)?;
        Ok(Aligner { base: self.base.clone(), itg: Some(itg) })
    }
}

/// A link, its posterior and the trees' probability.
type Scored = ((u32, u32), f64, f32);

#[pyclass(frozen, module = "ssmt._core")]
pub struct Forests(ssmt_itg::Forests);

#[pymethods]
impl Forests {
    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn subset(&self, indexes: Vec<usize>) -> Self {
        Self(self.0.subset(&indexes))
    }

    fn expect(&self, py: Python, job: &Job, what: &str, weights: Vec<f64>) -> PyResult<(f64, Vec<f64>)> {
        let what = from_name(what)?;
        job.run(py, |progress| self.0.expect(what, &weights, progress))
    }

    fn posteriors(&self, py: Python, job: &Job, weights: Vec<f64>) -> PyResult<Vec<Vec<Scored>>> {
        let convert = |([i, j], posterior, trees): (Link, f64, f32)| ((i, j), posterior, trees);
        let pairs = job.run(py, |_| self.0.posteriors(&weights))?;
        Ok(pairs.into_iter().map(|links| links.into_iter().map(convert).collect()).collect())
    }
}
