//! Tiny models and inputs. Vocabularies are small, so that many derivations spell the same words.

use std::ops::Range;
use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Progress, UNKNOWN, WordId};
use ssmt_context::ContextModel;
use ssmt_decode::{
    Decoder, ExtraOption, Input, Model, Neighbour, OrientationRule, RelatedForm, Settings, StatefulFeature,
    WordScores,
};
use ssmt_lm::LanguageModel;
use ssmt_phrase::{Entry, PhraseTable, Reordering, TableBuilder, TablePart};

const SOURCE_WORDS: WordId = 3;
const TARGET_WORDS: WordId = 4;
pub const TABLE_SCORES: [usize; 2] = [2, 1];

pub const RULES: [OrientationRule; 5] = [
    OrientationRule::Covered,
    OrientationRule::Moses([Neighbour::Phrase; 2]),
    OrientationRule::Moses([Neighbour::Block; 2]),
    OrientationRule::Moses([Neighbour::Block, Neighbour::Phrase]),
    OrientationRule::Moses([Neighbour::Phrase, Neighbour::Block]),
];

pub struct Rule {
    pub source: Vec<WordId>,
    pub target: Vec<WordId>,
    pub links: Vec<[u8; 2]>,
    pub scores: Vec<f32>,
    pub reordering: Reordering,
}

fn target_words(rng: &mut Pcg64, lengths: Range<usize>) -> Vec<WordId> {
    (0..rng.random_range(lengths)).map(|_| rng.random_range(0..TARGET_WORDS)).collect()
}

fn rules(rng: &mut Pcg64, scores: usize) -> Vec<Rule> {
    // Rules that share these can be recombined.
    let reorderings =
        [(); 3].map(|()| Reordering::from_steps([(); 2].map(|()| [(); 4].map(|()| rng.random_range(0..72)))));
    let mut rules = Vec::new();
    for (length, share) in [(1, 0.6), (2, 0.3), (3, 0.15), (4, 0.15)] {
        for number in 0..SOURCE_WORDS.pow(length) {
            let translations = if rng.random_bool(share) { rng.random_range(1..4) } else { 0 };
            for _ in 0..translations {
                let shortest = usize::from(rng.random_bool(0.7));
                let target = target_words(rng, shortest..3);
                let cells = (0..length as u8).flat_map(|i| (0..target.len() as u8).map(move |j| [i, j]));
                rules.push(Rule {
                    source: (0..length)
                        .map(|place| number / SOURCE_WORDS.pow(place) % SOURCE_WORDS)
                        .collect(),
                    links: cells.filter(|_| rng.random()).collect(),
                    target,
                    // A table holds multiples of 1/256 exactly.
                    scores: (0..scores).map(|_| rng.random_range(-768..256) as f32 / 256.0).collect(),
                    reordering: reorderings[rng.random_range(0..reorderings.len())],
                });
            }
        }
    }
    rules
}

fn table(rules: &[Rule], scores: usize) -> PhraseTable {
    let mut part = TablePart::default();
    for rules in rules.chunk_by(|a, b| a.source == b.source) {
        part.begin_phrase(&rules[0].source, 1.0, rules.len());
        for &Rule { target: ref words, ref links, ref scores, reordering, .. } in rules {
            part.push_translation(&Entry { words, links, scores, reordering, count: 1.0, target_count: 1.0 });
        }
    }
    let score_names = (0..scores).map(|score| score.to_string()).collect();
    TableBuilder { score_names, parts: vec![part] }.finish(&Progress::default()).unwrap()
}

/// Its corpus is random, and small enough to be learned by heart, so that scores differ from place to place.
static CONTEXT: LazyLock<ContextModel> = LazyLock::new(|| {
    let rng = &mut Pcg64::seed_from_u64(0);
    let pair = |_| {
        let source: Vec<_> = (0..6).map(|_| rng.random_range(0..SOURCE_WORDS)).collect();
        let links: Vec<_> = (0..6).map(|j| [rng.random_range(0..6), j]).collect();
        (source, target_words(rng, 6..7), links)
    };
    let corpus: Vec<_> = (0..8).map(pair).collect();
    let pairs: Vec<_> = corpus.iter().map(|pair| (&pair.0[..], &pair.1[..], &pair.2[..])).collect();
    let classes = [&[0; SOURCE_WORDS as usize][..], &[0; TARGET_WORDS as usize]];
    ContextModel::train(&pairs, classes, 20, &Progress::default()).unwrap()
});

