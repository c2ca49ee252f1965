//! How the text itself writes each word, which shows its abbreviations, as in Punkt (Kiss and Strunk 2006).

use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A longer word before a full stop is not taken for an abbreviation.
const MOST_ABBREVIATED_LETTERS: usize = 5;
/// A capitalised word of up to this length may be a title, such as `Mr` or `Mlle`, however seldom it is seen.
const MOST_TITLE_LETTERS: usize = 4;
/// A word in small letters must be seen this often, since any word may end a sentence or two.
const FEWEST_ABBREVIATIONS: u32 = 3;
/// A number of up to this length may be an ordinal. A longer one is more probably a year.
const MOST_ORDINAL_DIGITS: usize = 2;
/// Case means something only if the ratio of capitalised words to the others is in this range. Cherokee, for one,
/// is written in what Unicode counts as capitals.
const CAPITAL_RATIOS: std::ops::Range<f32> = 0.005..10.0;
/// In informal text, more than this share of the sentences starts with a small letter.
const MOST_SMALL_STARTS: f32 = 0.1;
/// A text counts as having this many more sentences that start with a capital, so that a short one is formal.
const ASSUMED_CAPITAL_STARTS: f32 = 20.0;

#[derive(Clone, Copy, Default)]
struct Counts {
    all: u32,
    before_full_stop: u32,
    /// Of those, the ones after which the sentence plainly goes on.
    continued: u32,
}

pub struct Usage<'a> {
    words: FxHashMap<&'a str, Counts>,
    has_case: bool,
    /// Whether a small letter after a stop shows that the sentence goes on.
    pub capitalises_sentences: bool,
}

/// A token without the punctuation around it.
pub fn bare(token: &str) -> &str {
    token.trim_matches(|c: char| !c.is_alphanumeric())
}

impl<'a> Usage<'a> {
    pub fn of(documents: &[Vec<&'a str>]) -> Self {
        let count = |mut words: FxHashMap<&'a str, Counts>, line: &&'a str| {
            let mut tokens = line.split_whitespace().peekable();
            while let Some(token) = tokens.next() {
                let (counts, has_stop) = (words.entry(bare(token)).or_default(), token.ends_with('.'));
                let goes_on = tokens
                    .peek()
                    .is_some_and(|next| next.starts_with(|c: char| c.is_lowercase() || c.is_numeric()));
                counts.all += 1;
                counts.before_full_stop += u32::from(has_stop);
                counts.continued += u32::from(has_stop && goes_on);
            }
            words
        };
        let merge = |mut words: FxHashMap<&'a str, Counts>, others: FxHashMap<&'a str, Counts>| {
            for (word, other) in others {
                let counts = words.entry(word).or_default();
                counts.all += other.all;
                counts.before_full_stop += other.before_full_stop;
                counts.continued += other.continued;
            }
            words
        };
        let lines = documents.par_iter().flat_map(|lines| lines.par_iter().with_min_len(1 << 14));
        let words = lines.fold(FxHashMap::default, count).reduce(FxHashMap::default, merge);
        let tokens = |test: fn(char) -> bool| {
            words
                .iter()
                .filter(|(word, _)| word.starts_with(test))
                .map(|(_, counts)| u64::from(counts.all))
                .sum::<u64>() as f32
        };
        let has_case = CAPITAL_RATIOS.contains(&(tokens(char::is_uppercase) / tokens(char::is_lowercase)));
        let (mut stops, mut continued) = (0, 0);
        for (word, counts) in &words {
            if word.chars().count() > MOST_ABBREVIATED_LETTERS && word.chars().all(char::is_alphabetic) {
                (stops, continued) = (stops + counts.before_full_stop, continued + counts.continued);
            }
        }
        let is_formal = continued as f32 <= MOST_SMALL_STARTS * (stops as f32 + ASSUMED_CAPITAL_STARTS);
        Self { words, has_case, capitalises_sentences: has_case && is_formal }
    }

    pub fn count(&self, word: &str) -> u32 {
        self.words.get(word).map_or(0, |counts| counts.all)
    }

    pub fn is_capitalised(&self, text: &str) -> bool {
        self.has_case && text.starts_with(char::is_uppercase)
    }

    /// Whether a full stop after this word may belong to the word.
    pub fn may_be_abbreviated(&self, word: &str) -> bool {
        let (counts, letters) = (self.words.get(word).copied().unwrap_or_default(), word.chars().count());
        if word.starts_with(char::is_numeric) {
            return letters <= MOST_ORDINAL_DIGITS;
        }
        let has_stop_mostly = 4 * counts.before_full_stop > 3 * counts.all;
        let is_capitalised = self.is_capitalised(word);
        let is_title =
            is_capitalised && letters <= MOST_TITLE_LETTERS && self.count(&word.to_lowercase()) == 0;
        // Some languages end most sentences with a few short verbs, but never go on in small letters after those.
        let is_usual = counts.before_full_stop >= FEWEST_ABBREVIATIONS
            && (is_capitalised || self.capitalises_sentences && 10 * counts.continued > counts.all);
        is_capitalised && letters == 1
            || word.contains('.') && word.split('.').all(|part| part.chars().count() <= 2)
            || has_stop_mostly && letters <= MOST_ABBREVIATED_LETTERS && (is_title || is_usual)
    }

    /// Whether a word has its capital only because it opens a sentence.
    pub fn opens_sentence(&self, word: &str) -> bool {
        self.is_capitalised(word)
            && word.chars().count() > 1
            && self.count(&word.to_lowercase()) >= self.count(word)
    }
}
