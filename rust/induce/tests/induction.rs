mod language;

use language::{Found, Languages, WITHHELD};
use ssmt_base::{Error, Progress};
use ssmt_induce::Clue;

const CLUES: [Clue; 4] = [Clue::Morphology, Clue::Compounds, Clue::Spelling, Clue::Contexts];

fn induce(languages: &Languages, clues: &[Clue], seed: u64) -> Vec<Found> {
    languages.induce(languages.dictionary.len() - WITHHELD, clues, seed, &Progress::default()).unwrap()
}

/// The number of withheld words whose best induced translation is the right one.
fn recovered(languages: &Languages, clues: &[Clue]) -> usize {
    let best = induce(languages, clues, 1).into_iter().map(|(word, mut all)| [word, all.swap_remove(0).0]);
    best.filter(|pair| languages.withheld().contains(pair)).count()
}

fn assert_needs(clue: Clue) {
    let languages = Languages::for_clue(clue);
    let others: Vec<_> = CLUES.into_iter().filter(|&other| other != clue).collect();
    let [alone, with_all, without] = [&[clue][..], &CLUES, &others].map(|clues| recovered(&languages, clues));
    assert!(
        alone >= 8 && with_all >= 8 && without <= 1,
        "{alone} alone, {with_all} with all, {without} without"
    );
}

#[test]
fn a_plural_is_translated_from_its_singular() {
    assert_needs(Clue::Morphology);
}

#[test]
fn a_compound_is_translated_from_its_parts() {
    assert_needs(Clue::Compounds);
}

#[test]
fn a_cognate_is_translated_from_its_letters() {
    assert_needs(Clue::Spelling);
}

#[test]
fn an_unrelated_word_is_translated_from_its_contexts() {
    assert_needs(Clue::Contexts);
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_threads() {
    for clue in [Clue::Spelling, Clue::Contexts] {
        let languages = Languages::for_clue(clue);
        let run = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| induce(&languages, &CLUES, seed))
        };
        let first = run(1, 1);
        assert_eq!(first, run(3, 1));
        assert_ne!(first, run(1, 2));
    }
}

#[test]
fn a_word_with_inner_capitals_is_left_alone() {
    let mut languages = Languages::for_clue(Clue::Morphology);
    languages.capitals.inner = 4;
    assert_eq!(recovered(&languages, &[Clue::Morphology]), 0);
}

#[test]
fn nothing_is_induced_from_too_small_a_table_or_without_clues() {
    let languages = Languages::for_clue(Clue::Spelling);
    let found = |known| languages.induce(known, &CLUES, 1, &Progress::default()).unwrap();
    assert!(found(99).is_empty() && !found(100).is_empty());
    assert!(induce(&languages, &[], 1).is_empty());
}

#[test]
fn induction_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert!(matches!(
        Languages::for_clue(Clue::Contexts).induce(150, &CLUES, 1, &progress),
        Err(Error::Cancelled)
    ));
}
