use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Chunk, ModelFile, ModelWriter, Progress, Ragged, Stored, WordId};
use ssmt_phrase::{Interpolation, PhraseTable, Settings, estimate, inverted, mixture};

type Probabilities = BTreeMap<Vec<WordId>, BTreeMap<Vec<WordId>, Vec<f32>>>;

/// Of a random corpus that is linked word for word. Also gives the corpus's target side.
fn table(seed: u64) -> (PhraseTable, Ragged<WordId>) {
    let (mut rng, mut corpus, mut links) = (Pcg64::seed_from_u64(seed), Chunk::default(), Ragged::default());
    for _ in 0..12 {
        let length = rng.random_range(1..5);
        corpus.source.push((0..length).map(|_| rng.random_range(0..5)));
        corpus.target.push((0..length).map(|_| rng.random_range(0..4)));
        corpus.weights.push(1.0);
        links.push((0..length).map(|at| [at, at]));
    }
    (estimate(&corpus, &links, Settings::default(), &Progress::default()).unwrap(), corpus.target)
}

fn probabilities(table: &PhraseTable) -> Probabilities {
    let mut all = Probabilities::new();
    for phrase in table.iter() {
        let source: Vec<_> = phrase.words().collect();
        let entries = table.find(&source).unwrap();
        let entries =
            entries.map(|entry| (entry.words().collect(), entry.scores().take(4).map(f32::exp).collect()));
        assert!(all.insert(source, entries.collect()).is_none());
    }
    all
}

fn mixed_by_hand(mut base: Probabilities, added: Probabilities, blend: Interpolation) -> Probabilities {
    for (source, entries) in added {
        let share = if base.contains_key(&source) { blend.share } else { blend.fill };
        let mixed = base.entry(source).or_default();
        mixed.values_mut().flatten().for_each(|probability| *probability *= 1.0 - blend.share);
        for (target, scores) in entries {
            let sums = mixed.entry(target).or_insert(vec![0.0; 4]);
            sums.iter_mut().zip(scores).for_each(|(sum, probability)| *sum += share * probability);
        }
    }
    base
}

fn assert_close(found: &Probabilities, expected: &Probabilities) {
    let flat = |all: &Probabilities| -> Vec<_> {
        all.iter()
            .flat_map(|(f, row)| row.iter().map(move |(e, p)| (f.clone(), e.clone(), p.clone())))
            .collect()
    };
    let (found, expected) = (flat(found), flat(expected));
    assert_eq!(found.len(), expected.len());
    for (a, b) in found.iter().zip(&expected) {
        assert_eq!((&a.0, &a.1), (&b.0, &b.1));
        assert!(a.2.iter().zip(&b.2).all(|(p, q)| (p / q - 1.0).abs() < 0.01), "{a:?} {b:?}");
    }
}

#[test]
fn mixtures_interpolate_one_after_another_and_are_saved_whole() {
    let blend = Interpolation { share: 0.3, by_counts: 0.0, fill: 0.1 };
    for seed in 0..20 {
        let mut mixed = table(seed).0;
        let mut expected = probabilities(&mixed);
        for added in [table(100 + seed).0, table(200 + seed).0] {
            mixed = mixture(&mixed, &added, blend, 100, &Progress::default()).unwrap();
            expected = mixed_by_hand(expected, probabilities(&added), blend);
            assert_close(&probabilities(&mixed), &expected);
        }
        let mut writer = ModelWriter::new("test");
        mixed.store("table", &mut writer);
        let restored =
            PhraseTable::restore("table", &ModelFile::from_bytes(&writer.to_bytes()).unwrap()).unwrap();
        assert_eq!(probabilities(&restored), probabilities(&mixed));
    }
}

#[test]
fn every_table_is_stored_in_one_version_and_a_lost_section_is_refused() {
    let (plain, blend) = (table(1).0, Interpolation { share: 0.3, by_counts: 0.0, fill: 0.1 });
    let amended = mixture(&plain, &table(2).0, blend, 100, &Progress::default()).unwrap();
    for (table, section) in [(&plain, "table.details"), (&amended, "table.amendments")] {
        let mut writer = ModelWriter::new("test");
        table.store("table", &mut writer);
        let file = ModelFile::from_bytes(&writer.to_bytes()).unwrap();
        assert_eq!(file.version("table", u32::MAX).unwrap(), 5);

        let mut writer = ModelWriter::new("test");
        let kept = ["table", "table.index", "table.records", "table.details", "table.copies"];
        for name in kept.into_iter().filter(|&name| name != section) {
            let version = file.version(name, u32::MAX).unwrap();
            writer.owned_array(name, version, &file.array::<u8>(name, version).unwrap());
        }
        let damaged = ModelFile::from_bytes(&writer.to_bytes()).unwrap();
        let message = PhraseTable::restore("table", &damaged).err().unwrap().to_string();
        assert!(message.contains("damaged") && message.contains(section), "{message}");
    }
}

#[test]
fn an_inverted_table_has_the_pairs_and_the_scores_the_other_way_round() {
    for seed in 0..20 {
        let (table, text) = table(seed);
        let mut expected = Probabilities::new();
        for (source, entries) in probabilities(&table) {
            for (target, p) in entries {
                expected.entry(target).or_default().insert(source.clone(), vec![p[2], p[3], p[0], p[1]]);
            }
        }
        assert_close(&probabilities(&inverted(&table, &text, 100, &Progress::default()).unwrap()), &expected);
    }
}
