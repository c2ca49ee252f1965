//! The forest and its sums against an enumeration of block ITG alignments.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::Link;
use ssmt_itg::{Best, Block, Chart, Dual, Forest, LeastLoss, Pruning, Weight, blocks};

const NO_PRUNING: Pruning =
    Pruning { cut: f32::INFINITY, beam: usize::MAX, margin: f32::INFINITY, widest: 1000 };

/// Whether a permutation can be built by straight and inverted joins: it has neither 2413 nor 3142.
fn is_separable(order: &[u32]) -> bool {
    let n = order.len();
    let fours = (0..n).flat_map(|a| {
        (a + 1..n).flat_map(move |b| (b + 1..n).flat_map(move |c| (c + 1..n).map(move |d| [a, b, c, d])))
    });
    fours
        .map(|places| places.map(|place| order[place]))
        .all(|[a, b, c, d]| !((c < a && a < d && d < b) || (b < d && d < a && a < c)))
}

/// Each as its blocks in source order.
fn alignments(blocks: &[Block], chosen: &mut Vec<usize>, all: &mut Vec<Vec<usize>>) {
    if !is_separable(&chosen.iter().map(|&block| blocks[block].spans[1].start).collect::<Vec<_>>()) {
        return;
    }
    all.push(chosen.clone());
    for (index, block) in blocks.iter().enumerate() {
        let fits = |&other: &usize| {
            let [source, target] = &blocks[other].spans;
            source.end <= block.spans[0].start
                && (target.end <= block.spans[1].start || block.spans[1].end <= target.start)
        };
        if chosen.iter().all(fits) {
            chosen.push(index);
            alignments(blocks, chosen, all);
            chosen.pop();
        }
    }
}

struct Case {
    blocks: Vec<Block>,
    forest: Forest,
    scores: Vec<f64>,
    alignments: Vec<Vec<usize>>,
}

fn cases(pruning: Pruning) -> impl Iterator<Item = Case> {
    let mut rng = Pcg64::seed_from_u64(1);
    (0..150).map(move |_| {
        let lengths = [rng.random_range(1..=6), rng.random_range(1..=6)];
        let density = if lengths[0] * lengths[1] <= 16 { rng.random_range(0.3..1.3) } else { 0.45 };
        let cells = (0..lengths[0] as u32).flat_map(|i| (0..lengths[1] as u32).map(move |j| [i, j]));
        let links: Vec<Link> = cells.filter(|_| rng.random::<f64>() < density).collect();
        let probabilities: Vec<f32> = links.iter().map(|_| rng.random()).collect();
        let blocks = blocks(&links);
        let mut all = Vec::new();
        alignments(&blocks, &mut Vec::new(), &mut all);
        Case {
            forest: Forest::build(lengths, &links, &probabilities, &blocks, pruning),
            scores: blocks.iter().map(|_| rng.random_range(-2.0..2.0)).collect(),
            blocks,
            alignments: all,
        }
    })
}

impl Case {
    fn score(&self, alignment: &[usize]) -> f64 {
        alignment.iter().map(|&block| self.scores[block]).sum()
    }

    /// The sum of `term` of the score, over the alignments that hold `block`, or over all.
    fn sum(&self, block: Option<usize>, term: impl Fn(f64) -> f64) -> f64 {
        let holding =
            self.alignments.iter().filter(|alignment| block.is_none_or(|block| alignment.contains(&block)));
        holding.map(|alignment| term(self.score(alignment))).sum()
    }
}

fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9 * expected.abs().max(1.0), "{found} is not {expected}");
}

#[test]
fn every_alignment_has_exactly_one_derivation() {
    for case in cases(NO_PRUNING) {
        let ones = vec![Weight::exp(0.0); case.blocks.len()];
        assert_near(Chart::new(&case.forest, &ones).total.ln().exp(), case.alignments.len() as f64);
    }
}

