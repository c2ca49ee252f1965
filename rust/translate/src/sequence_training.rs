//! Which sequence models a translator gets, and from what text.

use ssmt_base::{Array, Progress, Result, WordId};
use ssmt_context::LinkedPair;
use ssmt_lm::word_classes;

use crate::sequence::{SequenceModel, View, Views};

/// Of the source and of the target.
const CLASSES: [usize; 2] = [100, 200];
/// N-grams seen once would be most of each model, and add nothing to BLEU.
const CLASS_PRUNING: &[u32] = &[0, 0, 1];
const WORD_PRUNING: &[u32] = &[0, 1];

fn with_target_text<'a>(pairs: &[LinkedPair<'a>], text: &[&'a [WordId]]) -> Vec<LinkedPair<'a>> {
    pairs.iter().copied().chain(text.iter().map(|&words| (&[][..], words, &[][..]))).collect()
}

/// By side and word id. `words` holds the sizes of the vocabularies.
pub fn classes(
    pairs: &[LinkedPair],
    target_text: &[&[WordId]],
    words: [usize; 2],
    progress: &Progress,
) -> Result<[Array<u32>; 2]> {
    let targets = pairs.iter().map(|pair| pair.1).chain(target_text.iter().copied());
    // One id more than there are words, which no text has, gets the class of rare words.
    let (source, target) = rayon::join(
        || word_classes(pairs.iter().map(|pair| pair.0), words[0] + 1, CLASSES[0], progress),
        || word_classes(targets, words[1] + 1, CLASSES[1], progress),
    );
    Ok([source?.into(), target?.into()])
}

/// The links must lie within their sentences.
pub fn sequence_models(
    pairs: &[LinkedPair],
    target_text: &[&[WordId]],
    target_classes: &Array<u32>,
    progress: &Progress,
) -> Result<Vec<(String, SequenceModel)>> {
    let (targets, none) = (with_target_text(pairs, target_text), Array::default);
    let plans = [
        (
            "class_lm",
            [View::Nothing, View::Classes],
            [none(), target_classes.clone()],
            &targets[..],
            (7, CLASS_PRUNING),
        ),
        ("bilingual_lm", [View::Words; 2], [none(), none()], pairs, (3, WORD_PRUNING)),
    ];
    (plans.into_iter())
        .map(|(name, kinds, classes, text, ngrams)| {
            Ok((name.into(), SequenceModel::estimate(Views { kinds, classes }, text, ngrams, progress)?))
        })
        .collect()
}
