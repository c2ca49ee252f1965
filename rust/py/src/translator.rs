use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use ssmt_moses::ListWriter;
use ssmt_text::Tokenizer;

use crate::convert::{borrowed, to_json, to_python, tokenizer};
use crate::job::Job;
use crate::model_file::{ModelFile, write_model};

/// Text, length in tokens, score, feature values and links.
type Hypothesis = (String, usize, f64, Vec<f32>, Vec<(u32, u32)>);

#[pyclass(frozen, module = "ssmt._core")]
pub struct Glossary(ssmt_text::Glossary);

#[pymethods]
impl Glossary {
    #[new]
    fn new(entries: Vec<(PyBackedStr, PyBackedStr)>, tokenized: bool) -> Self {
        Self(ssmt_text::Glossary::new(
            tokenizer(tokenized),
            entries.iter().map(|(term, to)| (&**term, &**to)),
        ))
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct Translator(pub ssmt_translate::Translator);

#[pymethods]
impl Translator {
    #[staticmethod]
    fn read(py: Python, job: &Job, file: &ModelFile) -> PyResult<Self> {
        job.run(py, |_| ssmt_translate::Translator::read(&file.0)).map(Self)
    }

    fn write(&self, job: &Job, write: &Bound<PyAny>) -> PyResult<()> {
        write_model(job, write, || self.0.writer())
    }

    #[getter]
    fn tokenized(&self) -> bool {
        self.0.tokenizer == Tokenizer::Whitespace
    }

    #[getter]
    fn feature_names(&self) -> Vec<String> {
        self.0.feature_names()
    }

    #[getter]
    fn weights(&self) -> Vec<f32> {
        self.0.weights.clone()
    }

    #[getter]
    fn notes(&self) -> &str {
        &self.0.notes
    }

    #[getter]
    fn vocabulary_sizes(&self) -> (usize, usize) {
        (self.0.source_words.len(), self.0.target_words.len())
    }

    /// Each table's name and number of phrase pairs.
    #[getter]
    fn tables(&self) -> Vec<(&str, usize)> {
        self.0.tables.iter().map(|(name, table)| (name.as_str(), table.pairs())).collect()
    }

    /// Each table's name, the names of its scores, and how many translations of a phrase are tried.
    #[getter]
    fn table_features(&self) -> Vec<(&str, &[String], usize)> {
        let usual = self.0.search.table_limit;
        let tables = self.0.tables.iter();
        tables
            .map(|(name, table)| (name.as_str(), table.score_names(), table.limit().unwrap_or(usual)))
            .collect()
    }

    #[getter]
    fn longest_phrase(&self) -> usize {
        self.0.tables.iter().map(|(_, table)| table.longest()).fold(1, usize::max)
    }

    /// The decoder's settings, as JSON.
    #[getter]
    fn search(&self) -> String {
        to_json(&self.0.search)
    }

    /// Each model's name, n-grams by order, and orders with fixed discounts.
    #[getter]
    fn language_models(&self) -> Vec<(&str, Vec<u64>, Vec<usize>)> {
        (self.0.language_models.iter())
            .map(|(name, model)| {
                (name.as_str(), model.ngram_counts().to_vec(), model.fallback_orders().to_vec())
            })
            .collect()
    }

    /// Each model's name and n-grams by order.
    #[getter]
    fn sequence_models(&self) -> Vec<(&str, &[u64])> {
        let models = self.0.sequence_models.iter();
        models.map(|(name, model)| (name.as_str(), model.ngrams.ngram_counts())).collect()
    }

    fn revised(&self, weights: Vec<f32>, notes: String) -> PyResult<Self> {
        let mut revised = self.0.with_weights(weights).map_err(to_python)?;
        revised.notes = notes;
        Ok(Self(revised))
    }

    fn translate(
        &self,
        py: Python,
        job: &Job,
        lines: Vec<PyBackedStr>,
        beam: Option<usize>,
        glossary: Option<&Glossary>,
    ) -> PyResult<Vec<String>> {
        let terms = glossary.map(|glossary| &glossary.0);
        let lists = job.run(py, |progress| self.0.translate(&borrowed(&lines), 1, beam, terms, progress))?;
        Ok(lists.into_iter().flatten().map(|best| best.text).collect())
    }

    /// A batch is the number of its first line, and its lines. `write` gets each line's list, in order.
    fn write_moses_lists(
        &self,
        job: &Job,
        batch: (usize, Vec<PyBackedStr>),
        write: Bound<PyAny>,
        count: usize,
        beam: Option<usize>,
        glossary: Option<&Glossary>,
    ) -> PyResult<()> {
        let ((first, lines), search) = (batch, (count, beam, glossary.map(|glossary| &glossary.0)));
        let (py, write, writer) = (write.py(), write.unbind(), ListWriter::new(&self.0.feature_names()));
        let work = |progress: &_, send: &(dyn Fn(_) + Sync)| {
            writer.translate(&self.0, (first, &borrowed(&lines)), search, progress, send)
        };
        let take = |py: Python, lists: Vec<Vec<u8>>| {
            lists.into_iter().try_for_each(|list| write.call1(py, (list,)).map(drop))
        };
        job.run_sending(py, work, take)
    }

    fn nbest(
        &self,
        py: Python,
        job: &Job,
        lines: Vec<PyBackedStr>,
        count: usize,
        beam: Option<usize>,
        glossary: Option<&Glossary>,
    ) -> PyResult<Vec<Vec<Hypothesis>>> {
        let terms = glossary.map(|glossary| &glossary.0);
        let lists =
            job.run(py, |progress| self.0.translate(&borrowed(&lines), count, beam, terms, progress))?;
        let convert = |found: ssmt_translate::Translation| {
            (
                found.text,
                found.length,
                found.score,
                found.features,
                found.links.into_iter().map(Into::into).collect(),
            )
        };
        Ok(lists.into_iter().map(|list| list.into_iter().map(convert).collect()).collect())
    }
}
