//! The dense features of a link. A saved model depends on their order: add new ones under a new version.

use ssmt_align::spelling_similarity;
use ssmt_base::{Link, WordId};

use crate::gold_rates::{GoldRates, PATTERNS, Rates};
use crate::sentence::{Sentence, along};

/// The mean posteriors of the links this many words away on one side are features, as are the diagonal ones.
const STEPS: [i32; 5] = [-2, -1, 1, 2, 3];
const DIAGONALS: [[i32; 2]; 4] = [[-1, -1], [1, 1], [-1, 1], [1, -1]];
/// A word whose best link is likelier than not is an anchor: it says where its neighbours' links should be.
const ANCHORED: f32 = 0.5;

const OF_LINK: [&str; 20] = [
    "posterior",
    "agreement",
    "log_count",
    "log_stem_count",
    "dice",
    "spelling",
    "in_dictionary",
    "gold_links",
    "gold_rate",
    "offset",
    "distance",
    "length_ratio",
    "frequency_ratio",
    "same_shape",
    "pair_score",
    "diagonal_before",
    "diagonal_after",
    "antidiagonal_before",
    "antidiagonal_after",
    "diagonal_far",
];
/// These depend on the link and one of its words. They occur for the source word and for the target word.
const OF_WORD_AT_LINK: [&str; 16] = [
    "posterior",
    "posterior_alone",
    "log_emission",
    "lexical_posterior",
    "other_links",
    "behind_best",
    "from_best",
    "from_previous_anchor",
    "from_next_anchor",
    "posterior_-2",
    "posterior_-1",
    "posterior_+1",
    "posterior_+2",
    "posterior_+3",
    "attaches_to_next",
    "attaches_to_previous",
];
/// These depend on one word alone. The rates of its `PATTERNS` follow them.
const OF_WORD: [&str; 12] = [
    "log_frequency",
    "log_backoff",
    "log_null",
    "length",
    "shape",
    "previous_log_frequency",
    "previous_linked",
    "previous_shape",
    "next_log_frequency",
    "next_linked",
    "next_shape",
    "next_log_null",
];
const OF_EXTRA: [&str; 11] = [
    "value",
    "behind_source_best",
    "behind_target_best",
    "source_best",
    "target_best",
    "source_-1",
    "source_+1",
    "target_-1",
    "target_+1",
    "diagonal",
    "ahead",
];
const WORD_WIDTH: usize = OF_WORD.len() + PATTERNS.len();

pub fn names(extra_channels: usize) -> Vec<String> {
    let mut names: Vec<_> = OF_LINK.iter().map(|name| format!("link.{name}")).collect();
    for side in ["source", "target"] {
        names.extend(
            OF_WORD_AT_LINK.iter().chain(&OF_WORD).chain(&PATTERNS).map(|name| format!("{side}.{name}")),
        );
    }
    for channel in 0..extra_channels {
        names.extend(OF_EXTRA.iter().map(|name| format!("extra{channel}.{name}")));
    }
    names
}

/// A pair's candidate links, with a row of features for each. The first feature is the HMMs' posterior.
#[derive(Default)]
pub struct LinkFeatures {
    pub links: Vec<Link>,
    pub values: Vec<f32>,
    /// The rates in the gold links, by side and word.
    pub rates: [Vec<Rates>; 2],
}

/// The features that are the same for all of a word's links.
struct WordRow {
    features: [f32; WORD_WIDTH],
    /// The positions that the nearest anchors before and after the word are linked to.
    anchors: [f32; 2],
}

fn word_rows(sentence: &Sentence, side: usize, rates: &[Rates]) -> Vec<WordRow> {
    let words = &sentence.words[side];
    let logs: Vec<_> =
        words.iter().map(|word| [word.facts.occurrences.ln_1p(), word.facts.null.ln()]).collect();
    let mut before = -1.0;
    let mut rows: Vec<_> = (words.iter().enumerate())
        .map(|(at, word)| {
            let beside = |at: usize| {
                words
                    .get(at)
                    .map_or([-1.0; 4], |word| [logs[at][0], word.linked, word.spelling.shape, logs[at][1]])
            };
            let (previous, next) = (beside(at.wrapping_sub(1)), beside(at + 1));
            let own = [
                logs[at][0],
                word.facts.backoff.ln(),
                logs[at][1],
                word.spelling.length.min(15.0),
                word.spelling.shape,
            ];
            let mut values = own.iter().chain(&previous[..3]).chain(&next).chain(&rates[at]);
            let features = std::array::from_fn(|_| *values.next().expect("each name has a value"));
            let anchors = [before, 0.0];
            before = if word.best > ANCHORED { word.partner as f32 } else { before };
            WordRow { features, anchors }
        })
        .collect();
    let mut after = sentence.words[1 - side].len() as f32;
    for (row, word) in rows.iter_mut().zip(words).rev() {
        row.anchors[1] = after;
        after = if word.best > ANCHORED { word.partner as f32 } else { after };
    }
    rows
}

