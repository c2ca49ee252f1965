use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyBytes;
use rayon::prelude::*;
use ssmt_adapt::{ChangedPhrase, InducedWord, Search};
use ssmt_base::{Ragged, WordId};

use crate::convert::{borrowed, from_json, from_name};
use crate::job::Job;
use crate::translator::Translator;

/// Arrays of 64-bit numbers cross as their bytes, which numpy views without a loop.
fn to_bytes<'py, T: bytemuck::Pod>(py: Python<'py>, values: &[T]) -> Bound<'py, PyBytes> {
    PyBytes::new(py, bytemuck::cast_slice(values))
}

fn floats(bytes: &PyBackedBytes) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&value| f64::from_ne_bytes(value)).collect()
}

fn starts<T>(rows: &Ragged<T>) -> Vec<u64> {
    rows.offsets().iter().map(|&start| start as u64).collect()
}

fn word_probabilities<'py>(
    py: Python<'py>,
    job: &Job,
    model: &Translator,
    text: &Ragged<WordId>,
) -> PyResult<Bound<'py, PyBytes>> {
    job.run(py, |_| Ok(ssmt_adapt::word_probabilities(&model.0, text).concat()))
        .map(|scores| to_bytes(py, &scores))
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct PhraseTable(ssmt_phrase::PhraseTable);

#[pymethods]
impl PhraseTable {
    fn mixed_into(&self, py: Python, job: &Job, model: &Translator, blend: &str) -> PyResult<Translator> {
        let blend = from_json(blend)?;
        job.run(py, |progress| ssmt_adapt::mixed(&model.0, &self.0, blend, progress)).map(Translator)
    }

