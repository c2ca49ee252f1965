//! Training, storing and applying an aligner.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ssmt_align::{Batch, Dictionary, Guided, Linking, Settings, Training, encode};
use ssmt_base::{Corpus, Link, Ragged, check_links};
use ssmt_itg::{BlockItg, Text};
use ssmt_text::Tokenizer;

use crate::convert::{self, Extras, Pairs, from_json, from_name, to_json};
use crate::job::Job;
use crate::links::Links;
use crate::model_file::{ModelFile, write_model};

/// What an aligner is trained on, as word ids.
#[pyclass(module = "ssmt._core")]
pub struct AlignerData {
    settings: Settings,
    corpus: Corpus,
    dictionary: Dictionary,
    /// By chunk, the pairs that hold such spaces. Only the text shows them.
    unusual_spaces: Vec<Vec<usize>>,
}

/// Raw text is left out, since no other tool would split it alike anyway.
fn unusual_spaces(tokenizer: Tokenizer, lines: [&[&str]; 2]) -> Vec<usize> {
    if tokenizer == Tokenizer::Whitespace { ssmt_align::with_unusual_spaces(lines) } else { Vec::new() }
}

#[pymethods]
impl AlignerData {
    #[new]
    fn new(method: &str, tokenizer: &str, max_length: usize, corpus_bytes: usize) -> PyResult<Self> {
        let settings = Settings {
            method: from_name(method)?,
            tokenizer: convert::tokenizer(tokenizer)?,
            max_length,
            chosen: None,
        };
        let corpus = Corpus::new(corpus_bytes);
        Ok(Self { settings, corpus, dictionary: Dictionary::default(), unusual_spaces: Vec::new() })
    }

    fn add_pairs(&mut self, py: Python, job: &Job, pairs: Pairs) -> PyResult<()> {
        job.run(py, |_| {
            let words = [&mut self.corpus.source_words, &mut self.corpus.target_words];
            let chunk = pairs.with(|lines, weights| {
                self.unusual_spaces.push(unusual_spaces(self.settings.tokenizer, lines));
                encode(self.settings.tokenizer, words, lines, weights)
            });
            self.corpus.push(chunk)
        })
    }

    fn add_dictionary(&mut self, py: Python, job: &Job, pairs: Pairs) -> PyResult<()> {
        job.run(py, |_| {
            let Dictionary { words, entries } = &mut self.dictionary;
            let tokenizer = self.settings.tokenizer;
            entries.append(pairs.with(|lines, weights| encode(tokenizer, words.each_mut(), lines, weights)));
            Ok(())
        })
    }

    fn train(
        &self,
        py: Python,
        job: &Job,
        forced: &Links,
        start: Option<&Aligner>,
        model_bytes: Option<usize>,
    ) -> PyResult<Aligner> {
        let training = Training {
            corpus: &self.corpus,
            settings: self.settings,
            dictionary: &self.dictionary,
            forced: &forced.0,
            start: start.map(|start| &*start.base),
            model_bytes: model_bytes.unwrap_or(usize::MAX),
        };
        job.run(py, |progress| training.run(progress)).map(Aligner::from)
    }

