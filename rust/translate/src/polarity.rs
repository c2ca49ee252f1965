//! Keeps a translation from losing or inventing a negation, or any other marker that must have a counterpart.
//!
//! The halves of `ne … pas` can lie in different phrases, so no phrase pair can be judged alone. The best translation is
//! checked instead, and if it fails, the search is repeated with only the translation options that put it right.

use std::borrow::Cow;
use std::ops::Range;

use ssmt_base::{Progress, Result, Vocabulary, WordId, Words};
use ssmt_context::LinkedPair;
use ssmt_decode::{ExtraOption, Input, OptionFilter};
use ssmt_polarity::{Demand, MarkerGroup};
use ssmt_text::read_target;

use crate::segment::Segment;
use crate::translation::Translation;

/// A translation with a smaller mismatch than this passes.
const TOLERATED: f32 = 0.35;
/// A phrase keeps a source marker if it leaves no larger mismatch than this.
const KEPT: f32 = 0.2;
/// The cost of an invented marker for each unit of mismatch, as a multiple of the language models' weight. A second
/// translation is taken if it scores less far below the first than the cost that it saves.
const INVENTED_COST: f32 = 20.0;
/// The cost of a lost marker is this times the odds that it was needed. It is steep because forcing a marker on
/// `ne … que` would invent a negation, whereas barring one cannot.
const LOST_COST: f32 = 1.5;
/// Those odds are limited to 30.
const LEAST_DOUBT: f32 = 0.03;
/// A smaller cost is not worth a second search, which would hardly ever be taken.
const LEAST_COST: f32 = 2.0;
/// The value of the feature `extra` for a marker that no phrase pair offers, which makes it a last resort.
const SUPPLIED_SCORE: f32 = -20.0;
/// A lost marker is sought as the translation of each of this many of the strongest source markers.
const MOST_PLACES: usize = 2;

pub fn learn(pairs: &[LinkedPair], words: [&Vocabulary; 2], progress: &Progress) -> Result<Vec<MarkerGroup>> {
    ssmt_polarity::learn(pairs, |side, word| spelled(&words[side][word]).into_owned(), progress)
}

/// A model word as markers are spelled. Only a model of tokenised text has capitals.
fn spelled(word: &str) -> Cow<'_, str> {
    let (token, _) = read_target(word);
    if token.contains(char::is_uppercase) { token.to_lowercase().into() } else { token }
}

/// What the search must do about one group.
#[derive(Clone, Copy)]
enum Rule {
    /// The phrase that covers this word of the decoder's input must have a marker.
    Keep(usize),
    /// No phrase may have a marker.
    Avoid,
}

/// How surely a translation has lost a marker of one group, and how surely it has invented one.
#[derive(Clone, Copy)]
struct Mismatch {
    lost: f32,
    invented: f32,
    reliability: f32,
}

impl Mismatch {
    fn cost(self) -> f32 {
        let lost = LOST_COST * self.lost / (1.0 - self.lost).max(LEAST_DOUBT);
        self.reliability.powi(2) * (lost + INVENTED_COST * self.invented)
    }
}

/// A segment's source markers, and the rules that its search has been given so far.
pub struct Check<'a> {
    segment: &'a Segment<'a>,
    groups: &'a [MarkerGroup],
    /// The words that the model translates. Those of code and of glossary terms are empty.
    source: Vec<String>,
    /// The output words that the model does not choose: copies and glossary terms.
    supplied: Vec<String>,
    demands: Vec<Demand>,
    rules: Vec<(usize, Rule)>,
}

/// The n-best list that `search` gives under the rules that make it agree best with the source. Its first translation
/// has the mismatch that remains. `search` must decode with [`Check::with_rules`] and [`Check::filter`].
pub fn keeping_polarity(
    segment: &Segment,
    mut search: impl FnMut(&Check) -> Result<Vec<Translation>>,
) -> Result<Vec<Translation>> {
    let mut check = Check::new(segment);
    let mut nbest = search(&check)?;
    let mut mismatches = check.mismatches(&nbest[0]);
    let value = |translation: &Translation, mismatches: &[Mismatch]| {
        let cost: f32 = mismatches.iter().map(|mismatch| mismatch.cost()).sum();
        translation.score - segment.translator.language_model_weight() * f64::from(cost)
    };
    for group in 0..check.groups.len() {
        let (mut chosen, before) = (None, mismatches[group].cost());
        for rule in check.remedies(group, mismatches[group]) {
            check.rules.push((group, rule));
            let other = search(&check)?;
            check.rules.pop();
            let others = check.mismatches(&other[0]);
            let is_better =
                others[group].cost() < before && value(&other[0], &others) > value(&nbest[0], &mismatches);
            if is_better {
                (chosen, nbest, mismatches) = (Some((group, rule)), other, others);
            }
        }
        check.rules.extend(chosen);
    }
    let doubts = mismatches.iter().map(|found| found.lost.max(found.invented) * found.reliability.sqrt());
    nbest[0].mismatch = doubts.fold(0.0, f32::max);
    Ok(nbest)
}

