//! The words to ask about, in groups that each have a lexicon without them.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use ssmt_base::WordId;
use ssmt_phrase::{EMPTY_HASH, extend_hash};

use crate::lexicon::Lexicon;
use crate::material::{Material, is_plain_word};
use crate::rendering::Rendering;

const FOLDS: usize = 4;
/// Known words that the text lacks are hidden too, while there are fewer than this.
const ENOUGH_HIDDEN: usize = 2_500;
/// Words with a larger share of the corpus, and more occurrences, are neither hidden nor questioned.
const COMMON_SHARE: f32 = 0.0005;
const COMMON_COUNT: f32 = 10.0;

pub struct Fold {
    pub lexicon: Lexicon,
    pub words: Vec<WordId>,
}

/// The text's unknown words, and then the known ones.
pub fn folds(material: &Material, renderings: &[Vec<Rendering>], full: &Lexicon, seed: u64) -> Vec<Fold> {
    let common = (COMMON_SHARE * full.totals[0]).max(COMMON_COUNT);
    let is_open = |&word: &WordId| is_plain_word(&material.words[0][word]) && full.count(0, word) <= common;
    let (used, mut spare): (Vec<_>, Vec<_>) = (0..renderings.len() as WordId)
        .filter(is_open)
        .partition(|&word| material.occurrences[0].count(word) > 0.0);
    let (mut known, unknown): (Vec<_>, Vec<_>) = used.into_iter().partition(|&word| full.knows(word));
    let lot = |&word: &WordId| extend_hash(EMPTY_HASH ^ seed, word);
    spare.retain(|&word| full.knows(word));
    spare.sort_by_key(lot);
    known.extend(spare.iter().take(ENOUGH_HIDDEN.saturating_sub(known.len())));
    known.sort_by_key(lot);
    let hide = |words: &[WordId]| {
        let hidden: FxHashSet<_> = words.iter().collect();
        let lexicon = Lexicon::new(renderings, material.words[1].len(), |word| !hidden.contains(&word));
        Fold { lexicon, words: words.to_vec() }
    };
    let mut folds = vec![Fold { lexicon: full.clone(), words: unknown }];
    folds.par_extend(known.par_chunks(known.len().div_ceil(FOLDS).max(1)).map(hide));
    folds
}
