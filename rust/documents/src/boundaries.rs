//! What the ends of a bead's two sides say of it.
//!
//! They tend to end alike: as questions, in a quotation mark, or with their paragraphs. How far that holds is learned
//! from the documents.

use rustc_hash::FxHashMap;

use crate::bead::Bead;

/// Classes are numbered as they are met, and any past this many share the last number.
const CLASSES: usize = 32;
/// This is added to the seen and to the expected count of two classes.
const SMOOTHING: f32 = 2.0;
/// The cues overlap with one another, and with the words.
const WEIGHT: f32 = 0.5;

/// One way of classing the boundaries between sentences.
struct Cue {
    /// By side, the class of the boundary after each sentence.
    classes: [Vec<u8>; 2],
    /// By source class and target class, the evidence that they end a bead together.
    evidence: [[f32; CLASSES]; CLASSES],
}

pub struct Boundaries([Cue; 3]);

impl Cue {
    fn new<'a>(sizes: [usize; 2], class: impl Fn(usize, usize) -> &'a str) -> Self {
        let classes = [0, 1].map(|side| {
            let mut numbers = FxHashMap::default();
            let number = |sentence| {
                let next = numbers.len().min(CLASSES - 1) as u8;
                *numbers.entry(class(side, sentence)).or_insert(next)
            };
            (0..sizes[side]).map(number).collect()
        });
        Self { classes, evidence: Default::default() }
    }

    fn ends(&self, bead: &Bead) -> [usize; 2] {
        [0, 1].map(|side| self.classes[side][bead.0[side].end - 1] as usize)
    }

    fn learn(&mut self, beads: &[(Bead, f32)]) {
        let (mut together, mut alone) = ([[0.0; CLASSES]; CLASSES], [[0.0; CLASSES]; 2]);
        for (bead, weight) in beads {
            let ends = self.ends(bead);
            together[ends[0]][ends[1]] += weight;
            (0..2).for_each(|side| alone[side][ends[side]] += weight);
        }
        let total = alone[0].iter().sum::<f32>().max(1.0);
        self.evidence = std::array::from_fn(|source| {
            std::array::from_fn(|target| {
                let expected = alone[0][source] * alone[1][target] / total;
                ((together[source][target] + SMOOTHING) / (expected + SMOOTHING)).ln()
            })
        });
    }
}

/// The first or last character of a sentence if it is punctuation, and otherwise a name for its kind.
fn class(mark: Option<(usize, char)>, sentence: &str) -> &str {
    match mark {
        Some((_, letter)) if letter.is_lowercase() => "small",
        Some((at, mark)) if !mark.is_alphanumeric() => &sentence[at..at + mark.len_utf8()],
        _ => "word",
    }
}

impl Boundaries {
    /// `ends_paragraph` is by side and sentence.
    pub fn new(sentences: [&[&str]; 2], ends_paragraph: [&[bool]; 2]) -> Self {
        let sizes = sentences.map(<[_]>::len);
        let closing = |side: usize, index: usize| {
            let sentence = sentences[side][index].trim();
            class(sentence.char_indices().next_back(), sentence)
        };
        let opening = |side: usize, index: usize| {
            let next = sentences[side].get(index + 1).map_or("", |next| next.trim());
            class(next.char_indices().next(), next)
        };
        let paragraph = |side: usize, index: usize| if ends_paragraph[side][index] { "end" } else { "" };
        Self([Cue::new(sizes, closing), Cue::new(sizes, opening), Cue::new(sizes, paragraph)])
    }

    pub(crate) fn learn(&mut self, beads: &[(Bead, f32)]) {
        self.0.iter_mut().for_each(|cue| cue.learn(beads));
    }

    pub(crate) fn evidence(&self, bead: &Bead) -> f32 {
        let of_cue = |cue: &Cue| {
            let [source, target] = cue.ends(bead);
            cue.evidence[source][target]
        };
        WEIGHT * self.0.iter().map(of_cue).sum::<f32>()
    }
}
