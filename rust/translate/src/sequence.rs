//! Sequence models: n-gram models over a factor of each target word. The factor is the word's class in a class-based
//! language model, and the word with its linked source words in a bilingual one (Niehues and others 2011).

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ssmt_base::{Array, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, UNKNOWN, WordId};
use ssmt_context::LinkedPair;
use ssmt_decode::{Factor, PhrasePair};
use ssmt_lm::{LanguageModel, Pruning};
use ssmt_phrase::{EMPTY_HASH, extend_hash};

const VERSION: u32 = 1;
const VACANT: u64 = 0;
const PAIRS_PER_BATCH: usize = 1 << 13;

/// What a model sees of the words of one side.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Nothing,
    Words,
    Classes,
}

/// The view of the source side and that of the target side.
#[derive(Clone)]
pub struct Views {
    pub kinds: [View; 2],
    /// Each word's class. The last entry is the class of rare words, which any later word id gets too.
    pub classes: [Array<u32>; 2],
}

impl Views {
    #[inline]
    fn seen(&self, side: usize, word: WordId) -> u32 {
        let classes = &self.classes[side];
        classes.get(word as usize).or(classes.last()).copied().unwrap_or(word)
    }

    /// A hash of what is seen of a target word and of the source words that it is linked to.
    #[inline]
    fn key(&self, target: WordId, sources: impl Iterator<Item = WordId>) -> u64 {
        let own = if self.kinds[1] == View::Nothing { 0 } else { self.seen(1, target) };
        let mut key = extend_hash(EMPTY_HASH, own);
        if self.kinds[0] != View::Nothing {
            key = sources.fold(key, |key, word| extend_hash(key, self.seen(0, word)));
        }
        key.max(VACANT + 1)
    }

    fn keys(&self, (source, target, links): LinkedPair) -> Vec<u64> {
        let mut links = links.to_vec();
        links.sort_unstable_by_key(|&[i, j]| [j, i]);
        let mut rest = &links[..];
        let key = |(position, &word): (u32, &WordId)| {
            let own = rest.split_off(..rest.iter().take_while(|link| link[1] == position).count());
            self.key(word, own.into_iter().flatten().map(|link| source[link[0] as usize]))
        };
        (0..).zip(target).map(key).collect()
    }

    /// Gives `visit` the keys of each pair in turn. Those of a whole corpus would take much memory.
    fn visit_keys(
        &self,
        pairs: &[LinkedPair],
        progress: &Progress,
        mut visit: impl FnMut(&[u64]),
    ) -> Result<()> {
        pairs.chunks(PAIRS_PER_BATCH).try_for_each(|pairs| {
            let keys: Vec<_> = pairs.par_iter().map(|&pair| self.keys(pair)).collect();
            keys.iter().for_each(|keys| visit(keys));
            progress.check()
        })
    }
}

#[derive(Clone)]
pub struct SequenceModel {
    views: Views,
    /// A hash table with linear probing. A key's slot is its word id in `ngrams`.
    keys: Array<u64>,
    pub ngrams: LanguageModel,
}

/// The key's slot, or else the vacant one where it would be.
#[inline]
fn slot_of(keys: &[u64], key: u64) -> Option<usize> {
    let first = (((key >> 32) * keys.len() as u64) >> 32) as usize;
    (first..keys.len()).chain(0..first).find(|&slot| keys[slot] == key || keys[slot] == VACANT)
}

#[inline]
fn symbol(keys: &[u64], key: u64) -> WordId {
    slot_of(keys, key).filter(|&slot| keys[slot] == key).map_or(UNKNOWN, |slot| slot as WordId)
}

impl SequenceModel {
    /// The links must lie within their sentences. `pruning` holds the [`Pruning::thresholds`].
    pub fn estimate(
        views: Views,
        pairs: &[LinkedPair],
        (order, pruning): (usize, &[u32]),
        progress: &Progress,
    ) -> Result<Self> {
        let mut counts: FxHashMap<u64, u32> = FxHashMap::default();
        views.visit_keys(pairs, progress, |keys| {
            keys.iter().for_each(|&key| *counts.entry(key).or_default() += 1)
        })?;
        let mut distinct = Vec::from_iter(counts);
        distinct.par_sort_unstable();
        let threshold = pruning.first().copied().unwrap_or(0);
        let (kept, pruned): (Vec<_>, Vec<_>) =
            distinct.into_iter().partition(|&(_, count)| count > threshold);
        let mut keys = vec![VACANT; kept.len() * 3 / 2 + 1];
        for (key, _) in kept {
            let slot = slot_of(&keys, key).expect("there are more slots than keys");
            keys[slot] = key;
        }
        // Pruned keys are counted under ids above the slots, so that they leave no gaps in the model.
        let pruned: FxHashMap<_, _> =
            pruned.into_iter().map(|(key, _)| key).zip(keys.len() as WordId..).collect();
        let id = |key| match symbol(&keys, key) {
            UNKNOWN => pruned[&key],
            slot => slot,
        };
        let mut text = Ragged::default();
        views.visit_keys(pairs, progress, |keys| text.push(keys.iter().copied().map(id)))?;
        let ngrams = LanguageModel::estimate_packed(&text, order, Pruning::by_counts(pruning), progress)?;
        Ok(Self { views, keys: keys.into(), ngrams })
    }
}

impl Factor for SequenceModel {
    fn symbols(&self, PhrasePair { source, target, links }: PhrasePair, symbols: &mut Vec<WordId>) {
        symbols.extend(target.iter().enumerate().map(|(position, &word)| {
            let key = if links.is_empty() {
                // Copied words, glossary terms and induced pairs have no links, so their words are matched in order.
                self.views.key(word, source.get(position * source.len() / target.len()).copied().into_iter())
            } else {
                let own = links.iter().filter(|link| usize::from(link[1]) == position);
                self.views.key(word, own.filter_map(|link| source.get(usize::from(link[0])).copied()))
            };
            symbol(&self.keys, key)
        }));
    }
}

const CLASS_SECTIONS: [&str; 2] = ["source_classes", "target_classes"];

impl Stored for SequenceModel {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(&format!("{name}.views"), VERSION, &self.views.kinds);
        for (section, classes) in CLASS_SECTIONS.iter().zip(&self.views.classes) {
            writer.array(&format!("{name}.{section}"), VERSION, classes);
        }
        writer.array(&format!("{name}.keys"), VERSION, &self.keys);
        self.ngrams.store(name, writer);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let [source, target] =
            CLASS_SECTIONS.map(|section| file.array(&format!("{name}.{section}"), VERSION));
        Ok(Self {
            views: Views {
                kinds: file.json(&format!("{name}.views"), VERSION)?,
                classes: [source?, target?],
            },
            keys: file.array(&format!("{name}.keys"), VERSION)?,
            ngrams: LanguageModel::restore(name, file)?,
        })
    }
}
