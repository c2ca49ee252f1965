//! A trained block ITG. It takes its features from a joint aligner, which is stored in the same file.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ssmt_align::{Aligner, Alignment};
use ssmt_base::{Array, Error, Link, ModelFile, ModelWriter, Progress, Ragged, Result, WordId};

use crate::candidates::candidates;
use crate::classes::Classes;
use crate::forests::check_weights;
use crate::gold_rates::GoldRates;
use crate::layout::Layout;
use crate::link_features::LinkFeatures;
use crate::pair_forest::PairForest;
use crate::rescoring::Rescorer;
use crate::sentence::{Reader, Sentence, Text};
use crate::shortlist::Shortlist;
use ssmt_boost::{Tree, predict};

const SECTION: &str = "itg";
const VERSION: u32 = 1;
/// The main section has this version if the model has a second stage, so that older releases refuse it.
const WITH_RESCORER: u32 = 2;
const PAIRS_PER_TASK: usize = 8;

/// What turns a pair into a forest with features.
pub struct Parser {
    pub layout: Layout,
    pub classes: Classes,
    pub rates: GoldRates,
    pub dictionary: Array<[WordId; 2]>,
    pub trees: Array<Tree>,
    /// Models of releases before 0.6 have none.
    pub rescorer: Option<Rescorer>,
}

/// The weights and settings that training chose.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parameters {
    pub weights: Vec<f64>,
    /// A link's probability takes this share from the trees alone, which can keep links that no ITG
    /// alignment holds together, and the rest from its posterior.
    pub blend: f32,
    pub threshold: f32,
    /// The caller's record of the training, as JSON.
    pub notes: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Decoding {
    /// The best alignment, rather than the links that pass the threshold.
    pub viterbi: bool,
    pub threshold: Option<f32>,
}

pub struct BlockItg {
    pub(crate) parser: std::sync::Arc<Parser>,
    pub parameters: Parameters,
}

impl BlockItg {
    /// Reads the block ITG of an aligner's file, if it has one. `base` is the file's joint aligner.
    pub fn read(file: &ModelFile, base: &Aligner) -> Result<Option<Self>> {
        if !file.has(SECTION) {
            return Ok(None);
        }
        let classes = |side| file.array(&format!("{SECTION}.classes.{side}"), VERSION);
        let version = file.version(SECTION, WITH_RESCORER)?;
        let layout: Layout = file.json(&format!("{SECTION}.layout"), VERSION)?;
        let rescorer = || Rescorer::read(&format!("{SECTION}.rescorer"), file, layout.scales.len());
        let parser = Parser {
            rescorer: (version == WITH_RESCORER).then(rescorer).transpose()?,
            layout,
            classes: Classes([classes(0)?, classes(1)?]),
            rates: GoldRates::from_records(&file.array(&format!("{SECTION}.habits"), VERSION)?),
            dictionary: file.array(&format!("{SECTION}.dictionary"), VERSION)?,
            trees: file.array(&format!("{SECTION}.trees"), VERSION)?,
        };
        let parameters: Parameters = file.json(SECTION, version)?;
        let Parser { layout, trees, .. } = &parser;
        check_weights(&parameters.weights, layout.len()).map_err(|_| Error::damaged(SECTION))?;
        let fits = layout.fits(base) && trees.iter().all(|tree| tree.fits(layout.scales.len()));
        ssmt_base::consistent("the block ITG", fits)?;
        Ok(Some(Self { parser: parser.into(), parameters }))
    }

    /// Adds the model to the file of its joint aligner.
    pub fn write<'a>(&'a self, writer: &mut ModelWriter<'a>) {
        let Parser { layout, classes, rates, dictionary, trees, rescorer } = &*self.parser;
        writer.json(SECTION, if rescorer.is_some() { WITH_RESCORER } else { VERSION }, &self.parameters);
        rescorer.iter().for_each(|rescorer| rescorer.write(&format!("{SECTION}.rescorer"), writer));
        writer.json(&format!("{SECTION}.layout"), VERSION, layout);
        for (side, classes) in classes.0.iter().enumerate() {
            writer.array(&format!("{SECTION}.classes.{side}"), VERSION, classes);
        }
        writer.owned_array(&format!("{SECTION}.habits"), VERSION, &rates.records());
        writer.array(&format!("{SECTION}.dictionary"), VERSION, dictionary);
        writer.array(&format!("{SECTION}.trees"), VERSION, trees);
    }

    pub fn feature_names(&self, base: &Aligner) -> Vec<String> {
        self.parser.layout.names(base)
    }

    /// `forced` has a row for each pair, or no rows, and its links are inside their pairs.
    pub fn link(
        &self,
        base: &Aligner,
        text: Text,
        forced: &Ragged<Link>,
        decoding: Decoding,
        progress: &Progress,
    ) -> Result<Vec<Alignment>> {
        // Pairs with an empty side have no features to count.
        let has_words = |index| !text.chunk.source[index].is_empty() && !text.chunk.target[index].is_empty();
        let (wanted, given) = (self.parser.layout.extra_channels, text.extras.channels);
        if given != wanted && (0..text.chunk.len()).any(has_words) {
            let message = format!("the model was trained with {wanted} extra features, not {given}");
            return Err(Error::Input(message));
        }
        let reader = Reader::new(base, text)?;
        let link = |sentence: &mut Sentence, index: usize| {
            let (mut alignment, forced) = (Alignment::default(), forced.get(index).unwrap_or_default());
            if reader.read(index, forced, sentence) {
                alignment.links = self.decode(sentence, decoding);
                alignment.score = Some(sentence.inspection.score);
            }
            alignment.force(forced);
            progress.advance(1).map(|()| alignment)
        };
        let pairs = (0..text.chunk.len()).into_par_iter().with_min_len(PAIRS_PER_TASK);
        pairs.map_init(Sentence::default, link).collect()
    }

    fn decode(&self, sentence: &Sentence, decoding: Decoding) -> Vec<(Link, f32)> {
        let Parameters { weights, blend, threshold, .. } = &self.parameters;
        let pair = self.parser.parse(sentence);
        let blended =
            |(posterior, trees): (f64, &f32)| ((1.0 - blend) * posterior as f32 + blend * trees).min(1.0);
        let probabilities = pair.posteriors(weights).into_iter().zip(&pair.probabilities).map(blended);
        let links = pair.links.iter().copied().zip(probabilities);
        if decoding.viterbi {
            links.zip(pair.viterbi(weights)).filter_map(|(link, is_best)| is_best.then_some(link)).collect()
        } else {
            links.filter(|&(_, probability)| probability > decoding.threshold.unwrap_or(*threshold)).collect()
        }
    }
}

impl Parser {
    /// The candidate links with their features, and the log odds that the first trees give them.
    pub fn first_stage(&self, sentence: &Sentence) -> (LinkFeatures, Vec<f32>) {
        let features = LinkFeatures::new(sentence, candidates(sentence), &self.rates, &self.dictionary);
        let log_odds = predict(&self.trees, &features.values, self.layout.scales.len());
        (features, log_odds)
    }

    pub fn parse(&self, sentence: &Sentence) -> PairForest {
        let (features, mut log_odds) = self.first_stage(sentence);
        if let Some(rescorer) = &self.rescorer {
            let list = Shortlist::new(sentence, &features, &log_odds);
            list.replace(&mut log_odds, &rescorer.log_odds(&list, &sentence.words));
        }
        PairForest::new(&sentence.inspection.words, &features, &log_odds, &self.layout, &self.classes)
    }
}
