//! Extracts a sentence's translation options from the learned pairs, and scores them beside the table's.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use ssmt_base::WordId;
use ssmt_decode::{EXTRA_SCORE, ExtraOption, MOST_LINKS};
use ssmt_text::Literals;

use super::{INDEXED, LearnedPair, OLD_WEIGHT, Place, recency};
use crate::sentence::Sentence;
use crate::translator::Translator;

/// Only the latest occurrences of a phrase are read, which bounds the time however much has been learned.
pub const MOST_OCCURRENCES: usize = 24;
const LONGEST_PHRASE: usize = 20;
const OPTIONS_KEPT: usize = 4;
/// An occurrence's weight is multiplied by one plus this times the square of its sentence's similarity, and in a near match
/// by the next constant.
const SIMILAR_WEIGHT: f32 = 7.4;
const MATCH_WEIGHT: f32 = 10.0;
/// In a sentence of another domain, only long phrases, replaced terms and words with a lower count than this are used.
const RARE_COUNT: f32 = 3.0;
/// A word may be omitted if it was unlinked in this share of its occurrences, with so many linked ones added. The score is
/// the first weight, plus the second times the log share.
const LEAST_OMITTED_SHARE: f32 = 0.2;
const OMISSION_PRIOR: usize = 6;
const OMISSION_WEIGHTS: [f32; 2] = [0.8, 2.0];
/// An option keeps this share of the score that the table gives it.
const TABLE_SHARE: f32 = 0.6;

/// A translation of a source phrase, and what its occurrences say of it.
struct Candidate<'a> {
    words: &'a [WordId],
    /// Those of the latest occurrence.
    links: Vec<[u8; 2]>,
    weight: f32,
    /// The highest, among its occurrences, of the recency and of the sentence's similarity.
    recency: f32,
    similarity: f32,
    is_latest: bool,
    is_of_match: bool,
    /// Whether a person has put one of its words in place of the model's.
    is_replacement: bool,
}

impl LearnedPair {
    /// The target spans that are consistent with a source span: the tightest, and those with the unlinked words beside it.
    fn translations(&self, span: &Range<usize>) -> Vec<Range<usize>> {
        let links = || self.correction.links.iter().map(|link| link.map(|end| end as usize));
        let inside = || links().filter(|link| span.contains(&link[0])).map(|link| link[1]);
        let (Some(first), Some(last)) = (inside().min(), inside().max()) else { return Vec::new() };
        if links().any(|[i, j]| (first..=last).contains(&j) && !span.contains(&i)) {
            return Vec::new();
        }
        let start = links().map(|link| link[1] + 1).filter(|&end| end <= first).max().unwrap_or(0);
        let end = links().map(|link| link[1]).filter(|&at| at > last).min().unwrap_or(self.target.len());
        let mut spans = vec![first..last + 1, start..last + 1, first..end, start..end];
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        spans
    }
}

