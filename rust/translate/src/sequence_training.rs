//! The sequence models that a new translator gets, and the word classes that they and the context model use.

use ssmt_base::{Array, Progress, Result, Vocabulary, WordId};
use ssmt_context::LinkedPair;
use ssmt_lm::word_classes;
use ssmt_text::folded;

use crate::pruning::PruningLevel;
use crate::sequence::{SequenceModel, View, Views};

/// The numbers of source and of target word classes.
const CLASSES: [usize; 2] = [100, 200];
const FEWEST_FOR_OWN_CLASS: usize = 4;
const ENDING_LETTERS: usize = 2;

pub struct SequenceKind {
    pub name: &'static str,
    views: [View; 2],
    order: usize,
    /// By order, the count at which n-grams are pruned. Those seen once are most of a model, and add nothing to BLEU.
    pruning: &'static [u32],
    /// These counts hold instead if the text is large enough for any [`PruningLevel`].
    further_pruning: &'static [u32],
    pub default_weight: f64,
    /// The weight of a word model that does the work of this model at weight 1, by dev BLEU on three language pairs.
    pub equivalent_weight: f64,
}

/// An entry here is all that a new sequence model needs: training, the decoder and the model file follow this table.
pub const SEQUENCE_MODELS: &[SequenceKind] = &[
    SequenceKind {
        name: "class_lm",
        views: [View::Nothing, View::Classes],
        order: 7,
        pruning: &[0, 0, 1],
        further_pruning: &[0, 0, 1, 2],
        default_weight: 0.27,
        equivalent_weight: 0.45,
    },
    SequenceKind {
        name: "bilingual_lm",
        views: [View::Words; 2],
        order: 3,
        pruning: &[0, 1],
        further_pruning: &[1],
        default_weight: 0.12,
        equivalent_weight: 0.75,
    },
];

/// Each word's class, by side and word id.
pub fn classes(
    pairs: &[LinkedPair],
    target_text: &[&[WordId]],
    words: [&Vocabulary; 2],
    progress: &Progress,
) -> Result<[Array<u32>; 2]> {
    let targets = pairs.iter().map(|pair| pair.1).chain(target_text.iter().copied());
    let (source, target) = rayon::join(
        || classes_by_ending(pairs.iter().map(|pair| pair.0), words[0], CLASSES[0], progress),
        || classes_by_ending(targets, words[1], CLASSES[1], progress),
    );
    Ok([source?, target?])
}

/// A rare word has too few neighbours to be classed by, so all rare words with one ending are taken for one word.
fn classes_by_ending<'a>(
    text: impl Iterator<Item = &'a [WordId]> + Clone,
    words: &Vocabulary,
    classes: usize,
    progress: &Progress,
) -> Result<Array<u32>> {
    let (mut counts, mut endings) = (vec![0; words.len()], Vocabulary::default());
    text.clone().flatten().for_each(|&word| counts[word as usize] += 1);
    let symbol = |((id, word), count)| {
        if count >= FEWEST_FOR_OWN_CLASS {
            return id;
        }
        let letters = folded(word);
        words.len() as WordId
            + endings.intern(&String::from_iter(&letters[letters.len().saturating_sub(ENDING_LETTERS)..]))
    };
    let mut symbols: Vec<_> = (0..).zip(words.iter()).zip(counts).map(symbol).collect();
    // An extra id, which no text has, gets the class with the most words. It serves for out-of-vocabulary words.
    let unknown = words.len() + endings.len();
    symbols.push(unknown as WordId);
    let text = text.map(|words| Vec::from_iter(words.iter().map(|&word| symbols[word as usize])));
    let found = word_classes(text, unknown + 1, classes, progress)?;
    Ok(Vec::from_iter(symbols.iter().map(|&symbol| found[symbol as usize])).into())
}

/// The links must lie within their sentences.
pub fn sequence_models(
    pairs: &[LinkedPair],
    target_text: &[&[WordId]],
    classes: &[Array<u32>; 2],
    progress: &Progress,
) -> Result<Vec<(String, SequenceModel)>> {
    let estimate = |kind: &SequenceKind| {
        // A model that ignores the source can learn from monolingual text too.
        let monolingual = target_text.iter().filter(|_| kind.views[0] == View::Nothing);
        let text =
            Vec::from_iter(pairs.iter().copied().chain(monolingual.map(|&words| (&[][..], words, &[][..]))));
        let used = |side: usize| {
            if kind.views[side] == View::Classes { classes[side].clone() } else { Array::default() }
        };
        let views = Views { kinds: kind.views, classes: [used(0), used(1)] };
        let level =
            PruningLevel::of(text.iter().flat_map(|pair| pair.0), text.iter().flat_map(|pair| pair.1));
        let pruning = if level == PruningLevel::None { kind.pruning } else { kind.further_pruning };
        Ok((kind.name.into(), SequenceModel::estimate(views, &text, (kind.order, pruning), progress)?))
    };
    SEQUENCE_MODELS.iter().map(estimate).collect()
}
