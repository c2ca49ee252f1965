//! Writes the induced translations as a phrase table, with scores like those that parallel text would give.

use ssmt_base::{Progress, Result, Vocabulary, WordId};
use ssmt_phrase::{
    Entry, PhraseTable, SCORE_NAMES, TableBuilder, TablePart, expected_letters, letter_ngrams,
};
use ssmt_text::folded;

use crate::function_words::{Attachment, FunctionWordModel};
use crate::{InducedTranslations, Lexicon, WordPair};

/// A translation gets at most this many choices of function words, and all but the first need the probability
/// below. More would crowd out the other translation options.
const ATTACHMENTS_KEPT: usize = 4;
const LEAST_PROBABILITY: f32 = 0.03;
/// Phrases are not counted, so each further word multiplies the rarest word's frequency by this.
const PHRASE_RARITY: f32 = 0.5;
/// The inverse probability is multiplied by the direct one to this power. Tuned weights rely on inverse
/// probabilities most, so those must reflect how uncertain a translation is.
const CONFIDENCE_EXPONENT: f32 = 1.5;
/// A sure translation is expected to match this share of its letter n-grams, as a rare word's from the corpus is.
const LETTER_SHARE: f32 = 0.6;

pub fn build_table(
    learned: &[InducedTranslations],
    lexicon: &Lexicon,
    targets: &Vocabulary,
    word_pairs: &[Vec<WordPair>],
    progress: &Progress,
) -> Result<PhraseTable> {
    let (monolingual, model) = (lexicon.monolingual, FunctionWordModel::new(word_pairs, lexicon));
    let frequency = |side: usize, word: WordId| {
        let text = &monolingual.occurrences[side];
        (text.count(word) + lexicon.count(side, word) + 0.5) / (text.total + lexicon.totals[side])
    };
    let mut part = TablePart::default();
    for &InducedTranslations { word, ref phrases, count, .. } in learned {
        let total: f32 = phrases.iter().map(|phrase| phrase.1).sum();
        let mut entries = Vec::new();
        for &(phrase, prob) in phrases {
            let rarest = phrase.minimum(|word| frequency(1, word)).min(1.0);
            let (own, target) =
                (frequency(0, word), rarest * PHRASE_RARITY.powi(phrase.words().len() as i32 - 1));
            let direct = (prob / total).ln();
            let inverse = (own / (own + target)).ln() + CONFIDENCE_EXPONENT * direct;
            let ngrams =
                phrase.words().iter().map(|&word| letter_ngrams(&folded(&targets[word])).len()).sum();
            let letters = expected_letters(ngrams, LETTER_SHARE * prob);
            let attachments =
                model.of(&monolingual.words[0][word], phrase, ATTACHMENTS_KEPT).into_iter().enumerate();
            let likely =
                attachments.filter(|(rank, next)| *rank == 0 || next.probability >= LEAST_PROBABILITY);
            entries.extend(likely.map(|(_, attachment)| (phrase, [inverse, direct, letters], attachment)));
        }
        part.begin_phrase(&[word], count, entries.len());
        for (phrase, [inverse, direct, letters], attachment) in entries {
            let Attachment { around: [before, after], probability, reordering, extras } = attachment;
            let words = &[before.words(), phrase.words(), after.words()].concat();
            let links: &Vec<_> =
                &(0..phrase.words().len()).map(|at| [0, (before.words().len() + at) as u8]).collect();
            let joint = direct + probability.ln();
            let scores =
                &[inverse, inverse + extras[0], joint, direct + extras[1], 1.0, 0.0, extras[2], letters, 1.0];
            let count = count * joint.exp();
            let target_count = count / inverse.exp();
            part.push_translation(&Entry { words, links, scores, reordering, count, target_count });
        }
        progress.check()?;
    }
    let score_names = SCORE_NAMES.iter().map(|&name| name.into()).collect();
    TableBuilder { score_names, parts: vec![part] }.finish(progress)
}
