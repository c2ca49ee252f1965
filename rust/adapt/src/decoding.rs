//! Decodes monolingual text into n-best lists. Its inputs and results can be packed, for other machines to do it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use ssmt_base::{Error, Link, Progress, Result, WordId};
use ssmt_decode::{Derivation, ExtraOption, Input};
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

/// The bytes pass only between processes of one release, and are never stored.
fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every sequence has a known length")
}

pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::Input(format!("a batch arrived damaged: {error}")))
}

/// Serialises sentences for [`decode_packed`].
pub fn pack_inputs(inputs: Vec<Input>) -> Vec<u8> {
    let extra = |ExtraOption { span, words, score, forced }| (span, words, score, forced);
    let fields = |Input { words, copies, walls, extras }| {
        (words, copies, walls, extras.into_iter().map(extra).collect::<Vec<_>>())
    };
    pack(&inputs.into_iter().map(fields).collect::<Vec<_>>())
}

/// Gives the serialised lists, for [`crate::NbestLists::joined`].
pub fn decode_packed(
    model: &Translator,
    inputs: &[u8],
    search: Search,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let extra = |(span, words, score, forced)| ExtraOption { span, words, score, forced };
    let input = |(words, copies, walls, extras): (_, _, _, Vec<_>)| Input {
        words,
        copies,
        walls,
        extras: extras.into_iter().map(extra).collect(),
    };
    let inputs: Vec<_> = unpack::<Vec<_>>(inputs)?.into_iter().map(input).collect();
    decode(model, &inputs, search, progress).map(|lists| pack(&lists))
}
