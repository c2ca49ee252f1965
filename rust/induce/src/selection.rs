//! Decides which ranked candidates are reliable enough to use.
//! The thresholds are cautious, because translating a name does far more harm than copying an ordinary word.

use ssmt_base::{Vocabulary, WordId};

use crate::candidates::spelled;
use crate::cognates::{cognate, similarity, simplified};
use crate::ranking::Ranking;
use crate::{Lexicon, Phrase, best};

/// A word whose copy is more probable than this is a name. The bar is low because new text has more
/// names than the corpus that the ranker learned from.
const NAME_PROBABILITY: f32 = 0.12;
/// A translation is used if it has the right meaning with this probability, and is `COPY_MARGIN` times as probable as the
/// copy. Lower bars gain chrF, with many fluent and wrong words.
const LEAST_PROBABILITY: f32 = 0.2;
/// Where many words are cognates, a reader understands many copies. A word of the target language then needs this times the
/// share of cognates. A new word, such as a respelled cognate, does not: if it is wrong, it stands out as a copy would.
const PER_COGNATE_SHARE: f32 = 0.65;
/// One word translates a hyphenated one only from this similarity up. Otherwise it has probably lost a part, such as `non-`.
const WHOLE_SIMILARITY: f32 = 0.75;
const COPY_MARGIN: f32 = 3.0;
/// A foreign-looking word needs a translation this probable, as a corpus may have few names to learn from.
const FOREIGN_PROBABILITY: f32 = 0.5;
/// A candidate is dropped if a longer one contains it and has this share of its probability, because the
/// shorter one would lose part of the meaning.
const LONGER_PHRASE_RATIO: f32 = 0.3;
/// Capitals mark names if this share of the known capitalised words are copied. In German, fewer are.
const NAMES_AMONG_CAPITALS: f32 = 0.2;
/// Candidates below this share of the best one's probability are dropped as noise.
const LEAST_RATIO: f32 = 0.3;
/// The corpus is weak evidence for a word that it has at most this often, or that is `DOMAIN_RATIO` times as
/// frequent in the text. Only such a known word can be overruled.
const RARE_COUNT: f32 = 4.0;
const DOMAIN_RATIO: f32 = 5.0;
/// To overrule, the best candidate needs this probability, and the known translation at most `AGREEMENT`
/// times as much. Otherwise the clues do not clearly disagree with the table.
const OVERRULING_PROBABILITY: f32 = 0.4;
const AGREEMENT: f32 = 0.4;
/// A translation with probability 1 counts as this many occurrences, so it outweighs a word seen once.
const PSEUDO_COUNT: f32 = 2.0;
/// Translations that count for less than this share of a known word's occurrences would only add noise.
const LEAST_WEIGHT: f32 = 0.03;

/// The induced translations of one source word.
pub struct InducedTranslations {
    pub word: WordId,
    /// Each has the probability that it is right, and the likeliest is first. One may be the word's copy.
    pub(crate) phrases: Vec<(Phrase, f32)>,
    /// The probability that the best translation has the right meaning. It is 0 if the word is only copied.
    pub probability: f32,
    /// The number of corpus occurrences that they count as.
    pub(crate) count: f32,
}

impl InducedTranslations {
    pub fn terms(&self) -> impl Iterator<Item = (&[WordId], f32)> {
        self.phrases.iter().map(|(phrase, prob)| (phrase.words(), *prob))
    }
}

struct Selector<'a> {
    lexicon: &'a Lexicon<'a>,
    capitals_mark_names: bool,
    least_probability: f32,
}

