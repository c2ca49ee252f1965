//! What is put into a table comes out again.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{ModelFile, ModelWriter, Progress, Stored, WordId};
use ssmt_phrase::{Entry, PhraseTable, Reordering, TableBuilder, TablePart};

/// Words, links, scores, orientations and the two counts.
type Row = (Vec<WordId>, Vec<[u8; 2]>, Vec<f32>, Reordering, [f32; 2]);

/// Ids lie on both sides of what two bytes hold, and details often repeat.
fn random_phrases(is_exact: bool) -> Vec<(Vec<WordId>, Vec<Row>)> {
    let mut rng = Pcg64::seed_from_u64(1);
    let off_step = if is_exact { 1e-3 } else { 0.0 };
    let row = |rng: &mut Pcg64| {
        let mut reordering = Reordering::from_steps([[rng.random_range(1..4); 4], [7, 8, 9, 255]]);
        reordering.0[1][0] += off_step;
        (
            (0..rng.random_range(0..4)).map(|_| rng.random_range(65_533..65_537)).collect(),
            (0..rng.random_range(0..3)).map(|at| [at, rng.random_range(0..2)]).collect(),
            (0..3).map(|_| rng.random_range(-999..999) as f32 / 256.0 + off_step).collect(),
            reordering,
            [0.25, rng.random_range(1..3) as f32],
        )
    };
    (65_436..65_636)
        .map(|word| (vec![1, word], (0..rng.random_range(1..5)).map(|_| row(&mut rng)).collect()))
        .collect()
}

fn stored(phrases: &[(Vec<WordId>, Vec<Row>)], part_size: usize, is_exact: bool) -> Vec<u8> {
    let part = |phrases: &[(Vec<WordId>, Vec<Row>)]| {
        let mut part = if is_exact { TablePart::exact() } else { TablePart::default() };
        for (source, rows) in phrases {
            part.begin_phrase(source, 1.0, rows.len());
            for &(ref words, ref links, ref scores, reordering, [count, target_count]) in rows {
                part.push_translation(&Entry { words, links, scores, reordering, count, target_count });
            }
        }
        part
    };
    let builder = TableBuilder {
        score_names: ["a", "b", "c"].map(String::from).into(),
        parts: phrases.chunks(part_size).map(part).collect(),
    };
    let (table, mut writer) = (builder.finish(&Progress::default()).unwrap(), ModelWriter::new("test"));
    table.store("table", &mut writer);
    writer.to_bytes()
}

#[test]
fn entries_survive_a_file_whose_bytes_do_not_depend_on_the_parts() {
    for is_exact in [false, true] {
        let phrases = random_phrases(is_exact);
        let bytes = stored(&phrases, 7, is_exact);
        assert!(bytes == stored(&phrases, 1000, is_exact));
        let table = PhraseTable::restore("table", &ModelFile::from_bytes(&bytes).unwrap()).unwrap();
        for (source, rows) in &phrases {
            let found = table.find(source).unwrap().map(|found| {
                let counts = [found.count(), found.target_count()];
                (
                    found.words().collect(),
                    found.links.to_vec(),
                    found.scores().collect(),
                    found.reordering(),
                    counts,
                )
            });
            assert_eq!(&found.collect::<Vec<Row>>(), rows);
        }
    }
}
