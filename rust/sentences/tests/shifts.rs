use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_sentences::{CHANGE_COST, OFFSETS, REACH, SHIFTED_COST, ShiftSearch, Viterbi};

#[test]
fn the_search_finds_the_cheapest_of_all_paths() {
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..20 {
        let costs: [[f64; OFFSETS]; 3] =
            [(); 3].map(|()| [(); OFFSETS].map(|()| random.random_range(0.0..40.0)));
        let mut viterbi = Viterbi::default();
        costs.iter().for_each(|&step| viterbi.step(step));
        let score = |number: usize| {
            let path = [REACH, number % OFFSETS, number / OFFSETS % OFFSETS, number / OFFSETS.pow(2)];
            let shifted = path.iter().filter(|&&at| at != REACH).count();
            let changes = path.windows(2).filter(|step| step[0] != step[1]).count();
            let own: f64 = costs.iter().zip(&path[1..]).map(|(step, &at)| step[at]).sum();
            (own + shifted as f64 * SHIFTED_COST + changes as f64 * CHANGE_COST, shifted)
        };
        let (cost, shifted) = (0..OFFSETS.pow(3)).map(score).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!((viterbi.best().cost - cost).abs() < 1e-9);
        assert_eq!(viterbi.best().shifted, shifted);
    }
}

#[test]
fn a_line_that_one_side_lacks_is_located() {
    let mut random = Pcg64::seed_from_u64(2);
    let sources: Vec<usize> = (0..1000).map(|_| random.random_range(10..300)).collect();
    let targets = Vec::from_iter(sources.iter().map(|length| length * random.random_range(100..130) / 100));
    for (side, offset) in [(0, 1), (1, -1)] {
        let (mut sides, mut search) = ([sources.clone(), targets.clone()], ShiftSearch::default());
        sides[side].remove(600);
        sides[0].iter().zip(&sides[1]).for_each(|(&source, &target)| search.add([source, target]));
        let run = search.best().0.main;
        assert!(run.start.abs_diff(600) <= 3 && run.offset == offset && run.pairs > 380, "{run:?}");
    }
}
