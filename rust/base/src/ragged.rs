//! Rows of different lengths in one allocation, such as sentences or the links of sentence pairs.

use std::ops::{Index, Range};

use crate::WordId;

#[derive(Clone, Debug, PartialEq)]
pub struct Ragged<T> {
    items: Vec<T>,
    /// The start of each row, and then the end of the last.
    offsets: Vec<usize>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { items: Vec::new(), offsets: vec![0] }
    }
}

impl<T> Ragged<T> {
    pub(crate) fn from_parts(items: Vec<T>, offsets: Vec<usize>) -> Self {
        Self { items, offsets }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.offsets.push(self.items.len());
    }

    pub fn append(&mut self, mut rows: Self) {
        let shift = self.items.len();
        self.items.append(&mut rows.items);
        self.offsets.extend(rows.offsets[1..].iter().map(|end| end + shift));
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.offsets.truncate(1);
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All rows, end to end.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// Where a row lies in [`Self::items`].
    #[inline]
    pub fn range(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    pub fn get(&self, row: usize) -> Option<&[T]> {
        (row < self.len()).then(|| &self[row])
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let range = self.range(row);
        &mut self.items[range]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|row| &self[row])
    }
}

impl Ragged<WordId> {
    /// The count of each word id. All ids must be below `words`.
    pub fn word_counts(&self, words: usize) -> Vec<usize> {
        let mut counts = vec![0; words];
        self.items.iter().for_each(|&word| counts[word as usize] += 1);
        counts
    }
}

impl<T> Index<usize> for Ragged<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.items[self.range(row)]
    }
}

impl<T, Row: IntoIterator<Item = T>> FromIterator<Row> for Ragged<T> {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut all = Self::default();
        rows.into_iter().for_each(|row| all.push(row));
        all
    }
}
