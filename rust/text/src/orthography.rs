//! What `unicode-2` knows of how one side of a corpus is written.

/// The default suits text of which nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orthography {
    /// An apostrophe is a letter, as in Guarani, and not the sign of a clitic, as in French.
    pub apostrophe_is_letter: bool,
}

impl Orthography {
    /// Each setting, with the name under which models store it.
    pub(crate) fn settings(&mut self) -> impl Iterator<Item = (&'static str, &mut bool)> {
        [("apostrophe-letter", &mut self.apostrophe_is_letter)].into_iter()
    }
}
