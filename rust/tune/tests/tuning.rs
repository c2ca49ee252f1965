use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, Progress, Result, WordId};
use ssmt_tune::{Added, Candidate, Pool, line_search, mert, mira};

type Optimiser = fn(&Pool, &[f32], u64, &Progress) -> Result<Vec<f32>>;
type List = Vec<(Vec<WordId>, Vec<f32>)>;

const OPTIMISERS: [Optimiser; 2] = [mira, mert];
/// The last feature is the same for all candidates.
const PLANTED: [f32; 6] = [0.5, -0.3, 0.1, 0.8, -0.6, 0.0];
const START: [f32; 6] = [0.1, 0.1, 0.1, -0.1, 0.1, -7.0];

#[derive(Default)]
struct DevSet {
    references: Vec<Vec<Vec<WordId>>>,
    lists: Vec<List>,
}

fn add(pool: &mut Pool, lists: &[List]) -> Added {
    let lists: Vec<Vec<_>> = lists
        .iter()
        .map(|list| list.iter().map(|(words, features)| Candidate { words, features }).collect())
        .collect();
    pool.add(&lists)
}

fn dot(features: &[f32], weights: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    features.iter().zip(weights).map(|(&value, weight)| f64::from(value) * weight.into()).sum()
}

/// Small whole numbers, so that sums are exact and ties are common.
fn whole_numbers(rng: &mut Pcg64) -> Vec<f32> {
    (0..3).map(|_| rng.random_range(-4..=4_i8).into()).collect()
}

impl DevSet {
    /// Few distinct words, so that n-grams repeat; references, lists and hypotheses may all be empty.
    fn random(rng: &mut Pcg64, sentences: usize, candidates: usize) -> Self {
        let words = |rng: &mut Pcg64| (0..rng.random_range(0..10)).map(|_| rng.random_range(0..3)).collect();
        let mut set = Self::default();
        for _ in 0..sentences {
            set.references.push((0..rng.random_range(0..4)).map(|_| words(rng)).collect());
            set.lists.push(
                (0..rng.random_range(0..=candidates)).map(|_| (words(rng), whole_numbers(rng))).collect(),
            );
        }
        set
    }

    /// The higher a candidate scores under [`PLANTED`], the more of the reference it has.
    fn planted(seed: u64) -> Self {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut set = Self::default();
        for _ in 0..100 {
            let candidate = |_| {
                let features: Vec<f32> = (0..5).map(|_| rng.random_range(-2.0..2.0)).chain([1.0]).collect();
                let right = (15.0 + 3.0 * dot(&features, PLANTED)).round() as WordId;
                ((0..30).map(|word| if word < right { word } else { 99 }).collect(), features)
            };
            set.lists.push((0..40).map(candidate).collect());
            set.references.push(vec![(0..30).collect()]);
        }
        set
    }

    fn pool(&self, feature_count: usize) -> Pool {
        let mut pool = Pool::new(&self.references, feature_count);
        add(&mut pool, &self.lists);
        pool
    }

