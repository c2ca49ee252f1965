//! The word classes that distortions depend on.

use ssmt_base::{Array, Corpus, Pair, Progress, Result, WordId};
use ssmt_lm::word_classes;

/// Each side has this many word classes, as is usual with GIZA++.
pub const CLASSES: usize = 50;

/// The class of each word of one side. The last entry serves all words that training did not see.
#[derive(Clone)]
pub struct Classes(pub Array<u8>);

impl Classes {
    /// `ids` maps the corpus's words of that side to the model's, of which there are `words`.
    pub fn learn(
        corpus: &Corpus,
        is_usable: impl Fn(&Pair) -> bool,
        (side, ids, words): (usize, &[WordId], usize),
        progress: &Progress,
    ) -> Result<Self> {
        let mut read = Ok(());
        let chunks = corpus.chunks().map_while(|chunk| chunk.map_err(|error| read = Err(error)).ok());
        let is_usable = &is_usable;
        let sentences = chunks.flat_map(|chunk| {
            (0..chunk.len()).filter_map(move |index| {
                let pair = Some(chunk.pair(index)).filter(is_usable)?;
                Some([pair.source, pair.target][side].iter().map(|&id| ids[id as usize]).collect::<Vec<_>>())
            })
        });
        let classes = word_classes(sentences, words + 1, CLASSES, progress)?;
        read.map(|()| Self(classes.into_iter().map(|class| class as u8).collect::<Vec<_>>().into()))
    }

    pub fn of(&self, word: WordId) -> usize {
        self.0.get(word as usize).or(self.0.last()).map_or(0, |&class| class.into())
    }
}