impl Translator {
    /// Also gives whether the sentence is like the learned ones. `ids` are its words in the model's vocabulary.
    pub(crate) fn learned_options(&self, sentence: &Sentence, ids: &[WordId]) -> (Vec<ExtraOption>, bool) {
        let (learned, words) = (&self.learned, &sentence.ids[..]);
        let (own, mut similarities) = (FxHashSet::from_iter(words.windows(2)), FxHashMap::default());
        let mut similarity = |pair: u32| {
            *similarities.entry(pair).or_insert_with(|| {
                let other = &learned.pairs[pair as usize].source;
                let shared = other.windows(2).filter(|bigram| own.contains(bigram)).count();
                (2.0 * (shared + 1) as f32 / (words.len() + other.len() + 2) as f32).min(1.0)
            })
        };
        let (scorer, mut options) = (Scorer::new(self), Vec::new());
        let is_alike =
            learned.pairs.last().is_some_and(|pair| pair.is_match) || self.is_of_learned_domain(words, ids);
        for start in 0..words.len() {
            let mut places = Vec::new();
            for span in (start + 1..=words.len().min(start + LONGEST_PHRASE)).map(|end| start..end) {
                if span.len() <= INDEXED {
                    places = learned.places(&words[span.clone()]).collect();
                }
                let matches = |&[pair, at]: &Place| {
                    learned.pairs[pair as usize].source[at as usize..].starts_with(&words[span.clone()])
                };
                places.retain(matches);
                if places.is_empty() {
                    break;
                }
                let word = &sentence.words[start];
                if span.len() == 1
                    && is_alike
                    && word.contains(char::is_alphabetic)
                    && self.is_dispensable(ids[start], word)
                {
                    options.extend(scorer.omission(start, &places));
                }
                let (mut candidates, total) = self.candidates(&places, span.len(), &mut similarity);
                candidates.retain(|candidate| self.repeats_literals(sentence, span.clone(), candidate.words));
                let is_new = span.len() > INDEXED
                    || ids[span.clone()].iter().any(|&word| self.count(word) < RARE_COUNT);
                candidates.retain(|candidate| is_alike || is_new || candidate.is_replacement);
                candidates
                    .sort_by(|a, b| (b.is_latest.cmp(&a.is_latest)).then(b.weight.total_cmp(&a.weight)));
                let kept = candidates.into_iter().take(OPTIONS_KEPT);
                options.extend(
                    kept.map(|candidate| scorer.option(span.clone(), &ids[span.clone()], candidate, total)),
                );
            }
        }
        (options, is_alike)
    }

    /// Also gives the summed weight of the places, which are those of a phrase of this length.
    fn candidates(
        &self,
        places: &[Place],
        length: usize,
        mut similarity: impl FnMut(u32) -> f32,
    ) -> (Vec<Candidate<'_>>, f32) {
        let (pairs, mut candidates, mut total) = (&self.learned.pairs, Vec::<Candidate>::new(), 0.0);
        for &[index, at] in places {
            let (pair, span) = (&pairs[index as usize], at as usize..at as usize + length);
            let (recency, similarity) = (recency(pairs.len() as u32 - 1 - index), similarity(index));
            let weight = (OLD_WEIGHT + recency)
                * (1.0 + SIMILAR_WEIGHT * similarity * similarity)
                * if pair.is_match { MATCH_WEIGHT } else { 1.0 };
            let (targets, is_latest) = (pair.translations(&span), candidates.is_empty());
            total += weight;
            for target in targets {
                let words = &pair.target[target.clone()];
                let is_replacement =
                    pair.correction.replacements.iter().any(|&at| target.contains(&(at as usize)));
                if let Some(known) = candidates.iter_mut().find(|known| known.words == words) {
                    known.is_replacement |= is_replacement;
                    (known.weight, known.similarity) =
                        (known.weight + weight, known.similarity.max(similarity));
                    continue;
                }
                let inside = pair.correction.links.iter().filter(|link| span.contains(&(link[0] as usize)));
                let links: Vec<_> =
                    inside.map(|&[i, j]| [(i - at) as u8, (j as usize - target.start) as u8]).collect();
                if links.len().max(words.len()) <= MOST_LINKS {
                    candidates.push(Candidate {
                        words,
                        links,
                        weight,
                        recency,
                        similarity,
                        is_latest,
                        is_of_match: pair.is_match,
                        is_replacement,
                    });
                }
            }
        }
        (candidates, total)
    }

    fn repeats_literals(&self, sentence: &Sentence, span: Range<usize>, target: &[WordId]) -> bool {
        let source = Literals::of_words(self.tokenizer, span.map(|at| &sentence.words[at]));
        source.agree_with(&Literals::of_words(
            self.tokenizer.reversed(),
            target.iter().map(|&word| self.target_word(word)),
        ))
    }
}

struct Scorer<'a> {
    translator: &'a Translator,
    /// The weights of the first table's scores.
    table_weights: &'a [f32],
    /// The language models' weight, in which the constants are given.
    unit: f32,
    extra_weight: f32,
}

