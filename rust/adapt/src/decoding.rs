//! Decodes monolingual text into n-best lists. Its inputs and results can be packed, for other machines to do it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use ssmt_base::{Error, Link, Progress, Result, WordId};
use ssmt_decode::{Derivation, Input};
use ssmt_translate::Translator;

/// A sentence's candidates, best first: the score, words and links of each.
pub type List = Vec<(f64, Vec<WordId>, Vec<Link>)>;

/// The most candidates for a sentence, and the beam.
pub type Search = (usize, Option<usize>);

pub(crate) fn decode(
    model: &Translator,
    inputs: &[Input],
    (count, beam): Search,
    progress: &Progress,
) -> Result<Vec<List>> {
    let list = |_, derivations: Vec<Derivation>| {
        derivations.into_iter().map(|found| (found.score, found.words, found.links)).collect()
    };
    model.decoder(&model.weights, beam)?.decode_all(inputs, count, progress, list)
}

/// Serialises inputs or lists. The bytes pass only between processes of one release, and are never stored.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every sequence has a known length")
}

pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::Input(format!("a batch arrived damaged: {error}")))
}

/// Gives the serialised lists, for [`crate::NbestLists::joined`].
pub fn decode_packed(
    model: &Translator,
    inputs: &[u8],
    search: Search,
    progress: &Progress,
) -> Result<Vec<u8>> {
    decode(model, &unpack::<Vec<_>>(inputs)?, search, progress).map(|lists| pack(&lists))
}
