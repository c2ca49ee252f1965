//! Bindings for language models and domain selection.

use std::io::BufWriter;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use ssmt_lm::{TextModel, Totals, TrainingText, WordScore};
use ssmt_text::Tokenizer;

use crate::convert::{borrowed, from_json, to_python};
use crate::job::Job;
use crate::model_file::{ModelFile, write_model};
use crate::streams::{CallWriter, ChunkReader};

type Lines = Vec<PyBackedStr>;
/// The word, its score, the length of its n-gram, and whether the model knows it.
type ScoredWord = (String, f64, usize, bool);

#[pyclass(frozen, module = "ssmt._core")]
pub struct LanguageModel(TextModel);

#[pymethods]
impl LanguageModel {
    /// `batches` is an iterable of lists of lines. After each, `check` gets the numbers of tokens and of
    /// distinct words so far, and may refuse to go on.
    #[staticmethod]
    fn train(
        py: Python,
        job: &Job,
        batches: &Bound<PyAny>,
        settings: &str,
        check: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let mut text = TrainingText::new(from_json(settings)?).map_err(to_python)?;
        for batch in batches.try_iter()? {
            let lines: Lines = batch?.extract()?;
            job.run(py, |_| text.add(&borrowed(&lines)))?;
            check.call1(<(_, _)>::from(text.sizes()))?;
        }
        job.run(py, |progress| text.train(progress)).map(Self)
    }

    #[staticmethod]
    fn read(py: Python, job: &Job, file: &ModelFile) -> PyResult<Self> {
        job.run(py, |_| TextModel::read(&file.0)).map(Self)
    }

    fn write(&self, job: &Job, write: &Bound<PyAny>) -> PyResult<()> {
        write_model(job, write, || self.0.writer())
    }

    #[staticmethod]
    fn read_arpa(py: Python, job: &Job, chunks: ChunkReader) -> PyResult<Self> {
        job.run(py, |progress| TextModel::read_arpa(chunks, progress)).map(Self)
    }

    fn write_arpa(&self, py: Python, job: &Job, write: CallWriter) -> PyResult<()> {
        job.run(py, |progress| self.0.write_arpa(BufWriter::new(write), progress))
    }

    #[getter]
    fn tokenized(&self) -> bool {
        self.0.tokenizer == Tokenizer::Whitespace
    }

    #[getter]
    fn ngram_counts(&self) -> Vec<u64> {
        self.0.ngrams.ngram_counts().to_vec()
    }

    #[getter]
    fn fallback_orders(&self) -> Vec<usize> {
        self.0.ngrams.fallback_orders().to_vec()
    }

    fn knows(&self, word: &str) -> bool {
        self.0.ngrams.knows(self.0.words.id(word))
    }

    fn score(&self, py: Python, job: &Job, lines: Lines, start: bool, end: bool) -> PyResult<Vec<f64>> {
        job.run(py, |progress| self.0.score(&borrowed(&lines), start, end, progress))
    }

    fn score_words(
        &self,
        py: Python,
        job: &Job,
        lines: Lines,
        start: bool,
        end: bool,
    ) -> PyResult<Vec<Vec<ScoredWord>>> {
        let rows = job.run(py, |progress| self.0.score_words(&borrowed(&lines), start, end, progress))?;
        let convert = |WordScore { word, score, ngram_length, known }| (word, score, ngram_length, known);
        Ok(rows.into_iter().map(|row| row.into_iter().map(convert).collect()).collect())
    }

    /// Sentences, tokens, unknown words, and the scores of the known tokens and of the unknown words.
    fn totals(
        &self,
        py: Python,
        job: &Job,
        batches: &Bound<PyAny>,
    ) -> PyResult<(usize, usize, usize, f64, f64)> {
        let mut totals = Totals::default();
        for batch in batches.try_iter()? {
            let lines: Lines = batch?.extract()?;
            job.run(py, |progress| self.0.add_totals(&borrowed(&lines), &mut totals, progress))?;
        }
        let Totals { sentences, tokens, unknown_words, known_score, unknown_score } = totals;
        Ok((sentences, tokens, unknown_words, known_score, unknown_score))
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct DomainSelector(ssmt_lm::DomainSelector);

#[pymethods]
impl DomainSelector {
    #[new]
    fn new(
        py: Python,
        job: &Job,
        domain: Lines,
        samples: (Lines, Lines),
        tokenized: bool,
        order: usize,
    ) -> PyResult<Self> {
        let (domain, first, second) = (borrowed(&domain), borrowed(&samples.0), borrowed(&samples.1));
        job.run(py, |progress| {
            ssmt_lm::DomainSelector::train(
                &domain,
                [&first, &second],
                Tokenizer::new(tokenized),
                order,
                progress,
            )
        })
        .map(Self)
    }

    fn scores(&self, py: Python, job: &Job, lines: Lines) -> PyResult<Vec<f64>> {
        job.run(py, |progress| self.0.scores(&borrowed(&lines), progress))
    }
}
