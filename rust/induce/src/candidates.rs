//! The candidate translations of one source word, with a row of features for each.

use ssmt_base::{UNKNOWN, Vocabulary, WordId};

use crate::Phrase;

/// The columns of a [`Row`]. The ranker samples them by position, so their order affects the results.
#[derive(Clone, Copy)]
pub enum Feature {
    Prior,
    // These describe the source word, so all its candidates share them.
    WordLength,
    SourceCount,
    CopyFrequencyRatio, // How frequent its copy is in the target text, against its own frequency.
    CapitalisedShare,
    SourceCharacterScore, // Under a character model of the source words that get translated.
    TargetCharacterGain,  // How much better a character model of target words scores it.
    BestKnownVariant,
    BestAnyVariant,
    BestCognateScore,
    BestCompoundScore,
    CopyRateOfSimilar, // How often words are copied that have similar contexts.
    CopyRateOfEnding,
    CopyRateByLeftWord,
    CopyRateByRightWord,
    // These describe the candidate.
    IsCopy,
    PhraseLength,
    TextCount,
    TableCount,
    FrequencyRatio,
    ExplainedFrequency, // The part of its frequency that translations of known words account for.
    UnexplainedFrequency,
    EndingAssociation,
    // These say how strongly morphology, cognates and compound splitting support it.
    VariantSum, // It translates morphological variants of the word.
    VariantMaximum,
    InflectionShare,
    Inflection, // It is such a translation, inflected as the word is.
    InflectionSupport,
    PrefixVariant,
    CognatePosterior,
    EditSimilarity,
    SharedPrefix,
    SharedPrefixShare,
    Compound,
    ShorterPart,
    PartsAreWords,
    Head,
    Modifier,
    // These are cosines of context vectors. All but the last are followed by their share of the word's best.
    Ordered,
    Near = Self::Ordered as isize + 2,
    Topic = Self::Near as isize + 2,
    Pooled = Self::Topic as isize + 2,
    Synonym = Self::Pooled as isize + 2,
    VariantContext = Self::Synonym as isize + 2,
}

pub const WIDTH: usize = Feature::VariantContext as usize + 1;
pub type Row = [f32; WIDTH];

#[derive(Default)]
pub struct Candidates {
    pub phrases: Vec<Phrase>,
    pub rows: Vec<Row>,
    /// Proposed words that the target vocabulary lacks. Their ids follow the vocabulary's.
    pub new_words: Vec<String>,
}

impl Candidates {
    /// The features of a candidate, which is added if it is new.
    pub fn row(&mut self, phrase: Phrase) -> &mut Row {
        let at = index_or_push(&mut self.phrases, phrase);
        self.rows.resize(self.phrases.len(), [0.0; WIDTH]);
        &mut self.rows[at]
    }

    pub fn add(&mut self, phrase: Phrase, feature: Feature, value: f32) {
        self.row(phrase)[feature as usize] += value;
    }

    pub fn raise(&mut self, phrase: Phrase, feature: Feature, value: f32) {
        let old = &mut self.row(phrase)[feature as usize];
        *old = old.max(value);
    }

    /// Sets a feature of every candidate.
    pub fn set(&mut self, feature: Feature, value: impl Fn(Phrase) -> f32) {
        for (&phrase, row) in self.phrases.iter().zip(&mut self.rows) {
            row[feature as usize] = value(phrase);
        }
    }

    /// Also sets the feature after it, to the value's share of the highest.
    pub fn set_with_share(&mut self, feature: Feature, value: impl Fn(Phrase) -> f32) {
        self.set(feature, value);
        let highest = self.highest(feature).max(f32::MIN_POSITIVE);
        self.rows.iter_mut().for_each(|row| row[feature as usize + 1] = row[feature as usize] / highest);
    }

    pub fn highest(&self, feature: Feature) -> f32 {
        self.rows.iter().map(|row| row[feature as usize]).fold(0.0, f32::max)
    }

    pub fn id(&mut self, word: &str, known: &Vocabulary) -> WordId {
        match known.id(word) {
            UNKNOWN => (known.len() + index_or_push(&mut self.new_words, word)) as WordId,
            id => id,
        }
    }
}

fn index_or_push<T: PartialEq<Item>, Item: Into<T>>(items: &mut Vec<T>, item: Item) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item.into());
        items.len() - 1
    })
}

pub fn spelled<'a>(word: WordId, known: &'a Vocabulary, new_words: &'a [String]) -> &'a str {
    (word as usize).checked_sub(known.len()).map_or_else(|| &known[word], |at| &new_words[at])
}
