//! The error type of all crates.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller's data or settings are at fault; the message gives the remedy.
    #[error("{0}")]
    Input(String),
    /// A model file cannot be used; the message follows the file's name.
    #[error("{0}")]
    Model(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub fn damaged(what: &str) -> Self {
        Self::Model(format!("the model is damaged ({what}); copy or train it again"))
    }

    pub(crate) fn no_scratch(what: &str, error: &dyn std::error::Error) -> Self {
        Self::Input(format!(
            "cannot keep {what} in a temporary file: {error}; set TMPDIR to a folder with room"
        ))
    }
}

/// Fails unless an invariant of a stored part holds. Checksums pass even if a faulty program wrote the file.
pub fn consistent(part: &str, holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::damaged(&format!("{part} does not fit the rest"))) }
}