    fn added_to(&self, model: &Translator, name: &str) -> Translator {
        Translator(ssmt_adapt::with_table(&model.0, name, &self.0))
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct InducedLexicon(ssmt_adapt::InducedLexicon);

#[pymethods]
impl InducedLexicon {
    #[getter]
    fn words(&self) -> Vec<InducedWord> {
        self.0.words.clone()
    }

    fn added_to(&self, py: Python, job: &Job, model: &Translator) -> PyResult<Translator> {
        job.run(py, |progress| self.0.added_to(&model.0, progress)).map(Translator)
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct MonolingualText(ssmt_adapt::MonolingualText);

#[pymethods]
impl MonolingualText {
    #[new]
    fn new(py: Python, job: &Job, model: &Translator, lines: [Vec<PyBackedStr>; 2]) -> PyResult<Self> {
        job.run(py, |_| {
            Ok(Self(ssmt_adapt::MonolingualText::new(&model.0, [&borrowed(&lines[0]), &borrowed(&lines[1])])))
        })
    }

    #[getter]
    fn model(&self) -> Translator {
        Translator(self.0.model.clone())
    }

    fn shares_ids_with(&self, model: &Translator, side: usize) -> bool {
        self.0.shares_ids_with(&model.0, side)
    }

    fn word_starts<'py>(&self, py: Python<'py>, side: usize) -> Bound<'py, PyBytes> {
        to_bytes(py, &starts(&self.0.sentences[side]))
    }

    fn packed_inputs(&self, py: Python, job: &Job, side: usize, rows: Vec<usize>) -> PyResult<Vec<u8>> {
        job.run(py, |_| Ok(ssmt_adapt::pack(&self.0.inputs(side, &rows))))
    }

    fn out_of_vocabulary_rate(&self, py: Python, job: &Job, rows: Vec<usize>) -> PyResult<f64> {
        job.run(py, |_| Ok(self.0.out_of_vocabulary_rate(&rows)))
    }

    fn induce(&self, py: Python, job: &Job, clues: Vec<PyBackedStr>, seed: u64) -> PyResult<InducedLexicon> {
        let clues = clues.iter().map(|clue| from_name(clue)).collect::<PyResult<Vec<_>>>()?;
        job.run(py, |progress| ssmt_adapt::InducedLexicon::new(&self.0, &clues, seed, progress))
            .map(InducedLexicon)
    }

    fn with_language_model(
        &self,
        py: Python,
        job: &Job,
        model: &Translator,
        name: &str,
        rows: (usize, Vec<usize>),
        order: usize,
    ) -> PyResult<Translator> {
        let text = self.0.rows(rows.0, &rows.1);
        job.run(py, |progress| ssmt_adapt::with_language_model(&model.0, name, &text, order, progress))
            .map(Translator)
    }

    fn word_probabilities<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        model: &Translator,
        rows: Vec<usize>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        word_probabilities(py, job, model, &self.0.rows(1, &rows))
    }

    fn reversed(&self, py: Python, job: &Job, model: &Translator, rows: Vec<usize>) -> PyResult<Translator> {
        job.run(py, |progress| ssmt_adapt::reversed(&model.0, &self.0.rows(1, &rows), progress))
            .map(Translator)
    }

    fn changed_phrases(
        &self,
        py: Python,
        job: &Job,
        model: &Translator,
        count: usize,
    ) -> PyResult<Vec<ChangedPhrase>> {
        job.run(py, |_| Ok(ssmt_adapt::changed_phrases(&self.0, &model.0, count)))
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct NbestLists {
    candidates: ssmt_adapt::NbestLists,
    text: Py<MonolingualText>,
    model: Py<Translator>,
}

#[pymethods]
impl NbestLists {
    #[new]
    fn new(
        py: Python,
        job: &Job,
        text: Py<MonolingualText>,
        model: Py<Translator>,
        rows: (usize, Vec<usize>),
        search: Search,
    ) -> PyResult<Self> {
        let label =
            |progress: &_| ssmt_adapt::NbestLists::new(&text.get().0, &model.get().0, rows, search, progress);
        Ok(Self { candidates: job.run(py, label)?, text, model })
    }

    #[staticmethod]
    fn joined(
        py: Python,
        job: &Job,
        text: Py<MonolingualText>,
        model: Py<Translator>,
        rows: (usize, Vec<usize>),
        parts: Vec<PyBackedBytes>,
    ) -> PyResult<Self> {
        let join =
            |progress: &_| ssmt_adapt::NbestLists::joined(rows, parts.iter().map(|part| &**part), progress);
        Ok(Self { candidates: job.run(py, join)?, text, model })
    }

    /// Where each sentence's candidates start, where each candidate's words start, its score and its key.
    fn arrays<'py>(&self, py: Python<'py>) -> [Bound<'py, PyBytes>; 4] {
        let ssmt_adapt::NbestLists { scores, words, .. } = &self.candidates;
        let [sentences, words, keys] = [starts(scores), starts(words), self.candidates.keys()];
        [to_bytes(py, &sentences), to_bytes(py, &words), to_bytes(py, scores.items()), to_bytes(py, &keys)]
    }

    fn texts(&self, py: Python, job: &Job, candidates: Vec<usize>) -> PyResult<Vec<String>> {
        let text = |&at: &usize| self.candidates.text(&self.text.get().0, &self.model.get().0, at);
        job.run(py, |progress| candidates.par_iter().map(|at| progress.check().map(|()| text(at))).collect())
    }

    fn consensus<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        probabilities: PyBackedBytes,
    ) -> PyResult<Bound<'py, PyBytes>> {
        job.run(py, |progress| self.candidates.consensus(&floats(&probabilities), progress))
            .map(|scores| to_bytes(py, &scores))
    }

    fn word_probabilities<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        model: &Translator,
    ) -> PyResult<Bound<'py, PyBytes>> {
        word_probabilities(py, job, model, &self.candidates.words)
    }

    fn bleu(&self, py: Python, job: &Job, text: &MonolingualText, rows: Vec<usize>) -> PyResult<f64> {
        job.run(py, |_| Ok(self.candidates.bleu(&text.0.rows(0, &rows))))
    }

    fn phrases(&self, py: Python, job: &Job, weights: PyBackedBytes) -> PyResult<PhraseTable> {
        let (text, model) = (&self.text.get().0, &self.model.get().0);
        job.run(py, |progress| self.candidates.phrases(text, &floats(&weights), model, progress))
            .map(PhraseTable)
    }
}

#[pyfunction]
pub fn decode_packed(
    py: Python,
    job: &Job,
    model: &Translator,
    inputs: &[u8],
    search: Search,
) -> PyResult<Vec<u8>> {
    job.run(py, |progress| ssmt_adapt::decode_packed(&model.0, inputs, search, progress))
}
