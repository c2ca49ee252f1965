//! Storage, threads, and inputs at or past the limits.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, Link, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, UNKNOWN, WordId};
use ssmt_phrase::{PhraseTable, Settings, estimate};

use crate::oracle::Oracle;
use crate::{
    LinkedPair, chunk, pair, random_corpus, same_score, score, table, targets, translation, try_table,
};

fn stored(table: &PhraseTable) -> Vec<u8> {
    let mut writer = ModelWriter::new("test");
    table.store("table", &mut writer);
    writer.to_bytes()
}

fn restored(bytes: &[u8]) -> PhraseTable {
    PhraseTable::restore("table", &ModelFile::from_bytes(bytes).unwrap()).unwrap()
}

#[track_caller]
fn assert_refused(result: Result<PhraseTable>, words: &str) {
    let error = result.err();
    assert!(matches!(&error, Some(Error::Input(message)) if message.contains(words)), "{error:?}");
}

#[test]
fn a_corpus_of_many_tasks_gives_the_same_right_table_on_one_and_two_threads() {
    let corpus = random_corpus(1, 6000, 40, &[1.0, 0.1, 2.7]);
    let [one, two] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| stored(&table(&corpus, 2)))
    });
    assert!(one == two);

    let (table, oracle) = (restored(&one), Oracle::new(&corpus, 2));
    assert_eq!(table.pairs(), oracle.pairs().count());
    for (phrases @ [source, target], _) in oracle.pairs() {
        let found = translation(&table, source, target);
        let [inverse, _] = oracle.log_probabilities(phrases, found.count().into());
        assert!(same_score(score(&table, &found, "inverse"), inverse), "{phrases:?}");
    }
}

#[test]
fn a_corpus_with_nothing_to_learn_gives_an_empty_table() {
    let weightless = LinkedPair { weight: 0.0, ..pair(&[0], &[0], &[[0, 0]]) };
    for corpus in [vec![], vec![pair(&[], &[], &[])], vec![pair(&[0], &[0], &[])], vec![weightless]] {
        let table = restored(&stored(&table(&corpus, 5)));
        assert_eq!((table.pairs(), table.longest()), (0, 0));
        assert!([&[][..], &[0], &[UNKNOWN]].iter().all(|words| table.find(words).is_none()));
    }
}

#[test]
fn bad_links_are_refused_with_their_line() {
    let cases: [(&[Link], &str); 6] = [
        (&[[2, 0]], "pair 2: link 2-0"),
        (&[[0, 0], [0, 3]], "pair 2: link 0-3"),
        (&[[u32::MAX; 2]], "pair 2: link 4294967295-"),
        (&[[1, 1], [0, 0]], "line 2: link 0-0"),
        (&[[0, 1], [0, 0]], "line 2: link 0-0"),
        (&[[1, 2], [1, 2]], "line 2: link 1-2"),
    ];
    for (links, words) in cases {
        let corpus = [pair(&[0], &[0], &[[0, 0]]), pair(&[0, 1], &[0, 1, 2], links)];
        assert_refused(try_table(&corpus, Settings::default(), &Progress::default()), words);
    }
    let corpus = chunk(&[pair(&[0], &[0], &[])]);
    let result = estimate(&corpus, &Ragged::default(), Settings::default(), &Progress::default());
    assert_refused(result, "0 lines of links for 1 sentence pairs");
}

#[test]
fn bad_phrase_lengths_are_refused() {
    for max_length in [0, 16, usize::MAX] {
        let settings = Settings { max_length, ..Settings::default() };
        assert_refused(try_table(&[], settings, &Progress::default()), "from 1 to 15");
    }
}

#[test]
fn the_longest_pair_keeps_all_its_links() {
    let words: Vec<WordId> = (0..15).collect();
    let links: Vec<_> = (0..15).flat_map(|i| (0..15).map(move |j| [i, j])).collect();
    let table = table(&[pair(&words, &words, &links)], 15);
    assert!(translation(&table, &words, &words).links.iter().map(|link| link.map(u32::from)).eq(links));
}

