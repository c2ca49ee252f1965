//! An immutable array, either built in memory or mapped from a model file. Clones share the memory.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

use crate::pages::Pages;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Array<T: Pod> {
    start: *const T,
    len: usize,
    pages: Option<Arc<Pages>>,
    /// The mapping, if it is of a [`crate::Spool`]'s file.
    #[cfg_attr(not(unix), expect(dead_code))]
    spool: Option<Arc<Mmap>>,
    _owner: Arc<dyn Send + Sync>,
}

// SAFETY: the items are never written, and `_owner` keeps them alive.
unsafe impl<T: Pod + Sync> Send for Array<T> {}
// SAFETY: as above.
unsafe impl<T: Pod + Sync> Sync for Array<T> {}

impl<T: Pod> Array<T> {
    pub(crate) fn mapped(map: &Arc<Mmap>, bytes: Range<usize>, pages: Option<Pages>) -> Result<Self> {
        let items: &[T] = map
            .get(bytes)
            .and_then(|bytes| bytemuck::try_cast_slice(bytes).ok())
            .ok_or_else(|| Error::damaged("a section has the wrong size"))?;
        Ok(Self {
            start: items.as_ptr(),
            len: items.len(),
            pages: pages.map(Arc::new),
            spool: None,
            _owner: map.clone(),
        })
    }

    pub(crate) fn spooled(map: Mmap) -> Result<Self> {
        let map = Arc::new(map);
        Ok(Self { spool: Some(map.clone()), ..Self::mapped(&map, 0..map.len(), None)? })
    }

    /// Frees the memory of the items read so far, if they are in a temporary file. They can be read again.
    pub fn release(&self) {
        // SAFETY: the mapping is shared and read-only, so its pages come back as they were.
        #[cfg(unix)]
        self.spool
            .iter()
            .for_each(|map| drop(unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) }));
    }

    /// Whether the items are yet to be verified, and so must be read through [`Self::intact`].
    #[inline(always)]
    pub fn is_deferred(&self) -> bool {
        self.pages.is_some()
    }

    /// Returns `None` if the items are out of range or damaged. [`crate::ModelFile::check`] reports damage.
    #[inline(always)]
    pub fn intact(&self, range: Range<usize>) -> Option<&[T]> {
        let items = self.get(range.clone())?;
        let bytes = range.start * size_of::<T>()..range.end * size_of::<T>();
        let pages = self.pages.as_ref();
        pages.is_none_or(|pages| pages.are_intact(bytemuck::cast_slice(self), bytes)).then_some(items)
    }
}

impl<T: Pod + Send + Sync> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        Self { start: items.as_ptr(), len: items.len(), pages: None, spool: None, _owner: Arc::new(items) }
    }
}

impl<T: Pod + Send + Sync> Default for Array<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `start` and `len` come from a slice that `_owner` holds and never moves.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}
