use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, Progress};
use ssmt_boost::{TREES, Tree, averaged, fit, fit_trees, network, predict, sigmoid};

const WIDTH: usize = 4;
const DEPTH: usize = 5;

/// Rows of uniform features, whose first is the uninformative prior probability 0.5.
fn random_rows(count: usize, seed: u64) -> Vec<f32> {
    let mut rng = Pcg64::seed_from_u64(seed);
    (0..count * WIDTH).map(|at| if at % WIDTH == 0 { 0.5 } else { rng.random() }).collect()
}

fn fitted(rows: &[f32], label: impl Fn(&[f32]) -> f32, seed: u64) -> Vec<Tree> {
    let rows: Vec<_> = rows.chunks(WIDTH).collect();
    let labels: Vec<_> = rows.iter().map(|row| label(row)).collect();
    fit(&rows, &labels, seed, &Progress::default()).unwrap()
}

/// No single feature says anything about this label, so only a deep tree can learn it.
fn exclusive_or(row: &[f32]) -> f32 {
    f32::from((row[1] > 0.5) != (row[2] > 0.5))
}

/// Walks down one tree, read in the layout that model files store: features, thresholds and leaves.
fn leaf_value(tree: &Tree, row: &[f32]) -> f32 {
    let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(tree));
    let goes_right = |level: usize| row[words[level] as usize] > f32::from_bits(words[DEPTH + level]);
    let leaf = (0..DEPTH).fold(0, |leaf, level| 2 * leaf + usize::from(goes_right(level)));
    f32::from_bits(words[2 * DEPTH + leaf])
}

#[test]
fn vectorised_prediction_equals_walking_each_tree() {
    let training = random_rows(200, 1);
    let trees = fitted(&training, exclusive_or, 1);
    // Thresholds are training values, so these rows also test ties. The counts cross the vector width.
    for count in [0, 1, 15, 16, 17, 200] {
        let rows = &training[..count * WIDTH];
        let (found, priors) = (predict(&trees, rows, WIDTH), predict(&[], rows, WIDTH));
        assert_eq!(found.len(), count);
        for ((row, found), prior) in rows.chunks(WIDTH).zip(found).zip(priors) {
            assert_eq!(found, trees.iter().fold(prior, |sum, tree| sum + leaf_value(tree, row)));
        }
    }
}

#[test]
fn an_interaction_of_two_features_is_learned() {
    let (trees, test) = (fitted(&random_rows(1000, 2), exclusive_or, 1), random_rows(500, 3));
    let scored = test.chunks(WIDTH).zip(predict(&trees, &test, WIDTH));
    let errors = scored.filter(|&(row, log_odds)| f32::from(log_odds > 0.0) != exclusive_or(row)).count();
    assert!(errors < 25, "{errors} errors in 500 rows");
}

#[test]
fn probabilities_approach_fractional_labels() {
    let label = |row: &[f32]| if row[3] > 0.5 { 0.8 } else { 0.3 };
    let (trees, test) = (fitted(&random_rows(1000, 4), label, 1), random_rows(500, 5));
    let scored = test.chunks(WIDTH).zip(predict(&trees, &test, WIDTH));
    let error: f32 = scored.map(|(row, log_odds)| (sigmoid(log_odds) - label(row)).abs()).sum();
    assert!(error / 500.0 < 0.03, "the mean error is {}", error / 500.0);
}

#[test]
fn without_examples_the_prediction_is_the_first_feature() {
    let (trees, priors) = (fitted(&[], exclusive_or, 1), [0.0, 0.2, 0.5, 0.9, 1.0]);
    for (prior, log_odds) in priors.iter().zip(predict(&trees, &priors, 1)) {
        assert!(log_odds.is_finite() && (sigmoid(log_odds) - prior).abs() < 0.06);
    }
}

#[test]
fn averaged_models_predict_the_mean() {
    let rows = random_rows(100, 6);
    let models = [1, 2].map(|seed| fitted(&rows, exclusive_or, seed));
    let [first, second] = models.each_ref().map(|trees| predict(trees, &rows, WIDTH));
    for (at, found) in predict(&averaged(&models), &rows, WIDTH).into_iter().enumerate() {
        assert!((found - (first[at] + second[at]) / 2.0).abs() < 1e-4);
    }
}

#[test]
fn the_seed_decides_the_trees() {
    let rows = random_rows(100, 7);
    let bytes = |seed| bytemuck::cast_slice::<_, u8>(&fitted(&rows, exclusive_or, seed)).to_vec();
    assert_eq!(bytes(1), bytes(1));
    assert_ne!(bytes(1), bytes(2));
}

#[test]
fn trees_do_not_fit_rows_that_lack_their_features() {
    let trees = fitted(&random_rows(100, 8), exclusive_or, 1);
    assert_eq!(trees.len(), TREES);
    assert!(trees.iter().all(|tree| tree.fits(WIDTH)));
    assert!(!trees.iter().all(|tree| tree.fits(2)));
}

#[test]
fn fitting_stops_when_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert!(matches!(fit(&[&[0.5]], &[1.0], 1, &progress), Err(Error::Cancelled)));
    assert!(matches!(network::fit(&[&[0.5]], &[1.0], &[[0.0; 2]], 1, &progress), Err(Error::Cancelled)));
}

#[test]
fn fewer_trees_take_larger_steps() {
    let (rows, test) = (random_rows(1000, 9), random_rows(200, 10));
    let label = |row: &[f32]| if row[3] > 0.5 { 0.9 } else { 0.1 };
    let (rows, labels): (Vec<_>, Vec<_>) = rows.chunks(WIDTH).map(|row| (row, label(row))).unzip();
    let trees = fit_trees(TREES / 8, &rows, &labels, 1, &Progress::default()).unwrap();
    assert_eq!(trees.len(), TREES / 8);
    let scored = test.chunks(WIDTH).zip(predict(&trees, &test, WIDTH));
    let error: f32 = scored.map(|(row, log_odds)| (sigmoid(log_odds) - label(row)).abs()).sum();
    assert!(error / 200.0 < 0.05, "the mean error is {}", error / 200.0);
}

#[test]
fn networks_learn_a_sum_of_features_and_predict_their_mean() {
    let (rows, test) = (random_rows(1000, 11), random_rows(500, 12));
    let label = |row: &[f32]| f32::from(row[1] + row[2] - row[3] > 0.5);
    let scales = network::scales(rows.chunks(WIDTH), WIDTH);
    let (rows, labels): (Vec<_>, Vec<_>) = rows.chunks(WIDTH).map(|row| (row, label(row))).unzip();
    let networks =
        [1, 2].map(|seed| network::fit(&rows, &labels, &scales, seed, &Progress::default()).unwrap());
    let [first, second] = networks.each_ref().map(|one| network::predict(one, &test, &scales));
    let both = network::predict(&networks.concat(), &test, &scales);
    assert_ne!(first, second);
    assert!((0..500).all(|at| (both[at] - (first[at] + second[at]) / 2.0).abs() < 1e-4));
    let scored = test.chunks(WIDTH).zip(both);
    let errors = scored.filter(|&(row, log_odds)| f32::from(log_odds > 0.0) != label(row)).count();
    assert!(errors < 25, "{errors} errors in 500 rows");
}

#[test]
fn a_network_without_examples_predicts_the_prior() {
    let (scales, priors) = ([[0.0, 1.0]], [0.0, 0.3, 1.0]);
    let untrained = network::fit(&[], &[], &scales, 1, &Progress::default()).unwrap();
    assert_eq!(network::predict(&untrained, &priors, &scales), predict(&[], &priors, 1));
}
