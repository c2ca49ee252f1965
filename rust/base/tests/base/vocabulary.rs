use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, ModelFile, ModelWriter, Ragged, Stored, UNKNOWN, Vocabulary, WordId};

use crate::on_threads;

#[test]
fn ids_follow_first_appearance_on_any_number_of_threads() {
    let mut rng = Pcg64::seed_from_u64(1);
    let lines: Vec<Vec<String>> = (0..6000)
        .map(|_| {
            (0..rng.random_range(0..8)).map(|_| format!("é{}", 9e3_f64.powf(rng.random()) as u32)).collect()
        })
        .collect();
    let mut ids = HashMap::new();
    let mut id = |word: &String| {
        let next = ids.len() as WordId;
        *ids.entry(word.clone()).or_insert(next)
    };
    let expected: Ragged<_> = lines.iter().map(|line| line.iter().map(&mut id).collect::<Vec<_>>()).collect();

    for (threads, batch) in [(1, 6000), (2, 6000), (2, 2500), (2, 7)] {
        let (mut vocabulary, mut found) = (Vocabulary::default(), Ragged::default());
        on_threads(threads, || {
            for lines in lines.chunks(batch) {
                found.append(vocabulary.encode(lines, |line, words| line.iter().for_each(|w| words.push(w))));
            }
        });
        assert!(found == expected, "{threads} threads, batches of {batch}");
        assert_eq!(vocabulary.len(), ids.len());
        assert!(ids.iter().all(|(word, &id)| vocabulary.id(word) == id && vocabulary[id] == **word));
        assert_eq!(vocabulary.id("é"), UNKNOWN);
    }
}

fn restored(writer: &ModelWriter) -> Result<Vocabulary, Error> {
    Vocabulary::restore("words", &ModelFile::from_bytes(&writer.to_bytes())?)
}

#[test]
fn a_stored_vocabulary_keeps_any_word_and_its_id() {
    let words = ["<s>", "", "a", "a a", "\0", "\n", "時間", "e\u{301}", "é", "|||"];
    for count in 0..=words.len() {
        let mut vocabulary = Vocabulary::default();
        for word in &words[..count] {
            vocabulary.intern(word);
        }
        let mut writer = ModelWriter::new("test");
        vocabulary.store("words", &mut writer);
        let restored = restored(&writer).unwrap();
        assert_eq!(restored.iter().collect::<Vec<_>>(), words[..count]);
        for (id, word) in words.iter().enumerate() {
            assert_eq!(restored.id(word), if id < count { id as WordId } else { UNKNOWN });
        }
    }
}

#[test]
fn words_that_do_not_fit_their_text_are_refused() {
    let cases: [(&[u8], &[u64]); 4] =
        [(b"ab", &[3]), (b"ab", &[2, 1]), ("é".as_bytes(), &[1, 2]), (b"\xff", &[1])];
    for (text, ends) in cases {
        let mut writer = ModelWriter::new("test");
        writer.array("words.text", 1, text);
        writer.array("words.ends", 1, ends);
        assert!(matches!(restored(&writer), Err(Error::Model(_))), "{text:?} {ends:?}");
    }
}
