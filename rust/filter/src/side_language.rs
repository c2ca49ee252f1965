//! The models of one side of a corpus, and what they say of a line.

use rustc_hash::FxHashMap;

use crate::sentence::{Sentence, Word};
use crate::word_model::WordModel;

/// A letter of an unseen language is taken to cost this many nats more than one of the side's own new words.
const UNSEEN_EXCESS: f32 = 0.1;
/// The foreign model must gain this many nats for each letter, since it also learns the side's own rare subjects.
const MARGIN: f32 = 0.3;
/// A word of two letters gives at most this many nats, and a longer one more, so that no one word decides.
const MOST_EVIDENCE: f32 = 6.0;
/// A word's evidence has this weight, because the words of a line are not independent.
const WORD_WEIGHT: f32 = 0.5;
/// That of a capitalised word is also multiplied by this, since names come from all languages.
const NAME_WEIGHT: f32 = 0.4;
/// At least this share of lines is expected to be in a wrong language.
pub const LEAST_SHARE: f32 = 0.002;

/// Log likelihood ratios of a line, against its side's own language.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub foreign: f32,
    /// For the other side's language.
    pub opposite: f32,
}

#[derive(Default)]
pub struct Side {
    pub own: WordModel,
    foreign: WordModel,
    /// What a letter of a new word costs in the side's own language, in nats.
    pub letter_cost: f32,
    /// The log of the share of lines that each kind of evidence speaks for.
    pub prior: Evidence,
    /// The evidence of the sample's words, once the models are final. It saves most of the time of a line.
    pub known_words: FxHashMap<u64, Evidence>,
}

impl Side {
    pub fn change(&mut self, line: &Sentence, is_own: bool, step: i32) {
        let model = if is_own { &mut self.own } else { &mut self.foreign };
        line.own_words().for_each(|word| model.change(word.hash, line.spelling(word), step));
    }

    pub fn evidence(&self, line: &Sentence, other: &Self) -> Evidence {
        let mut total = Evidence::default();
        for word in line.own_words().filter(|word| !word.may_be_unit) {
            let known = self.known_words.get(&word.hash).copied();
            let evidence = known.unwrap_or_else(|| self.word_evidence(line, word, other));
            let weight = WORD_WEIGHT * if word.is_capitalized { NAME_WEIGHT } else { 1.0 };
            total.foreign += weight * evidence.foreign;
            total.opposite += weight * evidence.opposite;
        }
        total
    }

    pub fn word_evidence(&self, line: &Sentence, word: &Word, other: &Self) -> Evidence {
        let (spelling, letters) = (line.spelling(word), word.length as f32 + 1.0);
        let [own, foreign, opposite] =
            [&self.own, &self.foreign, &other.own].map(|model| model.log_probability(word.hash, spelling));
        let unseen = self.own.log_novelty() - letters * (self.letter_cost + UNSEEN_EXCESS);
        let limit = MOST_EVIDENCE * (letters / 3.0).max(1.0).sqrt();
        Evidence {
            foreign: (foreign.max(unseen) - own).clamp(-limit, limit) - MARGIN * letters,
            opposite: (opposite - own).clamp(-limit, limit),
        }
    }

    pub fn estimate_prior(&mut self, found: &[Evidence]) {
        let (lines, mut foreign, mut opposite) = (found.len().max(1) as f32, 0.0, 0.0);
        for evidence in
            found.iter().filter(|evidence| evidence.foreign.max(evidence.opposite) + LEAST_SHARE.ln() > 0.0)
        {
            *if 2.0 * evidence.opposite > evidence.foreign { &mut opposite } else { &mut foreign } +=
                1.0 / lines;
        }
        self.prior =
            Evidence { foreign: (foreign + LEAST_SHARE).ln(), opposite: (opposite + LEAST_SHARE).ln() };
    }
}
