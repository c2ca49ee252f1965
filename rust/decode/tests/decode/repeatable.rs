//! A sentence's translations depend on nothing but the sentence.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::Progress;
use ssmt_decode::{ExtraOption, Input, Settings};

use crate::decode;
use crate::random::{System, marked_input, plain_input};

fn random_inputs(rng: &mut Pcg64) -> Vec<Input> {
    (0..60).map(|index| [plain_input, marked_input][index % 2](rng, index * 7 % 25)).collect()
}

#[test]
fn batch_order_and_threads_change_nothing() {
    // Whole and zero weights make ties, which is where an order could show.
    for (seed, steps) in [(0, 1000.0), (1, 1.0), (2, 0.0_f32)] {
        let mut rng = Pcg64::seed_from_u64(seed);
        let (system, mut inputs) = (System::random(&mut rng), random_inputs(&mut rng));
        let weights = system.weights(|| (steps * rng.random_range(-1.0..1.0)).round());
        let decoder = system.decoder(&weights, Settings { beam: 6, ..Settings::default() });
        for (threads, count) in [(1, 1), (2, 1), (1, 20), (2, 20)] {
            inputs.reverse();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let progress = Progress::default();
            let found =
                pool.install(|| decoder.decode_all(&inputs, count, &progress, |index, list| (index, list)));
            let alone = inputs.iter().map(|input| decode(&decoder, input, count)).enumerate();
            assert!(found.unwrap().into_iter().eq(alone), "seed {seed}, {threads} threads, {count}-best");
            assert_eq!(progress.stage().done, inputs.len() as u64);
        }
        assert!(decoder.decode_all(&[], 1, &Progress::default(), |_, _| ()).unwrap().is_empty());
    }
}

#[test]
fn a_warm_or_overflowing_cache_changes_nothing() {
    let mut rng = Pcg64::seed_from_u64(3);
    let (system, mut inputs) = (System::random(&mut rng), random_inputs(&mut rng));
    // More options than a workspace keeps.
    inputs[31].extras =
        vec![
            ExtraOption { span: 0..1, words: None, score: 0.0, forced: false, ..ExtraOption::default() };
            150_000
        ];
    let decoder = system.decoder(&system.weights(|| rng.random_range(-1.0..1.0)), Settings::default());
    let mut workspace = decoder.workspace();
    for input in &inputs {
        let count = [0, 1, 30][rng.random_range(0..3)];
        assert_eq!(
            workspace.decode(input, count, &Progress::default()).unwrap(),
            decode(&decoder, input, count)
        );
    }
}

#[test]
fn scaling_the_weights_changes_only_the_scores() {
    let mut rng = Pcg64::seed_from_u64(4);
    let (system, inputs) = (System::random(&mut rng), random_inputs(&mut rng));
    let weights = system.weights(|| rng.random_range(-1.0..1.0));
    // Powers of two scale exactly.
    let [small, large] = [1.0 / 64.0, 64.0].map(|scale| {
        let weights: Vec<_> = weights.iter().map(|weight| weight * scale).collect();
        let decoder = system.decoder(&weights, Settings { beam: 3, ..Settings::default() });
        let found = inputs.iter().flat_map(|input| decode(&decoder, input, 5));
        found.map(|one| (one.words, one.features, one.score / f64::from(scale))).collect::<Vec<_>>()
    });
    assert!(small == large);
}
