use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::Link;
use ssmt_itg::{Block, Chart, Forest, Pruning, Weight, blocks};

const PAIRS: usize = 200;
const WORDS: u32 = 25;

/// A sure link for each word, near the diagonal, and as many doubtful ones beside them.
fn pair(rng: &mut Pcg64) -> (Vec<Link>, Vec<f32>, Vec<Block>) {
    let mut order: Vec<_> = (0..WORDS).collect();
    order.chunks_mut(3).filter(|_| rng.random_bool(0.2)).for_each(<[u32]>::reverse);
    let (mut links, mut probabilities) = (Vec::new(), Vec::new());
    for (i, sure) in (0..).zip(order) {
        for j in (sure.saturating_sub(2)..WORDS.min(sure + 3)).filter(|&j| j == sure || rng.random_bool(0.25))
        {
            links.push([i, j]);
            probabilities.push(if j == sure { 0.85 } else { 0.12 });
        }
    }
    let blocks = blocks(&links);
    (links, probabilities, blocks)
}

fn chart(criterion: &mut Criterion) {
    let mut rng = Pcg64::seed_from_u64(1);
    let pairs: Vec<_> = (0..PAIRS).map(|_| pair(&mut rng)).collect();
    let build = || -> Vec<_> {
        let lengths = [WORDS as usize; 2];
        pairs
            .iter()
            .map(|(links, odds, blocks)| Forest::build(lengths, links, odds, blocks, Pruning::default()))
            .collect()
    };
    let (forests, weights) = (build(), vec![Weight::exp(0.5); 1000]);
    let mut group = criterion.benchmark_group("chart");
    group.throughput(Throughput::Elements(PAIRS as u64));
    group.bench_function("building forests", |bencher| bencher.iter(build));
    group.bench_function("inside and outside", |bencher| {
        let totals = |(forest, pair): (&Forest, &(_, _, Vec<Block>))| {
            Chart::new(forest, &weights[..pair.2.len()]).block_totals()
        };
        bencher.iter(|| forests.iter().zip(&pairs).map(totals).collect::<Vec<_>>());
    });
}

criterion_group!(benches, chart);
criterion_main!(benches);