impl Selector<'_> {
    fn is_name(&self, ranking: &Ranking) -> bool {
        let capitals = self.lexicon.monolingual.capitals[ranking.word as usize];
        ranking.copy > NAME_PROBABILITY
            || ranking.is_foreign && ranking.phrases.first().is_none_or(|top| top.1 < FOREIGN_PROBABILITY)
            || self.capitals_mark_names && capitals.share() > 0.5
            || 2.0 * capitals.inner as f32 > self.lexicon.monolingual.occurrences[0].count(ranking.word)
    }

    /// How many times as frequent a word is in the text as in the corpus, where it counts at least once.
    fn domain_ratio(&self, word: WordId) -> f32 {
        let expected = self.lexicon.monolingual.occurrences[0].frequency(word) * self.lexicon.totals[0];
        expected / self.lexicon.count(0, word).max(1.0)
    }

    fn should_overrule(&self, word: WordId, phrases: &[(Phrase, f32)]) -> bool {
        let own = self.lexicon.options(word)[0].0;
        let agreeing =
            phrases.iter().find(|(phrase, _)| phrase.words().iter().any(|word| own.words().contains(word)));
        agreeing.is_none_or(|phrase| phrase.1 <= AGREEMENT * phrases[0].1)
            && (self.lexicon.count(0, word) <= RARE_COUNT || self.domain_ratio(word) >= DOMAIN_RATIO)
            && self.lexicon.copy_rate(word) < 0.5
    }

    fn is_reliable(&self, ranking: &Ranking, phrase: Phrase, meaning: f32) -> bool {
        let [sources, targets] = self.lexicon.monolingual.words;
        let source = &sources[ranking.word];
        let loses_part = |word| {
            let target = spelled(word, targets, &ranking.new_words);
            source.contains('-')
                && !target.contains('-')
                && similarity(&simplified(source), &simplified(target)) < WHOLE_SIMILARITY
        };
        let is_new = !phrase.words().iter().any(|&word| self.lexicon.is_attested(word));
        meaning >= if is_new { LEAST_PROBABILITY } else { self.least_probability }
            && !phrase.single().is_some_and(loses_part)
    }

    fn choose(&self, ranking: &Ranking) -> Option<InducedTranslations> {
        let (word, copy) = (ranking.word, self.lexicon.monolingual.copy(ranking.word));
        let ranked = ranking.phrases.iter().copied().zip(ranking.meanings.iter().copied());
        let reliable = ranked.filter(|&((phrase, _), meaning)| self.is_reliable(ranking, phrase, meaning));
        let meaning = reliable.clone().next().map_or(0.0, |(_, meaning)| meaning);
        let mut phrases = best(reliable.map(|(phrase, _)| phrase).chain([(copy, ranking.copy)]), usize::MAX);
        let top = phrases[0].1;
        if self.lexicon.knows(word) {
            (top >= OVERRULING_PROBABILITY && self.should_overrule(word, &phrases)).then_some(())?;
        } else if self.is_name(ranking) {
            return None;
        } else if meaning <= COPY_MARGIN * ranking.copy {
            // As an entry of the table, the copy still gets function words and reordering scores.
            let is_verbatim = self.lexicon.monolingual.capitals[word as usize].altered == 0;
            return is_verbatim.then(|| InducedTranslations {
                word,
                phrases: vec![(copy, ranking.copy)],
                count: 1.0,
                probability: 0.0,
            });
        }
        drop_parts(&mut phrases);
        let top = phrases[0].1;
        phrases.retain(|phrase| phrase.1 >= LEAST_RATIO * top);
        let confidence = phrases.iter().map(|phrase| phrase.1).sum::<f32>().min(1.0);
        let count = PSEUDO_COUNT * confidence * self.domain_ratio(word).max(1.0).sqrt();
        (count >= LEAST_WEIGHT * self.lexicon.count(0, word)).then_some(InducedTranslations {
            word,
            phrases,
            count,
            probability: meaning,
        })
    }
}

fn drop_parts(phrases: &mut Vec<(Phrase, f32)>) {
    let all = phrases.clone();
    let holds = |whole: Phrase, part: Phrase| {
        whole.words().len() > part.words().len()
            && part.words().iter().all(|word| whole.words().contains(word))
    };
    phrases.retain(|&(part, prob)| {
        !all.iter().any(|&(whole, own)| holds(whole, part) && own >= LONGER_PHRASE_RATIO * prob)
    });
}

/// Also returns the target vocabulary, extended by the new words that were chosen.
pub fn choose(rankings: Vec<Ranking>, lexicon: &Lexicon) -> (Vec<InducedTranslations>, Vocabulary) {
    let monolingual = lexicon.monolingual;
    let capitalised = lexicon.known().filter(|&word| monolingual.capitals[word as usize].share() > 0.5);
    let (copied, all) =
        capitalised.fold((1.0, 1.0), |(sum, all), word| (sum + lexicon.copy_rate(word), all + 1.0));
    let cognates = lexicon.known().filter_map(|word| cognate(lexicon, word)).count();
    let cognate_share = cognates as f32 / lexicon.known().count().max(1) as f32;
    let least_probability = LEAST_PROBABILITY.max(PER_COGNATE_SHARE * cognate_share);
    let selector =
        Selector { lexicon, least_probability, capitals_mark_names: copied / all >= NAMES_AMONG_CAPITALS };
    let mut target_words = monolingual.words[1].clone();
    let choose = |ranking: Ranking| {
        let mut learned = selector.choose(&ranking)?;
        for (phrase, _) in &mut learned.phrases {
            *phrase = phrase
                .map(|word| target_words.intern(spelled(word, monolingual.words[1], &ranking.new_words)));
        }
        Some(learned)
    };
    (rankings.into_iter().filter_map(choose).collect(), target_words)
}
