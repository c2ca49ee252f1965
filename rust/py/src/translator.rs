use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;
use ssmt_moses::ListWriter;
use ssmt_text::Tokenizer;
use ssmt_translate::{Guess, TranslatedLine, Translation};

use crate::convert::{self, borrowed, to_json, to_python};
use crate::job::Job;
use crate::model_file::{ModelFile, write_model};

/// A translation's text, length in tokens, score, feature values, links and guesses.
type Entry = (String, usize, f64, Vec<f32>, Vec<(u32, u32)>, Vec<Guess>);
/// A line's n-best list, and any confidence with its predictors.
type Line = (Vec<Entry>, Option<(f64, [f64; 3])>);

/// The length of the lists, the beam, the glossary, and whether to estimate the confidence.
#[derive(FromPyObject)]
struct Search(usize, Option<usize>, Option<Py<Glossary>>, bool);

impl Search {
    fn settings(&self) -> ssmt_translate::Search<'_> {
        let glossary = self.2.as_ref().map(|glossary| &glossary.get().0);
        ssmt_translate::Search { n: self.0, beam: self.1, glossary, with_confidence: self.3 }
    }
}

fn entries(nbest: Vec<Translation>) -> Vec<Entry> {
    let entry = |Translation { text, length, score, features, links, guesses, .. }| {
        (text, length, score, features, links.into_iter().map(Into::into).collect(), guesses)
    };
    nbest.into_iter().map(entry).collect()
}

fn line(TranslatedLine { nbest, confidence }: TranslatedLine) -> Line {
    (entries(nbest), confidence.map(|found| (found.estimate, found.predictors)))
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct Glossary(ssmt_text::Glossary);

#[pymethods]
impl Glossary {
    #[new]
    fn new(entries: Vec<(PyBackedStr, PyBackedStr)>, tokenizer: &str) -> PyResult<Self> {
        let entries = entries.iter().map(|(term, to)| (&**term, &**to));
        Ok(Self(ssmt_text::Glossary::new(convert::tokenizer(tokenizer)?, entries)))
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
    fn tokenizer(&self) -> String {
        self.0.tokenizer.to_string()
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

    #[getter]
    fn tables(&self) -> Vec<(&str, usize)> {
        self.0.tables.iter().map(|(name, table)| (name.as_str(), table.pairs())).collect()
    }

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

    #[getter]
    fn language_models(&self) -> Vec<(&str, Vec<u64>, Vec<usize>)> {
        (self.0.language_models.iter())
            .map(|(name, model)| {
                (name.as_str(), model.ngram_counts().to_vec(), model.fallback_orders().to_vec())
            })
            .collect()
    }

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

    fn with_language_models_scaled(&self, factor: f64) -> Self {
        Self(self.0.with_language_models_scaled(factor))
    }

    #[getter]
    fn can_adapt(&self) -> bool {
        ssmt_adapt::can_adapt(&self.0)
    }

    fn coverage(&self, side: usize, lines: Vec<PyBackedStr>) -> ssmt_translate::Coverage {
        self.0.coverage(side, &borrowed(&lines))
    }

    fn guesses(&self) -> Vec<Guess> {
        self.0.guesses()
    }

    /// The entries of the dictionary that the model was trained with, and their weights.
    fn dictionary(&self) -> Vec<(String, String, f32)> {
        self.0.dictionary_entries()
    }

    fn with_moses_features(&self) -> Self {
        Self(self.0.with_moses_features())
    }

    #[getter]
    fn language_model_weight(&self) -> f64 {
        self.0.language_model_weight()
    }

    fn translate(
        &self,
        py: Python,
        job: &Job,
        lines: Vec<PyBackedStr>,
        search: Search,
    ) -> PyResult<Vec<Line>> {
        job.run(py, |progress| {
            self.0.translate(&borrowed(&lines), search.settings(), progress, |_, found| line(found))
        })
    }

    fn repair(
        &self,
        py: Python,
        job: &Job,
        lines: Vec<[PyBackedStr; 3]>,
        search: Search,
    ) -> PyResult<Vec<Line>> {
        let lines: Vec<_> =
            lines.iter().map(|[line, source, target]| (&**line, [&**source, &**target])).collect();
        job.run(py, |progress| {
            Ok(self.0.repair(&lines, search.settings(), progress)?.into_iter().map(line).collect())
        })
    }

    fn complete(
        &self,
        py: Python,
        job: &Job,
        line: &str,
        typed: &str,
        search: Search,
    ) -> PyResult<Vec<Entry>> {
        job.run(py, |progress| self.0.complete(line, typed, search.settings(), progress).map(entries))
    }

    fn learn(&self, py: Python, job: &Job, pairs: Vec<[PyBackedStr; 2]>) -> PyResult<Self> {
        let pairs: Vec<_> = pairs.iter().map(|[source, target]| [&**source, &**target]).collect();
        job.run(py, |progress| self.0.learn(&pairs, progress)).map(Self)
    }

    fn learned_pairs(&self) -> Vec<(&str, &str)> {
        self.0.learned_pairs()
    }

    #[getter]
    fn learned_count(&self) -> usize {
        self.0.learned.corrections().len()
    }

    fn word_probabilities(&self, pairs: Vec<[PyBackedStr; 2]>) -> Vec<(f32, f32)> {
        pairs.iter().map(|[source, target]| self.0.word_probability(source, target)).collect()
    }

    fn correction_of(&self, line: &str) -> Option<&str> {
        self.0.learned.correction_of(line).map(|found| &*found.target)
    }

    /// The lines are numbered from `first`, and `write` gets each one's list, in order.
    fn write_moses_lists(
        &self,
        job: &Job,
        lines: Vec<PyBackedStr>,
        search: Search,
        first: usize,
        write: Bound<PyAny>,
    ) -> PyResult<()> {
        let (py, write, writer) = (write.py(), write.unbind(), ListWriter::new(&self.0.feature_names()));
        let work = |progress: &_, send: &(dyn Fn(_) + Sync)| {
            writer.translate(&self.0, (first, &borrowed(&lines)), search.settings(), progress, send)
        };
        let take = |py: Python, lists: Vec<Vec<u8>>| {
            lists.into_iter().try_for_each(|list| write.call1(py, (list,)).map(drop))
        };
        job.run_sending(py, work, take)
    }

    fn consensus(
        &self,
        py: Python,
        job: &Job,
        lists: Vec<Vec<(PyBackedStr, f64)>>,
    ) -> PyResult<Vec<Vec<f64>>> {
        job.run(py, |_| Ok(lists.par_iter().map(|list| self.0.consensus(list)).collect()))
    }
}