/// Two phrase tables, two language models and, some of the time, a context model, related forms and word scores.
pub struct System {
    pub rules: [Vec<Rule>; 2],
    tables: [PhraseTable; 2],
    pub language_models: [LanguageModel; 2],
    has_context: bool,
    has_related_forms: bool,
    pub word_scores: Option<WordScores>,
}

impl System {
    pub fn random(rng: &mut Pcg64) -> Self {
        let rules = TABLE_SCORES.map(|scores| rules(rng, scores));
        let tables = [0, 1].map(|index| table(&rules[index], TABLE_SCORES[index]));
        let language_models = [2, 3].map(|order| {
            let text = (0..8).map(|_| target_words(rng, 1..7)).collect();
            LanguageModel::estimate(&text, order, &Progress::default()).unwrap()
        });
        // The last target word has no row.
        let word_scores = rng.random_bool(0.5).then(|| WordScores {
            features: vec![("word0".into(), 0.0), ("word1".into(), 0.0)],
            values: Vec::from_iter((0..2 * (TARGET_WORDS - 1)).map(|_| rng.random_range(-1.0_f32..1.0)))
                .into(),
        });
        let (has_context, has_related_forms) = (rng.random(), rng.random_bool(0.7));
        Self { rules, tables, language_models, has_context, has_related_forms, word_scores }
    }

    pub fn model(&self) -> Model<'_> {
        let stateful = self.language_models.iter().map(|model| model as &dyn StatefulFeature);
        Model {
            tables: ["table0", "table1"].into_iter().zip(&self.tables).collect(),
            context: self.has_context.then(|| &*CONTEXT),
            has_related_forms: self.has_related_forms,
            word_scores: self.word_scores.as_ref(),
            stateful: ["lm0", "lm1"].into_iter().zip(stateful).collect(),
            factors: Vec::new(),
        }
    }

    pub fn weights(&self, mut weight: impl FnMut() -> f32) -> Vec<f32> {
        self.model().feature_names().iter().map(|_| weight()).collect()
    }

    pub fn decoder(&self, weights: &[f32], settings: Settings) -> Decoder<'_> {
        Decoder::new(self.model(), weights, settings).unwrap()
    }
}

/// A position may have several.
fn related_forms(rng: &mut Pcg64, length: usize) -> Vec<RelatedForm> {
    let count = rng.random_range(0..=length.min(2 + length / 8));
    let form = |_| RelatedForm {
        position: rng.random_range(0..length),
        word: rng.random_range(0..SOURCE_WORDS),
        probability: rng.random_range(0.1..1.0),
        replaced_count: [0.0, 0.0, 1.0, 2.5][rng.random_range(0..4)],
        is_capitalised: rng.random_bool(0.4),
    };
    let mut forms: Vec<_> = (0..count).map(form).collect();
    forms.sort_by_key(|form| form.position);
    forms
}

pub fn plain_input(rng: &mut Pcg64, length: usize) -> Input {
    let related = related_forms(rng, length);
    let mut word = |known| if rng.random_bool(0.15) { UNKNOWN } else { rng.random_range(0..known) };
    Input {
        words: (0..length).map(|_| word(SOURCE_WORDS)).collect(),
        copies: (0..length).map(|_| word(2 * TARGET_WORDS)).collect(),
        related,
        ..Input::default()
    }
}

/// Walls and spans may overlap each other, be empty, or lie outside the sentence.
pub fn marked_input(rng: &mut Pcg64, length: usize) -> Input {
    let marks = 0..2 + length / 4;
    let walls = (0..rng.random_range(marks.clone())).map(|_| rng.random_range(0..length + 2)).collect();
    let extras = (0..2 * rng.random_range(marks))
        .map(|_| {
            let start = rng.random_range(0..=length);
            ExtraOption {
                span: start..start + [0, 1, 1, 1, 2, 2, 3, 4][rng.random_range(0..8)],
                words: rng.random_bool(0.7).then(|| target_words(rng, 0..3)),
                score: rng.random_range(-2.0..2.0),
                forced: rng.random(),
                ..ExtraOption::default()
            }
        })
        .collect();
    Input { walls, extras, ..plain_input(rng, length) }
}
