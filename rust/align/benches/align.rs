use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_align::{Dictionary, Linking, Settings, Training, encode};
use ssmt_base::{Corpus, Progress, Ragged};
use ssmt_text::Tokenizer;

const PAIRS: usize = 10_000;

/// Words follow Zipf's law. The target is a cipher of the source, with some words swapped or dropped.
fn corpus() -> Corpus {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut lines = [Vec::new(), Vec::new()];
    for _ in 0..PAIRS {
        let mut words: Vec<u32> =
            (0..rng.random_range(5..40)).map(|_| 20_000_f64.powf(rng.random()) as u32).collect();
        lines[0].push(words.iter().map(u32::to_string).collect::<Vec<_>>().join(" "));
        words.chunks_mut(2).filter(|_| rng.random_bool(0.2)).for_each(<[u32]>::reverse);
        words.retain(|_| rng.random_bool(0.9));
        lines[1].push(
            words.iter().map(|word| format!("{:x}", word * 7919 % 65_521)).collect::<Vec<_>>().join(" "),
        );
    }
    let lines = lines.each_ref().map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let mut corpus = Corpus::new(usize::MAX);
    let words = [&mut corpus.source_words, &mut corpus.target_words];
    let chunk = encode(Tokenizer::Whitespace, words, [&lines[0], &lines[1]], vec![1.0; PAIRS]);
    corpus.push(chunk).unwrap();
    corpus
}

fn joint(criterion: &mut Criterion) {
    let (corpus, progress) = (corpus(), Progress::default());
    let training = Training {
        corpus: &corpus,
        settings: Settings::default(),
        dictionary: &Dictionary::default(),
        forced: &Ragged::default(),
        start: None,
        model_bytes: usize::MAX,
    };
    let aligner = training.run(&progress).unwrap();
    let mut group = criterion.benchmark_group("joint");
    group.sample_size(10).throughput(Throughput::Elements(PAIRS as u64));
    group.bench_function("training", |bencher| bencher.iter(|| training.run(&progress).unwrap()));
    group.bench_function("linking", |bencher| {
        bencher.iter(|| aligner.link_corpus(&corpus, Linking::default(), &progress).unwrap());
    });
}

criterion_group!(benches, joint);
criterion_main!(benches);
