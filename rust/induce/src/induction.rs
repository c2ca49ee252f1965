//! The order of the work: propose, learn to rank, rank, choose.

use rayon::prelude::*;
use serde::Deserialize;
use ssmt_base::{Progress, Result, Vocabulary};
use ssmt_phrase::PhraseTable;

use crate::candidates::Feature;
use crate::choice::{Learned, choose};
use crate::folds::{Fold, folds};
use crate::form::{FormKnowledge, Forms};
use crate::lexicon::Lexicon;
use crate::material::Material;
use crate::ranking::{Guess, RANKERS, Ranker, prior};
use crate::rendering::renderings;
use crate::usage::{Contexts, Cosines, UsageKnowledge};

const MOST_EXAMPLES: usize = 5_000;
/// With fewer hidden words than this, probabilities cannot be trusted, and nothing is guessed.
const FEWEST_EXAMPLES: usize = 100;
/// Bounds the memory that candidates take.
const WORDS_PER_BATCH: usize = 8_192;
const WORDS_PER_TASK: usize = 64;

/// A source of candidates.
#[derive(Clone, Copy, PartialEq, Deserialize, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Clue {
    Morphology,
    Compounds,
    Spelling,
    Contexts,
}

pub struct Induced {
    /// The material's, and the words that were coined.
    pub target_words: Vocabulary,
    pub learned: Vec<Learned>,
    pub table: PhraseTable,
}

pub fn induce(
    table: &PhraseTable,
    material: &Material,
    clues: &[Clue],
    seed: u64,
    progress: &Progress,
) -> Result<Induced> {
    let renderings = renderings(table, material.sizes());
    let lexicon = Lexicon::new(&renderings, material.words[1].len(), |_| true);
    let guesses = guess(&folds(material, &renderings, &lexicon, seed), material, clues, seed, progress)?;
    let (learned, target_words) = choose(guesses, material, &lexicon);
    let table = crate::table::build(&learned, material, &lexicon, &renderings, progress)?;
    Ok(Induced { target_words, learned, table })
}

/// For each word of the folds that the source text has.
fn guess(
    folds: &[Fold],
    material: &Material,
    clues: &[Clue],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Guess>> {
    let (full, hidden) = (&folds[0].lexicon, &folds[1..]);
    let hidden_words: usize = hidden.iter().map(|fold| fold.words.len()).sum();
    if hidden_words < FEWEST_EXAMPLES || clues.is_empty() || material.texts[0].is_empty() {
        return Ok(Vec::new());
    }
    let (forms, contexts) = rayon::join(
        || Forms::new(material, full, seed, progress),
        || Contexts::new(material, full, progress),
    );
    let (forms, contexts) = (forms?, contexts?);
    let learn = |fold: usize| {
        let lexicon = &folds[fold].lexicon;
        let form = FormKnowledge::new(material, lexicon, &forms, clues, progress)?;
        Ok((form, UsageKnowledge::new(material, lexicon, &contexts)))
    };
    let knowledge: Vec<_> = (0..folds.len()).into_par_iter().map(learn).collect::<Result<_>>()?;
    let describe = |fold: usize, words: &[_]| -> Result<Vec<_>> {
        let (form, usage) = &knowledge[fold];
        let proposals =
            form.propose(words, progress)?.into_par_iter().zip(words).with_min_len(WORDS_PER_TASK);
        let complete = |cosines: &mut Cosines, (mut candidates, &word)| {
            if clues.contains(&Clue::Contexts) {
                let kin = form.relatives(word, |kin| material.occurrences[0].count(kin) > 0.0);
                usage.compare(word, &kin, cosines, &mut candidates);
            }
            usage.describe(word, &mut candidates);
            form.describe(word, &mut candidates);
            candidates.rows.iter_mut().for_each(|row| row[Feature::Prior as usize] = prior(row));
            progress.check().map(|()| (word, candidates))
        };
        proposals.map_init(|| Cosines::new(material), complete).collect()
    };

    // The rarest known words are the most like unknown ones.
    let (mut examples, mut others) = (Vec::new(), vec![folds[0].words.clone()]);
    for (fold, Fold { words, .. }) in (1..).zip(hidden) {
        let mut words = words.clone();
        words.sort_by_key(|&word| full.count(0, word).ln() as u32);
        others.push(words.split_off(words.len().min(MOST_EXAMPLES / hidden.len())));
        examples.extend(describe(fold, &words)?);
    }
    progress.begin("learning to guess words", RANKERS * ssmt_boost::TREES);
    let ranker = Ranker::train(&examples, full, seed, progress)?;
    let rank = |(word, candidates)| ranker.rank(word, candidates);
    let mut guesses: Vec<_> = examples.into_par_iter().map(rank).collect();
    for (fold, words) in others.iter().enumerate() {
        for batch in words.chunks(WORDS_PER_BATCH) {
            guesses.par_extend(describe(fold, batch)?.into_par_iter().map(rank));
        }
    }
    guesses.retain(|guess| material.occurrences[0].count(guess.word) > 0.0);
    guesses.sort_by_key(|guess| guess.word);
    Ok(guesses)
}