    /// BLEU from its definition, for the first candidates with the highest score.
    fn naive_bleu(&self, score: impl Fn(&[f32]) -> f64) -> f64 {
        let (mut matches, mut ngrams, mut reference_length) = ([0; 4], [0; 4], 0);
        for (list, references) in self.lists.iter().zip(&self.references) {
            let best =
                list.iter().reduce(|best, other| if score(&other.1) > score(&best.1) { other } else { best });
            let words = best.map_or(&[][..], |best| &best.0);
            let lengths = references.iter().map(Vec::len);
            reference_length += lengths.min_by_key(|&len| (len.abs_diff(words.len()), len)).unwrap_or(0);
            for n in 1..=4 {
                for (start, ngram) in words.windows(n).enumerate() {
                    let count = |words: &[WordId]| words.windows(n).filter(|other| *other == ngram).count();
                    let allowed = references.iter().map(|words| count(words)).max().unwrap_or(0);
                    matches[n - 1] += usize::from(count(&words[..start + n]) <= allowed);
                    ngrams[n - 1] += 1;
                }
            }
        }
        if matches == [0; 4] || ngrams.contains(&0) {
            return 0.0;
        }
        let mut log_bleu = (1.0 - reference_length as f64 / f64::from(ngrams[0])).min(0.0);
        for n in 0..4 {
            let unmatched = matches[..=n].iter().filter(|&&count| count == 0).count();
            let matched = if matches[n] > 0 { matches[n] as f64 } else { 0.5_f64.powi(unmatched as i32) };
            log_bleu += (matched / f64::from(ngrams[n])).ln() / 4.0;
        }
        100.0 * log_bleu.exp()
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn bleu_matches_a_naive_count() {
    let mut rng = Pcg64::seed_from_u64(1);
    for round in 0..600 {
        let set = DevSet::random(&mut rng, round % 6, 40);
        let mut pool = Pool::new(&set.references, 3);
        assert_close(add(&mut pool, &set.lists).bleu, set.naive_bleu(|_| 0.0));
        let weights = whole_numbers(&mut rng);
        assert_close(pool.bleu(&weights), set.naive_bleu(|features| dot(features, weights.clone())));
    }
}

#[test]
fn only_new_and_usable_candidates_are_added() {
    let mut pool = Pool::new(&[vec![vec![1, 2, 3, 4]], vec![vec![]]], 1);
    let (right, wrong) = (vec![1, 2, 3, 4], vec![5, 6, 7, 8]);
    let first = vec![(wrong.clone(), vec![1.0]), (wrong.clone(), vec![1.0]), (right.clone(), vec![1.0])];
    assert_eq!(add(&mut pool, &[first.clone(), vec![]]), Added { new: 2, bleu: 0.0 });
    assert_eq!(add(&mut pool, &[first]).new, 0);
    let second = vec![(right, vec![2.0]), (wrong.clone(), vec![f32::INFINITY]), (wrong, vec![3.0, 3.0])];
    assert_eq!(add(&mut pool, &[second, vec![]]).new, 1);
    assert_close(pool.bleu(&[1.0]), 100.0);
    assert_close(pool.bleu(&[-1.0]), 0.0);
}

#[test]
fn line_search_matches_brute_force() {
    let mut rng = Pcg64::seed_from_u64(2);
    for round in 0..200 {
        let set = DevSet::random(&mut rng, round % 5, 24);
        let (weights, direction) = (whole_numbers(&mut rng), whole_numbers(&mut rng));
        let line = |features: &[f32]| (dot(features, weights.clone()), dot(features, direction.clone()));
        let bleu_at = |size: f64| set.naive_bleu(|features| line(features).0 + size * line(features).1);
        let mut crossings = vec![-1e4, 1e4];
        for list in &set.lists {
            let lines = || list.iter().map(|(_, features)| line(features));
            crossings.extend(lines().flat_map(|a| lines().map(move |b| (a.0 - b.0) / (b.1 - a.1))));
        }
        crossings.retain(|crossing| crossing.is_finite());
        crossings.sort_by(f64::total_cmp);
        crossings.dedup();
        let highest = crossings.windows(2).map(|pair| bleu_at(pair[0].midpoint(pair[1]))).fold(0.0, f64::max);
        let step = line_search(&set.pool(3), &weights, &direction);
        assert_close(step.bleu, highest);
        assert_close(bleu_at(step.size), highest);
    }
}

#[test]
fn optimisers_recover_planted_weights() {
    let (pool, held_out) = (DevSet::planted(3).pool(6), DevSet::planted(4).pool(6));
    assert!(held_out.bleu(&START) < held_out.bleu(&PLANTED) - 20.0);
    for optimise in OPTIMISERS {
        let progress = Progress::default();
        let weights = optimise(&pool, &START, 1, &progress).unwrap();
        let norm = |weights: &[f32]| dot(&weights[..5], weights.iter().copied()).sqrt();
        assert!(dot(&weights, PLANTED) / norm(&weights) / norm(&PLANTED) > 0.98, "{weights:?}");
        assert!(held_out.bleu(&weights) > held_out.bleu(&PLANTED) - 0.3);
        assert_eq!(weights[5], START[5]);
        assert_eq!(progress.stage().done, progress.stage().total);
    }
}

#[test]
fn mert_keeps_the_scale_and_never_loses() {
    let mut rng = Pcg64::seed_from_u64(5);
    for seed in 0..20 {
        let (pool, start) = (DevSet::random(&mut rng, 6, 20).pool(3), [1.0, -2.0, 0.5]);
        let weights = mert(&pool, &start, seed, &Progress::default()).unwrap();
        assert!(pool.bleu(&weights) >= pool.bleu(&start));
        assert!((weights.iter().map(|weight| weight.abs()).sum::<f32>() - 3.5).abs() < 1e-5);
    }
}

#[test]
fn the_seed_decides_the_weights_and_threads_do_not() {
    let set = DevSet::planted(6);
    for optimise in OPTIMISERS {
        let [one, two, reseeded] = [(1, 1), (2, 1), (2, 2)].map(|(threads, seed)| {
            let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            threads.install(|| optimise(&set.pool(6), &START, seed, &Progress::default()).unwrap())
        });
        assert_eq!(one, two);
        assert_ne!(two, reseeded);
    }
}

#[test]
fn nothing_to_choose_from_leaves_the_weights() {
    let references = vec![vec![vec![1, 2, 3, 4]]];
    let empty = DevSet { references: references.clone(), lists: vec![vec![]] };
    let single = DevSet { references, lists: vec![vec![(vec![1, 2], vec![3.0, 4.0])]] };
    for set in [DevSet::default(), empty, single] {
        for optimise in OPTIMISERS {
            assert_eq!(optimise(&set.pool(2), &[0.3, -0.7], 1, &Progress::default()).unwrap(), [0.3, -0.7]);
        }
    }
}

#[test]
fn features_that_overflow_give_finite_weights() {
    let mut set = DevSet::random(&mut Pcg64::seed_from_u64(7), 10, 30);
    set.lists.iter_mut().flatten().flat_map(|(_, features)| features).for_each(|value| *value *= 8e37);
    for optimise in OPTIMISERS {
        let weights = optimise(&set.pool(3), &[5.0, -5.0, 5.0], 1, &Progress::default()).unwrap();
        assert!(weights.iter().all(|weight| weight.is_finite()));
    }
}

#[test]
fn bad_weights_are_refused_and_cancelling_stops() {
    let (pool, progress) = (DevSet::planted(8).pool(6), Progress::default());
    progress.cancel();
    for optimise in OPTIMISERS {
        assert!(matches!(optimise(&pool, &[1.0], 1, &progress), Err(Error::Input(_))));
        assert!(matches!(optimise(&pool, &[f32::NAN; 6], 1, &progress), Err(Error::Input(_))));
        assert!(matches!(optimise(&pool, &START, 1, &progress), Err(Error::Cancelled)));
    }
}