impl<'a> Scorer<'a> {
    fn new(translator: &'a Translator) -> Self {
        let first = translator.model().table_offset(0);
        Self {
            translator,
            table_weights: &translator.weights[first..first + translator.tables[0].1.score_names().len()],
            unit: translator.language_model_weight() as f32,
            extra_weight: translator.weight(EXTRA_SCORE) as f32,
        }
    }

    /// Leaves a function word out, if the learned pairs often do.
    fn omission(&self, position: usize, places: &[Place]) -> Option<ExtraOption> {
        let is_unlinked = |&&[pair, at]: &&Place| {
            self.translator.learned.pairs[pair as usize].correction.links.iter().all(|link| link[0] != at)
        };
        // A word that opens a sentence, as `but` may, has another job than it has inside one.
        let alike = places.iter().filter(|&&[_, at]| (at == 0) == (position == 0));
        let share =
            alike.clone().filter(is_unlinked).count() as f32 / (alike.count() + OMISSION_PRIOR) as f32;
        let score = self.as_extra(self.unit * (OMISSION_WEIGHTS[0] + OMISSION_WEIGHTS[1] * share.ln()));
        let omission = ExtraOption {
            span: position..position + 1,
            words: Some(Vec::new()),
            score,
            ..ExtraOption::default()
        };
        (share >= LEAST_OMITTED_SHARE).then_some(omission)
    }

    /// The value of the feature `extra` that gives this weighted score.
    fn as_extra(&self, score: f32) -> f32 {
        if self.extra_weight == 0.0 { 0.0 } else { (score / self.extra_weight).clamp(-1e5, 1e5) }
    }

    fn option(&self, span: Range<usize>, source: &[WordId], candidate: Candidate, total: f32) -> ExtraOption {
        let Candidate { words, links, weight, recency, similarity, is_latest, is_of_match, is_replacement } =
            candidate;
        let phrase = self.translator.tables[0].1.find(source);
        let known = phrase.into_iter().flatten().find(|known| known.words().eq(words.iter().copied()));
        let of_table = known.map(|known| {
            known.scores().zip(self.table_weights).map(|(score, weight)| score * weight).sum::<f32>()
        });
        let unlinked = |side: usize, length: usize| {
            (0..length).filter(|&at| links.iter().all(|link| usize::from(link[side]) != at)).count() as f32
        };
        let (is_new, length, of_match) =
            (f32::from(known.is_none()), span.len() as f32, f32::from(is_of_match));
        let (dropped, inserted) = (unlinked(0, span.len()), unlinked(1, words.len()));
        let is_content = f32::from(source.iter().any(|&word| word >= crate::training::FUNCTION_WORDS));
        let replaces = f32::from(is_replacement && is_latest);
        // The weights were fitted by minimum risk training on dev documents of medicine, Bambara and Yoruba, on Europarl as
        // the old domain, and on near matches in catalogues. Those of new pairs were then eased on the same sets, and the last is set so that a replaced term stays replaced.
        let terms = [
            (0.72, 1.0),
            (0.8, (weight / total).ln()),
            (0.44, weight.ln_1p()),
            (0.2, length - 1.0),
            (0.39, is_content),
            (0.92, is_content * recency),
            (1.18, similarity),
            (1.59, similarity * length),
            (-1.4, is_new),
            (-0.7, is_new * dropped),
            (-0.1, is_new * (inserted + words.len() as f32)),
            (0.49, is_new * (length - 1.0)),
            (-0.7, is_new * (1.0 - replaces) * phrase.map_or(0.0, |phrase| phrase.count.ln_1p())),
            (0.27, of_match * (length + 1.0)),
            (12.0, replaces),
        ];
        let score = TABLE_SHARE * of_table.unwrap_or(0.0)
            + self.unit * terms.iter().map(|(weight, value)| weight * value).sum::<f32>();
        let reordering = known.map(|known| known.reordering().0);
        ExtraOption {
            span,
            words: Some(words.into()),
            score: self.as_extra(score),
            forced: false,
            links,
            reordering,
        }
    }
}
