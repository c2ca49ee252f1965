//! The scores and pairs that a table has only on request.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::Progress;
use ssmt_phrase::{Evidence, PhraseTable, Settings, WordParts, estimate_with};

use crate::oracle::{Occurrence, Oracle, count};
use crate::{LinkedPair, chunk, pair, random_corpus, same_score, score, targets, translation};

const WEIGHTS: [f32; 5] = [1.0, 1.0, 0.0, 0.25, 3.5];
const LONGEST: usize = 3;

fn table(corpus: &[LinkedPair], evidence: Evidence, has_omissions: bool) -> PhraseTable {
    let settings = Settings { max_length: LONGEST, translations_kept: usize::MAX, has_omissions };
    let links = corpus.iter().map(|pair| pair.links.clone()).collect();
    estimate_with(&chunk(corpus), &links, evidence, settings, &Progress::default()).unwrap()
}

fn ngrams(word: &str) -> BTreeSet<String> {
    let edged = format!("#{word}#");
    let size = edged.len().min(4);
    (0..=edged.len() - size).map(|at| edged[at..at + size].into()).collect()
}

/// The value of one link, from a pass over all the links of the corpus.
fn letters(corpus: &[LinkedPair], spellings: &[Vec<String>; 2], [source, target]: [usize; 2]) -> f64 {
    let stem = |word: usize| spellings[0][word].get(..4).unwrap_or(&spellings[0][word]);
    let wanted = ngrams(&spellings[1][target]);
    // Each holds the weight of some links, and that weight times the share of the n-grams that they lead to.
    let (mut own, mut relatives, mut together) = ([0.0; 2], [0.0; 2], 0.0);
    for pair in corpus {
        for link in &pair.links {
            let [from, to] = [0, 1].map(|side| pair.words[side][link[side] as usize] as usize);
            if stem(from) == stem(source) {
                let shared = ngrams(&spellings[1][to]).intersection(&wanted).count();
                let (sums, weight) =
                    (if from == source { &mut own } else { &mut relatives }, f64::from(pair.weight));
                *sums = [sums[0] + weight, sums[1] + weight * shared as f64 / wanted.len() as f64];
                together += if [from, to] == [source, target] { weight } else { 0.0 };
            }
        }
    }
    let (left_out, back_off) = (0.5 * f64::min(together, 1.0), (relatives[1] + 0.05) / (relatives[0] + 1.0));
    0.4 * wanted.len() as f64 * (own[1] - left_out + 2.0 * back_off) / (own[0] - left_out + 2.0)
}

#[test]
fn expected_letters_match_a_direct_computation() {
    for seed in 0..20 {
        let (mut rng, corpus) = (Pcg64::seed_from_u64(seed), random_corpus(seed, 12, 10, &WEIGHTS));
        // Words of few letters, mostly the same one, often share their stems and n-grams.
        let mut word = || -> String {
            (0..rng.random_range(0..8)).map(|_| if rng.random_bool(0.8) { 'a' } else { 'b' }).collect()
        };
        let spellings = [(); 2].map(|()| Vec::from_iter((0..10).map(|_| word())));
        let [sources, targets] =
            spellings.each_ref().map(|words| words.iter().map(|word| word.chars().collect()));
        let parts = WordParts::new(sources, targets);
        let table = table(&corpus, Evidence { parts: Some(&parts), first_synthetic: None }, false);
        for (phrases @ [source, target], occurrences) in Oracle::new(&corpus, LONGEST).pairs() {
            let found = translation(&table, source, target);
            let is_found = |Occurrence { pair, spans }: &Occurrence| {
                let best_link = |position: usize| {
                    let links = pair.links.iter().filter(|link| link[1] as usize == position);
                    let words =
                        links.map(|link| [0, 1].map(|side| pair.words[side][link[side] as usize] as usize));
                    words.map(|words| letters(&corpus, &spellings, words)).fold(0.0, f64::max)
                };
                same_score(score(&table, &found, "letters"), spans[1].clone().map(best_link).sum())
            };
            let mut with_its_links = occurrences.iter().filter(|one| one.links() == found.links);
            assert!(with_its_links.any(is_found), "seed {seed}: {phrases:?}");
        }
    }
}

