//! Which sequence models a translator gets, and from what text.

use ssmt_base::{Array, Progress, Result, WordId};
use ssmt_lm::word_classes;

use crate::sequence::{LinkedPair, SequenceModel, View, Views};

const CLASSES: usize = 200;
/// Fewer, since there are as many symbols as pairs of them.
const BILINGUAL_CLASSES: usize = 100;
/// N-grams seen once would be most of each model, and add nothing to BLEU.
const CLASS_PRUNING: &[u32] = &[0, 0, 1];
const WORD_PRUNING: &[u32] = &[0, 1];

/// `words` holds the sizes of the vocabularies. The links must lie within their sentences.
pub fn sequence_models(
    pairs: &[LinkedPair],
    target_text: &[&[WordId]],
    words: [usize; 2],
    progress: &Progress,
) -> Result<Vec<(String, SequenceModel)>> {
    let mut targets = pairs.to_vec();
    targets.extend(target_text.iter().map(|&words| (&[][..], words, &[][..])));
    // One id more than there are words, which no text has, gets the class of rare words.
    let classes = |side: usize, count| -> Result<Array<u32>> {
        let text = [pairs, &targets][side].iter().map(|pair| [pair.0, pair.1][side]);
        Ok(word_classes(text, words[side] + 1, count, progress)?.into())
    };
    let (fine, (source, target)) = rayon::join(
        || classes(1, CLASSES),
        || rayon::join(|| classes(0, BILINGUAL_CLASSES), || classes(1, BILINGUAL_CLASSES)),
    );
    let none = Array::default;
    let plans = [
        ("class_lm", [View::Nothing, View::Classes], [none(), fine?], &targets[..], (7, CLASS_PRUNING)),
        ("bilingual_lm", [View::Words; 2], [none(), none()], pairs, (3, WORD_PRUNING)),
        ("bilingual_class_lm", [View::Classes; 2], [source?, target?], pairs, (5, CLASS_PRUNING)),
    ];
    (plans.into_iter())
        .map(|(name, kinds, classes, text, ngrams)| {
            Ok((name.into(), SequenceModel::estimate(Views { kinds, classes }, text, ngrams, progress)?))
        })
        .collect()
}