impl LinkFeatures {
    /// `dictionary` is sorted.
    pub fn new(sentence: &Sentence, links: Vec<Link>, rates: &GoldRates, dictionary: &[[WordId; 2]]) -> Self {
        let word_rates: [Vec<_>; 2] = [0, 1]
            .map(|side| sentence.words[side].iter().map(|word| rates.of_word(side, &word.facts)).collect());
        let rows = [0, 1].map(|side| word_rows(sentence, side, &word_rates[side]));
        let mut values = Vec::with_capacity(links.len() * 128);
        for &link in &links {
            let own = [0, 1].map(|side| &rows[side][link[side] as usize]);
            values.extend(of_link(sentence, link, own, rates, dictionary));
            for side in 0..2 {
                let rates = word_rates[side][link[side] as usize];
                values.extend(of_word_at_link(sentence, side, link, own[side].anchors, rates));
                values.extend(own[side].features);
            }
            for channel in 0..sentence.extras.len() {
                values.extend(of_extra(sentence, channel, link));
            }
        }
        Self { links, values, rates: word_rates }
    }
}

fn of_link(
    sentence: &Sentence,
    link: Link,
    rows: [&WordRow; 2],
    rates: &GoldRates,
    dictionary: &[[WordId; 2]],
) -> [f32; OF_LINK.len()] {
    let (known, [source, target]) = (&sentence.inspection, [0, 1].map(|side| sentence.word(side, link)));
    let near = |by: [i32; 2]| sentence.moved(link, by).map_or(0.0, |link| sentence.mean.at(link));
    let [before, after, anti_before, anti_after] = DIAGONALS.map(near);
    let [count, stem_count] = known.counts.each_ref().map(|counts| counts.at(link));
    let [linked, unlinked] = rates.of_pair([&source.facts, &target.facts]);
    let lengths = sentence.lengths().map(|length| length as f32);
    let offset = (link[0] as f32 + 0.5) / lengths[0] - (link[1] as f32 + 0.5) / lengths[1];
    [
        sentence.mean.at(link),
        known.agreed[0].at(link).min(known.agreed[1].at(link)),
        count.ln_1p(),
        stem_count.ln_1p(),
        2.0 * count / (source.facts.occurrences + target.facts.occurrences + 1.0),
        spelling_similarity([source.facts.letters, target.facts.letters]),
        dictionary.binary_search(&[source.facts.id, target.facts.id]).is_ok().into(),
        linked.min(5.0),
        (linked + 0.3) / (linked + unlinked + 1.5),
        offset,
        offset.abs(),
        lengths[0] / (lengths[0] + lengths[1]),
        rows[0].features[0] - rows[1].features[0],
        (source.spelling.shape == target.spelling.shape).into(),
        known.score.clamp(-5.0, 10.0),
        before,
        after,
        anti_before,
        anti_after,
        [[-2, -1], [-1, -2], [-2, -2], [2, 1], [1, 2], [2, 2]].map(near).iter().sum(),
    ]
}

fn of_word_at_link(
    sentence: &Sentence,
    side: usize,
    link: Link,
    anchors: [f32; 2],
    rates: Rates,
) -> [f32; OF_WORD_AT_LINK.len()] {
    let (known, word, mean) = (&sentence.inspection, sentence.word(side, link), sentence.mean.at(link));
    let [a, before, after, b, c] = STEPS
        .map(|steps| sentence.moved(link, along(side, steps)).map_or(0.0, |link| sentence.mean.at(link)));
    let from = |position: f32| (link[1 - side] as f32 - position).clamp(-8.0, 8.0);
    let (emission, free) = (known.evidence[side].at(link), (1.0 - word.linked + mean).max(0.0));
    [
        known.agreed[side].at(link),
        known.alone[side].at(link),
        (emission + 1e-3).ln(),
        emission / (word.evidence + 1e-6),
        word.linked - mean,
        word.best - mean,
        from(word.partner as f32),
        from(anchors[0]),
        from(anchors[1]),
        a,
        before,
        after,
        b,
        c,
        free * rates[1] * after.max(0.7 * b),
        free * rates[2] * before,
    ]
}

fn of_extra(sentence: &Sentence, channel: usize, link: Link) -> [f32; OF_EXTRA.len()] {
    let grid = &sentence.extras[channel];
    let value = grid.at(link);
    let [source_best, target_best] =
        [0, 1].map(|side| sentence.extra_bests[channel][side][link[side] as usize].0);
    let near = |by: [i32; 2]| sentence.moved(link, by).map_or(0.0, |link| grid.at(link));
    [
        value,
        source_best - value,
        target_best - value,
        source_best,
        target_best,
        near([-1, 0]),
        near([1, 0]),
        near([0, -1]),
        near([0, 1]),
        near([-1, -1]) + near([1, 1]),
        near([2, 0]).max(near([0, 2])),
    ]
}
