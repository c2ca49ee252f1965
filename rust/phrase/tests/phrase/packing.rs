//! A packed table is the plain one with rounded scores, and pruning drops exactly what it describes.

use std::collections::HashMap;

use ssmt_base::{ModelFile, ModelWriter, Progress, Stored, UNKNOWN, WordId};
use ssmt_phrase::{PhraseTable, Pruning, Settings, Translation, estimate_packed};

use crate::{LinkedPair, chunk, random_corpus, table};

fn packed_bytes(corpus: &[LinkedPair], max_length: usize, pruning: Option<Pruning>) -> Vec<u8> {
    let links = corpus.iter().map(|pair| pair.links.clone()).collect();
    let settings = Settings { max_length, translations_kept: usize::MAX, ..Settings::default() };
    let table = estimate_packed(
        (&chunk(corpus), &links),
        Default::default(),
        settings,
        pruning,
        &Progress::default(),
    );
    let (table, mut writer) = (table.unwrap(), ModelWriter::new("test"));
    table.store("table", &mut writer);
    writer.to_bytes()
}

fn packed(corpus: &[LinkedPair], max_length: usize, pruning: Option<Pruning>) -> PhraseTable {
    let file = ModelFile::from_bytes(&packed_bytes(corpus, max_length, pruning)).unwrap();
    PhraseTable::restore("table", &file).unwrap()
}

#[track_caller]
fn assert_same(found: &[Translation], expected: &[Translation]) {
    let exact_fields = |pair: &Translation| {
        (
            Vec::from_iter(pair.words()),
            pair.links.to_vec(),
            pair.reordering(),
            pair.count(),
            pair.target_count(),
        )
    };
    assert_eq!(
        Vec::from_iter(found.iter().map(exact_fields)),
        Vec::from_iter(expected.iter().map(exact_fields))
    );
    for (found, expected) in found.iter().zip(expected) {
        let [found, expected] = [found, expected].map(|pair| Vec::from_iter(pair.scores()));
        assert_eq!(found[4..], expected[4..]);
        // This is half a step, if no score is below -64.
        let is_near = |(found, expected): (&f32, &f32)| {
            (found - expected).abs() <= (64.0 * -expected).sqrt() / 255.0 + 1e-3
        };
        assert!(found[..4].iter().zip(&expected).all(is_near), "{found:?}, {expected:?}");
    }
}

#[test]
fn a_packed_table_has_the_pairs_of_the_plain_one() {
    // The largest vocabulary needs varints of three bytes.
    for (pairs, vocabulary, weights) in
        [(0, 1, &[1.0][..]), (300, 3, &[1.0, 0.1, 2.7]), (2000, 40, &[1.0]), (300, 70_000, &[1.0])]
    {
        let corpus = random_corpus(1, pairs, vocabulary, weights);
        let (plain, packed) = (table(&corpus, 5), packed(&corpus, 5, None));
        assert_eq!((packed.pairs(), packed.longest()), (plain.pairs(), plain.longest()));
        assert_eq!(packed.iter().count(), plain.iter().count());
        for (listed, expected) in packed.iter().zip(plain.iter()) {
            let mut words = Vec::from_iter(expected.words());
            let found = packed.find(&words).unwrap();
            assert_eq!((found.id, found.count), (listed.id, expected.count));
            assert_same(&Vec::from_iter(found), &Vec::from_iter(expected));
            words.reverse();
            assert_eq!(packed.find(&words).is_some(), plain.find(&words).is_some());
        }
        assert!(
            [&[][..], &[UNKNOWN], &[vocabulary], &[0; 16]].iter().all(|words| packed.find(words).is_none())
        );
    }
}

#[test]
fn pruning_drops_redundant_phrases_and_loose_singletons_and_changes_no_other_pair() {
    for (vocabulary, shortest_redundant, max_length) in [(3, 4, 5), (6, 3, 5), (40, 2, 3), (4, 4, 7)] {
        let corpus = random_corpus(2, 400, vocabulary, &[1.0]);
        let sentences = || corpus.iter().filter(|pair| !pair.links.is_empty()).map(|pair| &pair.words[0][..]);
        let mut counts: HashMap<&[WordId], usize> = HashMap::new();
        for run in sentences().flat_map(|words| (1..=4).flat_map(|length| words.windows(length))) {
            *counts.entry(run).or_default() += 1;
        }
        let (plain, pruned) =
            (table(&corpus, max_length), packed(&corpus, max_length, Some(Pruning { shortest_redundant })));
        let (mut redundant, mut loose) = (0, 0);
        for phrase in plain.iter() {
            let words = Vec::from_iter(phrase.words());
            let has_unique_run =
                (1..words.len().min(5)).flat_map(|length| words.windows(length)).any(|run| counts[run] == 1);
            let is_redundant = words.len() >= shortest_redundant
                && has_unique_run
                && sentences().all(|whole| whole != words);
            let stays = |(rank, pair): &(usize, Translation)| {
                let is_linked = |at: usize| pair.links.iter().any(|link| usize::from(link[1]) == at);
                let is_tight = is_linked(0) && is_linked(pair.words().len() - 1);
                !is_redundant && (*rank == 0 || words.len() == 1 || pair.count() > 1.0 || is_tight)
            };
            let expected = Vec::from_iter(phrase.enumerate().filter(stays).map(|(_, pair)| pair));
            assert_same(&Vec::from_iter(pruned.find(&words).into_iter().flatten()), &expected);
            redundant += usize::from(is_redundant);
            loose += usize::from(!is_redundant && expected.len() < Iterator::count(phrase));
        }
        assert!(redundant > 0 && loose > 0, "{redundant}, {loose}");
    }
}

#[test]
fn threads_do_not_change_the_bytes() {
    let corpus = random_corpus(3, 4000, 50, &[1.0]);
    let [first, others @ ..] = [1, 2, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| packed_bytes(&corpus, 5, Some(Pruning { shortest_redundant: 4 })))
    });
    assert!(first.len() > 200_000 && others.iter().all(|bytes| *bytes == first));
}