impl<'a> Check<'a> {
    fn new(segment: &'a Segment<'a>) -> Self {
        let Segment { translator, text, tokens, input, terms, .. } = segment;
        let mut words = Words::default();
        translator.tokenizer.source_words(text, &mut words);
        let mut source: Vec<_> = words.iter().map(|word| spelled(word).into_owned()).collect();
        let mut is_copied: Vec<_> = input.words.iter().map(|&word| !translator.translates(word)).collect();
        for extra in input.extras.iter().filter(|extra| extra.forced) {
            source[extra.span.clone()].fill(String::new());
            is_copied[extra.span.clone()].fill(extra.words.is_none());
        }
        let copies = tokens.iter().zip(is_copied).filter(|(_, is_copied)| *is_copied);
        let supplied = (copies
            .map(|(token, _)| spelled(&translator.tokenizer.copied_word(text, token)).into_owned()))
        .chain(terms.iter().flat_map(|(_, term)| term.words.iter().map(|word| spelled(word).into_owned())))
        .collect();
        let groups = &translator.polarity[..];
        let demands = groups.iter().map(|group| group.demand(&source)).collect();
        Self { segment, groups, source, supplied, demands, rules: Vec::new() }
    }

    /// The filter that enforces the rules so far.
    pub fn filter(&self) -> Option<&dyn OptionFilter> {
        (!self.rules.is_empty()).then_some(self)
    }

    /// The input with the extra options that the rules so far need and allow.
    pub fn with_rules(&self, mut input: Input) -> Input {
        // Only learned options have links.
        input.extras.retain(|ExtraOption { span, words, links, .. }| {
            links.is_empty()
                || !self.concerns(span)
                || self.admits(span, &mut words.iter().flatten().copied())
        });
        for &(group, rule) in &self.rules {
            let Rule::Keep(place) = rule else { continue };
            let option = |words| ExtraOption {
                span: place..place + 1,
                words: Some(words),
                score: SUPPLIED_SCORE,
                ..ExtraOption::default()
            };
            input.extras.extend(
                self.counterparts(&self.groups[group], self.segment.shown[place]).into_iter().map(option),
            );
        }
        input
    }

    /// Translations of a token that have a marker. Where the aligner never linked the two, no phrase pair has one.
    fn counterparts(&self, group: &MarkerGroup, token: usize) -> Vec<Vec<WordId>> {
        let Segment { translator, input, .. } = self.segment;
        let mut found = Vec::from_iter(group.counterpart(&self.source[token]).map(<[_]>::to_vec));
        // A word with a negative ending says more than the marker does.
        let best = translator.tables[0].1.find(&input.words[token..=token]).and_then(|mut all| all.next());
        if let (true, Some(marker), Some(best)) = (found.is_empty(), group.usual_counterpart(), best) {
            let rest: Vec<_> = best.words().collect();
            found = vec![[marker, &rest].concat(), [&rest, marker].concat()];
        }
        found.retain(|words| {
            !words.is_empty() && words.iter().all(|&word| (word as usize) < translator.target_words.len())
        });
        found
    }

    /// For each group.
    fn mismatches(&self, translation: &Translation) -> Vec<Mismatch> {
        let mut words = Words::default();
        self.segment.translator.tokenizer.target_words(&translation.text, &mut words);
        let mut words: Vec<_> = words.iter().map(spelled).collect();
        for supplied in &self.supplied {
            words.iter_mut().find(|word| *word == supplied).map(std::mem::take);
        }
        let mismatch = |(group, demand): (&MarkerGroup, &Demand)| Mismatch {
            lost: if demand.lost(0.0) > 0.0 {
                demand.lost(group.complete_target.strength(&words))
            } else {
                0.0
            },
            invented: if demand.invented(1.0) > 0.0 {
                demand.invented(group.target.strength(&words))
            } else {
                0.0
            },
            reliability: group.reliability(),
        };
        self.groups.iter().zip(&self.demands).map(mismatch).collect()
    }

    /// The rules that are worth trying on a group's mismatch.
    fn remedies(&self, group: usize, mismatch: Mismatch) -> Vec<Rule> {
        let Segment { translator, shown, input, .. } = self.segment;
        if mismatch.lost.max(mismatch.invented) <= TOLERATED || mismatch.cost() < LEAST_COST {
            return Vec::new();
        } else if mismatch.invented > mismatch.lost {
            return vec![Rule::Avoid];
        }
        let strengths = self.groups[group].source.strengths(&self.source);
        let is_marker = |&place: &usize| {
            strengths[shown[place]] > 0.0 && translator.translates(input.words[shown[place]])
        };
        let mut places: Vec<_> = (0..shown.len()).filter(is_marker).collect();
        places.sort_by(|&a, &b| strengths[shown[b]].total_cmp(&strengths[shown[a]]));
        places.into_iter().take(MOST_PLACES).map(Rule::Keep).collect()
    }
}

impl OptionFilter for Check<'_> {
    fn concerns(&self, span: &Range<usize>) -> bool {
        self.rules.iter().any(|(_, rule)| rule.concerns(span))
    }

    fn admits(&self, span: &Range<usize>, words: &mut dyn Iterator<Item = WordId>) -> bool {
        let words: Vec<_> = words.map(|word| spelled(self.segment.translator.target_word(word))).collect();
        self.rules.iter().filter(|(_, rule)| rule.concerns(span)).all(|&(group, rule)| {
            let (markers, demand) = (&self.groups[group], self.demands[group]);
            match rule {
                Rule::Keep(_) => demand.lost(markers.complete_target.strength(&words)) <= KEPT,
                Rule::Avoid => {
                    // The phrase before may end in the first half of a marker.
                    let completed = words.first().map_or(0.0, |first| markers.target.completed_by(first));
                    demand.invented(markers.target.strength(&words).max(completed)) <= TOLERATED
                }
            }
        })
    }
}

impl Rule {
    fn concerns(self, span: &Range<usize>) -> bool {
        match self {
            Self::Keep(place) => span.contains(&place),
            Self::Avoid => true,
        }
    }
}
