//! A list of short strings in one buffer, so that splitting a line allocates nothing per word.

use std::ops::Index;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    pub(crate) text: String,
    pub(crate) ends: Vec<usize>,
}

impl Words {
    #[inline]
    pub fn push(&mut self, word: &str) {
        self.push_with(|text| text.push_str(word));
    }

    /// Adds the word that `write` appends to the buffer.
    #[inline]
    pub fn push_with(&mut self, write: impl FnOnce(&mut String)) {
        write(&mut self.text);
        self.ends.push(self.text.len());
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| &self[index])
    }

    /// The word without the checks that slicing a `str` makes.
    #[inline]
    pub(crate) fn bytes(&self, index: usize) -> &[u8] {
        &self.text.as_bytes()[self.start(index)..self.ends[index]]
    }

    #[inline]
    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }
}

impl Index<usize> for Words {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.text[self.start(index)..self.ends[index]]
    }
}

impl<'a> FromIterator<&'a str> for Words {
    fn from_iter<I: IntoIterator<Item = &'a str>>(words: I) -> Self {
        let mut all = Self::default();
        words.into_iter().for_each(|word| all.push(word));
        all
    }
}
