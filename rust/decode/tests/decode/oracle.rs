//! Every derivation of a sentence, with no recombination, estimate or pruning.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use ssmt_base::{Link, WordId};
use ssmt_context::{AlignedWords, ContextModel, EncodedSentence};
use ssmt_decode::{Input, Neighbour, OrientationRule, RelatedForm, Settings};
use ssmt_lm::{LanguageModel, State};
use ssmt_phrase::Reordering;

use crate::dot;
use crate::random::System;

const ORIENTATION_NAMES: [&str; 4] = ["monotone", "swap", "forward", "back"];

#[derive(Clone, Debug, Default)]
pub struct Enumerated {
    pub words: Vec<WordId>,
    pub links: Vec<Link>,
    pub copies: Vec<Link>,
    pub related: Vec<RelatedForm>,
    pub features: Vec<f64>,
    pub score: f64,
}

struct Phrase {
    span: Range<usize>,
    words: Vec<WordId>,
    /// From the start of the span and of the words.
    links: Vec<[usize; 2]>,
    is_copy: bool,
    /// Whether the links are a table's own.
    is_linked: bool,
    related: Option<RelatedForm>,
    features: Vec<f64>,
    reordering: Reordering,
}

pub struct Oracle<'a> {
    system: &'a System,
    weights: &'a [f32],
    settings: Settings,
    input: &'a Input,
    features: HashMap<String, usize>,
    /// The features for each orientation of a phrase, and of the next phrase.
    reordering: [[usize; 4]; 2],
    forced: Vec<Range<usize>>,
    walls: Vec<usize>,
    context: Option<(&'a ContextModel, EncodedSentence)>,
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn splits(wall: usize, span: &Range<usize>) -> bool {
    span.start < wall && wall < span.end
}

fn log_probability(model: &LanguageModel, mut state: State, words: &[WordId]) -> (f64, State) {
    let mut total = 0.0;
    for &word in words {
        let (score, next) = model.score(state, word);
        (total, state) = (total + f64::from(score), next);
    }
    (total, state)
}

impl<'a> Oracle<'a> {
    pub fn new(system: &'a System, weights: &'a [f32], settings: Settings, input: &'a Input) -> Self {
        let mut forced = Vec::new();
        for span in input.extras.iter().filter(|extra| extra.forced).map(|extra| &extra.span) {
            if !span.is_empty()
                && span.end <= input.words.len()
                && !forced.iter().any(|old| overlap(old, span))
            {
                forced.push(span.clone());
            }
        }
        let walls = input.walls.iter().filter(|&&wall| !forced.iter().any(|span| splits(wall, span)));
        let walls = walls.copied().collect();
        let features: HashMap<_, _> = system.model().feature_names().into_iter().zip(0..).collect();
        let reordering = ["own", "next"]
            .map(|phrase| ORIENTATION_NAMES.map(|name| features[&format!("reordering.{phrase}_{name}")]));
        let mut oracle =
            Self { system, weights, settings, input, features, reordering, forced, walls, context: None };
        oracle.context = system.model().context.map(|model| {
            let (phrases, mut encoded) = (oracle.phrases(), EncodedSentence::default());
            let is_copied = |at: usize| {
                let alone = phrases.iter().filter(|phrase| phrase.span == (at..at + 1));
                let best = alone.max_by(|a, b| oracle.out_of_context(a).total_cmp(&oracle.out_of_context(b)));
                best.is_none_or(|phrase| phrase.words == [input.copies[at]])
            };
            let read_as = |at: usize| {
                let mut forms = oracle.related().iter().filter(|form| form.position == at);
                let first = forms.find(|form| form.replaced_count == 0.0 && !form.is_capitalised);
                first.map_or(input.words[at], |form| form.word)
            };
            model.read(&Vec::from_iter((0..input.words.len()).map(read_as)), &is_copied, &mut encoded);
            (model, encoded)
        });
        oracle
    }

    /// Grouped by their words.
    pub fn derivations(&self) -> BTreeMap<Vec<WordId>, Vec<Enumerated>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        self.extend(&self.phrases(), &mut Vec::new(), &mut |found| {
            all.entry(found.words.clone()).or_default().push(found);
        });
        all
    }

    fn related(&self) -> &'a [RelatedForm] {
        if self.system.model().has_related_forms { &self.input.related } else { &[] }
    }

    /// Copies get no word scores, but all other phrases do.
    fn translated(&self, span: Range<usize>, words: &[WordId], links: Vec<[usize; 2]>) -> Phrase {
        let mut phrase = self.phrase(span, words, links);
        if let Some(scores) = &self.system.word_scores {
            phrase.features[self.features["omitted"]] = words.is_empty().into();
            for (column, (name, _)) in scores.features.iter().enumerate() {
                let values = words.iter().filter_map(|&word| scores.values.get(2 * word as usize + column));
                phrase.features[self.features[name]] = values.map(|&value| f64::from(value)).sum();
            }
        }
        phrase
    }

    fn is_open(&self, span: &Range<usize>) -> bool {
        !self.forced.iter().any(|forced| overlap(forced, span))
            && !self.walls.iter().any(|&wall| splits(wall, span))
    }

    fn phrase(&self, span: Range<usize>, words: &[WordId], links: Vec<[usize; 2]>) -> Phrase {
        let mut features = vec![0.0; self.weights.len()];
        features[self.features["words"]] = words.len() as f64;
        features[self.features["phrases"]] = 1.0;
        let reordering = match self.settings.orientations {
            OrientationRule::Covered => Reordering::from_steps([[8, 60, 48, 60]; 2]),
            OrientationRule::Moses(_) => Reordering::default(),
        };
        Phrase {
            span,
            words: words.into(),
            links,
            is_copy: false,
            is_linked: false,
            related: None,
            features,
            reordering,
        }
    }

    fn copy(&self, span: Range<usize>) -> Phrase {
        let links = (0..span.len()).map(|at| [at, at]).collect();
        let mut phrase = self.phrase(span.clone(), &self.input.copies[span], links);
        phrase.features[self.features["copied"]] = phrase.words.len() as f64;
        Phrase { is_copy: true, ..phrase }
    }

    fn out_of_context(&self, phrase: &Phrase) -> f64 {
        let mut features = phrase.features.clone();
        for (name, model) in ["lm0", "lm1"].into_iter().zip(&self.system.language_models) {
            features[self.features[name]] = log_probability(model, model.empty(), &phrase.words).0;
        }
        dot(self.weights, features)
    }

    fn table_phrases(&self, table: usize, span: Range<usize>, related: Option<RelatedForm>) -> Vec<Phrase> {
        let (mut phrases, mut source) = (Vec::new(), self.input.words[span.clone()].to_vec());
        if let Some(form) = related {
            source[form.position - span.start] = form.word;
        }
        for rule in self.system.rules[table].iter().filter(|rule| rule.source == source) {
            let links = rule.links.iter().map(|link| link.map(usize::from)).collect();
            let mut phrase = self.translated(span.clone(), &rule.target, links);
            if let Some(form) = related {
                if phrase.links.iter().all(|link| span.start + link[0] != form.position) {
                    continue;
                }
                let is_unknown = form.replaced_count == 0.0;
                for (name, value) in [
                    ("related.unknown", f64::from(is_unknown)),
                    ("related.known", f64::from(!is_unknown)),
                    ("related.probability", f64::from(form.probability).ln()),
                    ("related.count", f64::from(form.replaced_count).ln_1p()),
                    ("related.name", f64::from(is_unknown && form.is_capitalised)),
                ] {
                    phrase.features[self.features[name]] = value;
                }
            }
            for (index, &score) in rule.scores.iter().enumerate() {
                phrase.features[self.features[&format!("table{table}.{index}")]] = score.into();
            }
            phrases.push(Phrase {
                reordering: rule.reordering,
                is_linked: !rule.links.is_empty(),
                related,
                ..phrase
            });
        }
        phrases.sort_by(|a, b| self.out_of_context(b).total_cmp(&self.out_of_context(a)));
        phrases.truncate(self.settings.table_limit);
        phrases
    }

    fn phrases(&self) -> Vec<Phrase> {
        let (length, mut phrases) = (self.input.words.len(), Vec::new());
        for span in (0..length).flat_map(|start| (start + 1..=length).map(move |end| start..end)) {
            let (is_open, before) = (self.is_open(&span), phrases.len());
            if is_open {
                phrases.extend((0..2).flat_map(|table| self.table_phrases(table, span.clone(), None)));
            }
            for extra in self.input.extras.iter().filter(|extra| extra.span == span) {
                if if extra.forced { self.forced.contains(&span) } else { is_open } {
                    let mut phrase = match &extra.words {
                        Some(words) => {
                            let links = (0..span.len()).flat_map(|i| (0..words.len()).map(move |j| [i, j]));
                            self.translated(span.clone(), words, links.collect())
                        }
                        None => self.copy(span.clone()),
                    };
                    phrase.features[self.features["extra"]] = extra.score.into();
                    phrases.push(phrase);
                }
            }
            if is_open && span.len() == 1 && phrases.len() == before {
                phrases.push(self.copy(span.clone()));
            }
            // These come last, since a word that has only related forms may still be copied.
            if is_open && span.len() <= 3 {
                for &form in self.related().iter().filter(|form| span.contains(&form.position)) {
                    phrases.extend(self.table_phrases(0, span.clone(), Some(form)));
                }
            }
        }
        phrases
    }

    fn extend<'p>(
        &self,
        phrases: &'p [Phrase],
        path: &mut Vec<&'p Phrase>,
        found: &mut impl FnMut(Enumerated),
    ) {
        let Some(first_gap) = (0..self.input.words.len()).find(|&at| !covers(path, at..at + 1)) else {
            return found(self.spell_out(path));
        };
        let (last_end, limit) = (path.last().map_or(0, |last| last.span.end), self.settings.distortion_limit);
        for phrase in phrases {
            let span = &phrase.span;
            let is_free = path.iter().all(|done| !overlap(&done.span, span));
            let can_return = span.start == first_gap || span.end - first_gap.min(span.end) <= limit;
            let passes_wall = self.walls.iter().any(|&wall| first_gap < wall && wall <= span.start);
            if is_free && span.start.abs_diff(last_end) <= limit && can_return && !passes_wall {
                path.push(phrase);
                self.extend(phrases, path, found);
                path.pop();
            }
        }
    }

    fn spell_out(&self, path: &[&Phrase]) -> Enumerated {
        let mut all = Enumerated { features: vec![0.0; self.weights.len()], ..Enumerated::default() };
        let reorder = |features: &mut [f64], phrase: &Phrase, which: usize, orientation: usize| {
            let score = phrase.reordering.log_probabilities()[which][orientation];
            features[self.reordering[which][orientation]] += f64::from(score);
        };
        for (index, phrase) in path.iter().enumerate() {
            let (done, Range { start, end }) = (&path[..index], phrase.span.clone());
            let last_end = done.last().map_or(0, |last| last.span.end);
            let [own, next] = orientations(self.settings.orientations, done, start..end);
            reorder(&mut all.features, phrase, 0, own);
            if let Some(last) = done.last() {
                reorder(&mut all.features, last, 1, next);
            }
            all.features[self.features["distortion"]] += start.abs_diff(last_end) as f64;
            all.features.iter_mut().zip(&phrase.features).for_each(|(sum, value)| *sum += value);
            let links = phrase.links.iter().map(|[i, j]| [(start + i) as u32, (all.words.len() + j) as u32]);
            all.links.extend(links.clone());
            all.copies.extend(links.filter(|_| phrase.is_copy));
            all.related.extend(phrase.related);
            all.words.extend(&phrase.words);
        }
        // An empty line is not scored at all.
        if let Some(last) = path.last() {
            if self.settings.orientations == OrientationRule::Covered {
                reorder(&mut all.features, last, 1, 0);
            }
            for (name, model) in ["lm0", "lm1"].into_iter().zip(&self.system.language_models) {
                let (score, state) = log_probability(model, model.start(), &all.words);
                all.features[self.features[name]] = score + f64::from(model.end(state));
            }
            if let Some((model, encoded)) = &self.context {
                let [choices, jumps] = in_context(model, encoded, path, self.input.words.len());
                all.features[self.features["context.choices"]] = choices;
                all.features[self.features["context.jumps"]] = jumps;
            }
        }
        all.score = dot(self.weights, all.features.iter().copied());
        all
    }
}

