//! Cross-validation folds. Each hides some known words from the lexicon, so that they look out-of-vocabulary
//! while their true translations can still label the ranker's training examples.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use ssmt_base::WordId;
use ssmt_phrase::{EMPTY_HASH, extend_hash};

use crate::{Lexicon, WordPair, is_plain_word};

/// Each fold trains its own models, so more would be slower. Fewer would hide too much at once.
const FOLDS: usize = 4;
/// Known words that the text lacks are hidden too, up to this total, so that a short text has examples.
const ENOUGH_HIDDEN: usize = 2_500;
/// A word above both this share of the corpus and this count is reliable, and is never hidden or overruled.
const COMMON_SHARE: f32 = 0.0005;
const COMMON_COUNT: f32 = 10.0;

pub struct Fold<'a> {
    pub lexicon: Lexicon<'a>,
    pub words: Vec<WordId>,
}

/// The first fold has the text's out-of-vocabulary words and the full lexicon. The others have known words.
pub fn folds<'a>(full: &Lexicon<'a>, word_pairs: &[Vec<WordPair>], seed: u64) -> Vec<Fold<'a>> {
    let monolingual = full.monolingual;
    let common = (COMMON_SHARE * full.totals[0]).max(COMMON_COUNT);
    let is_eligible =
        |&word: &WordId| is_plain_word(&monolingual.words[0][word]) && full.count(0, word) <= common;
    let (used, mut absent): (Vec<_>, Vec<_>) = (0..word_pairs.len() as WordId)
        .filter(is_eligible)
        .partition(|&word| monolingual.occurrences[0].count(word) > 0.0);
    let (mut known, unknown): (Vec<_>, Vec<_>) = used.into_iter().partition(|&word| full.knows(word));
    let shuffle_key = |&word: &WordId| extend_hash(EMPTY_HASH ^ seed, word);
    absent.retain(|&word| full.knows(word));
    absent.sort_by_key(shuffle_key);
    known.extend(absent.iter().take(ENOUGH_HIDDEN.saturating_sub(known.len())));
    known.sort_by_key(shuffle_key);
    let hide = |words: &[WordId]| {
        let hidden: FxHashSet<_> = words.iter().collect();
        let lexicon = Lexicon::new(word_pairs, monolingual, |word| !hidden.contains(&word));
        Fold { lexicon, words: words.to_vec() }
    };
    let mut folds = vec![Fold { lexicon: full.clone(), words: unknown }];
    folds.par_extend(known.par_chunks(known.len().div_ceil(FOLDS).max(1)).map(hide));
    folds
}
