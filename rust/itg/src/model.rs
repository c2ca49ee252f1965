//! A trained block ITG. It stands on a joint aligner, which is kept beside it.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ssmt_align::{Aligner, Alignment};
use ssmt_base::{Array, Error, Link, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, WordId};

use crate::candidates::candidates;
use crate::classes::Classes;
use crate::forests::check_weights;
use crate::habits::Habits;
use crate::layout::Layout;
use crate::link_features::LinkFeatures;
use crate::sentence::{Reader, Sentence, Text};
use crate::weighted::Weighted;
use ssmt_boost::{Tree, predict};

const VERSION: u32 = 1;
const PAIRS_PER_TASK: usize = 8;

/// What turns a pair into a forest with features.
pub struct Parser {
    pub layout: Layout,
    pub classes: Classes,
    pub habits: Habits,
    pub dictionary: Array<[WordId; 2]>,
    pub trees: Array<Tree>,
}

/// What training chose.
#[derive(Clone, Serialize, Deserialize)]
pub struct Decision {
    pub weights: Vec<f64>,
    /// A link's probability takes this share from the trees alone, which can keep links that no ITG
    /// alignment holds together, and the rest from its posterior.
    pub blend: f32,
    pub threshold: f32,
    /// What the Python layer records of the training, as JSON.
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
    pub decision: Decision,
}

impl BlockItg {
    pub fn extra_channels(&self) -> usize {
        self.parser.layout.extra_channels
    }

    /// For a model and the aligner that were read from one file.
    pub fn check_against(&self, base: &Aligner) -> Result<()> {
        let Parser { layout, trees, .. } = &*self.parser;
        let fits = layout.fits(base) && trees.iter().all(|tree| tree.fits(layout.scales.len()));
        ssmt_base::consistent("the block ITG", fits)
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
        if text.extras.channels != self.extra_channels() && (0..text.chunk.len()).any(has_words) {
            let (wanted, given) = (self.extra_channels(), text.extras.channels);
            return Err(Error::Input(format!(
                "the model was trained with {wanted} extra features, not {given}"
            )));
        }
        let reader = Reader::new(base, text)?;
        let link = |sentence: &mut Sentence, index: usize| {
            let (mut alignment, forced) = (Alignment::default(), forced.get(index).unwrap_or_default());
            if reader.read(index, forced, sentence) {
                alignment = Alignment {
                    links: self.decode(sentence, decoding),
                    score: Some(sentence.inspection.score),
                };
            }
            alignment.force(forced);
            progress.advance(1).map(|()| alignment)
        };
        (0..text.chunk.len())
            .into_par_iter()
            .with_min_len(PAIRS_PER_TASK)
            .map_init(Sentence::default, link)
            .collect()
    }

    fn decode(&self, sentence: &Sentence, decoding: Decoding) -> Vec<(Link, f32)> {
        let Decision { weights, blend, threshold, .. } = &self.decision;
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
    pub fn parse(&self, sentence: &Sentence) -> Weighted {
        let features = LinkFeatures::new(sentence, candidates(sentence), &self.habits, &self.dictionary);
        let log_odds = predict(&self.trees, &features.values, self.layout.scales.len());
        Weighted::new(&sentence.inspection.words, &features, &log_odds, &self.layout, &self.classes)
    }
}

impl Stored for BlockItg {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        let Parser { layout, classes, habits, dictionary, trees } = &*self.parser;
        writer.json(name, VERSION, &self.decision);
        writer.json(&format!("{name}.layout"), VERSION, layout);
        for (side, classes) in classes.0.iter().enumerate() {
            writer.array(&format!("{name}.classes.{side}"), VERSION, classes);
        }
        writer.owned_array(&format!("{name}.habits"), VERSION, &habits.records());
        writer.array(&format!("{name}.dictionary"), VERSION, dictionary);
        writer.array(&format!("{name}.trees"), VERSION, trees);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let classes = |side| file.array(&format!("{name}.classes.{side}"), VERSION);
        let parser = Parser {
            layout: file.json(&format!("{name}.layout"), VERSION)?,
            classes: Classes([classes(0)?, classes(1)?]),
            habits: Habits::from_records(&file.array(&format!("{name}.habits"), VERSION)?),
            dictionary: file.array(&format!("{name}.dictionary"), VERSION)?,
            trees: file.array(&format!("{name}.trees"), VERSION)?,
        };
        let decision: Decision = file.json(name, VERSION)?;
        check_weights(&decision.weights, parser.layout.len()).map_err(|_| Error::damaged(name))?;
        Ok(Self { parser: parser.into(), decision })
    }
}