    /// Aligns these pairs with a model of EM. `take` gets each chunk's lines of `i-j`, its number of pairs, and those
    /// with an empty side, with too long a one and with unusual spaces.
    fn pharaoh(
        &self,
        py: Python,
        job: &Job,
        aligner: &Aligner,
        linking: &str,
        take: Py<PyAny>,
    ) -> PyResult<()> {
        let (linking, corpus) = (from_json(linking)?, &self.corpus);
        job.run_sending(
            py,
            |progress, send| {
                let linker = aligner.base.linker([&corpus.source_words, &corpus.target_words]);
                corpus.chunks().zip(&self.unusual_spaces).try_for_each(|(chunk, spaced)| {
                    let chunk = chunk?.into_owned();
                    let alignments = linker.link(&chunk, &Ragged::default(), linking, progress)?;
                    let batch = Batch { words: Default::default(), chunk, alignments };
                    let (empty, long) = batch.skipped();
                    send((batch.pharaoh(0).into_bytes(), batch.chunk.len(), [empty, long, spaced.clone()]));
                    Ok(())
                })
            },
            |py, found| take.call1(py, found).map(drop),
        )
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct Aligner {
    pub base: Arc<ssmt_align::Aligner>,
    pub itg: Option<BlockItg>,
}

impl From<ssmt_align::Aligner> for Aligner {
    fn from(base: ssmt_align::Aligner) -> Self {
        Self { base: base.into(), itg: None }
    }
}

/// The two kinds of model choose their links in different ways.
enum Rule<'a> {
    Em(Linking),
    Itg(&'a BlockItg, ssmt_itg::Decoding),
}

#[pymethods]
impl Aligner {
    #[staticmethod]
    fn read(py: Python, job: &Job, file: &ModelFile) -> PyResult<Self> {
        job.run(py, |_| {
            let base = ssmt_align::Aligner::read(&file.0)?;
            Ok(Self { itg: BlockItg::read(&file.0, &base)?, base: base.into() })
        })
    }

    fn write(&self, job: &Job, write: &Bound<PyAny>) -> PyResult<()> {
        write_model(job, write, || {
            let mut writer = self.base.writer();
            self.itg.iter().for_each(|itg| itg.write(&mut writer));
            writer
        })
    }

    #[getter]
    fn settings(&self) -> String {
        to_json(&self.base.settings)
    }

    #[getter]
    fn tokenizer(&self) -> String {
        self.base.settings.tokenizer.to_string()
    }

    #[getter]
    fn pairs(&self) -> usize {
        self.base.pairs
    }

    #[getter]
    fn vocabulary_sizes(&self) -> (usize, usize) {
        self.base.vocabulary_sizes().into()
    }

    #[getter]
    fn guide(&self) -> Option<String> {
        self.base.guide().map(to_json)
    }

    /// The same aligner with this guide or none, and with no block ITG.
    fn with_guide(&self, guide: Option<&str>) -> PyResult<Self> {
        self.base.with_guide(guide.map(from_json).transpose()?).map(Self::from).map_err(convert::to_python)
    }

    #[getter]
    fn itg_notes(&self) -> Option<&str> {
        self.itg.as_ref().map(|itg| itg.parameters.notes.as_str())
    }

    #[getter]
    fn itg_weights(&self) -> Vec<(String, f64)> {
        let named =
            |itg: &BlockItg| itg.feature_names(&self.base).into_iter().zip(itg.parameters.weights.clone());
        self.itg.iter().flat_map(named).collect()
    }

    /// `forced` comes with the number of pairs before these.
    fn align(
        &self,
        py: Python,
        job: &Job,
        text: (Pairs, Extras),
        tokenizer: &str,
        linking: &str,
        forced: Option<(PyRef<Links>, usize)>,
    ) -> PyResult<AlignedBatch> {
        let ((pairs, extras), none) = (text, Ragged::default());
        let (forced, first) = forced.as_ref().map_or((&none, 0), |(links, first)| (&links.0, *first));
        let tokenizer = convert::tokenizer(tokenizer)?;
        let rule = match &self.itg {
            Some(itg) => Rule::Itg(itg, from_json(linking)?),
            None => Rule::Em(from_json(linking)?),
        };
        job.run(py, |progress| {
            pairs.with(|lines, _| {
                let mut batch = Batch::encode(tokenizer, lines);
                let Batch { words, chunk, .. } = &batch;
                check_links::bounds(chunk, forced.iter(), first)?;
                let text = Text { words, chunk, extras: &extras.0 };
                batch.alignments = match rule {
                    Rule::Itg(itg, decoding) => itg.link(&self.base, text, forced, decoding, progress),
                    Rule::Em(rule) => match Guided::new(&self.base, words) {
                        Some(guided) => guided.link(chunk, &extras.0.pairs, forced, rule, progress),
                        None => self.base.linker(words.each_ref()).link(chunk, forced, rule, progress),
                    },
                }?;
                Ok(AlignedBatch { batch, unusual_spaces: unusual_spaces(tokenizer, lines) })
            })
        })
    }
}

/// Links, their probabilities and the score.
type Row<'py> = (Vec<Bound<'py, PyTuple>>, Vec<f32>, Option<f32>);

/// Links within this many words of the start share their tuples, which covers nearly every sentence.
const SHARED_POSITIONS: usize = 64;

#[pyclass(frozen, module = "ssmt._core")]
pub struct AlignedBatch {
    pub batch: ssmt_align::Batch,
    #[pyo3(get)]
    unusual_spaces: Vec<usize>,
}

#[pymethods]
impl AlignedBatch {
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Row<'py>>> {
        // Equal links share a tuple: making one for each link, and collecting it, would take most of the time.
        let mut tuples = vec![None; SHARED_POSITIONS * SHARED_POSITIONS];
        let mut tuple = |[i, j]: Link| {
            if i.max(j) as usize >= SHARED_POSITIONS {
                return (i, j).into_pyobject(py);
            }
            match &mut tuples[i as usize * SHARED_POSITIONS + j as usize] {
                Some(known) => Ok(Bound::clone(known)),
                empty => Ok(empty.insert((i, j).into_pyobject(py)?).clone()),
            }
        };
        let row = |alignment: &ssmt_align::Alignment| {
            let links = alignment.links.iter().map(|&(link, _)| tuple(link)).collect::<PyResult<_>>()?;
            Ok((links, alignment.links.iter().map(|&(_, posterior)| posterior).collect(), alignment.score))
        };
        self.batch.alignments.iter().map(row).collect()
    }

    fn scores(&self) -> Vec<Option<f32>> {
        self.batch.alignments.iter().map(|alignment| alignment.score).collect()
    }

    /// The pairs with an empty side, and those with too long a one.
    fn skipped(&self) -> (Vec<usize>, Vec<usize>) {
        self.batch.skipped()
    }

    fn pharaoh(&self, py: Python, job: &Job, by_target: bool) -> PyResult<String> {
        job.run(py, |_| Ok(self.batch.pharaoh(by_target.into())))
    }
}
