//! The dynamic programs against an enumeration of every way to cut two short documents into beads.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::Progress;
use ssmt_documents::{Band, Bead, Edge, Lattice, MATCH, Node, SHAPES, Transitions, best_path, longest_chain};

const SEEDS: u64 = 300;

/// A band that starts away from the origin and is often narrow, with some edges left out.
fn random_lattice(random: &mut Pcg64) -> (Lattice, Transitions) {
    let mut path: Vec<Node> = vec![[random.random_range(0..3), random.random_range(0..3)]];
    for _ in 0..2 {
        path.push(path[path.len() - 1].map(|at| at + random.random_range(0..3)));
    }
    let band = Band::around(&path, random.random_range(0..3), random.random_range(0..3));
    let mut edges_at = |node: Node| {
        let fitting = (0..SHAPES.len()).filter(|&shape| band.before(node, SHAPES[shape]).is_some());
        let edges = fitting.map(|shape| Edge { shape: shape as u8, score: random.random_range(-4.0..3.0) });
        edges.filter(|edge| edge.score > -3.0).collect::<Vec<_>>()
    };
    let edges = band.nodes().map(&mut edges_at).collect();
    (Lattice { band, edges }, [[0; 3]; 3].map(|row| row.map(|_| random.random_range(-3.0..0.0))))
}

fn state(bead: &Bead) -> usize {
    (0..2).find(|&side| bead.0[1 - side].is_empty()).unwrap_or(MATCH)
}

/// Each path to `node`, with the sum of its edges' scores.
fn paths(lattice: &Lattice, node: Node) -> Vec<(Vec<Bead>, f64)> {
    if node == lattice.band.start() {
        return vec![(Vec::new(), 0.0)];
    }
    let edges = &lattice.edges[lattice.band.index(node).unwrap()];
    let steps = edges.iter().map(|edge| (edge.shape(), edge.score)).chain([([1, 0], 0.0), ([0, 1], 0.0)]);
    let mut all = Vec::new();
    for (shape, score) in steps.filter(|&(shape, _)| lattice.band.before(node, shape).is_some()) {
        let bead = Bead::ending_at(node, shape);
        for (mut path, sum) in paths(lattice, bead.start()) {
            path.push(bead.clone());
            all.push((path, sum + f64::from(score)));
        }
    }
    all
}

fn steps(path: &[Bead]) -> impl Iterator<Item = (usize, usize)> {
    [MATCH].into_iter().chain(path.iter().map(state)).zip(path.iter().map(state))
}

fn scored_paths(lattice: &Lattice, transitions: &Transitions) -> Vec<(Vec<Bead>, f64)> {
    let mut all = paths(lattice, lattice.band.end());
    for (path, score) in &mut all {
        *score += steps(path).map(|(from, to)| transitions[from][to]).sum::<f64>();
    }
    assert!(!all.is_empty(), "a band always joins its corners");
    all
}

fn assert_close(found: impl Into<f64>, expected: f64) {
    let found = found.into();
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

#[test]
fn viterbi_finds_the_best_path() {
    for seed in 0..SEEDS {
        let (lattice, transitions) = random_lattice(&mut Pcg64::seed_from_u64(seed));
        let gap = |side: usize, sentence: usize| ((3 * sentence + side) as f64).sin();
        let mut all = scored_paths(&lattice, &transitions);
        for (path, score) in &mut all {
            let gaps = path.iter().filter(|bead| bead.is_gap());
            *score += gaps.map(|bead| gap(state(bead), bead.0[state(bead)].start)).sum::<f64>();
        }
        let edges = |_, index: usize| lattice.edges[index].iter().copied();
        let (path, score) = best_path(&lattice.band, &transitions, edges, gap, &Progress::default()).unwrap();
        assert_close(score, all.iter().map(|(_, score)| *score).fold(f64::NEG_INFINITY, f64::max));
        assert_close(score, all.iter().find(|(other, _)| *other == path).unwrap().1);
    }
}

#[test]
fn forward_backward_sums_over_all_paths() {
    for seed in 0..SEEDS {
        let (lattice, transitions) = random_lattice(&mut Pcg64::seed_from_u64(seed));
        let all = scored_paths(&lattice, &transitions);
        let total: f64 = all.iter().map(|(_, score)| score.exp()).sum();
        let expected = |count: &dyn Fn(&[Bead]) -> usize| {
            all.iter().map(|(path, score)| count(path) as f64 * score.exp() / total).sum::<f64>()
        };
        let found = lattice.clone().posteriors(&transitions);
        assert_close(found.log_likelihood, total.ln());
        for bead in lattice.beads() {
            assert_close(found.of_bead(&bead), expected(&|path| usize::from(path.contains(&bead))));
        }
        for node in lattice.band.nodes().skip(1) {
            let visits = |path: &[Bead]| path.iter().filter(|bead| bead.end() == node).count();
            assert_close(found.of_node(node), expected(&visits));
        }
        // A sentence is left alone wherever the other side stands.
        for gap in all[0].0.iter().filter(|bead| bead.is_gap()) {
            let side = state(gap);
            let is_same = |bead: &&Bead| state(bead) == side && bead.0[side] == gap.0[side];
            assert_close(found.of_bead(gap), expected(&|path| path.iter().filter(is_same).count()));
        }
        for step in (0..9).map(|index| (index / 3, index % 3)) {
            let count = |path: &[Bead]| steps(path).filter(|&other| other == step).count();
            assert_close(found.transitions[step.0][step.1], expected(&count));
        }
    }
}

#[test]
fn the_minimum_risk_path_has_the_most_expected_beads() {
    for seed in 0..SEEDS {
        let (lattice, transitions) = random_lattice(&mut Pcg64::seed_from_u64(seed));
        let (all, found) = (scored_paths(&lattice, &transitions), lattice.posteriors(&transitions));
        let gain = |path: &[Bead]| path.iter().map(|bead| f64::from(found.of_bead(bead) - 0.3)).sum::<f64>();
        let best = all.iter().map(|(path, _)| gain(path)).fold(f64::NEG_INFINITY, f64::max);
        assert_close(gain(&found.minimum_risk_path(0.3, &Progress::default()).unwrap()), best);
    }
}

#[test]
fn a_band_grows_linearly_with_the_documents() {
    for [sources, targets] in [[10_000, 10_000], [10_000, 30], [30, 10_000], [0, 10_000], [10_000, 0]] {
        let band = Band::around(&[[0, 0], [sources, targets]], 2, 5);
        assert_eq!(band.end(), [sources, targets]);
        assert!(band.size() <= 25 * (sources + targets), "{sources} by {targets}: {}", band.size());
    }
}

#[test]
fn the_chain_of_anchors_is_a_longest_one() {
    let increases =
        |chain: &[Node]| chain.windows(2).all(|two| two[0][0] < two[1][0] && two[0][1] < two[1][1]);
    for seed in 0..SEEDS {
        let mut random = Pcg64::seed_from_u64(seed);
        let pairs: Vec<Node> = (0..seed as usize % 10).map(|row| [row, random.random_range(0..8)]).collect();
        let subsets = (0..1_u32 << pairs.len())
            .map(|bits| pairs.iter().copied().filter(|pair| bits >> pair[0] & 1 == 1).collect::<Vec<_>>());
        let longest = subsets.filter(|subset| increases(subset)).map(|subset| subset.len()).max();
        let chain = longest_chain(&pairs);
        assert!(increases(&chain) && chain.iter().all(|pair| pairs.contains(pair)));
        assert_eq!(Some(chain.len()), longest);
    }
}