#[test]
fn unattested_is_the_synthetic_share_of_the_count() {
    let mut mixed = 0;
    for seed in 0..20 {
        let corpus = random_corpus(seed, 60, 3, &WEIGHTS);
        let first = [0, 20, 40, corpus.len()][seed as usize % 4];
        let table = table(&corpus, Evidence { parts: None, first_synthetic: Some(first) }, false);
        for (phrases @ [source, target], occurrences) in Oracle::new(&corpus, LONGEST).pairs() {
            let mut synthetic = occurrences.clone();
            synthetic.retain(|one| corpus[first..].iter().any(|pair| std::ptr::eq(pair, one.pair)));
            let expected = count(&synthetic) / count(occurrences);
            let found = score(&table, &translation(&table, source, target), "unattested");
            assert!(same_score(found, expected), "seed {seed}, {phrases:?}: {found}, not {expected}");
            mixed += usize::from(0.0 < expected && expected < 1.0);
        }
    }
    assert!(mixed > 20, "{mixed}");
}

#[test]
fn a_table_lacks_the_scores_that_it_has_no_evidence_for() {
    let (corpus, parts) = (random_corpus(1, 5, 4, &[1.0]), WordParts::new([].into_iter(), [].into_iter()));
    for (parts, first_synthetic) in
        [(None, None), (Some(&parts), None), (None, Some(2)), (Some(&parts), Some(2))]
    {
        let table = table(&corpus, Evidence { parts, first_synthetic }, false);
        let has = ["letters", "unattested"].map(|name| table.score_names().iter().any(|known| known == name));
        assert_eq!(has, [parts.is_some(), first_synthetic.is_some()]);
    }
}

#[test]
fn a_word_may_be_omitted_if_it_is_frequent_and_mostly_but_not_always_unlinked() {
    for (linked, unlinked, may_be_omitted) in
        [(4, 6, true), (1, 9, true), (5, 5, false), (3, 6, false), (0, 10, false), (10, 0, false)]
    {
        let mut corpus = vec![pair(&[0, 1], &[5, 6], &[[0, 0], [1, 1]]); linked];
        corpus.extend(vec![pair(&[0, 1], &[6], &[[1, 0]]); unlinked]);
        for has_omissions in [false, true] {
            let found = targets(&table(&corpus, Evidence::default(), has_omissions), &[0]);
            assert_eq!(found.contains(&vec![]), has_omissions && may_be_omitted, "{linked}, {unlinked}");
        }
    }
}

#[test]
fn omissions_count_the_unlinked_occurrences_and_leave_the_other_pairs() {
    let mut omissions = 0;
    for seed in 0..20 {
        let mut corpus = random_corpus(seed, 30, 6, &WEIGHTS);
        for pair in &mut corpus {
            pair.links.retain(|&[i, _]| pair.words[0][i as usize] > 1 || i % 2 == 0);
        }
        let (table, oracle) = (table(&corpus, Evidence::default(), true), Oracle::new(&corpus, LONGEST));
        for ([source, target], occurrences) in oracle.pairs() {
            assert_eq!(f64::from(translation(&table, source, target).count()), count(occurrences));
        }
        let before = omissions;
        for word in 0..6 {
            let (mut all, mut unlinked) = (0, Vec::new());
            for pair in corpus.iter().filter(|pair| pair.weight > 0.0 && !pair.links.is_empty()) {
                for (at, _) in (0..).zip(&pair.words[0]).filter(|found| *found.1 == word) {
                    all += 1;
                    unlinked.extend(pair.links.iter().all(|link| link[0] != at).then_some(pair.weight));
                }
            }
            if all >= 10 && unlinked.len() as f32 / all as f32 >= 0.55 && unlinked.len() < all {
                let found = translation(&table, &[word], &[]);
                assert_eq!(found.count(), unlinked.iter().sum::<f32>());
                assert!(found.links.is_empty());
                assert_eq!(["dropped", "inserted"].map(|name| score(&table, &found, name)), [1.0, 0.0]);
                omissions += 1;
            }
        }
        assert_eq!(table.pairs(), oracle.pairs().count() + omissions - before, "seed {seed}");
    }
    assert!(omissions > 10, "{omissions}");
}
