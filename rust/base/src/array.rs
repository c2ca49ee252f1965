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
        Ok(Self { start: items.as_ptr(), len: items.len(), pages: pages.map(Arc::new), _owner: map.clone() })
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
        Self { start: items.as_ptr(), len: items.len(), pages: None, _owner: Arc::new(items) }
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
