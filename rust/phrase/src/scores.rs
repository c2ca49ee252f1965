//! The scores that training gives each phrase pair. Each is a feature of the decoder.

use crate::occurrences::Header;

/// What training knows of one phrase pair.
pub struct PairStatistics<'a> {
    /// The four standard scores, as logarithms. They are computed first because the table is pruned by them.
    pub log_probabilities: [f32; 4],
    pub count: f32,
    /// The part of `count` that comes from machine translations.
    pub synthetic_count: f32,
    /// The occurrence that has the likeliest links.
    pub best: &'a Header,
}

pub struct Score {
    name: &'static str,
    default_weight: f32,
    pub value: fn(&PairStatistics) -> f32,
}

/// To add a score, append an entry. A stored table names its own scores, so older ones work without the new one.
/// The default weights are near the mean of weights tuned on three language pairs.
pub const SCORES: &[Score] = &[
    Score { name: "inverse", default_weight: 0.3, value: |pair| pair.log_probabilities[0] },
    Score { name: "inverse_lexical", default_weight: 0.25, value: |pair| pair.log_probabilities[1] },
    Score { name: "direct", default_weight: 0.42, value: |pair| pair.log_probabilities[2] },
    Score { name: "direct_lexical", default_weight: 0.12, value: |pair| pair.log_probabilities[3] },
    Score { name: "rarity", default_weight: -0.2, value: |pair| 1.0 / pair.count.max(1.0) },
    Score { name: "dropped", default_weight: -0.25, value: |pair| pair.best.unlinked[0].into() },
    Score { name: "inserted", default_weight: 0.1, value: |pair| pair.best.unlinked[1].into() },
    Score { name: "letters", default_weight: 0.5, value: |pair| pair.best.expected_letters },
    Score {
        name: "unattested",
        default_weight: -0.5,
        value: |pair| (pair.synthetic_count / pair.count).min(1.0),
    },
];

pub const SCORE_NAMES: [&str; SCORES.len()] = {
    let (mut names, mut column) = ([""; SCORES.len()], 0);
    while column < names.len() {
        names[column] = SCORES[column].name;
        column += 1;
    }
    names
};

pub const INVERSE: usize = column("inverse");
pub const INVERSE_LEXICAL: usize = column("inverse_lexical");
pub const DIRECT: usize = column("direct");
pub const DIRECT_LEXICAL: usize = column("direct_lexical");
pub const RARITY: usize = column("rarity");
pub const DROPPED: usize = column("dropped");
pub const INSERTED: usize = column("inserted");
pub const LETTERS: usize = column("letters");
pub const UNATTESTED: usize = column("unattested");

/// Whether a packed table rounds the score to a byte. These have many values, all of one sign. Any other score is
/// stored with the pair's links and count, which is cheap if it follows from them.
pub fn is_rounded(score_name: &str) -> bool {
    [INVERSE, INVERSE_LEXICAL, DIRECT, DIRECT_LEXICAL, LETTERS]
        .iter()
        .any(|&at| SCORE_NAMES[at] == score_name)
}

/// The position of a score in [`SCORES`]. In a constant, a name that is not there fails to compile.
const fn column(name: &str) -> usize {
    let mut column = 0;
    while !SCORES[column].name.eq_ignore_ascii_case(name) {
        column += 1;
    }
    column
}

/// Zero for a score that training does not compute, such as an extra column of an imported table.
pub fn default_weight(score_name: &str) -> f32 {
    SCORES.iter().find(|score| score.name == score_name).map_or(0.0, |score| score.default_weight)
}

/// Ranks a source phrase's translations for pruning, by the four standard scores.
pub fn pruning_score(scores: &[f32]) -> f32 {
    scores[DIRECT] + 0.3 * (scores[INVERSE] + scores[INVERSE_LEXICAL] + scores[DIRECT_LEXICAL])
}
