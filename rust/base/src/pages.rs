//! Checksums of a large section's pages, each verified when it is first read.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::Array;

/// Pages are small because a sentence reads thousands of scattered places, and each verifies a whole page.
const PAGE_BYTES: usize = 1 << 12;
const FLAGS: usize = u64::BITS as usize;

pub fn page_checksums(bytes: &[u8]) -> Vec<u64> {
    bytes.par_chunks(PAGE_BYTES).map(xxh3_64).collect()
}

pub struct Pages {
    section: String,
    checksums: Array<u64>,
    /// A bit for each page.
    verified: Vec<AtomicU64>,
    /// Receives the name of the first section in which a page fails its checksum.
    damage: Arc<OnceLock<String>>,
}

impl Pages {
    pub fn new(section: &str, bytes: usize, checksums: Array<u64>, damage: Arc<OnceLock<String>>) -> Self {
        let verified = (0..=bytes / PAGE_BYTES / FLAGS).map(|_| AtomicU64::new(0)).collect();
        Self { section: section.into(), checksums, verified, damage }
    }

    /// Whether a range within `bytes`, the whole section, is as it was written.
    #[inline(always)]
    pub fn are_intact(&self, bytes: &[u8], range: Range<usize>) -> bool {
        let first = range.start / PAGE_BYTES;
        (range.end <= (first + 1) * PAGE_BYTES && self.is_verified(first)) || self.verify(bytes, range)
    }

    #[inline(always)]
    fn is_verified(&self, page: usize) -> bool {
        self.verified.get(page / FLAGS).is_some_and(|flags| flags.load(Relaxed) >> (page % FLAGS) & 1 != 0)
    }

    #[cold]
    fn verify(&self, bytes: &[u8], range: Range<usize>) -> bool {
        for page in range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES) {
            if self.is_verified(page) {
                continue;
            }
            if bytes.chunks(PAGE_BYTES).nth(page).map(xxh3_64).as_ref() != self.checksums.get(page) {
                self.damage.get_or_init(|| self.section.clone());
                return false;
            }
            self.verified[page / FLAGS].fetch_or(1 << (page % FLAGS), Relaxed);
        }
        true
    }
}
