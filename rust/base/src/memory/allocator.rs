//! The allocator that moves large arrays to temporary files.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use memmap2::{MmapMut, MmapOptions};

use super::Cap;
use crate::Error;

/// Smaller blocks are left to the system's allocator.
const LARGE_BYTES: usize = 1 << 20;
/// Every mapping starts at a multiple of this.
const PAGE_BYTES: usize = 4096;
/// Large blocks in memory may take one part in this many of the cap. The rest is for small blocks and files' pages.
const CAP_PARTS: usize = 3;
/// A block may take one part in this many of the room that is left, so the largest ones go to files first.
const ROOM_PARTS: usize = 4;
/// A file of this size stays open, so that it can grow without being copied. There are too many of the smaller ones.
const GROWABLE_BYTES: usize = 64 << 20;

enum Place {
    Memory,
    File(Option<File>),
}

/// A block in memory is mapped too, so that the system gets it back as soon as it is freed.
struct Block {
    map: MmapMut,
    place: Place,
}

impl Block {
    /// Reserves the room on disk first. Otherwise a full disk would kill the process at some later write.
    fn in_file(file: File, bytes: usize) -> io::Result<Self> {
        fs4::FileExt::allocate(&file, bytes as u64)?;
        // SAFETY: the file has no name, so nothing else can change it.
        let map = unsafe { MmapOptions::new().len(bytes).map_mut(&file)? };
        Ok(Self { map, place: Place::File((bytes >= GROWABLE_BYTES).then_some(file)) })
    }

    fn is_in_memory(&self) -> bool {
        matches!(self.place, Place::Memory)
    }
}

/// The blocks by their addresses. The map's own nodes are small, so it never calls back into this lock.
fn blocks() -> MutexGuard<'static, BTreeMap<usize, Block>> {
    static BLOCKS: Mutex<BTreeMap<usize, Block>> = Mutex::new(BTreeMap::new());
    BLOCKS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn register(mut block: Block) -> *mut u8 {
    let start = block.map.as_mut_ptr();
    blocks().insert(start.addr(), block);
    start
}

/// Saves the lock for nearly all of the system's blocks.
#[inline]
fn may_be_mapped(start: *mut u8, layout: Layout) -> bool {
    layout.size() >= LARGE_BYTES && start.addr().is_multiple_of(PAGE_BYTES)
}

/// The cap, if it applies to such a block.
#[inline]
fn cap_on(layout: Layout) -> Option<usize> {
    (layout.size() >= LARGE_BYTES && layout.align() <= PAGE_BYTES).then(Cap::bytes).flatten()
}

/// A block of zeros. An allocator cannot return an error, so if the disk is full, this fails the cap and leaves the
/// block to the system. The work stops at its next check.
fn mapped(bytes: usize, cap: usize) -> Option<*mut u8> {
    let used: usize =
        blocks().values().filter(|block| block.is_in_memory()).map(|block| block.map.len()).sum();
    if bytes <= (cap / CAP_PARTS).saturating_sub(used) / ROOM_PARTS {
        return Some(register(Block { map: MmapMut::map_anon(bytes).ok()?, place: Place::Memory }));
    }
    let block = tempfile::tempfile().and_then(|file| Block::in_file(file, bytes));
    block.map(register).map_err(|error| Cap::fail(&Error::no_scratch("the training data", &error))).ok()
}

/// Extends the block's file and maps it anew, if it is open and the disk has room.
fn grown_in_file(start: *mut u8, bytes: usize) -> Option<*mut u8> {
    let file = match blocks().get_mut(&start.addr())? {
        Block { map, place: Place::File(file) } if map.len() < bytes => file.take()?,
        _ => return None,
    };
    let grown = register(Block::in_file(file, bytes).ok()?);
    blocks().remove(&start.addr());
    Some(grown)
}

/// Whether there is a cap, and some array has not fitted in memory.
pub fn is_short() -> bool {
    Cap::bytes().is_some() && !blocks().values().all(Block::is_in_memory)
}

/// Hands the pages of all temporary files back to the system. They come back as they were when they are next used.
pub fn release_files() {
    #[cfg(unix)]
    for block in blocks().values().filter(|block| !block.is_in_memory()) {
        // SAFETY: the mapping is shared, so its contents belong to the file and do not change.
        drop(unsafe { block.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) });
    }
}

/// A program must make this its global allocator for a [`Cap`] to work. Without a cap it is the system's allocator.
pub struct Allocator;

// SAFETY: a mapping has the size and the alignment that were asked for, and lives until its address is freed. All
// other blocks come from the system's allocator and go back to it.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let mapped = cap_on(layout).and_then(|cap| mapped(layout.size(), cap));
        mapped.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let mapped = cap_on(layout).and_then(|cap| mapped(layout.size(), cap));
        mapped.unwrap_or_else(|| unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        let block = may_be_mapped(start, layout).then(|| blocks().remove(&start.addr())).flatten();
        if block.is_none() {
            unsafe { System.dealloc(start, layout) }
        }
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        let new_layout = unsafe { Layout::from_size_align_unchecked(bytes, layout.align()) };
        let is_mapped = may_be_mapped(start, layout) && blocks().contains_key(&start.addr());
        if !is_mapped && cap_on(new_layout).is_none() {
            return unsafe { System.realloc(start, layout, bytes) };
        }
        grown_in_file(start, bytes).unwrap_or_else(|| unsafe {
            let moved = self.alloc(new_layout);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(start, layout.size().min(bytes));
                self.dealloc(start, layout);
            }
            moved
        })
    }
}
