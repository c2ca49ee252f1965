//! A network's vocabulary for one language: a symbol for each word class, and one for each frequent word.

use serde::{Deserialize, Serialize};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

const VERSION: u32 = 1;
/// The symbol of unknown words. Symbols 0 and 1 are the edges of a source sentence; 0 is also "no translation".
const UNKNOWN_WORD: u16 = 2;
const FIRST_CLASS: u16 = 3;

/// Which words get symbols of their own. A rare word's rows would learn only its few sentences.
pub struct Frequent {
    pub least_count: usize,
    pub most: u16,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sizes {
    first_word: u16,
    /// Words with lower ids have symbols of their own.
    frequent: u16,
}

#[derive(Clone)]
pub struct Symbols {
    /// The symbol of each word's class, indexed by word id.
    classes: Array<u16>,
    sizes: Sizes,
}

impl Symbols {
    /// `classes` and `counts` are indexed by word id. Frequent words must have the lowest ids.
    pub fn new(classes: &[u32], counts: &[usize], Frequent { least_count, most }: Frequent) -> Self {
        let frequent = counts.iter().filter(|&&count| count >= least_count).count().min(most.into());
        let symbol = |(&class, &count)| if count == 0 { UNKNOWN_WORD } else { FIRST_CLASS + class as u16 };
        let classes: Vec<_> = classes.iter().zip(counts).map(symbol).collect();
        let first_word = classes.iter().fold(UNKNOWN_WORD, |highest, &class| highest.max(class)) + 1;
        Self { classes: classes.into(), sizes: Sizes { first_word, frequent: frequent as u16 } }
    }

    /// The first symbol that stands for a word and not for a class.
    #[inline(always)]
    pub fn first_word(&self) -> usize {
        self.sizes.first_word.into()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.first_word() + usize::from(self.sizes.frequent)
    }

    #[inline(always)]
    pub fn class(&self, word: WordId) -> usize {
        self.classes.get(word as usize).copied().unwrap_or(UNKNOWN_WORD).into()
    }

    /// Whether the word was absent from the training corpus.
    #[inline(always)]
    pub fn is_unknown(&self, word: WordId) -> bool {
        self.class(word) == usize::from(UNKNOWN_WORD)
    }

    #[inline(always)]
    pub fn own(&self, word: WordId) -> Option<usize> {
        (word < self.sizes.frequent.into()).then(|| self.first_word() + word as usize)
    }
}

impl Stored for Symbols {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(name, VERSION, &self.sizes);
        writer.array(&format!("{name}.classes"), VERSION, &self.classes);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let symbols = Self {
            sizes: file.json(name, VERSION)?,
            classes: file.array(&format!("{name}.classes"), VERSION)?,
        };
        let fits =
            symbols.classes.iter().chain([&UNKNOWN_WORD]).all(|&class| class < symbols.sizes.first_word);
        ssmt_base::consistent(name, fits).map(|()| symbols)
    }
}
