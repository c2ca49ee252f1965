//! How a network sees the words of one language: each by its class, and the frequent ones as themselves too.

use serde::{Deserialize, Serialize};
use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, WordId};

const VERSION: u32 = 1;
/// The two symbols before it are the edges of a source sentence, or the lack of a translation.
const NEW_WORD: u16 = 2;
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
    /// By word id, the symbol of its class.
    classes: Array<u16>,
    sizes: Sizes,
}

impl Symbols {
    /// `classes` and `counts` are by id, and frequent words have the lowest ids.
    pub fn new(classes: &[u32], counts: &[usize], Frequent { least_count, most }: Frequent) -> Self {
        let frequent = counts.iter().filter(|&&count| count >= least_count).count().min(most.into());
        let symbol = |(&class, &count)| if count == 0 { NEW_WORD } else { FIRST_CLASS + class as u16 };
        let classes: Vec<_> = classes.iter().zip(counts).map(symbol).collect();
        let first_word = classes.iter().fold(NEW_WORD, |highest, &class| highest.max(class)) + 1;
        Self { classes: classes.into(), sizes: Sizes { first_word, frequent: frequent as u16 } }
    }

    /// The first symbol that is a word's own.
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
        self.classes.get(word as usize).copied().unwrap_or(NEW_WORD).into()
    }

    /// Whether the corpus lacked it.
    #[inline(always)]
    pub fn is_new(&self, word: WordId) -> bool {
        self.class(word) == usize::from(NEW_WORD)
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
        let fits = symbols.classes.iter().chain([&NEW_WORD]).all(|&class| class < symbols.sizes.first_word);
        ssmt_base::consistent(name, fits).map(|()| symbols)
    }
}
