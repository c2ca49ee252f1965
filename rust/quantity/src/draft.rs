//! A sentence in which some pieces are already in the target language.

use std::ops::Range;

/// Replaces some bytes of a sentence.
#[derive(Clone)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
    /// The bytes of `text` that the decoder must copy as one piece.
    pub kept: Range<usize>,
}

impl Edit {
    pub fn pinned(bytes: Range<usize>, text: String) -> Self {
        Self { bytes, kept: 0..text.len(), text }
    }
}

#[derive(Default)]
pub struct Draft {
    pub text: String,
    /// The ranges of bytes that the decoder must copy, each as one piece.
    pub kept: Vec<Range<usize>>,
    /// The bytes of each edit in the draft, and in the sentence.
    edits: Vec<[Range<usize>; 2]>,
}

impl Draft {
    /// The edits are in order. One that overlaps an earlier one is left out.
    pub(crate) fn new<'a>(sentence: &str, edits: impl Iterator<Item = &'a Edit>) -> Self {
        let (mut draft, mut end) = (Self::default(), 0);
        for edit in edits {
            let Some(between) = sentence.get(end..edit.bytes.start) else { continue };
            draft.text.push_str(between);
            let start = draft.text.len();
            draft.text.push_str(&edit.text);
            if !edit.kept.is_empty() {
                draft.kept.push(start + edit.kept.start..start + edit.kept.end);
            }
            draft.edits.push([start..draft.text.len(), edit.bytes.clone()]);
            end = edit.bytes.end;
        }
        draft.text.push_str(&sentence[end..]);
        draft
    }

    /// The offset in the sentence that an offset in the draft stands for.
    pub fn origin(&self, offset: usize) -> usize {
        match self.edits[..self.edits.partition_point(|[new, _]| new.start <= offset)].last() {
            None => offset,
            Some([new, old]) if offset >= new.end => old.end + offset - new.end,
            Some([new, old]) => (old.start + offset - new.start).min(old.end - 1),
        }
    }
}
