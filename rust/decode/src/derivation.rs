//! Turns a path through the search graph into words, links and feature values. The search keeps only total scores.

use std::ops::Range;

use ssmt_base::{Link, WordId};
use ssmt_context::AlignedWords;
use ssmt_phrase::Orientation;

use crate::decoder::Decoder;
use crate::features::{DISTORTION, REORDERING};
use crate::input::RelatedForm;
use crate::lattice::Arc;
use crate::option_store::Origin;
use crate::options::Options;
use crate::orientation::OrientationRule;
use crate::search::Search;

/// Feature vectors are padded to a multiple of this length, so that they are summed with vector instructions.
const LANES: usize = 8;
/// Words and links are copied in blocks of this size, which holds those of nearly any phrase pair.
const BLOCK: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Derivation {
    pub words: Vec<WordId>,
    /// Each link holds the positions of a source word and of an output word.
    pub links: Vec<Link>,
    /// The links of the source words that were copied through.
    pub copies: Vec<Link>,
    /// The related forms that stood in for source words.
    pub related: Vec<RelatedForm>,
    /// The feature values, in the order of `Model::feature_names`.
    pub features: Vec<f32>,
    pub score: f64,
}

type Searched<'a> = (&'a Decoder<'a>, &'a Options<'a>, &'a Search);

/// What an arc adds to any path.
#[derive(Clone)]
struct ArcOutput {
    words: Range<u32>,
    /// In these links, output positions count from the arc's first word.
    links: Range<u32>,
    is_copy: bool,
    related: Option<RelatedForm>,
}

/// Caches the output of each arc that a path has used. An n-best list uses few arcs, and each of them many times.
#[derive(Default)]
pub struct ArcOutputs {
    /// For each arc, its index in `outputs` plus one, or zero if it has none yet.
    places: Vec<u32>,
    outputs: Vec<ArcOutput>,
    words: Vec<WordId>,
    links: Vec<Link>,
    features: Vec<[f32; LANES]>,
    path: Vec<usize>,
    aligned: AlignedWords,
}

impl ArcOutputs {
    pub fn reset(&mut self, search: &Search) {
        self.places.clear();
        self.places.resize(search.lattice.incoming.items().len(), 0);
        self.outputs.clear();
        self.words.clear();
        self.links.clear();
        self.features.clear();
    }

    #[inline(never)]
    pub fn derivation(
        &mut self,
        searched @ (decoder, options, search): Searched,
        arcs: impl Iterator<Item = usize>,
        score: f64,
    ) -> Derivation {
        let width = decoder.weights.len().div_ceil(LANES);
        self.path.clear();
        let (mut word_count, mut link_count) = (0, 0);
        for index in arcs {
            if self.places[index] == 0 {
                let arc = &search.lattice.incoming.items()[index];
                self.add_output(options, arc);
                self.features.resize(self.outputs.len() * width, [0.0; LANES]);
                let features = self.features[(self.outputs.len() - 1) * width..].as_flattened_mut();
                write_features(searched, arc, features);
                write_context_features(searched, arc, &mut self.aligned, features);
                self.places[index] = self.outputs.len() as u32;
            }
            let place = self.places[index] as usize - 1;
            word_count += self.outputs[place].words.len();
            link_count += self.outputs[place].links.len();
            self.path.push(place);
        }
        let (mut words, mut links) =
            (Vec::with_capacity(word_count + BLOCK), Vec::with_capacity(link_count + BLOCK));
        let (mut copies, mut related) = (Vec::new(), Vec::new());
        for output in self.path.iter().map(|&place| &self.outputs[place]) {
            let (written, first_link) = (words.len() as u32, links.len());
            append(&mut links, &self.links, &output.links, |[i, j]| [i, written + j]);
            append(&mut words, &self.words, &output.words, |word| word);
            related.extend(output.related);
            if output.is_copy {
                copies.extend_from_slice(&links[first_link..]);
            }
        }
        let sum = |lanes: usize| {
            let terms = self.path.iter().map(|place| self.features[place * width + lanes]);
            terms.fold([0.0; LANES], |sum, term| std::array::from_fn(|lane| sum[lane] + term[lane]))
        };
        let mut features = (0..width).map(sum).collect::<Vec<_>>().into_flattened();
        features.truncate(decoder.weights.len());
        Derivation { words, links, copies, related, features, score }
    }

