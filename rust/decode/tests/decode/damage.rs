//! Decoding from a file whose pages are verified as they are read.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Chunk, ModelFile, ModelWriter, Progress, Ragged, Result, Stored, WordId};
use ssmt_decode::{Decoder, Derivation, Input, Model, Settings};
use ssmt_lm::LanguageModel;
use ssmt_phrase::PhraseTable;

use crate::decode;

fn translate(file: &ModelFile, words: &[WordId]) -> Result<Vec<Derivation>> {
    let (table, language_model) = (PhraseTable::restore("table", file)?, LanguageModel::restore("lm", file)?);
    let model = Model {
        tables: vec![("table", &table)],
        stateful: vec![("lm", &language_model)],
        ..Model::default()
    };
    let weights = vec![0.5; model.feature_names().len()];
    let input = Input { words: words.into(), copies: words.into(), ..Input::default() };
    let list =
        decode(&Decoder::new(model, &weights, Settings { beam: 5, ..Settings::default() })?, &input, 5);
    file.check().map(|()| list)
}

#[test]
fn damage_is_reported_or_changes_nothing() {
    let (mut rng, progress) = (Pcg64::seed_from_u64(1), Progress::default());
    let mut text = || (0..300).map(|_| [(); 6].map(|()| rng.random_range(0..80))).collect::<Ragged<WordId>>();
    let corpus = Chunk { source: text(), target: text(), weights: vec![1.0; 300] };
    let links = (0..300).map(|_| (0..6).map(|at| [at, at])).collect();
    let table = ssmt_phrase::estimate(&corpus, &links, Default::default(), &progress).unwrap();
    let language_model = LanguageModel::estimate(&corpus.target, 4, &progress).unwrap();
    let mut writer = ModelWriter::new("test");
    table.store("table", &mut writer);
    language_model.store("lm", &mut writer);
    writer.add_page_checksums(0);
    let (whole, words) = (writer.to_bytes(), &corpus.source[0][..4]);
    let expected = translate(&ModelFile::from_bytes(&whole).unwrap(), words).unwrap();
    let (mut unread, mut refused) = (0, 0);
    // Runs this long are sure to change a translation that reads them unverified.
    for at in (0..whole.len() - 2048).step_by(2048) {
        let mut bytes = whole.clone();
        bytes[at..at + 2048].iter_mut().for_each(|byte| *byte ^= rng.random_range(0..2) << (at / 2048 % 8));
        match ModelFile::from_bytes(&bytes).and_then(|file| translate(&file.deferring(), words)) {
            Ok(list) => {
                assert_eq!(list, expected, "at {at}");
                unread += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(unread > 20 && refused > 20, "{unread}, {refused}");
}
