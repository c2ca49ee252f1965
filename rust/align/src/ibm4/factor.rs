//! The terms whose product is the probability of an alignment. Scoring and counting both walk over them.

/// The cept of the empty word. That of a given word is its position plus one.
pub const NULL: usize = 0;
/// Fertilities from zero up that have a probability of their own.
pub const FERTILITIES: usize = 8;
/// What each word beyond the highest fertility costs, and each that the empty word has no room for.
pub const SURPLUS: f32 = 0.01;

/// `word` is the position of an emitted word.
#[derive(Clone, Copy)]
pub enum Factor {
    Translation {
        word: usize,
        cept: usize,
    },
    /// Of a given word; below [`FERTILITIES`].
    Fertility {
        cept: usize,
        size: usize,
    },
    /// Each word of a cept beyond the highest fertility.
    Surplus,
    /// One more word from the empty word, which has `earlier` ones.
    Insertion {
        earlier: usize,
    },
    /// A cept's first word, `jump` from the centre of the `previous` cept that has words. For the first such
    /// cept, that is [`NULL`], whose centre is just before the sentence.
    Head {
        word: usize,
        previous: usize,
        jump: isize,
    },
    /// A later word of a cept, `jump` after the one before it.
    NonHead {
        word: usize,
        jump: usize,
    },
}

/// Whether a change brings a factor in or takes it out.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Gained,
    Lost,
}

impl Effect {
    pub fn opposite(self) -> Self {
        if self == Self::Gained { Self::Lost } else { Self::Gained }
    }
}
