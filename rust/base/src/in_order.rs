//! Puts the results of numbered parallel jobs back in order.

use std::collections::BTreeMap;

pub struct InOrder<T> {
    next: usize,
    early: BTreeMap<usize, T>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self { next: 0, early: BTreeMap::new() }
    }
}

impl<T> InOrder<T> {
    /// Takes one result, and returns those that are now next in order.
    pub fn add(&mut self, number: usize, result: T) -> impl Iterator<Item = T> {
        self.early.insert(number, result);
        std::iter::from_fn(|| self.early.remove(&self.next).inspect(|_| self.next += 1))
    }
}
