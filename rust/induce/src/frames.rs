//! The fillers that a translation comes with, and where it moves. Words with one ending share much of that.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use ssmt_base::Vocabulary;
use ssmt_phrase::{DIRECT_LEXICAL, INSERTED, INVERSE_LEXICAL, ORIENTATIONS, Reordering, USUAL_ORIENTATIONS};

use crate::inflection::ending;
use crate::lexicon::Lexicon;
use crate::rendering::{Frame, Rendering};
use crate::scores::{best, summed};
use crate::term::Term;

const LONGEST_ENDING: usize = 4;
/// The weight of a broader kind of word against the evidence of a narrower one.
const SMOOTHING: f32 = 4.0;
const FRAMES_PER_KIND: usize = 10;
const LEAST_PROBABILITY: f32 = 0.01;

/// A hash of something that translations have in common.
type Kind = u64;

/// From the broadest to the narrowest.
fn kinds(word: &str, term: Term) -> impl Iterator<Item = Kind> {
    let letters = 0..=LONGEST_ENDING.min(word.chars().count());
    let endings = letters.map(|letters| FxBuildHasher.hash_one(ending(word, letters)));
    endings.chain([FxBuildHasher.hash_one(term)])
}

/// Weighted sums over the phrase pairs that have one frame.
#[derive(Clone, Copy, Default)]
struct Uses {
    weight: f32,
    orientations: [[f32; ORIENTATIONS]; 2],
}

#[derive(Default)]
struct Group {
    weight: f32,
    frames: Vec<(Frame, Uses)>,
}

pub struct Frames {
    groups: FxHashMap<Kind, Group>,
    /// By frame, a weight and the weighted sums of what [`Framing::extras`] holds.
    extras: FxHashMap<Frame, (f32, [f32; 3])>,
}

pub struct Framing {
    pub frame: Frame,
    pub probability: f32,
    pub reordering: Reordering,
    /// What the frame adds to the inverse and the direct lexical weight, and to the unlinked words.
    pub extras: [f32; 3],
}

impl Frames {
    pub fn new(renderings: &[Vec<Rendering>], sources: &Vocabulary, lexicon: &Lexicon) -> Self {
        let mut uses: FxHashMap<(Kind, Frame), Uses> = FxHashMap::default();
        let mut extras: FxHashMap<Frame, (f32, [f32; 3])> = FxHashMap::default();
        for (word, renderings) in (0..).zip(renderings) {
            // The words that need frames are rare, so frequent ones must not speak for them.
            let damping = lexicon.count(0, word).powf(-0.75);
            for Rendering { term, frame, row } in renderings {
                let weight = row.count * damping;
                let own = lexicon.probabilities(word, *term).map(|own| own.max(LEAST_PROBABILITY).ln());
                let scores = row.scores;
                let added =
                    [scores[INVERSE_LEXICAL] - own[0], scores[DIRECT_LEXICAL] - own[1], scores[INSERTED]];
                let (total, sums) = extras.entry(*frame).or_default();
                *total += weight;
                sums.iter_mut().zip(added).for_each(|(sum, added)| *sum += weight * added);
                let orientations = row.reordering.log_probabilities().map(|side| side.map(f32::exp));
                for kind in kinds(&sources[word], *term) {
                    let uses = uses.entry((kind, *frame)).or_default();
                    uses.weight += weight;
                    let sums = uses.orientations.as_flattened_mut().iter_mut();
                    sums.zip(orientations.as_flattened()).for_each(|(sum, seen)| *sum += weight * seen);
                }
            }
        }
        let mut groups: FxHashMap<_, Group> = FxHashMap::default();
        for ((kind, frame), uses) in uses {
            let group = groups.entry(kind).or_default();
            group.weight += uses.weight;
            group.frames.push((frame, uses));
        }
        for group in groups.values_mut() {
            group.frames.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight).then(a.0.cmp(&b.0)));
            group.frames.truncate(FRAMES_PER_KIND);
        }
        Self { groups, extras }
    }

    /// The `count` likeliest frames of a word's translation.
    pub fn of(&self, word: &str, term: Term, count: usize) -> Vec<Framing> {
        let groups: Vec<_> = kinds(word, term).filter_map(|kind| self.groups.get(&kind)).collect();
        let (mut shares, mut left) = (Vec::new(), 1.0);
        for group in groups.iter().rev() {
            left /= group.weight + SMOOTHING;
            shares.extend(group.frames.iter().map(|(frame, uses)| (*frame, uses.weight * left)));
            left *= SMOOTHING;
        }
        let framing = |(frame, probability): (Frame, f32)| {
            let mut means = [USUAL_ORIENTATIONS; 2];
            for (_, uses) in groups.iter().filter_map(|group| group.frames.iter().find(|own| own.0 == frame))
            {
                for (mean, sum) in means.as_flattened_mut().iter_mut().zip(uses.orientations.as_flattened()) {
                    *mean = (sum + SMOOTHING * *mean) / (uses.weight + SMOOTHING);
                }
            }
            let (total, sums) = self.extras[&frame];
            let reordering = Reordering::from_probabilities(means);
            Framing { frame, probability, reordering, extras: sums.map(|sum| sum / total) }
        };
        best(summed(shares), count).into_iter().map(framing).collect()
    }
}
