//! Sets the cap, and watches that the process stays within it.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::release_files;
use crate::{Error, Result};

const MEGABYTE: usize = 1_000_000;
/// The cap includes this much for the interpreter. Whatever else the program already holds comes on top of it.
const INTERPRETER_BYTES: usize = 60 * MEGABYTE;
/// Threads can map some tens of megabytes in this time.
const WATCH_INTERVAL: Duration = Duration::from_millis(2);
/// Files' pages are released when the process reaches this share of the cap. The rest is for what comes meanwhile.
const RELEASE_SHARE: f64 = 0.8;
/// They are not worth releasing while they take a smaller share than this.
const LEAST_FILE_SHARE: f64 = 0.05;
/// The cap has failed once what cannot be released takes this share of it.
const FAILURE_SHARE: f64 = 0.9;

/// Zero stands for no cap. It is apart from [`State`] because the allocator reads it often.
static BYTES: AtomicUsize = AtomicUsize::new(0);

struct State {
    holders: usize,
    /// How many caps have ended. A watcher stops when this changes.
    ended: usize,
    failure: Option<String>,
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State { holders: 0, ended: 0, failure: None });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

thread_local! {
    static HELD_BY_THREAD: Cell<usize> = const { Cell::new(0) };
}

/// Caps the whole process until it is dropped. If several overlap, the first one's size holds until the last one ends.
pub struct Cap(PhantomData<*const ()>);

impl Cap {
    pub fn new(megabytes: usize) -> Result<Self> {
        let mut state = state();
        if state.holders == 0 {
            let (bytes, ended) = (megabytes.saturating_mul(MEGABYTE), state.ended);
            if let Some(before) = Resident::now() {
                std::thread::Builder::new().spawn(move || watch(bytes, &before, ended))?;
            }
            state.failure = None;
            BYTES.store(bytes, Relaxed);
        }
        state.holders += 1;
        HELD_BY_THREAD.set(HELD_BY_THREAD.get() + 1);
        Ok(Self(PhantomData))
    }

    /// The size of the cap, if there is one.
    #[inline]
    pub fn bytes() -> Option<usize> {
        Some(BYTES.load(Relaxed)).filter(|&bytes| bytes > 0)
    }

    /// Fails if this thread holds a cap that could not be kept. The work of other threads is not stopped.
    pub fn check() -> Result<()> {
        let failure = (HELD_BY_THREAD.get() > 0).then(|| state().failure.clone()).flatten();
        failure.map_or(Ok(()), |message| Err(Error::Input(message)))
    }

    pub(super) fn fail(error: &Error) {
        state().failure.get_or_insert_with(|| error.to_string());
    }
}

impl Drop for Cap {
    fn drop(&mut self) {
        HELD_BY_THREAD.set(HELD_BY_THREAD.get() - 1);
        let mut state = state();
        state.holders -= 1;
        if state.holders == 0 {
            state.ended += 1;
            BYTES.store(0, Relaxed);
        }
    }
}

/// The bytes that the process has in memory.
struct Resident {
    all: usize,
    /// The part that belongs to no file.
    anonymous: usize,
}

impl Resident {
    /// Only Linux tells.
    fn now() -> Option<Self> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let bytes = |name: &str| {
            let kilobytes = status.split_once(name)?.1.split_whitespace().next()?;
            Some(kilobytes.parse::<usize>().ok()? * 1024)
        };
        Some(Self { all: bytes("VmRSS:")?, anonymous: bytes("RssAnon:")? })
    }
}

/// The system drops files' pages by itself only when the machine or the container runs out of memory.
fn watch(cap: usize, before: &Resident, ended: usize) {
    let share = |bytes: usize, before: usize| {
        bytes.saturating_sub(before.saturating_sub(INTERPRETER_BYTES)) as f64 / cap as f64
    };
    while state().ended == ended {
        if let Some(now) = Resident::now() {
            let (all, anonymous) = (share(now.all, before.all), share(now.anonymous, before.anonymous));
            if anonymous > FAILURE_SHARE {
                Cap::fail(&Error::Input(format!(
                    "training has outgrown the budget of {} MB with what it cannot keep on disk; raise --memory",
                    cap / MEGABYTE
                )));
            } else if all > RELEASE_SHARE && all - anonymous > LEAST_FILE_SHARE {
                release_files();
            }
        }
        std::thread::sleep(WATCH_INTERVAL);
    }
}
