//! A path through the lattice, spelled out. The search keeps only totals, so features are worked out here.

use ssmt_base::{Link, WordId};
use ssmt_phrase::{ORIENTATIONS, Orientation};

use crate::coverage::Coverage;
use crate::decoder::Decoder;
use crate::features::{DISTORTION, REORDERING};
use crate::lattice::Arc;
use crate::options::{Options, Origin};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Derivation {
    pub words: Vec<WordId>,
    /// Source word and output word.
    pub links: Vec<Link>,
    /// Those of the links whose output word is the source word, copied.
    pub copies: Vec<Link>,
    /// In the order of `Model::feature_names`.
    pub features: Vec<f32>,
    pub score: f64,
}

impl Derivation {
    pub(crate) fn new(decoder: &Decoder, options: &Options, arcs: &[&Arc], score: f64) -> Self {
        let length = arcs.iter().map(|arc| options.words(arc.option).len()).sum();
        let (mut words, mut links, mut copies) =
            (Vec::with_capacity(length), Vec::with_capacity(length + 8), Vec::new());
        let mut features = vec![0.0; decoder.weights.len()];
        let (mut coverage, mut last_end, mut after_last) = (Coverage::default(), 0, [0.0; ORIENTATIONS]);
        for arc in arcs {
            let (origin, phrase) = (&options.origins[arc.option as usize], options.words(arc.option));
            let (start, end, written) = (arc.span.start as usize, arc.span.end as usize, words.len() as u32);
            origin.features(decoder, phrase.len(), |feature, value| features[feature] += value);
            let orientation = coverage.orientation(last_end, start, end) as usize;
            let [own, next] = origin.reordering().log_probabilities();
            features[REORDERING[0] + orientation] += own[orientation];
            features[REORDERING[1] + orientation] += after_last[orientation];
            features[DISTORTION] += start.abs_diff(last_end) as f32;
            (coverage, last_end, after_last) = (coverage.with(start, end), end, next);

            words.extend_from_slice(phrase);
            let outputs = written..words.len() as u32;
            match origin {
                Origin::Table(_, translation) => links.extend(
                    translation
                        .links
                        .iter()
                        .map(|&[i, j]| [arc.span.start + u32::from(i), written + u32::from(j)]),
                ),
                Origin::Copy { .. } => {
                    let copied = arc.span.clone().zip(outputs).map(Link::from);
                    links.extend(copied.clone());
                    copies.extend(copied);
                }
                Origin::Supplied { .. } => {
                    links.extend(arc.span.clone().flat_map(|i| outputs.clone().map(move |j| [i, j])));
                }
            }
        }
        if !arcs.is_empty() {
            let monotone = Orientation::Monotone as usize;
            features[REORDERING[1] + monotone] += after_last[monotone];
            let stateful = features.len() - decoder.model.stateful.len();
            for (value, (feature, _)) in features[stateful..].iter_mut().zip(decoder.stateful()) {
                let (score, state) = feature.extend(feature.start(), &words);
                *value = score + feature.finish(state);
            }
        }
        Self { words, links, copies, features, score }
    }
}
