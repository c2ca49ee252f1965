//! Splitting, aligning and mining the sentences of documents.

use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use ssmt_base::{Progress, Result};
use ssmt_documents::{
    Bead, Boundaries, Documents, Meaning, Prior, Vectors, entries_of_aligner, entries_of_dictionary,
};

use crate::aligner::Aligner;
use crate::convert::{InputError, Pairs, borrowed, floats};
use crate::job::Job;

/// The first and past the last source sentence, the same of the target, and the probability.
type Row = (usize, usize, usize, usize, f32);

fn rows(beads: Vec<(Bead, f32)>) -> Vec<Row> {
    let row = |(Bead([source, target]), probability)| {
        (source.start, source.end, target.start, target.end, probability)
    };
    beads.into_iter().map(row).collect()
}

/// Each document's sentences, and whether each ends a paragraph.
#[pyfunction]
pub fn split_sentences(
    py: Python,
    job: &Job,
    documents: Vec<Vec<PyBackedStr>>,
) -> PyResult<Vec<(Vec<String>, Vec<bool>)>> {
    job.run(py, |_| {
        let split =
            ssmt_documents::sentences(&documents.iter().map(|lines| borrowed(lines)).collect::<Vec<_>>());
        let columns = |sentences: Vec<ssmt_documents::Sentence>| {
            sentences.into_iter().map(|sentence| (sentence.text, sentence.ends_paragraph)).unzip()
        };
        Ok(split.into_iter().map(columns).collect())
    })
}

/// The sentences of all documents on each side, with what is known of them.
#[pyclass(frozen, module = "ssmt._core")]
pub struct SentenceSearch {
    sentences: [Vec<PyBackedStr>; 2],
    aligner: Option<Py<Aligner>>,
    dictionary: Option<Pairs>,
    /// By side, an encoder's vector of each sentence, as the bytes of 32-bit floats.
    vectors: Option<[PyBackedBytes; 2]>,
}

impl SentenceSearch {
    fn run<T>(
        &self,
        sizes: &[[usize; 2]],
        progress: &Progress,
        work: impl FnOnce(Meaning, [&[&str]; 2]) -> Result<T>,
    ) -> Result<T> {
        let sentences = self.sentences.each_ref().map(|side| borrowed(side));
        let sentences = [&sentences[0][..], &sentences[1]];
        let documents = Documents::new(sentences, sizes);
        let mut lists = Vec::new();
        if let Some(aligner) = &self.aligner {
            lists.push(entries_of_aligner(&aligner.get().base, progress)?);
        }
        lists.extend(
            self.dictionary
                .iter()
                .map(|pairs| pairs.with(|terms, weights| entries_of_dictionary(terms, &weights))),
        );
        let vectors =
            self.vectors.as_ref().and_then(|sides| Vectors::new(&documents, sides.each_ref().map(floats)));
        work(Meaning::new(&documents, Prior::new(&documents, &lists), vectors, progress)?, sentences)
    }
}

#[pymethods]
impl SentenceSearch {
    #[new]
    fn new(
        sentences: [Vec<PyBackedStr>; 2],
        aligner: Option<Py<Aligner>>,
        dictionary: Option<Pairs>,
        vectors: Option<[PyBackedBytes; 2]>,
    ) -> Self {
        Self { sentences, aligner, dictionary, vectors }
    }

    /// `sizes` has the numbers of sentences of each pair of documents.
    fn align(
        &self,
        py: Python,
        job: &Job,
        sizes: Vec<[usize; 2]>,
        ends_paragraph: [Vec<bool>; 2],
    ) -> PyResult<Vec<Option<Vec<Row>>>> {
        for (side, sentences) in self.sentences.iter().enumerate() {
            if [sizes.iter().map(|size| size[side]).sum(), ends_paragraph[side].len()] != [sentences.len(); 2]
            {
                return Err(InputError::new_err("the sizes of the documents must add up to their sentences"));
            }
        }
        job.run(py, |progress| {
            self.run(&sizes, progress, |meaning, sentences| {
                let boundaries = Boundaries::new(sentences, [&ends_paragraph[0], &ends_paragraph[1]]);
                let alignments = ssmt_documents::align(meaning, boundaries, progress)?;
                Ok(alignments.into_iter().map(|beads| beads.map(rows)).collect())
            })
        })
    }

    fn mine(&self, py: Python, job: &Job) -> PyResult<Vec<Row>> {
        let sizes = [self.sentences.each_ref().map(Vec::len)];
        job.run(py, |progress| {
            self.run(&sizes, progress, |meaning, _| ssmt_documents::mine(meaning, progress).map(rows))
        })
    }
}
