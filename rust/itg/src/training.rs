//! From labelled and unlabelled pairs to their forests. The weights are then learned in Python.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use ssmt_align::{Aligner, Method, WordFacts};
use ssmt_base::{Error, Link, Progress, Result, UNKNOWN, WordId, check_links};
use ssmt_boost::network::scales;

use crate::candidates::candidates;
use crate::classes::Classes;
use crate::folds::Folds;
use crate::forests::{Example, Forests, check_weights};
use crate::gold_rates::GoldRates;
use crate::layout::Layout;
use crate::link_features::{self, LinkFeatures};
use crate::model::{BlockItg, Parameters, Parser};
use crate::pair_forest::PairForest;
use crate::self_training;
use crate::sentence::{Reader, Sentence, Text};
use crate::shortlist::Shortlist;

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
    /// Whether the link scores learn from the unlabelled pairs.
    pub self_training: bool,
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
        let seen = [readers[0].map(progress, look)?, readers[1].map(progress, look)?];
        let folds = Folds::new(gold, settings.seed);
        let mut rates = held_out_rates(&seen[0], &folds);
        let features = readers[0].map(progress, |index, sentence| {
            LinkFeatures::new(sentence, candidates(sentence), &rates[folds.of_pairs[index]], &dictionary)
        })?;
        let features: Vec<_> = features.into_iter().map(Option::unwrap_or_default).collect();
        let extra_channels = labelled.extras.channels;
        let width = link_features::names(extra_channels).len();
        let rows: Vec<_> = features.iter().map(|pair| (&pair.links[..], &pair.values[..])).collect();
        let models = folds.fit_each(&rows, width, progress, |examples| examples.fit_trees(progress))?;
        let held_out =
            |(pair, &fold): (&LinkFeatures, &usize)| ssmt_boost::predict(&models[fold], &pair.values, width);
        let mut log_odds: Vec<_> = features.iter().zip(&folds.of_pairs).map(held_out).collect();

        let all = seen.iter().flatten().flatten();
        let classes = Classes::learn(&all.clone().map(|pair| &pair.words).collect::<Vec<_>>(), progress)?;
        let layout = Layout {
            extra_channels,
            scales: scales(features.iter().flat_map(|pair| pair.values.chunks(width)), width),
            word_pairs: most_linked(all.clone(), settings.lexical_pairs, |words| words.map(|word| word.id)),
            cluster_pairs: most_linked(all, settings.cluster_pairs, |words| classes.of(words)),
        };
        let (rates, trees) = (rates.swap_remove(folds.count), ssmt_boost::averaged(&models).into());
        let mut parser =
            Parser { layout, classes, rates, dictionary: dictionary.into(), trees, rescorer: None };

        let lists = readers[0].map(progress, |index, sentence| {
            (Shortlist::new(sentence, &features[index], &log_odds[index]), sentence.words.clone())
        })?;
        let lists: Vec<_> = lists.into_iter().map(Option::unwrap_or_default).collect();
        let to_learn_from = settings.self_training.then_some(&readers[1]);
        let (rescorer, rescored) = self_training::train(&parser, &lists, to_learn_from, &folds, progress)?;
        parser.rescorer = Some(rescorer);
        for (((list, _), log_odds), rescored) in lists.iter().zip(&mut log_odds).zip(&rescored) {
            list.replace(log_odds, rescored);
        }

        let example = |(index, seen): (usize, &Option<CandidateLinks>)| {
            let (words, Parser { layout, classes, .. }) = (&seen.as_ref()?.words, &parser);
            let pair = PairForest::new(words, &features[index], &log_odds[index], layout, classes);
            let loss = |&link: &u32| 1 - (2.0 * gold[index].credit(pair.links[link as usize])) as i32;
            let losses = pair.blocks.iter().map(|block| block.links().iter().map(loss).sum()).collect();
            Some(Arc::new(Example { pair, losses }))
        };
        let examples = seen[0].par_iter().enumerate().map(example).collect();
        let labelled = Forests { examples, features: parser.layout.len() };
        let examples = readers[1].map(progress, |_, sentence| {
            let pair = parser.parse(sentence);
            Arc::new(Example { losses: vec![0; pair.blocks.len()], pair })
        })?;
        let unlabelled = Forests { examples, ..labelled };
        Ok(Self { labelled, unlabelled, folds: folds.of_pairs, parser: parser.into() })
    }

    pub fn feature_names(&self, base: &Aligner) -> Vec<String> {
        self.parser.layout.names(base)
    }

    pub fn finish(&self, parameters: Parameters) -> Result<BlockItg> {
        check_weights(&parameters.weights, self.parser.layout.len())?;
        Ok(BlockItg { parser: self.parser.clone(), parameters })
    }
}

/// Each fold's rates leave that fold out. A last entry, for the final model, counts all the pairs.
fn held_out_rates(pairs: &[Option<CandidateLinks>], folds: &Folds) -> Vec<GoldRates> {
    let mut rates: Vec<_> = (0..=folds.count).map(|_| GoldRates::default()).collect();
    for ((pair, gold), &own_fold) in pairs.iter().zip(folds.gold).zip(&folds.of_pairs) {
        let Some(pair) = pair else { continue };
        for fold in (0..=folds.count).filter(|&fold| fold != own_fold) {
            rates[fold].observe(&pair.words, &pair.links, gold);
        }
    }
    rates
}
