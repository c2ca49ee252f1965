//! A path through the lattice, spelled out. The search keeps only totals, so features are worked out here.

use std::ops::Range;

use ssmt_base::{Link, WordId};
use ssmt_context::Steps;
use ssmt_lm::Extension;
use ssmt_phrase::Orientation;

use crate::decoder::Decoder;
use crate::features::{DISTORTION, REORDERING};
use crate::lattice::Arc;
use crate::option_store::Origin;
use crate::options::Options;
use crate::orientation::OrientationRule;
use crate::search::Search;

/// Feature vectors are padded to a multiple of this, and summed this many at a time.
const LANES: usize = 8;
/// Nearly all pieces have no more words or links than this.
const BLOCK: usize = 8;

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

/// What an arc adds to any path.
#[derive(Clone)]
struct Piece {
    words: Range<u32>,
    /// Their output words count from the piece's first.
    links: Range<u32>,
    is_copy: bool,
}

/// The pieces of the arcs that paths have used so far. An n-best list uses few, and each of them many times.
#[derive(Default)]
pub struct Pieces {
    /// For each arc, one more than its place in `pieces`, or zero.
    places: Vec<u32>,
    pieces: Vec<Piece>,
    words: Vec<WordId>,
    links: Vec<Link>,
    features: Vec<[f32; LANES]>,
    path: Vec<usize>,
    steps: Steps,
}

impl Pieces {
    pub fn reset(&mut self, search: &Search) {
        self.places.clear();
        self.places.resize(search.lattice.incoming.items().len(), 0);
        self.pieces.clear();
        self.words.clear();
        self.links.clear();
        self.features.clear();
    }

    #[inline(never)]
    pub fn derivation(
        &mut self,
        (decoder, options, search): (&Decoder, &Options, &Search),
        arcs: impl Iterator<Item = usize>,
        score: f64,
    ) -> Derivation {
        let width = decoder.weights.len().div_ceil(LANES);
        self.path.clear();
        let (mut word_count, mut link_count) = (0, 0);
        for index in arcs {
            if self.places[index] == 0 {
                let arc = &search.lattice.incoming.items()[index];
                self.add_piece(options, arc);
                self.features.resize(self.pieces.len() * width, [0.0; LANES]);
                let features = self.features[(self.pieces.len() - 1) * width..].as_flattened_mut();
                write_features((decoder, options, search), arc, features);
                write_context_features((decoder, options, search), arc, &mut self.steps, features);
                self.places[index] = self.pieces.len() as u32;
            }
            let place = self.places[index] as usize - 1;
            word_count += self.pieces[place].words.len();
            link_count += self.pieces[place].links.len();
            self.path.push(place);
        }
        let (mut words, mut links) =
            (Vec::with_capacity(word_count + BLOCK), Vec::with_capacity(link_count + BLOCK));
        let mut copies = Vec::new();
        for piece in self.path.iter().map(|&place| &self.pieces[place]) {
            let (written, first_link) = (words.len() as u32, links.len());
            append(&mut links, &self.links, &piece.links, |[i, j]| [i, written + j]);
            append(&mut words, &self.words, &piece.words, |word| word);
            if piece.is_copy {
                copies.extend_from_slice(&links[first_link..]);
            }
        }
        let sum = |lanes: usize| {
            let terms = self.path.iter().map(|place| self.features[place * width + lanes]);
            terms.fold([0.0; LANES], |sum, term| std::array::from_fn(|lane| sum[lane] + term[lane]))
        };
        let mut features = (0..width).map(sum).collect::<Vec<_>>().into_flattened();
        features.truncate(decoder.weights.len());
        Derivation { words, links, copies, features, score }
    }

    fn add_piece(&mut self, options: &Options, arc: &Arc) {
        let (first_word, first_link) = (self.words.len() as u32, self.links.len() as u32);
        self.words.extend_from_slice(arc.words(options));
        let (span, outputs) = (arc.span.clone(), 0..self.words.len() as u32 - first_word);
        let origin = options.store.origin(arc.option);
        match origin {
            Some(Origin::Table(_, translation)) => {
                let links = translation.links.iter();
                self.links.extend(links.map(|&[i, j]| [span.start + u32::from(i), j.into()]));
            }
            Some(Origin::Copy { .. }) => self.links.extend(span.zip(outputs).map(Link::from)),
            _ => self.links.extend(span.flat_map(|i| outputs.clone().map(move |j| [i, j]))),
        }
        self.pieces.push(Piece {
            words: first_word..self.words.len() as u32,
            links: first_link..self.links.len() as u32,
            is_copy: matches!(origin, Some(Origin::Copy { .. })),
        });
    }
}

/// Copies a whole block where it can and drops the excess, since a loop's length could not be predicted.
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

/// Every path into the arc's start has the same context, so the best one stands for all.
fn write_features(
    (decoder, options, search): (&Decoder, &Options, &Search),
    arc: &Arc,
    features: &mut [f32],
) {
    let context = search.context(arc.from);
    let last = search.lattice.incoming[arc.from as usize].first();
    let after_last = last
        .and_then(|last| options.store.origin(last.option))
        .map(|last| last.reordering().log_probabilities()[1]);
    let (rule, Range { start, end }) = (decoder.settings.orientations, arc.span.clone());
    let (features, stateful) = features.split_at_mut(decoder.weights.len() - decoder.model.stateful.len());
    let stateful = stateful.iter_mut().zip(decoder.stateful()).zip(context.states);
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
        let Extension { start, end, .. } = options.store.all[arc.option as usize].extension(state);
        *value = feature.extend(state, &options.store.symbols(decoder, number)[indices(&(start..end))]).0;
    }
    origin.features(decoder, words.len(), |feature, value| features[feature] += value);
    let orientations = rule.orientations((context.coverage, context.trail), &search.blocks, start, end);
    let [own, next] = orientations.map(|orientation| orientation as usize);
    features[REORDERING[0] + own] = origin.reordering().log_probabilities()[0][own];
    features[REORDERING[1] + next] = after_last.unwrap_or_default()[next];
    features[DISTORTION] = start.abs_diff(context.trail.last_end) as f32;
}

fn write_context_features(
    (decoder, options, search): (&Decoder, &Options, &Search),
    arc: &Arc,
    steps: &mut Steps,
    features: &mut [f32],
) {
    let Some((model, sentence)) = decoder.model.context.zip(options.sentence.as_ref()) else { return };
    let ([choices, jumps], from) = (decoder.model.context_features(), search.context(arc.from).exit.from);
    let Some(origin) = options.store.origin(arc.option) else {
        features[jumps] = sentence.reading.jump(from, arc.span.start);
        return;
    };
    let passage = sentence.passage(model, arc.span.clone(), (origin, arc.words(options)), steps);
    features[choices] = passage.choices;
    features[jumps] = sentence.reading.jump(from, passage.entry) + passage.jumps;
}
