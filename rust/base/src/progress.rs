//! Progress and cancellation, shared between long work and whoever watches it. The work reports at least
//! every few tenths of a second, and learns at the same time whether it should stop.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

#[derive(Default)]
pub struct Progress {
    stage: Mutex<(&'static str, u64)>,
    done: AtomicU64,
    cancelled: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub name: &'static str,
    pub done: u64,
    pub total: u64,
}

impl Progress {
    pub fn begin(&self, name: &'static str, total: usize) {
        if let Ok(mut stage) = self.stage.lock() {
            *stage = (name, total as u64);
            self.done.store(0, Relaxed);
        }
    }

    pub fn advance(&self, steps: usize) -> Result<()> {
        self.done.fetch_add(steps as u64, Relaxed);
        self.check()
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn stage(&self) -> Stage {
        let (name, total) = self.stage.lock().map_or(("", 0), |stage| *stage);
        Stage { name, done: self.done.load(Relaxed), total }
    }
}
