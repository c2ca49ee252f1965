use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Progress, Ragged, WordId};
use ssmt_lm::LanguageModel;

const SENTENCES: usize = 25_000;
const WORDS: f64 = 20_000.0;
const ORDER: usize = 5;
const WORDS_PER_STATE: usize = 20;

/// Words follow Zipf's law. Half of them are set by the word before, so that long n-grams recur.
fn zipf_text(seed: u64, sentences: usize) -> Ragged<WordId> {
    let mut rng = Pcg64::seed_from_u64(seed);
    let mut text = Ragged::default();
    for _ in 0..sentences {
        let mut word = 0;
        text.push((0..rng.random_range(5..50)).map(|_| {
            word = if rng.random() { word / 2 + 1 } else { WORDS.powf(rng.random()) as WordId };
            word
        }));
    }
    text
}

fn estimation(criterion: &mut Criterion) {
    let text = zipf_text(1, SENTENCES);
    let mut group = criterion.benchmark_group("estimation");
    group.sample_size(20).throughput(Throughput::Elements(text.items().len() as u64));
    group.bench_function("5-gram", |bencher| {
        bencher.iter(|| LanguageModel::estimate(&text, ORDER, &Progress::default()).unwrap());
    });
}

fn queries(criterion: &mut Criterion) {
    let model = LanguageModel::estimate(&zipf_text(1, SENTENCES), ORDER, &Progress::default()).unwrap();
    let text = zipf_text(2, 5000);
    let words = text.items();
    let mut group = criterion.benchmark_group("queries");
    group.throughput(Throughput::Elements(words.len() as u64));
    group.bench_function("many sentences", |bencher| {
        bencher.iter(|| model.score_sentences(&text, model.start()))
    });
    // A decoder tries many words after each state.
    for (name, tried) in [("running text", 1), ("many words a state", WORDS_PER_STATE)] {
        group.throughput(Throughput::Elements((words.windows(tried).len() * tried) as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                words.windows(tried).fold(model.start(), |state, words| {
                    for &word in &words[1..] {
                        black_box(model.score(state, word));
                    }
                    black_box(model.score(state, words[0])).1
                })
            });
        });
    }
}

criterion_group!(benches, estimation, queries);
criterion_main!(benches);