/// The scores of each source word's translation, and of each jump in the whole sentence.
fn in_context(model: &ContextModel, encoded: &EncodedSentence, path: &[&Phrase], length: usize) -> [f64; 2] {
    let (mut choices, mut order) = (0.0, Vec::new());
    for Phrase { span, words, links, is_linked, .. } in path {
        if !is_linked {
            order.extend(span.clone());
            continue;
        }
        let cells = (0..words.len()).flat_map(|j| (0..span.len()).map(move |i| [i, j]));
        for [i, _] in cells.filter(|cell| links.contains(cell)) {
            if !order.contains(&(span.start + i)) {
                order.push(span.start + i);
            }
        }
        for (i, position) in span.clone().enumerate() {
            let rarest = links.iter().filter(|link| link[0] == i).map(|link| words[link[1]]).max();
            let mut alone = AlignedWords::default();
            alone.fill(
                position as u32..position as u32 + 1,
                rarest.as_slice(),
                rarest.iter().map(|_| [0, 0]),
            );
            choices += f64::from(model.choices(encoded, alone.all()));
        }
    }
    let departures = [0].into_iter().chain(order.iter().map(|position| position + 1));
    let jumps = departures.zip(order.iter().chain([&length]));
    [choices, jumps.map(|(from, &to)| f64::from(encoded.jump(from as u32, to as u32))).sum()]
}

