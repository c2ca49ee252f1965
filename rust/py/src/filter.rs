use std::collections::HashSet;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use rayon::prelude::*;
use ssmt_filter::{Languages, Numbers, Sentence};

use crate::aligner::AlignedBatch;
use crate::convert::Pairs;
use crate::job::Job;

fn map_pairs<T: Send>(pairs: &Pairs, work: impl Fn(usize, &[Sentence; 2]) -> T + Sync) -> Vec<T> {
    pairs.with(|[sources, targets], _| {
        let lines = sources.par_iter().zip(targets).enumerate();
        lines.map(|(index, (source, target))| work(index, &Sentence::pair([source, target]))).collect()
    })
}

/// Each pair's fault, if it has one that is not `allowed`, and the key that it shares with its duplicates.
#[pyfunction]
pub fn check_rules(
    py: Python,
    job: &Job,
    pairs: Pairs,
    allowed: Vec<String>,
) -> PyResult<(Vec<Option<&'static str>>, Vec<u64>)> {
    let check = |_, pair: &[Sentence; 2]| {
        let (fault, key) = ssmt_filter::check(pair, &allowed);
        (fault.map(<&str>::from), key)
    };
    job.run(py, |_| Ok(map_pairs(&pairs, check).into_iter().unzip()))
}

/// A set of keys, which takes far less memory than Python's.
#[pyclass(module = "ssmt._core")]
pub struct SeenPairs(HashSet<u64>);

#[pymethods]
impl SeenPairs {
    #[new]
    fn new() -> Self {
        Self(HashSet::new())
    }

    /// Gives the fault `duplicate` to each pair that has no other, and whose key an earlier such pair had.
    fn mark_duplicates<'py>(
        &mut self,
        py: Python<'py>,
        faults: Vec<Option<Bound<'py, PyString>>>,
        keys: Vec<u64>,
    ) -> Vec<Option<Bound<'py, PyString>>> {
        let mut duplicate = |key| (!self.0.insert(key)).then(|| pyo3::intern!(py, "duplicate").clone());
        faults.into_iter().zip(keys).map(|(fault, key)| fault.or_else(|| duplicate(key))).collect()
    }
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct PairChecks(Languages, Numbers);

#[pymethods]
impl PairChecks {
    #[new]
    fn new(py: Python, job: &Job, sample: Pairs) -> PyResult<Self> {
        job.run(py, |progress| {
            sample.with(|[sources, targets], _| {
                let lines = sources.par_iter().zip(targets);
                let pairs: Vec<_> = lines.map(|(source, target)| Sentence::pair([source, target])).collect();
                let (languages, numbers) =
                    rayon::join(|| Languages::learn(&pairs, progress), || Numbers::learn(&pairs));
                Ok(Self(languages?, numbers))
            })
        })
    }

    /// For each pair, the log odds of a wrong language and of swapped sides, and whether a number changed.
    fn check(&self, py: Python, job: &Job, pairs: Pairs) -> PyResult<Vec<(f32, f32, bool)>> {
        let check = |_, pair: &[Sentence; 2]| {
            let odds = self.0.odds(pair);
            (odds.wrong, odds.swapped, self.1.is_changed(pair))
        };
        job.run(py, |_| Ok(map_pairs(&pairs, check)))
    }

    /// The measures of each side of each pair, as the bytes of 32-bit floats.
    fn measures<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        pairs: Pairs,
        aligned: &AlignedBatch,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let measures =
            |index, pair: &[Sentence; 2]| ssmt_filter::measures(pair, &aligned.batch, index, &self.1);
        let rows = job.run(py, |_| Ok(map_pairs(&pairs, measures).concat()))?;
        Ok(PyBytes::new(py, bytemuck::cast_slice(&rows)))
    }
}
