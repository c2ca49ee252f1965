use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

use crate::{Error, Result};

/// An immutable array, freshly built or mapped from a model file. Clones share the memory.
#[derive(Clone)]
pub struct Array<T: Pod> {
    start: *const T,
    len: usize,
    _owner: Arc<dyn Send + Sync>,
}

// SAFETY: the items are never written, and `_owner` keeps them alive.
unsafe impl<T: Pod + Sync> Send for Array<T> {}
// SAFETY: as above.
unsafe impl<T: Pod + Sync> Sync for Array<T> {}

impl<T: Pod> Array<T> {
    pub(crate) fn mapped(map: &Arc<Mmap>, bytes: Range<usize>) -> Result<Self> {
        let items: &[T] = map
            .get(bytes)
            .and_then(|bytes| bytemuck::try_cast_slice(bytes).ok())
            .ok_or_else(|| Error::damaged("a section has the wrong size"))?;
        Ok(Self { start: items.as_ptr(), len: items.len(), _owner: map.clone() })
    }
}

impl<T: Pod + Send + Sync> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        Self { start: items.as_ptr(), len: items.len(), _owner: Arc::new(items) }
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