/// Of a span after the phrases `done`: its own orientation, and the one that the last of them scores.
fn orientations(rule: OrientationRule, done: &[&Phrase], span: Range<usize>) -> [usize; 2] {
    let last = done.last().map_or(0..0, |last| last.span.clone());
    let against = |other: &Range<usize>, monotone: bool, swap: bool| match span.start >= other.end {
        true if monotone => 0,
        false if swap => 1,
        true => 2,
        false => 3,
    };
    let touching = |other: &Range<usize>| against(other, span.start == other.end, span.end == other.start);
    let OrientationRule::Moses([own, next]) = rule else {
        return [against(&last, covers(done, last.end..span.start), covers(done, span.end..last.end)); 2];
    };
    let mut stack: Vec<Range<usize>> = Vec::new();
    for phrase in done {
        let mut block = phrase.span.clone();
        while let Some(top) = stack.pop_if(|top| top.end == block.start || top.start == block.end) {
            block = top.start.min(block.start)..top.end.max(block.end);
        }
        stack.push(block);
    }
    let is_free = |word: usize| !covers(done, word..word + 1);
    [
        touching(stack.last().filter(|_| own == Neighbour::Block).unwrap_or(&last)),
        match next {
            Neighbour::Phrase => touching(&last),
            Neighbour::Block => against(&last, is_free(last.end), last.start > 0 && is_free(last.start - 1)),
        },
    ]
}

fn covers(path: &[&Phrase], mut words: Range<usize>) -> bool {
    words.all(|word| path.iter().any(|phrase| phrase.span.contains(&word)))
}