#[test]
fn posteriors_and_expected_scores_equal_sums_over_alignments() {
    for case in cases(NO_PRUNING) {
        let weights: Vec<_> = case.scores.iter().map(|&score| Dual::exp(score)).collect();
        let (chart, total) = (Chart::new(&case.forest, &weights), case.sum(None, f64::exp));
        assert_near(chart.total.ln(), total.ln());
        for (block, found) in chart.block_totals().into_iter().enumerate() {
            let [posterior, with_score] = found.over(chart.total);
            assert_near(posterior, case.sum(Some(block), f64::exp) / total);
            assert_near(with_score, case.sum(Some(block), |score| score * score.exp()) / total);
        }
    }
}

#[test]
fn the_best_alignment_is_found_even_among_ties() {
    for mut case in cases(NO_PRUNING) {
        case.scores.iter_mut().for_each(|score| *score = score.round());
        let weights: Vec<_> = case.scores.iter().copied().map(Best).collect();
        let mut found = Chart::new(&case.forest, &weights).best_blocks();
        found.sort_unstable();
        assert!(case.alignments.contains(&found));
        assert_near(
            case.score(&found),
            case.alignments.iter().map(|all| case.score(all)).fold(0.0, f64::max),
        );
    }
}

#[test]
fn the_gold_sum_is_over_the_alignments_of_least_loss() {
    for mut case in cases(NO_PRUNING) {
        let loss = |block: usize| (block * 7 % 3) as i32 - 1;
        let weight =
            |(block, &score): (usize, &f64)| LeastLoss { loss: loss(block), weight: Weight::exp(score) };
        let weights: Vec<_> = case.scores.iter().enumerate().map(weight).collect();
        let total_loss = |alignment: &Vec<usize>| alignment.iter().copied().map(loss).sum::<i32>();
        let least = case.alignments.iter().map(total_loss).min().unwrap();
        case.alignments.retain(|alignment| total_loss(alignment) == least);
        let chart = Chart::new(&case.forest, &weights);
        assert_eq!(chart.total.loss, least);
        assert_near(chart.total.weight.ln(), case.sum(None, f64::exp).ln());
        for (block, found) in chart.block_totals().into_iter().enumerate() {
            let sum = if found.loss == least { found.weight.ln().exp() } else { 0.0 };
            assert_near(sum, case.sum(Some(block), f64::exp));
        }
    }
}

#[test]
fn scores_far_beyond_a_float_still_sum() {
    for case in cases(NO_PRUNING) {
        let weights: Vec<_> = case.scores.iter().map(|&score| Weight::exp(300.0 * score)).collect();
        let best = case.alignments.iter().map(|all| case.score(all)).fold(0.0, f64::max);
        let chart = Chart::new(&case.forest, &weights);
        let total = case.sum(None, |score| (300.0 * (score - best)).exp());
        assert_near(chart.total.ln(), 300.0 * best + total.ln());
        for (block, found) in chart.block_totals().into_iter().enumerate() {
            assert_near(
                found.over(chart.total)[0],
                case.sum(Some(block), |score| (300.0 * (score - best)).exp()) / total,
            );
        }
    }
}

#[test]
fn pruning_only_removes_alignments() {
    let mut removed = 0.0;
    for case in cases(Pruning { cut: 0.5, beam: 2, margin: 1.0, widest: 3 }) {
        let ones = vec![Weight::exp(0.0); case.blocks.len()];
        let count = Chart::new(&case.forest, &ones).total.ln().exp().round();
        assert!(count <= case.alignments.len() as f64 && (count > 1.0 || case.blocks.is_empty()));
        removed += case.alignments.len() as f64 - count;
    }
    assert!(removed > 1000.0);
}

#[test]
fn a_pattern_outside_the_grammar_does_not_break_a_long_pair() {
    // Every group of five words has the order 2413, and then one in place.
    let links: Vec<Link> = (0..3000).map(|i| [i, i / 5 * 5 + [1, 3, 0, 2, 4][i as usize % 5]]).collect();
    let blocks = blocks(&links);
    let forest = Forest::build([3000, 3000], &links, &vec![1.0; 3000], &blocks, Pruning::default());
    let found = Chart::new(&forest, &vec![Best(1.0); blocks.len()]).best_blocks().len();
    assert!(found >= 3 * 600, "{found} links");
    assert!(forest.size() < 50 * 3000);
}
