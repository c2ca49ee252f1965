//! A cap on the memory of the process.
//!
//! Under a [`Cap`], the [`Allocator`] puts large arrays in mapped temporary files, whose pages the system can drop and
//! read again. So an algorithm is written once, for vectors, and gives the same result under any cap. It stays quick
//! as long as the arrays that it reads or writes at random fit in memory. Those that it walks in order need not.

mod allocator;
mod cap;

pub use allocator::{Allocator, is_short, release_files};
pub use cap::Cap;

/// Like [`rayon::join`], but one task waits for the other if memory [`is_short`].
pub fn join<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    if is_short() { (first(), second()) } else { rayon::join(first, second) }
}
