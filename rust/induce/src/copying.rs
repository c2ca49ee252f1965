//! What the neighbours of a word say about its being a name: names follow titles, and one another.

use ssmt_base::WordId;

use crate::lexicon::Lexicon;
use crate::material::{Material, is_plain_word};

/// A more frequent neighbour is a group of its own; rarer words are the examples.
const FREQUENT: f32 = 30.0;
/// The edge of the sentence, an unknown word, a translated one and a copied one.
const GROUPS: usize = 4;
const USUAL_SHARE: f32 = 0.1;
const SMOOTHING: f32 = 3.0;

pub struct Copying<'a> {
    material: &'a Material<'a>,
    lexicon: &'a Lexicon,
    /// By side and group of neighbours, how far the words beside them are copied.
    shares: [Vec<f32>; 2],
}

impl<'a> Copying<'a> {
    pub fn new(material: &'a Material, lexicon: &'a Lexicon) -> Self {
        let mut copying = Self { material, lexicon, shares: Default::default() };
        let is_example =
            |&word: &WordId| lexicon.count(0, word) <= FREQUENT && is_plain_word(&material.words[0][word]);
        copying.shares = [0, 1].map(|side| {
            let mut sums = vec![[SMOOTHING * USUAL_SHARE, SMOOTHING]; GROUPS + material.words[0].len()];
            for word in lexicon.known().filter(is_example) {
                let copied = material.copied(word, lexicon);
                let weight = (material.occurrences[0].count(word) + 1.0).powf(-0.5);
                for group in copying.neighbours(word, side) {
                    sums[group] = [sums[group][0] + weight * copied, sums[group][1] + weight];
                }
            }
            sums.into_iter().map(|[copied, all]| copied / all).collect()
        });
        copying
    }

    fn neighbours(&self, word: WordId, side: usize) -> impl Iterator<Item = usize> {
        let Self { material, lexicon, .. } = *self;
        material.occurrences[0].places[word as usize].iter().map(move |&[row, at]| {
            match material.texts[0][row as usize].get((at as usize + 2 * side).wrapping_sub(1)) {
                None => 0,
                Some(&other) if lexicon.count(0, other) > FREQUENT => GROUPS + other as usize,
                Some(&other) if !lexicon.knows(other) => 1,
                Some(&other) => 2 + usize::from(material.copied(other, lexicon) > 0.5),
            }
        })
    }

    /// Side 0 is before the word.
    pub fn share(&self, word: WordId, side: usize) -> f32 {
        let shares = self.neighbours(word, side).map(|group| self.shares[side][group]);
        let (sum, count) = shares.fold((0.0, 0.0), |(sum, count), share| (sum + share, count + 1.0));
        if count > 0.0 { sum / count } else { USUAL_SHARE }
    }
}
