//! Runs the pipeline: proposes candidates, trains the ranker, ranks, selects and builds the table.

use rayon::prelude::*;
use serde::Deserialize;
use ssmt_base::{Progress, Result, Vocabulary};
use ssmt_phrase::PhraseTable;

use crate::context_features::{ContextFeatures, Contexts, Cosines};
use crate::folds::{Fold, folds};
use crate::form_features::{FormFeatures, FormIndex};
use crate::ranking::{RANKERS, Ranker, Ranking, prior};
use crate::selection::choose;
use crate::table::build_table;
use crate::word_pairs::word_pairs;
use crate::{Feature, InducedTranslations, Lexicon, MonolingualData};

/// The ranker trains on at most this many hidden words, which bounds its time.
const MOST_EXAMPLES: usize = 5_000;
/// With fewer hidden words than this, the ranker cannot be trusted, and nothing is induced.
const FEWEST_EXAMPLES: usize = 100;
/// A batch bounds the memory of the candidates. A task is long enough to repay its cosine buffers.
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
    /// The given target vocabulary, extended by the new words that induction formed.
    pub target_words: Vocabulary,
    pub learned: Vec<InducedTranslations>,
    pub table: PhraseTable,
}

pub fn induce(
    table: &PhraseTable,
    monolingual: &MonolingualData,
    clues: &[Clue],
    seed: u64,
    progress: &Progress,
) -> Result<Induced> {
    let word_pairs = word_pairs(table, monolingual.words.map(Vocabulary::len));
    let lexicon = Lexicon::new(&word_pairs, monolingual, |_| true);
    let rankings = rank_candidates(&folds(&lexicon, &word_pairs, seed), clues, seed, progress)?;
    let (learned, target_words) = choose(rankings, &lexicon);
    let table = build_table(&learned, &lexicon, &target_words, &word_pairs, progress)?;
    Ok(Induced { target_words, learned, table })
}

/// Ranks the candidates of each word of the folds that occurs in the source text.
fn rank_candidates(folds: &[Fold], clues: &[Clue], seed: u64, progress: &Progress) -> Result<Vec<Ranking>> {
    let (full, hidden, monolingual) = (&folds[0].lexicon, &folds[1..], folds[0].lexicon.monolingual);
    let hidden_words: usize = hidden.iter().map(|fold| fold.words.len()).sum();
    if hidden_words < FEWEST_EXAMPLES || clues.is_empty() || monolingual.texts[0].is_empty() {
        return Ok(Vec::new());
    }
    let (forms, contexts) =
        rayon::join(|| FormIndex::new(full, seed, progress), || Contexts::new(full, progress));
    let (forms, contexts) = (forms?, contexts?);
    let learn = |fold: usize| {
        let lexicon = &folds[fold].lexicon;
        let form = FormFeatures::new(lexicon, &forms, clues, progress)?;
        Ok((form, ContextFeatures::new(lexicon, &contexts)))
    };
    let features: Vec<_> = (0..folds.len()).into_par_iter().map(learn).collect::<Result<_>>()?;
    let describe = |fold: usize, words: &[_]| -> Result<Vec<_>> {
        let (form, context) = &features[fold];
        let proposals =
            form.propose(words, progress)?.into_par_iter().zip(words).with_min_len(WORDS_PER_TASK);
        let complete = |cosines: &mut Cosines, (mut candidates, &word)| {
            if clues.contains(&Clue::Contexts) {
                let variants =
                    form.variants(0, word, |variant| monolingual.occurrences[0].count(variant) > 0.0);
                context.compare(word, &variants, cosines, &mut candidates);
            }
            context.describe(word, &mut candidates);
            form.describe(word, &mut candidates);
            candidates.rows.iter_mut().for_each(|row| row[Feature::Prior as usize] = prior(row));
            progress.check().map(|()| (word, candidates))
        };
        proposals.map_init(|| Cosines::new(monolingual), complete).collect()
    };

    // The rarest known words are the most like out-of-vocabulary ones.
    let (mut examples, mut others) = (Vec::new(), vec![folds[0].words.clone()]);
    for (fold, Fold { words, .. }) in (1..).zip(hidden) {
        let mut words = words.clone();
        words.sort_by_key(|&word| full.count(0, word).ln() as u32);
        others.push(words.split_off(words.len().min(MOST_EXAMPLES / hidden.len())));
        examples.extend(describe(fold, &words)?);
    }
    progress.begin("training the ranker of induced words", RANKERS * ssmt_boost::TREES);
    let ranker = Ranker::train(&examples, full, seed, progress)?;
    let rank = |(word, candidates)| ranker.rank(word, candidates, monolingual.words[1]);
    let mut rankings: Vec<_> = examples.into_par_iter().map(rank).collect();
    for (fold, words) in others.iter().enumerate() {
        for batch in words.chunks(WORDS_PER_BATCH) {
            rankings.par_extend(describe(fold, batch)?.into_par_iter().map(rank));
        }
    }
    rankings.retain(|ranking| monolingual.occurrences[0].count(ranking.word) > 0.0);
    rankings.sort_by_key(|ranking| ranking.word);
    Ok(rankings)
}