#[test]
fn a_pair_too_long_for_its_positions_gives_no_phrases() {
    for (length, expected) in [(65_534, 1), (65_535, 0), (70_000, 0)] {
        let words: Vec<WordId> = (0..length).collect();
        let table = table(&[pair(&words, &words, &[[length - 1; 2]])], 1);
        assert_eq!((table.pairs(), targets(&table, &[length - 1]).len()), (expected, expected));
    }
}

#[test]
fn a_phrase_keeps_as_many_translations_as_a_record_holds() {
    let corpus: Vec<_> = (0..=65_536).map(|target| pair(&[0], &[target], &[[0, 0]])).collect();
    let table = table(&corpus, 1);
    assert_eq!((table.pairs(), targets(&table, &[0]).len()), (65_535, 65_535));
}

#[test]
fn extreme_weights_give_finite_counts_and_true_probabilities() {
    for weights in [&[1e-30][..], &[3e38], &[1e-30, 1.0, 3e38], &[f32::INFINITY, f32::NAN, -1.0]] {
        let corpus = random_corpus(2, 60, 4, weights);
        let (table, oracle) = (table(&corpus, 3), Oracle::new(&corpus, 3));
        assert_eq!(table.pairs(), oracle.pairs().count());
        for ([source, target], _) in oracle.pairs() {
            let (phrase, found) = (table.find(source).unwrap(), translation(&table, source, target));
            let counts = [phrase.count, found.count(), found.target_count()];
            assert!(counts.iter().all(|count| count.is_finite() && *count > 0.0), "{weights:?}: {counts:?}");
            assert!(found.scores().all(f32::is_finite));
            for side in found.reordering().log_probabilities() {
                assert!((side.map(f32::exp).iter().sum::<f32>() - 1.0).abs() < 0.03, "{weights:?}: {side:?}");
            }
            // Smoothing gives some of the mass to unseen pairs, but never more than the discount.
            let total: f64 = phrase.map(|one| score(&table, &one, "direct").exp()).sum();
            assert!((0.04..1.01).contains(&total), "{weights:?}: {total}");
        }
    }
}

#[test]
fn progress_completes_and_cancels() {
    let (corpus, progress) = (random_corpus(3, 50, 9, &[1.0, 0.0]), Progress::default());
    try_table(&corpus, Settings::default(), &progress).unwrap();
    assert_eq!(progress.stage().done, progress.stage().total);
    progress.cancel();
    assert!(matches!(try_table(&corpus, Settings::default(), &progress), Err(Error::Cancelled)));
}

/// The oracle would be too slow. With every word linked to its opposite, the phrase pairs are simply the n-grams.
#[test]
fn a_corpus_that_takes_several_passes_has_every_phrase_once_with_its_counts() {
    let (rng, translated) =
        (&mut Pcg64::seed_from_u64(0), |words: &[WordId]| Vec::from_iter(words.iter().map(|word| word / 2)));
    let links = Vec::from_iter((0..20).map(|at| [at, at]));
    let random_pair = |_| {
        let words = Vec::from_iter(links.iter().map(|_| rng.random_range(0..16)));
        pair(&words, &translated(&words), &links)
    };
    let corpus = Vec::from_iter((0..10_000).map(random_pair));
    let [sources, targets] = [0, 1].map(|side| {
        let mut counts = HashMap::<&[WordId], f32>::new();
        let ngrams =
            corpus.iter().flat_map(|pair| (1..=3).flat_map(move |length| pair.words[side].windows(length)));
        ngrams.for_each(|ngram| *counts.entry(ngram).or_default() += 1.0);
        counts
    });
    let table = table(&corpus, 3);
    assert_eq!(table.pairs(), sources.len());
    for (source, count) in sources {
        let found = translation(&table, source, &translated(source));
        assert_eq!([found.count(), found.target_count()], [count, targets[&*translated(source)]]);
    }
}
