//! From labelled and unlabelled pairs to their forests. The weights are then learned in Python.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use ssmt_align::{Aligner, WordFacts};
use ssmt_base::{Error, Link, Progress, Result, UNKNOWN, WordId, check_links};

use crate::candidates::candidates;
use crate::classes::Classes;
use crate::forests::{Example, Forests, check_weights};
use crate::habits::Habits;
use crate::layout::Layout;
use crate::link_features::{self, LinkFeatures};
use crate::model::{BlockItg, Decision, Parser};
use crate::sentence::{Reader, Sentence, Text};
use crate::weighted::Weighted;
use ssmt_boost::Tree;

/// One pair's links. Both lists are sorted, and every sure link is possible.
pub struct Gold {
    pub sure: Vec<Link>,
    pub possible: Vec<Link>,
}

impl Gold {
    /// What finding a link is worth to the alignment error rate: a possible one helps only precision.
    pub(crate) fn worth(&self, link: Link) -> f32 {
        [&self.sure, &self.possible].iter().filter(|links| links.binary_search(&link).is_ok()).count() as f32
            / 2.0
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Settings {
    /// Labelled pair `n` is in fold `n % folds`.
    pub folds: usize,
    /// How many of the most often linked pairs of words, and of clusters, are features.
    pub lexical_pairs: usize,
    pub cluster_pairs: usize,
    pub seed: u64,
}

pub struct Training {
    parser: Arc<Parser>,
    /// Their habits and trees come from the other folds, so the weights learn how far those can be trusted.
    pub labelled: Forests,
    pub unlabelled: Forests,
}

/// What a first reading keeps of a pair.
struct Seen {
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
    pairs: impl Iterator<Item = &'a Seen>,
    count: usize,
    key: impl Fn([&WordFacts; 2]) -> [u32; 2],
) -> Vec<[u32; 2]> {
    let mut sums: FxHashMap<_, f32> = FxHashMap::default();
    for pair in pairs {
        for (link, posterior) in pair.links.iter().zip(&pair.posteriors) {
            *sums.entry(key([0, 1].map(|side| &pair.words[side][link[side] as usize]))).or_default() +=
                posterior;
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
        if settings.folds < 2 || labelled.extras.channels != unlabelled.extras.channels {
            return Err(Error::Input("training needs two folds, and the same features for all pairs".into()));
        }
        dictionary.retain(|pair| !pair.contains(&UNKNOWN));
        dictionary.sort_unstable();
        dictionary.dedup();
        let readers = [Reader::new(base, labelled)?, Reader::new(base, unlabelled)?];
        let look = |_, sentence: &Sentence| {
            let links = candidates(sentence);
            let posteriors = links.iter().map(|&link| sentence.mean.at(link)).collect();
            Seen { words: sentence.inspection.words.clone(), links, posteriors }
        };
        let seen = [map_pairs(&readers[0], progress, look)?, map_pairs(&readers[1], progress, look)?];
        let fold_of = |index: usize| index % settings.folds;

        // The last has all folds.
        let mut habits: Vec<_> = (0..=settings.folds).map(|_| Habits::default()).collect();
        for (index, pair) in
            seen[0].iter().enumerate().filter_map(|(index, pair)| Some((index, pair.as_ref()?)))
        {
            for (_, habits) in habits.iter_mut().enumerate().filter(|&(fold, _)| fold != fold_of(index)) {
                habits.observe(&pair.words, &pair.links, &gold[index]);
            }
        }
        let features = map_pairs(&readers[0], progress, |index, sentence| {
            LinkFeatures::new(sentence, candidates(sentence), &habits[fold_of(index)], &dictionary)
        })?;
        let extra_channels = labelled.extras.channels;
        let width = link_features::names(extra_channels).len();
        let models = cross_fit(&features, gold, width, settings, progress)?;

        let all = seen.iter().flatten().flatten();
        let classes = Classes::learn(&all.clone().map(|pair| &pair.words).collect::<Vec<_>>(), progress)?;
        let layout = Layout {
            extra_channels,
            scales: scales(features.iter().flatten().flat_map(|pair| pair.values.chunks(width)), width),
            word_pairs: most_linked(all.clone(), settings.lexical_pairs, |words| words.map(|word| word.id)),
            cluster_pairs: most_linked(all, settings.cluster_pairs, |words| classes.of(words)),
        };
        let example = |(index, (features, seen)): (usize, (&Option<LinkFeatures>, &Option<Seen>))| {
            let (features, seen) = features.as_ref().zip(seen.as_ref())?;
            let log_odds = ssmt_boost::predict(&models[fold_of(index)], &features.values, width);
            let pair = Weighted::new(&seen.words, features, &log_odds, &layout, &classes);
            let loss = |&link: &u32| 1 - (2.0 * gold[index].worth(pair.links[link as usize])) as i32;
            let losses = pair.blocks.iter().map(|block| block.links().iter().map(loss).sum()).collect();
            Some(Arc::new(Example { pair, losses }))
        };
        let labelled = Forests {
            examples: features.par_iter().zip(&seen[0]).enumerate().map(example).collect(),
            features: layout.len(),
        };

        let (habits, trees) = (habits.swap_remove(settings.folds), ssmt_boost::averaged(&models).into());
        let parser = Parser { layout, classes, habits, dictionary: dictionary.into(), trees };
        let examples = map_pairs(&readers[1], progress, |_, sentence| {
            let pair = parser.parse(sentence);
            Arc::new(Example { losses: vec![0; pair.blocks.len()], pair })
        })?;
        Ok(Self { unlabelled: Forests { examples, ..labelled }, labelled, parser: parser.into() })
    }

    pub fn feature_names(&self, base: &Aligner) -> Vec<String> {
        self.parser.layout.names(base)
    }

    pub fn finish(&self, decision: Decision) -> Result<BlockItg> {
        check_weights(&decision.weights, self.parser.layout.len())?;
        Ok(BlockItg { parser: self.parser.clone(), decision })
    }
}

/// For each fold, trees fitted to the other folds.
fn cross_fit(
    features: &[Option<LinkFeatures>],
    gold: &[Gold],
    width: usize,
    settings: Settings,
    progress: &Progress,
) -> Result<Vec<Vec<Tree>>> {
    progress.begin("scoring links", settings.folds * ssmt_boost::TREES);
    let fit = |fold: usize| {
        let (mut rows, mut labels) = (Vec::new(), Vec::new());
        for (_, (pair, gold)) in
            features.iter().zip(gold).enumerate().filter(|(index, _)| index % settings.folds != fold)
        {
            if let Some(pair) = pair {
                // Finding a link that is only possible neither helps nor harms much, so it teaches nothing.
                for (row, &link) in pair.values.chunks(width).zip(&pair.links) {
                    let worth = gold.worth(link);
                    if worth != 0.5 {
                        rows.push(row);
                        labels.push(worth);
                    }
                }
            }
        }
        ssmt_boost::fit(&rows, &labels, settings.seed.wrapping_add(fold as u64), progress)
    };
    (0..settings.folds).into_par_iter().with_max_len(1).map(fit).collect()
}
