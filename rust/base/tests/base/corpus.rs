use std::borrow::Cow;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use ssmt_base::{Chunk, Corpus, WordId};

use crate::on_threads;

type Pair = ([Vec<WordId>; 2], f32);

/// Some batches and some sentences are empty.
fn random_batches() -> Vec<Vec<Pair>> {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut pair = || {
        let sides = [(); 2].map(|()| (0..rng.random_range(0..9)).map(|_| rng.random()).collect());
        (sides, rng.random())
    };
    [3, 0, 40, 1, 200, 2, 0, 17].map(|pairs| (0..pairs).map(|_| pair()).collect()).into()
}

fn chunk(pairs: &[Pair]) -> Chunk {
    let [source, target] = [0, 1].map(|side| pairs.iter().map(|pair| pair.0[side].clone()).collect());
    Chunk { source, target, weights: pairs.iter().map(|pair| pair.1).collect() }
}

#[test]
fn every_budget_gives_the_same_chunks() {
    let batches = random_batches();
    let expected: Vec<_> = batches.iter().map(|pairs| chunk(pairs)).collect();
    let spilled = [usize::MAX, 3000, 0].map(|budget| {
        let mut corpus = Corpus::new(budget);
        for (index, chunk) in expected.iter().enumerate() {
            corpus.push(chunk.clone()).unwrap();
            // Reading moves the file's position, which the next push must not rely on.
            assert_eq!(*corpus.chunk(index / 2).unwrap(), expected[index / 2]);
        }
        assert_eq!((corpus.len(), corpus.chunks().count()), (batches.concat().len(), batches.len()));
        assert_eq!(corpus.gather().unwrap(), chunk(&batches.concat()));
        let chunks: Vec<_> = corpus.chunks().map(Result::unwrap).collect();
        assert!(chunks.iter().map(|chunk| &**chunk).eq(&expected));
        chunks.iter().filter(|chunk| matches!(chunk, Cow::Owned(_))).count()
    });
    assert!(spilled[0] == 0 && spilled[0] < spilled[1] && spilled[1] < spilled[2], "{spilled:?}");
}

#[test]
fn threads_can_read_spilled_chunks_at_once() {
    let expected: Vec<_> = random_batches().iter().map(|pairs| chunk(pairs)).collect();
    let mut corpus = Corpus::new(0);
    expected.iter().for_each(|chunk| corpus.push(chunk.clone()).unwrap());
    let reads = (0..2000).into_par_iter().map(|read| read % expected.len());
    assert!(on_threads(2, || reads.all(|index| *corpus.chunk(index).unwrap() == expected[index])));
}