    fn add_output(&mut self, options: &Options, arc: &Arc) {
        let (first_word, first_link) = (self.words.len() as u32, self.links.len() as u32);
        self.words.extend_from_slice(arc.words(options));
        options.store.write_links(arc.option, arc.span.clone(), &mut self.links);
        let origin = options.store.origin(arc.option);
        self.outputs.push(ArcOutput {
            words: first_word..self.words.len() as u32,
            links: first_link..self.links.len() as u32,
            is_copy: origin.is_some_and(Origin::is_copy),
            related: origin.and_then(Origin::related),
        });
    }
}

/// Copies a whole block and drops the excess, since a loop of varying length would mispredict its branch.
#[inline(always)]
fn append<T: Copy>(items: &mut Vec<T>, from: &[T], range: &Range<u32>, change: impl Fn(T) -> T) {
    let end = items.len() + range.len();
    match from[range.start as usize..].first_chunk::<BLOCK>() {
        Some(block) if range.len() <= BLOCK => items.extend_from_slice(&block.map(change)),
        _ => items.extend(from[indices(range)].iter().copied().map(change)),
    }
    items.truncate(end);
}

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// All paths into the arc's start node were recombined, so the state of the best one holds for them all.
fn write_features((decoder, options, search): Searched, arc: &Arc, features: &mut [f32]) {
    let before = search.state(arc.from);
    let last = search.lattice.incoming[arc.from as usize].first();
    let after_last = last
        .and_then(|last| options.store.origin(last.option))
        .map(|last| last.reordering().log_probabilities()[1]);
    let (rule, Range { start, end }) = (decoder.settings.orientations, arc.span.clone());
    let (features, stateful) = features.split_at_mut(decoder.weights.len() - decoder.model.stateful.len());
    let stateful = stateful.iter_mut().zip(decoder.stateful()).zip(before.states);
    let Some(origin) = options.store.origin(arc.option) else {
        // An empty line is not scored.
        let Some(after_last) = after_last else { return };
        stateful.for_each(|((value, (feature, _)), state)| *value = feature.finish(state));
        if rule == OrientationRule::Covered {
            let monotone = Orientation::Monotone as usize;
            features[REORDERING[1] + monotone] = after_last[monotone];
        }
        return;
    };
    let words = arc.words(options);
    for (number, ((value, (feature, _)), state)) in stateful.enumerate() {
        *value = feature.extend(state, options.store.symbols_of(decoder, number, arc.option)).0;
    }
    origin.features(decoder, words, |feature, value| features[feature] += value);
    let orientations = rule.orientations((before.coverage, before.history), &search.blocks, start, end);
    let [own, next] = orientations.map(|orientation| orientation as usize);
    features[REORDERING[0] + own] = origin.reordering().log_probabilities()[0][own];
    features[REORDERING[1] + next] = after_last.unwrap_or_default()[next];
    features[DISTORTION] = start.abs_diff(before.history.last_end) as f32;
}

fn write_context_features(
    (decoder, options, search): Searched,
    arc: &Arc,
    aligned: &mut AlignedWords,
    features: &mut [f32],
) {
    let Some((model, sentence)) = decoder.model.context.zip(options.sentence.as_ref()) else { return };
    let ([choices, jumps], from) = (decoder.model.context_features(), search.state(arc.from).exit.from);
    let Some(origin) = options.store.origin(arc.option) else {
        features[jumps] = sentence.encoded.jump(from, arc.span.start);
        return;
    };
    let scored = sentence.score_pair(model, arc.span.clone(), (origin, arc.words(options)), aligned);
    features[choices] = scored.choices;
    features[jumps] = sentence.encoded.jump(from, scored.entry) + scored.jumps;
}
