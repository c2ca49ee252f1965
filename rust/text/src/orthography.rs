//! How one side of a corpus is written, which `unicode-2` learns from a sample of it.

use crate::casing::LetterCounts;
use crate::characters::{Class, class, is_space};
use crate::{Tokenizer, apostrophes, separators};

/// A sample has about this many bytes: enough to show an orthography, and a few milliseconds' work.
const SAMPLE_BYTES: usize = 1 << 20;

/// The default suits text of which nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orthography {
    /// An apostrophe is a letter, as in Guarani, and not the sign of a clitic, as in French.
    pub(crate) apostrophe_is_letter: bool,
    /// A script without spaces gives a token for each grapheme cluster, and not for each word.
    pub(crate) has_character_tokens: bool,
    /// Text in such a script has no white space at all, so even its Latin words are run together.
    pub(crate) lacks_spaces: bool,
    /// Words are parted by their script's own sign, such as the Ethiopic word space.
    pub(crate) has_separators: bool,
    pub(crate) has_space_after_separators: bool,
    pub(crate) has_only_capitals: bool,
    pub(crate) has_only_small_letters: bool,
    /// Cherokee or Georgian is written in both of the cases that Unicode gives it, which is rare.
    pub(crate) has_rare_case: bool,
}

/// What a token is in a script without spaces.
#[derive(Clone, Copy, PartialEq)]
pub enum UnspacedTokens {
    Words,
    Characters,
}

impl Orthography {
    /// Each setting, with the name under which models store it.
    pub(crate) fn settings(&mut self) -> impl Iterator<Item = (&'static str, &mut bool)> {
        [
            ("apostrophe-letter", &mut self.apostrophe_is_letter),
            ("characters", &mut self.has_character_tokens),
            ("no-spaces", &mut self.lacks_spaces),
            ("separators", &mut self.has_separators),
            ("spaced-separators", &mut self.has_space_after_separators),
            ("capitals", &mut self.has_only_capitals),
            ("small-letters", &mut self.has_only_small_letters),
            ("two-cases", &mut self.has_rare_case),
        ]
        .into_iter()
    }

    fn learn(lines: &[&str], unspaced: UnspacedTokens) -> Self {
        let bytes: usize = lines.iter().map(|line| line.len()).sum();
        let sample: Vec<_> = lines.iter().copied().step_by(bytes.div_ceil(SAMPLE_BYTES).max(1)).collect();
        let (letters, gaps) = (LetterCounts::of(&sample), separators::GapCounts::of(&sample));
        let is_unspaced = |line: &&str| !line.is_ascii() && line.contains(|c| class(c) == Class::Unspaced);
        let has_unspaced = sample.iter().any(is_unspaced);
        Self {
            apostrophe_is_letter: apostrophes::is_letter_in(&sample),
            has_character_tokens: has_unspaced && unspaced == UnspacedTokens::Characters,
            lacks_spaces: has_unspaced
                && unspaced == UnspacedTokens::Words
                && !sample.iter().any(|line| line.trim().contains(is_space)),
            has_separators: gaps.are_mostly_separators(),
            has_space_after_separators: gaps.are_mostly_spaced_separators(),
            has_only_capitals: letters.are_capitals(),
            has_only_small_letters: letters.are_small(),
            has_rare_case: letters.show_rare_case(),
        }
    }
}

impl Tokenizer {
    /// The tokeniser for raw text that is written as these source and target lines are.
    pub fn learn([sources, targets]: [&[&str]; 2], unspaced: UnspacedTokens) -> Self {
        let (mut source, mut target) =
            rayon::join(|| Orthography::learn(sources, unspaced), || Orthography::learn(targets, unspaced));
        // A corpus without capitals on either side has only been lower-cased, and says nothing against them.
        if source.has_only_small_letters && (target.has_only_small_letters || targets.is_empty()) {
            (source.has_only_small_letters, target.has_only_small_letters) = (false, false);
        }
        Self::Unicode2([source, target])
    }

    /// The orthography of the source.
    #[inline]
    pub(crate) fn orthography(self) -> Orthography {
        match self {
            Self::Unicode2([source, _]) => source,
            _ => Orthography::default(),
        }
    }
}
