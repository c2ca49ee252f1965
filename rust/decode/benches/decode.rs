use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Chunk, Link, Progress, Ragged, UNKNOWN, WordId};
use ssmt_decode::{Decoder, Input, Model, Settings};
use ssmt_lm::LanguageModel;

const TRAINING_PAIRS: usize = 25_000;
const SENTENCES: usize = 100;
const WORDS: f64 = 20_000.0;
const ORDER: usize = 5;
const SENSES: WordId = 8;

/// Words follow Zipf's law. Half of them are set by the word before, so that long phrases recur.
fn zipf_sentence(rng: &mut Pcg64) -> Vec<WordId> {
    let mut word = 0;
    (0..rng.random_range(5..50))
        .map(|_| {
            word = if rng.random() { word / 2 + 1 } else { WORDS.powf(rng.random()) as WordId };
            word
        })
        .collect()
}

/// Translated word for word, each word in several ways, with some neighbours swapped and some links missing.
fn linked_corpus(rng: &mut Pcg64) -> (Chunk, Ragged<Link>) {
    let (mut corpus, mut links) = (Chunk::default(), Ragged::default());
    for _ in 0..TRAINING_PAIRS {
        let source = zipf_sentence(rng);
        let mut places: Vec<_> = (0..source.len() as u32).collect();
        let mut target = vec![0; source.len()];
        for position in (1..source.len()).filter(|_| rng.random_bool(0.1)) {
            places.swap(position - 1, position);
        }
        for (&word, &place) in source.iter().zip(&places) {
            target[place as usize] = word * SENSES + rng.random::<u32>().trailing_ones() % SENSES;
        }
        links.push((0..).zip(places).map(Link::from).filter(|_| rng.random_bool(0.9)));
        corpus.source.push(source);
        corpus.target.push(target);
        corpus.weights.push(1.0);
    }
    (corpus, links)
}

fn usual_weight(feature: &str) -> f32 {
    match feature {
        "words" => 1.0,
        "lm" => 0.5,
        "distortion" | "copied" | "table.rarity" | "table.dropped" | "table.inserted" => -0.3,
        _ => 0.2,
    }
}

fn decoding(criterion: &mut Criterion) {
    let (mut rng, progress) = (Pcg64::seed_from_u64(1), Progress::default());
    let (corpus, links) = linked_corpus(&mut rng);
    let table = ssmt_phrase::estimate(&corpus, &links, Default::default(), &progress).unwrap();
    let language_model = LanguageModel::estimate(&corpus.target, ORDER, &progress).unwrap();
    let model = Model {
        tables: vec![("table", &table)],
        stateful: vec![("lm", &language_model)],
        ..Model::default()
    };
    let weights: Vec<_> = model.feature_names().iter().map(|name| usual_weight(name)).collect();
    let decoder = Decoder::new(model, &weights, Settings::default()).unwrap();
    let input = |words: Vec<_>| Input { copies: vec![UNKNOWN; words.len()], words, ..Input::default() };
    let inputs: Vec<_> = (0..SENTENCES).map(|_| input(zipf_sentence(&mut rng))).collect();

    let mut group = criterion.benchmark_group("decoding");
    let words: usize = inputs.iter().map(|input| input.words.len()).sum();
    group.sample_size(20).throughput(Throughput::Elements(words as u64));
    for count in [1, 100] {
        group.bench_function(format!("{count}-best"), |bencher| {
            bencher.iter(|| {
                // A new workspace, so that no option is cached from the last run over these sentences.
                let mut workspace = decoder.workspace();
                inputs
                    .iter()
                    .map(|input| workspace.decode(input, count, &progress).unwrap().len())
                    .sum::<usize>()
            });
        });
    }
}

criterion_group!(benches, decoding);
criterion_main!(benches);
