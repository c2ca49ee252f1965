//! The candidate translations of one word, and their features.

use ssmt_base::{UNKNOWN, Vocabulary, WordId};

use crate::term::Term;

#[derive(Clone, Copy)]
pub enum Feature {
    /// Where the trees start from.
    Prior,
    // Of the word.
    Letters,
    Occurrences,
    Verbatim,
    Capitalised,
    Native,
    Foreign,
    BestKin,
    Paradigm,
    Spellable,
    Splittable,
    CopiedAlike,
    CopiedEnding,
    CopiedBefore,
    CopiedAfter,
    // Of the candidate.
    IsCopy,
    Words,
    TextCount,
    TableCount,
    FrequencyRatio,
    Explained,
    Shortfall,
    Endings,
    // From its form.
    Kin,
    ClosestKin,
    KinShare,
    Analogy,
    Family,
    TailKin,
    Spelling,
    Likeness,
    SharedStart,
    StartShare,
    Compound,
    ShorterPart,
    WholeParts,
    Head,
    Modifier,
    // From its use. All but the last are followed by their shares of the word's best.
    Ordered,
    Near = Self::Ordered as isize + 2,
    Topic = Self::Near as isize + 2,
    Pooled = Self::Topic as isize + 2,
    Synonym = Self::Pooled as isize + 2,
    KinUse = Self::Synonym as isize + 2,
}

pub const WIDTH: usize = Feature::KinUse as usize + 1;
pub type Row = [f32; WIDTH];

#[derive(Default)]
pub struct Candidates {
    pub terms: Vec<Term>,
    pub rows: Vec<Row>,
    /// Words that the target vocabulary lacks. Their ids follow its own.
    pub coined: Vec<String>,
}

impl Candidates {
    pub fn row(&mut self, term: Term) -> &mut Row {
        let at = self.terms.iter().position(|&known| known == term).unwrap_or_else(|| {
            self.terms.push(term);
            self.rows.push([0.0; WIDTH]);
            self.terms.len() - 1
        });
        &mut self.rows[at]
    }

    pub fn add(&mut self, term: Term, feature: Feature, value: f32) {
        self.row(term)[feature as usize] += value;
    }

    pub fn raise(&mut self, term: Term, feature: Feature, value: f32) {
        let old = &mut self.row(term)[feature as usize];
        *old = old.max(value);
    }

    /// Sets a feature of every candidate.
    pub fn set(&mut self, feature: Feature, value: impl Fn(Term) -> f32) {
        for (&term, row) in self.terms.iter().zip(&mut self.rows) {
            row[feature as usize] = value(term);
        }
    }

    /// Also sets the feature after it, to the value's share of the highest.
    pub fn set_with_share(&mut self, feature: Feature, value: impl Fn(Term) -> f32) {
        self.set(feature, value);
        let highest = self.highest(feature).max(f32::MIN_POSITIVE);
        self.rows.iter_mut().for_each(|row| row[feature as usize + 1] = row[feature as usize] / highest);
    }

    pub fn highest(&self, feature: Feature) -> f32 {
        self.rows.iter().map(|row| row[feature as usize]).fold(0.0, f32::max)
    }

    pub fn id(&mut self, word: &str, known: &Vocabulary) -> WordId {
        match known.id(word) {
            UNKNOWN => {
                let at = self.coined.iter().position(|coined| coined == word).unwrap_or_else(|| {
                    self.coined.push(word.into());
                    self.coined.len() - 1
                });
                (known.len() + at) as WordId
            }
            id => id,
        }
    }
}

pub fn spelled<'a>(word: WordId, known: &'a Vocabulary, coined: &'a [String]) -> &'a str {
    (word as usize).checked_sub(known.len()).map_or_else(|| &known[word], |at| &coined[at])
}
