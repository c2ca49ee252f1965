use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, Progress, Result, WordId};
use ssmt_tune::{
    Candidate, Pool, PoolUpdate, Spellings, expected_score, line_search, mert, minimum_risk, mira,
};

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
    spellings: Vec<Vec<u32>>,
}

fn add(pool: &mut Pool, lists: &[List]) -> PoolUpdate {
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

fn first_best(list: &List, score: impl Fn(&[f32]) -> f64) -> &[WordId] {
    let best = list.iter().reduce(|best, other| if score(&other.1) > score(&best.1) { other } else { best });
    best.map_or(&[], |best| &best.0)
}

fn clipped_matches(symbols: &[u32], references: &[Vec<u32>], n: usize) -> usize {
    let is_matched = |&(start, ngram): &(usize, &[u32])| {
        let count = |symbols: &[u32]| symbols.windows(n).filter(|other| *other == ngram).count();
        references.iter().any(|reference| count(&symbols[..start + n]) <= count(reference))
    };
    symbols.windows(n).enumerate().filter(is_matched).count()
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
        let mut pool = Pool::new(&self.references, self.spellings.iter().cloned().collect(), feature_count);
        add(&mut pool, &self.lists);
        pool
    }

    /// Words of up to four letters, of which there are two, so that n-grams repeat within and across words.
    fn spelled(mut self, rng: &mut Pcg64, words: usize) -> Self {
        let word = |_| (0..rng.random_range(0..5)).map(|_| rng.random_range(0..2)).collect();
        self.spellings = (0..words).map(word).collect();
        self
    }

    /// The tuning metric from its definition, for the first candidates with the highest score.
    fn naive_score(&self, score: impl Fn(&[f32]) -> f64) -> f64 {
        let spell = |words: &[WordId]| -> Vec<u32> {
            words.iter().filter_map(|&word| self.spellings.get(word as usize)).flatten().copied().collect()
        };
        let closest = |references: &[Vec<u32>], length: usize| {
            references.iter().map(Vec::len).min_by_key(|&len| (len.abs_diff(length), len)).unwrap_or(0)
        };
        // These two hold the hypotheses' total and then the references'.
        let (mut lengths, mut ngrams, mut matches) = ([0; 2], [0; 2], 0);
        for (list, references) in self.lists.iter().zip(&self.references) {
            let words = first_best(list, &score);
            lengths = [lengths[0] + words.len(), lengths[1] + closest(references, words.len())];
            let (letters, references) =
                (spell(words), Vec::from_iter(references.iter().map(|words| spell(words))));
            for n in 1..=6 {
                matches += clipped_matches(&letters, &references, n);
                ngrams[0] += letters.windows(n).count();
                ngrams[1] += closest(&references, letters.len()).saturating_sub(n - 1);
            }
        }
        let penalty = |[own, reference]: [usize; 2], most: f64| {
            (most - own as f64 / reference.max(1) as f64).min(0.0).exp()
        };
        let chrf = 500.0 * matches as f64 / (ngrams[0] + 4 * ngrams[1]).max(1) as f64;
        (self.naive_bleu(score) + 0.6 * chrf * penalty(ngrams, 1.04)) * penalty(lengths, 1.02)
    }

    /// BLEU from its definition, for the first candidates with the highest score.
    fn naive_bleu(&self, score: impl Fn(&[f32]) -> f64) -> f64 {
        let (mut matches, mut ngrams, mut reference_length) = ([0; 4], [0; 4], 0);
        for (list, references) in self.lists.iter().zip(&self.references) {
            let words = first_best(list, &score);
            let lengths = references.iter().map(Vec::len);
            reference_length += lengths.min_by_key(|&len| (len.abs_diff(words.len()), len)).unwrap_or(0);
            for n in 1..=4 {
                matches[n - 1] += clipped_matches(words, references, n);
                ngrams[n - 1] += words.windows(n).count() as u32;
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
        let mut pool = Pool::new(&set.references, Spellings::default(), 3);
        assert_close(add(&mut pool, &set.lists).bleu, set.naive_bleu(|_| 0.0));
        let weights = whole_numbers(&mut rng);
        assert_close(pool.score(&weights), set.naive_score(|features| dot(features, weights.clone())));
    }
}

#[test]
fn only_new_and_usable_candidates_are_added() {
    let mut pool = Pool::new(&[vec![vec![1, 2, 3, 4]], vec![vec![]]], Spellings::default(), 1);
    let (right, wrong) = (vec![1, 2, 3, 4], vec![5, 6, 7, 8]);
    let first = vec![(wrong.clone(), vec![1.0]), (wrong.clone(), vec![1.0]), (right.clone(), vec![1.0])];
    assert_eq!(add(&mut pool, &[first.clone(), vec![]]), PoolUpdate { new: 2, bleu: 0.0, score: 0.0 });
    assert_eq!(add(&mut pool, &[first]).new, 0);
    let second = vec![(right, vec![2.0]), (wrong.clone(), vec![f32::INFINITY]), (wrong, vec![3.0, 3.0])];
    assert_eq!(add(&mut pool, &[second, vec![]]).new, 1);
    assert_close(pool.score(&[1.0]), 100.0);
    assert_close(pool.score(&[-1.0]), 0.0);
}

#[test]
fn line_search_matches_brute_force() {
    let mut rng = Pcg64::seed_from_u64(2);
    for round in 0..200 {
        let set = DevSet::random(&mut rng, round % 5, 24);
        let (weights, direction) = (whole_numbers(&mut rng), whole_numbers(&mut rng));
        let line = |features: &[f32]| (dot(features, weights.clone()), dot(features, direction.clone()));
        let score_at = |size: f64| set.naive_score(|features| line(features).0 + size * line(features).1);
        let mut crossings = vec![-1e4, 1e4];
        for list in &set.lists {
            let lines = || list.iter().map(|(_, features)| line(features));
            crossings.extend(lines().flat_map(|a| lines().map(move |b| (a.0 - b.0) / (b.1 - a.1))));
        }
        crossings.retain(|crossing| crossing.is_finite());
        crossings.sort_by(f64::total_cmp);
        crossings.dedup();
        let highest =
            crossings.windows(2).map(|pair| score_at(pair[0].midpoint(pair[1]))).fold(0.0, f64::max);
        let step = line_search(&set.pool(3), &weights, &direction);
        assert_close(step.score, highest);
        assert_close(score_at(step.size), highest);
    }
}

#[test]
fn optimisers_recover_planted_weights() {
    let (pool, held_out) = (DevSet::planted(3).pool(6), DevSet::planted(4).pool(6));
    assert!(held_out.score(&START) < held_out.score(&PLANTED) - 20.0);
    for optimise in OPTIMISERS {
        let progress = Progress::default();
        let weights = optimise(&pool, &START, 1, &progress).unwrap();
        let norm = |weights: &[f32]| dot(&weights[..5], weights.iter().copied()).sqrt();
        assert!(dot(&weights, PLANTED) / norm(&weights) / norm(&PLANTED) > 0.98, "{weights:?}");
        assert!(held_out.score(&weights) > held_out.score(&PLANTED) - 0.3);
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
        assert!(pool.score(&weights) >= pool.score(&start));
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
    let empty = DevSet { references: references.clone(), lists: vec![vec![]], ..DevSet::default() };
    let single = DevSet { references, lists: vec![vec![(vec![1, 2], vec![3.0, 4.0])]], ..DevSet::default() };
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

#[test]
fn the_score_with_character_ngrams_matches_a_naive_count() {
    let mut rng = Pcg64::seed_from_u64(9);
    for round in 0..600 {
        // In every fourth round, one word has no spelling.
        let set = DevSet::random(&mut rng, round % 7, 10).spelled(&mut rng, 2 + usize::from(round % 4 > 0));
        let (mut pool, weights) = (set.pool(3), whole_numbers(&mut rng));
        assert_close(pool.score(&weights), set.naive_score(|features| dot(features, weights.clone())));
        let update = add(&mut pool, &set.lists);
        assert_close(update.score, set.naive_score(|_| 0.0));
        assert_close(update.bleu, set.naive_bleu(|_| 0.0));
    }
}

#[test]
fn the_gradient_of_the_expected_score_matches_finite_differences() {
    const STEP: f32 = 0.01;
    let mut rng = Pcg64::seed_from_u64(10);
    for round in 0..12 {
        // The candidates are all far shorter or far longer than the references, which avoids the penalties' corners.
        let lengths = [8..14, 26..32][round % 2].clone();
        let mut set = DevSet::default();
        for _ in 0..10 {
            set.references.push(vec![(0..20).map(|_| rng.random_range(0..3)).collect()]);
            let candidate = |_| {
                let words = (0..rng.random_range(lengths.clone())).map(|_| rng.random_range(0..3)).collect();
                (words, (0..3).map(|_| rng.random_range(-1.0..1.0)).collect())
            };
            set.lists.push((0..37).map(candidate).collect());
        }
        set.spellings = if round % 3 == 0 { vec![] } else { vec![vec![0, 1], vec![1, 0, 0], vec![0, 1, 1]] };
        let (pool, weights) = (set.pool(3), [(); 3].map(|()| rng.random_range(-0.9..0.9)));
        let (_, gradient) = expected_score(&pool, &weights);
        let size = gradient.iter().map(|slope| slope.abs()).sum::<f64>();
        assert!(size > 0.05, "{gradient:?}");
        for (feature, slope) in gradient.into_iter().enumerate() {
            let [above, below] = [STEP, -STEP].map(|step| {
                let mut moved = weights;
                moved[feature] += step;
                expected_score(&pool, &moved).0
            });
            let expected = (above - below) / f64::from(2.0 * STEP);
            assert!((slope - expected).abs() < 0.01 * size, "round {round}: {slope}, not {expected}");
        }
    }
}

#[test]
fn minimum_risk_raises_the_score_whatever_the_threads() {
    let (set, progress) =
        (DevSet::planted(11).spelled(&mut Pcg64::seed_from_u64(11), 30), Progress::default());
    let pool = set.pool(6);
    let [weights, with_two_threads] = [1, 2].map(|threads| {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        threads.install(|| minimum_risk(&pool, &START, &START, &progress).unwrap())
    });
    assert_eq!(weights, with_two_threads);
    assert!(pool.score(&weights) > pool.score(&START) + 20.0, "{weights:?}");
    assert!(expected_score(&pool, &weights).0 > expected_score(&pool, &START).0 + 10.0);
    assert!((weights[5] - START[5]).abs() < 0.01, "{weights:?}");
    assert_eq!(progress.stage().done, progress.stage().total);
}
