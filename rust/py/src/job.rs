//! Long calls into the core run here: on our own thread pool, while the caller's thread watches for Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use ssmt_base::memory::Cap;
use ssmt_base::{Progress, Result};

use crate::convert::to_python;

const POLL: Duration = Duration::from_millis(50);
/// How far work may get ahead of whoever takes its items.
const WAITING_ITEMS: usize = 16;

enum Message<Item, T> {
    Item(Item),
    Done(Result<T>),
}

/// The pool last used, and the process that made it: a forked child has none of its threads.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

fn pool(threads: usize) -> PyResult<Arc<ThreadPool>> {
    let mut last = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(inherited) = last.take_if(|(process, _)| *process != std::process::id()) {
        std::mem::forget(inherited);
    }
    if let Some((_, pool)) = last.as_ref().filter(|(_, pool)| pool.current_num_threads() == threads) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = Arc::new(pool.map_err(|error| PyOSError::new_err(error.to_string()))?);
    *last = Some((std::process::id(), pool.clone()));
    Ok(pool)
}

#[pyclass(frozen, module = "ssmt._core")]
pub struct Job {
    #[pyo3(get)]
    threads: usize,
    report: Option<Py<PyAny>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(threads: Option<usize>, report: Option<Py<PyAny>>) -> Self {
        static CORES: std::sync::LazyLock<usize> =
            std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { threads: threads.unwrap_or(*CORES).max(1), report }
    }
}

impl Job {
    pub fn run<T: Send>(&self, py: Python, work: impl FnOnce(&Progress) -> Result<T> + Send) -> PyResult<T> {
        self.run_sending(py, |progress, _| work(progress), |_, ()| Ok(()))
    }

    /// The items that `work` sends are given to `take` on the caller's thread, where Ctrl-C can interrupt it.
    pub fn run_sending<Item: Send, T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Progress, &(dyn Fn(Item) + Sync)) -> Result<T> + Send,
        mut take: impl FnMut(Python, Item) -> PyResult<()> + Send,
    ) -> PyResult<T> {
        let (pool, progress) = (pool(self.threads)?, &Progress::default());
        py.detach(|| {
            pool.in_place_scope(|scope| {
                let (sender, receiver) = sync_channel(WAITING_ITEMS);
                scope.spawn(move |_| {
                    let result = work(progress, &|item| drop(sender.send(Message::Item(item))));
                    drop(sender.send(Message::Done(result)));
                });
                let mut next_watch = Instant::now() + POLL;
                loop {
                    let step =
                        match receiver.recv_timeout(next_watch.saturating_duration_since(Instant::now())) {
                            Ok(Message::Done(result)) => return Cap::check().and(result).map_err(to_python),
                            Ok(Message::Item(item)) => {
                                Python::attach(|py| py.check_signals().and_then(|()| take(py, item)))
                            }
                            // The work panicked, which the scope passes on.
                            Err(RecvTimeoutError::Disconnected) => {
                                return Err(PyOSError::new_err("the work stopped"));
                            }
                            Err(RecvTimeoutError::Timeout) => {
                                next_watch = Instant::now() + POLL;
                                Python::attach(|py| self.watch(py, progress))
                            }
                        };
                    step.inspect_err(|_| progress.cancel())?;
                }
            })
        })
    }

    fn watch(&self, py: Python, progress: &Progress) -> PyResult<()> {
        py.check_signals()?;
        Cap::check().map_err(to_python)?;
        let stage = progress.stage();
        if let Some(report) = self.report.as_ref().filter(|_| stage.total > 0) {
            report.call1(py, (stage.name, stage.done, stage.total))?;
        }
        Ok(())
    }
}
