//! Renumbers words by frequency, since ids in the order of reading would reveal the corpus's first sentences.

use std::sync::Arc;

use ssmt_base::{Chunk, Corpus, Ragged, Result, Vocabulary, WordId};

pub struct Numbering {
    pub words: [Arc<Vocabulary>; 2],
    /// The model's id of each word, by side and by the id that the word has in the corpus.
    ids: [Vec<WordId>; 2],
}

impl Numbering {
    /// The first `kept` words of each side keep their ids.
    pub fn by_frequency(corpus: &Corpus, kept: [usize; 2]) -> Result<Self> {
        let number = |side: usize, old: &Vocabulary| -> Result<_> {
            let (mut words, mut ids) = (Vocabulary::default(), vec![0; old.len()]);
            for id in (0..kept[side] as WordId).chain(corpus.words_by_frequency(side, kept[side])?) {
                ids[id as usize] = words.intern(&old[id]);
            }
            Ok((Arc::new(words), ids))
        };
        let (source, target) =
            rayon::join(|| number(0, &corpus.source_words), || number(1, &corpus.target_words));
        let (source, target) = (source?, target?);
        Ok(Self { words: [source.0, target.0], ids: [source.1, target.1] })
    }

    pub fn text(&self, side: usize, mut text: Ragged<WordId>) -> Ragged<WordId> {
        text.items_mut().iter_mut().for_each(|word| *word = self.ids[side][*word as usize]);
        text
    }

    pub fn pairs(&self, pairs: Chunk) -> Chunk {
        Chunk { source: self.text(0, pairs.source), target: self.text(1, pairs.target), ..pairs }
    }
}
