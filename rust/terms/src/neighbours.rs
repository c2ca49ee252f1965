//! What the words around a phrase say of whether it is a whole noun phrase. An `end` is 0 for its left and 1 for its right.

use ssmt_base::WordId;

use crate::candidates::MOST_CONNECTORS;
use crate::concordance::{Concordance, Occurrence, weight_of};
use crate::votes::winner;
use crate::word_classes::{Class, WordClasses, sigmoid};

/// An end passes with the probability sigmoid(slope × (evidence + margin)). The evidence is the mean of its neighbours', among
/// which the outer word's own mean counts as many as the last figure.
const END_SLOPE: f32 = 4.0;
const END_MARGIN: f32 = 0.4;
const WORD_PRIOR: f32 = 2.0;
/// A kind of neighbour is usual if it has more than this share of the occurrences.
const USUAL_SHARE: f32 = 0.7;
/// Articles stand beside more than this share of nouns, and the prepositions of idioms beside fewer.
const ARTICLE_SHARE: f32 = 0.06;

/// The occurrences of one phrase, of which there is at least one.
pub struct Neighbours<'a> {
    pub concordance: &'a Concordance,
    pub side: usize,
    pub classes: &'a WordClasses,
    pub occurrences: &'a [Occurrence],
}

impl Neighbours<'_> {
    fn word(&self, one: &Occurrence, end: usize, steps: usize) -> Option<WordId> {
        let at = [one.span.start as isize - steps as isize, (one.span.end + steps) as isize - 1][end];
        self.concordance.word_at(self.side, one.row, at)
    }

    /// The probability that the phrase starts and ends as a noun phrase does.
    pub fn fit_of_ends(&self) -> f32 {
        let words = self.occurrences[0].words(self.concordance, self.side);
        let fit = |(end, word): (usize, WordId)| {
            let (mut sum, mut weight) = (WORD_PRIOR * self.classes.as_end[end][word as usize], WORD_PRIOR);
            for one in self.occurrences {
                if let Some(word) = self.word(one, end, 1) {
                    sum += one.weight * self.classes.as_neighbour[end][word as usize];
                    weight += one.weight;
                }
            }
            sigmoid(END_SLOPE * (sum / weight + END_MARGIN))
        };
        [words[0], words[words.len() - 1]].into_iter().enumerate().map(fit).product()
    }

    /// Whether `kind_of` gives most occurrences the same kind, even if `doubt` more had another. It gives `None` where the
    /// neighbours are unknown, and `Some(None)` for no kind.
    fn has_usual(&self, doubt: f32, kind_of: impl Fn(&Occurrence) -> Option<Option<WordId>>) -> bool {
        let known =
            Vec::from_iter(self.occurrences.iter().filter_map(|one| Some((kind_of(one)?, one.weight))));
        let (count, known_count) =
            (weight_of(self.occurrences), known.iter().map(|known| known.1).sum::<f32>());
        winner(known.into_iter().filter(|(kind, _)| kind.is_some()))
            .is_some_and(|(_, weight)| weight / known_count * count / (count + doubt) > USUAL_SHARE)
    }

    /// Whether one content word usually continues the phrase, next to it or beyond function words.
    pub fn is_fragment(&self) -> bool {
        let next_content = |one: &Occurrence, end| {
            for steps in 1..=MOST_CONNECTORS + 1 {
                let word = self.word(one, end, steps)?;
                match self.classes.class(word) {
                    Class::Content => return Some(Some(word)),
                    // Any number continues `diabète de type`, whereas `article` is whole without one.
                    Class::Number if steps == 1 && one.span.len() > 1 => return Some(Some(WordId::MAX)),
                    Class::Number | Class::Mark => break,
                    Class::Connector | Class::Function => {}
                }
            }
            Some(None)
        };
        (0..2).any(|end| self.has_usual(0.5, |one| next_content(one, end)))
    }

    /// Whether it usually leans on some content word, as an adjective does.
    pub fn is_modifier(&self) -> bool {
        let is_content = |word| (self.classes.class(word) == Class::Content).then_some(0);
        (0..2).any(|end| self.has_usual(1.0, |one| self.word(one, end, 1).map(is_content)))
    }

    /// Whether it usually follows one function word that is no article, as `behalf` does.
    pub fn is_in_idiom(&self) -> bool {
        let is_preposition = |&word: &WordId| {
            matches!(self.classes.class(word), Class::Connector | Class::Function)
                && self.classes.share_beside_nouns[0][word as usize] < ARTICLE_SHARE
        };
        self.has_usual(2.0, |one| self.word(one, 0, 1).map(|word| Some(word).filter(is_preposition)))
    }
}
