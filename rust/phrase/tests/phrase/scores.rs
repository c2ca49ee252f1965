use std::collections::BTreeMap;

use ssmt_base::Progress;
use ssmt_phrase::{PhraseTable, Settings};

use crate::oracle::{Occurrence, Oracle, count, spans};
use crate::{LinkedPair, pair, random_corpus, same_score, score, table, targets, translation, try_table};

pub fn for_random_tables(mut check: impl FnMut(&[LinkedPair], &PhraseTable, &Oracle)) {
    for seed in 0..140 {
        let (pairs, vocabulary) = [(1, 9), (3, 2), (8, 12), (30, 3), (30, 40)][seed % 5];
        let corpus = random_corpus(seed as u64, pairs, vocabulary, &[1.0, 1.0, 1.0, 0.0, 0.25, 3.5]);
        let longest = 1 + seed % 7;
        check(&corpus, &table(&corpus, longest), &Oracle::new(&corpus, longest));
    }
}

#[test]
fn the_table_holds_the_consistent_pairs_and_the_fallbacks() {
    let mut fallbacks = 0;
    for_random_tables(|corpus, table, oracle| {
        let mut expected = BTreeMap::<_, Vec<_>>::new();
        for ([source, target], _) in oracle.pairs() {
            expected.entry(&source[..]).or_default().push(target.clone());
        }
        for LinkedPair { words: [words, _], .. } in corpus {
            for source in spans(words.len(), words.len()).map(|span| &words[span]) {
                let mut found = targets(table, source);
                found.sort();
                assert_eq!(found, expected.get(source).cloned().unwrap_or_default(), "{source:?}");
            }
        }
        let mut listed: Vec<Vec<_>> = table.iter().map(|phrase| phrase.words().collect()).collect();
        listed.sort();
        assert!(listed.iter().eq(expected.keys()));
        assert_eq!(table.iter().flatten().count(), table.pairs());
        assert_eq!(table.pairs(), oracle.pairs().count());
        assert_eq!(table.longest(), expected.keys().map(|source| source.len()).max().unwrap_or(0));
        fallbacks += oracle.fallback.len();
    });
    assert!(fallbacks > 100, "{fallbacks}");
}

#[test]
fn counts_and_probabilities_match_the_definition() {
    for_random_tables(|_, table, oracle| {
        for (phrases @ [source, target], occurrences) in oracle.pairs() {
            let (found, count) = (translation(table, source, target), count(occurrences));
            let totals = [table.find(source).unwrap().count, found.target_count()];
            assert_eq!(f64::from(found.count()), count);
            assert_eq!(totals.map(f64::from), oracle.marginals(phrases).map(|marginal| marginal.count));
            let [inverse, direct] = oracle.log_probabilities(phrases, count);
            for (name, expected) in
                [("inverse", inverse), ("direct", direct), ("rarity", 1.0 / count.max(1.0))]
            {
                let found = score(table, &found, name);
                assert!(same_score(found, expected), "{name} of {phrases:?}: {found}, not {expected}");
            }
        }
    });
}

#[test]
fn lexical_weights_and_links_come_from_a_likeliest_occurrence() {
    for_random_tables(|_, table, oracle| {
        for (phrases @ [source, target], occurrences) in oracle.pairs() {
            let found = translation(table, source, target);
            let pruning_score =
                |occurrence: &Occurrence| oracle.log_lexical_weights(occurrence).iter().sum::<f64>();
            let best = occurrences.iter().map(pruning_score).fold(f64::NEG_INFINITY, f64::max);
            let is_found = |occurrence: &Occurrence| {
                let [inverse, direct] = oracle.log_lexical_weights(occurrence);
                let scores = [
                    ("inverse_lexical", inverse),
                    ("direct_lexical", direct),
                    ("dropped", occurrence.unlinked(0)),
                    ("inserted", occurrence.unlinked(1)),
                ];
                found.links == occurrence.links()
                    && scores.iter().all(|&(name, value)| same_score(score(table, &found, name), value))
            };
            assert!(
                occurrences.iter().filter(|one| pruning_score(one) > best - 1e-4).any(is_found),
                "{phrases:?}"
            );
        }
    });
}

#[test]
fn smoothing_gives_the_worked_values() {
    let corpus =
        [[0, 0], [0, 0], [0, 1], [1, 1]].map(|[source, target]| pair(&[source], &[target], &[[0, 0]]));
    let table = table(&corpus, 1);
    // Of three distinct pairs two are seen once and one twice, so the discount is (2 + 1) / (2 + 2 + 2).
    let expected: [(_, f64); 4] = [
        ("direct", (2.0 - 0.5 + 0.5 * 2.0 * (1.0 / 3.0)) / 3.0),
        ("inverse", (2.0 - 0.5 + 0.5 * 1.0 * (2.0 / 3.0)) / 2.0),
        ("direct_lexical", 2.0 / 3.0),
        ("inverse_lexical", 1.0),
    ];
    for (name, probability) in expected {
        assert!(
            same_score(score(&table, &translation(&table, &[0], &[0]), name), probability.ln()),
            "{name}"
        );
    }
}

#[test]
fn only_words_without_a_pair_of_their_own_fall_back_on_their_links() {
    let table = table(&[pair(&[0, 1], &[5], &[[0, 0], [1, 0]]), pair(&[1], &[6], &[[0, 0]])], 3);
    assert_eq!(targets(&table, &[0, 1]), [[5]]);
    assert_eq!(targets(&table, &[0]), [[5]]);
    assert_eq!(targets(&table, &[1]), [[6]]);
}

#[test]
fn a_limit_keeps_the_best_translations_with_their_scores() {
    let corpus = random_corpus(1, 200, 4, &[1.0]);
    let whole = table(&corpus, 3);
    let settings = Settings { max_length: 3, translations_kept: 4, ..Settings::default() };
    let limited = try_table(&corpus, settings, &Progress::default()).unwrap();
    assert!(limited.pairs() < whole.pairs());
    for ([source, _], _) in Oracle::new(&corpus, 3).pairs() {
        let [all, kept] = [&whole, &limited].map(|table| {
            let found = table.find(source).unwrap();
            found
                .map(|one| (one.words().collect(), one.scores().collect()))
                .collect::<Vec<(Vec<_>, Vec<_>)>>()
        });
        assert_eq!(kept, all[..all.len().min(4)]);
    }

    let corpus = [1, 2, 2, 2, 3, 3].map(|target| pair(&[0], &[target], &[[0, 0]]));
    assert_eq!(targets(&table(&corpus, 1), &[0]), [[2], [3], [1]]);
}
