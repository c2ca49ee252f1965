mod evidence;
mod limits;
mod mixing;
mod oracle;
mod orientations;
mod packing;
mod scores;
mod tables;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Chunk, Link, Progress, Result, WordId};
use ssmt_phrase::{PhraseTable, Settings, Translation, estimate};

#[derive(Clone, Debug)]
struct LinkedPair {
    words: [Vec<WordId>; 2],
    links: Vec<Link>,
    weight: f32,
}

fn pair(source: &[WordId], target: &[WordId], links: &[Link]) -> LinkedPair {
    LinkedPair { words: [source.into(), target.into()], links: links.into(), weight: 1.0 }
}

/// Some sides are empty, some pairs have no links, and some are repeated.
fn random_corpus(seed: u64, pairs: usize, vocabulary: WordId, weights: &[f32]) -> Vec<LinkedPair> {
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut corpus = Vec::new();
    while corpus.len() < pairs {
        let words: [Vec<_>; 2] =
            [(); 2].map(|()| (0..rng.random_range(0..8)).map(|_| rng.random_range(0..vocabulary)).collect());
        let (diagonal, elsewhere) = (rng.random(), rng.random_range(0.0..0.25));
        let cells = (0..words[0].len() as u32).flat_map(|i| (0..words[1].len() as u32).map(move |j| [i, j]));
        let links: Vec<_> =
            cells.filter(|[i, j]| rng.random_bool(if i == j { diagonal } else { elsewhere })).collect();
        for _ in 0..rng.random_range(1..3) {
            let weight = weights[rng.random_range(0..weights.len())];
            corpus.push(LinkedPair { words: words.clone(), links: links.clone(), weight });
        }
    }
    corpus
}

fn chunk(corpus: &[LinkedPair]) -> Chunk {
    let [source, target] = [0, 1].map(|side| corpus.iter().map(|pair| pair.words[side].clone()).collect());
    Chunk { source, target, weights: corpus.iter().map(|pair| pair.weight).collect() }
}

fn try_table(corpus: &[LinkedPair], settings: Settings, progress: &Progress) -> Result<PhraseTable> {
    estimate(&chunk(corpus), &corpus.iter().map(|pair| pair.links.clone()).collect(), settings, progress)
}

/// With every translation kept.
fn table(corpus: &[LinkedPair], max_length: usize) -> PhraseTable {
    try_table(
        corpus,
        Settings { max_length, translations_kept: usize::MAX, ..Settings::default() },
        &Progress::default(),
    )
    .unwrap()
}

fn targets(table: &PhraseTable, source: &[WordId]) -> Vec<Vec<WordId>> {
    table.find(source).into_iter().flatten().map(|found| found.words().collect()).collect()
}

#[track_caller]
fn translation<'a>(table: &'a PhraseTable, source: &[WordId], target: &[WordId]) -> Translation<'a> {
    let found = table.find(source).into_iter().flatten().find(|found| found.words().eq(target.to_vec()));
    found.unwrap_or_else(|| panic!("{source:?} has no translation {target:?}"))
}

#[track_caller]
fn score(table: &PhraseTable, translation: &Translation, name: &str) -> f64 {
    let mut scores = table.score_names().iter().zip(translation.scores());
    scores.find(|(known, _)| *known == name).unwrap().1.into()
}

/// Scores are stored in steps of 1/256.
fn same_score(found: f64, expected: f64) -> bool {
    (found - expected).abs() < 0.5 / 256.0 + 1e-4
}
