//! From labelled and unlabelled pairs to their forests. The weights are then learned in Python.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use ssmt_align::{Aligner, Method, WordFacts};
use ssmt_base::{Error, Link, Progress, Result, UNKNOWN, WordId, check_links};

use crate::candidates::candidates;
use crate::classes::Classes;
use crate::forests::{Example, Forests, check_weights};
use crate::gold_rates::GoldRates;
use crate::layout::Layout;
use crate::link_features::{self, LinkFeatures};
use crate::model::{BlockItg, Parameters, Parser};
use crate::pair_forest::PairForest;
use crate::sentence::{Reader, Sentence, Text};
use ssmt_boost::Tree;

/// Cross-validation has this many folds, so each model learns from four fifths of the labelled pairs.
const FOLDS: usize = 5;

/// One pair's gold links. Both lists are sorted, and every sure link is also possible.
pub struct Gold {
    pub sure: Vec<Link>,
    pub possible: Vec<Link>,
}

impl Gold {
    /// A link's credit in the alignment error rate: 1 if it is sure, 0.5 if it is only possible, and else 0.
    pub(crate) fn credit(&self, link: Link) -> f32 {
        [&self.sure, &self.possible].iter().filter(|links| links.binary_search(&link).is_ok()).count() as f32
            / 2.0
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Settings {
    /// How many of the most often linked pairs of words, and of clusters, are features.
    pub lexical_pairs: usize,
    pub cluster_pairs: usize,
    pub seed: u64,
}

pub struct Training {
    parser: Arc<Parser>,
    /// The cross-validation fold of each labelled pair.
    pub folds: Vec<usize>,
    /// Their gold rates and trees come from the other folds, so the weights learn how far to trust those.
    pub labelled: Forests,
    pub unlabelled: Forests,
}

/// A pair's words and candidate links, which are known before any features are.
struct CandidateLinks {
    words: [Vec<WordFacts>; 2],
    links: Vec<Link>,
    posteriors: Vec<f32>,
}

fn map_pairs<T: Send>(
    reader: &Reader,
    progress: &Progress,
    map: impl Fn(usize, &Sentence) -> T + Sync,
) -> Result<Vec<Option<T>>> {
    let one = |sentence: &mut Sentence, index| {
        progress.check().map(|()| reader.read(index, &[], sentence).then(|| map(index, sentence)))
    };
    (0..reader.text.chunk.len()).into_par_iter().map_init(Sentence::default, one).collect()
}

/// The `count` keys on which the pairs' links have the most posterior, sorted.
fn most_linked<'a>(
    pairs: impl Iterator<Item = &'a CandidateLinks>,
    count: usize,
    key: impl Fn([&WordFacts; 2]) -> [u32; 2],
) -> Vec<[u32; 2]> {
    let mut sums: FxHashMap<_, f32> = FxHashMap::default();
    for pair in pairs {
        for (link, posterior) in pair.links.iter().zip(&pair.posteriors) {
            let words = [0, 1].map(|side| &pair.words[side][link[side] as usize]);
            *sums.entry(key(words)).or_default() += posterior;
        }
    }
    let mut sums: Vec<_> = sums.into_iter().filter(|(key, _)| !key.contains(&UNKNOWN)).collect();
    sums.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let mut keys: Vec<_> = sums.into_iter().take(count).map(|(key, _)| key).collect();
    keys.sort_unstable();
    keys
}

fn scales<'a>(rows: impl Iterator<Item = &'a [f32]> + Clone, width: usize) -> Vec<[f32; 2]> {
    let count = rows.clone().count().max(1) as f64;
    let scale = |feature: usize| {
        let values = rows.clone().map(|row| f64::from(row[feature]));
        let mean = values.clone().sum::<f64>() / count;
        let deviation = (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        [mean as f32, if deviation > 1e-6 { (1.0 / deviation) as f32 } else { 0.0 }]
    };
    (0..width).map(scale).collect()
}

impl Training {
    /// `base` is a joint aligner, and `dictionary` holds its ids.
    pub fn new(
        base: &Aligner,
        (labelled, gold): (Text, &[Gold]),
        unlabelled: Text,
        mut dictionary: Vec<[WordId; 2]>,
        settings: Settings,
        progress: &Progress,
    ) -> Result<Self> {
        check_links::count(gold.len(), labelled.chunk.len())?;
        check_links::bounds(labelled.chunk, gold.iter().map(|gold| &gold.possible[..]), 0)?;
        if base.settings.method != Method::Joint {
            return Err(Error::Input("a block ITG takes its features from the joint aligner".into()));
        }
        if gold.len() < 2 || labelled.extras.channels != unlabelled.extras.channels {
            return Err(Error::Input(
                "training needs two labelled pairs, and the same features for all".into(),
            ));
        }
        dictionary.retain(|pair| !pair.contains(&UNKNOWN));
        dictionary.sort_unstable();
        dictionary.dedup();
        let readers = [Reader::new(base, labelled)?, Reader::new(base, unlabelled)?];
        let look = |_, sentence: &Sentence| {
            let links = candidates(sentence);
            let posteriors = links.iter().map(|&link| sentence.mean.at(link)).collect();
            CandidateLinks { words: sentence.inspection.words.clone(), links, posteriors }
        };
        let seen = [map_pairs(&readers[0], progress, look)?, map_pairs(&readers[1], progress, look)?];
        let fold_count = FOLDS.min(gold.len());
        let folds: Vec<_> = (0..gold.len()).map(|index| index % fold_count).collect();

        // Each fold's rates leave that fold out. A last entry, for the final model, counts all the pairs.
        let mut rates: Vec<_> = (0..=fold_count).map(|_| GoldRates::default()).collect();
        for ((pair, gold), &own_fold) in seen[0].iter().zip(gold).zip(&folds) {
            let Some(pair) = pair else { continue };
            for fold in (0..=fold_count).filter(|&fold| fold != own_fold) {
                rates[fold].observe(&pair.words, &pair.links, gold);
            }
        }
        let features = map_pairs(&readers[0], progress, |index, sentence| {
            LinkFeatures::new(sentence, candidates(sentence), &rates[folds[index]], &dictionary)
        })?;
        let extra_channels = labelled.extras.channels;
        let width = link_features::names(extra_channels).len();
        progress.begin("scoring links", fold_count * ssmt_boost::TREES);
        let fit_without = |fold: usize| {
            let pairs = features.iter().zip(gold).zip(&folds).filter(|&(_, &own_fold)| own_fold != fold);
            let pairs = pairs.filter_map(|((pair, gold), _)| Some((pair.as_ref()?, gold)));
            fit_trees(pairs, width, settings.seed.wrapping_add(fold as u64), progress)
        };
        let models: Vec<_> =
            (0..fold_count).into_par_iter().with_max_len(1).map(fit_without).collect::<Result<_>>()?;

        let all = seen.iter().flatten().flatten();
        let classes = Classes::learn(&all.clone().map(|pair| &pair.words).collect::<Vec<_>>(), progress)?;
        let layout = Layout {
            extra_channels,
            scales: scales(features.iter().flatten().flat_map(|pair| pair.values.chunks(width)), width),
            word_pairs: most_linked(all.clone(), settings.lexical_pairs, |words| words.map(|word| word.id)),
            cluster_pairs: most_linked(all, settings.cluster_pairs, |words| classes.of(words)),
        };
        let example =
            |(index, (features, seen)): (usize, (&Option<LinkFeatures>, &Option<CandidateLinks>))| {
                let (features, seen) = features.as_ref().zip(seen.as_ref())?;
                let log_odds = ssmt_boost::predict(&models[folds[index]], &features.values, width);
                let pair = PairForest::new(&seen.words, features, &log_odds, &layout, &classes);
                let loss = |&link: &u32| 1 - (2.0 * gold[index].credit(pair.links[link as usize])) as i32;
                let losses = pair.blocks.iter().map(|block| block.links().iter().map(loss).sum()).collect();
                Some(Arc::new(Example { pair, losses }))
            };
        let labelled = Forests {
            examples: features.par_iter().zip(&seen[0]).enumerate().map(example).collect(),
            features: layout.len(),
        };

        let (rates, trees) = (rates.swap_remove(fold_count), ssmt_boost::averaged(&models).into());
        let parser = Parser { layout, classes, rates, dictionary: dictionary.into(), trees };
        let examples = map_pairs(&readers[1], progress, |_, sentence| {
            let pair = parser.parse(sentence);
            Arc::new(Example { losses: vec![0; pair.blocks.len()], pair })
        })?;
        Ok(Self { unlabelled: Forests { examples, ..labelled }, labelled, folds, parser: parser.into() })
    }

    pub fn feature_names(&self, base: &Aligner) -> Vec<String> {
        self.parser.layout.names(base)
    }

    pub fn finish(&self, parameters: Parameters) -> Result<BlockItg> {
        check_weights(&parameters.weights, self.parser.layout.len())?;
        Ok(BlockItg { parser: self.parser.clone(), parameters })
    }
}

/// Fits boosted trees that tell the sure links of `pairs` from the wrong ones.
fn fit_trees<'a>(
    pairs: impl Iterator<Item = (&'a LinkFeatures, &'a Gold)>,
    width: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Tree>> {
    let examples = pairs.flat_map(|(pair, gold)| {
        pair.values.chunks(width).zip(pair.links.iter().map(|&link| gold.credit(link)))
    });
    // A link that is only possible hardly changes the error rate, found or not, so it is no example.
    let (rows, labels): (Vec<_>, Vec<_>) = examples.filter(|&(_, label)| label != 0.5).unzip();
    ssmt_boost::fit(&rows, &labels, seed, progress)
}
