//! A packed model is its exact model with rounded weights.

mod texts;

use ssmt_base::{Error, ModelFile, ModelWriter, Progress, Ragged, Vocabulary, WordId};
use ssmt_lm::{Extension, LanguageModel, Pruning, State};
use texts::{estimate, random_text, restored, stored};

fn packed(text: &Ragged<WordId>, order: usize) -> LanguageModel {
    let model = LanguageModel::estimate_packed(text, order, Pruning::default(), &Progress::default());
    restored(&stored(&model.unwrap())).unwrap()
}

/// The last text has ids that need more than 16 bits.
fn texts() -> impl Iterator<Item = (usize, Ragged<WordId>, Ragged<WordId>)> {
    [(1, 6, 4), (2, 0, 2), (3, 400, 300), (5, 6000, 100), (3, 3000, 100_000)].into_iter().map(
        |(order, sentences, words)| (order, random_text(1, sentences, words), random_text(2, 300, words + 5)),
    )
}

#[test]
fn scores_are_within_rounding_of_the_exact_ones() {
    for (order, text, other) in texts() {
        let (exact, model) = (estimate(&text, order), packed(&text, order));
        assert!(text.len() < 100 || stored(&model).len() * 5 < stored(&exact).len() * 3);
        for words in other.iter().chain(text.iter().take(100)) {
            assert_eq!(model.ngram_lengths(words, model.start()), exact.ngram_lengths(words, exact.start()));
            let sentence = [words.to_vec()].into_iter().collect();
            let [found, expected] =
                [&model, &exact].map(|model| model.score_sentences(&sentence, model.start()));
            for (found, expected) in found.items().iter().zip(expected.items()) {
                // A score adds up to `order` weights, each off by at most its root over the root of 2,560.
                let bound = (order as f32 * -expected / 2560.0).sqrt() + 1e-3;
                assert!((found - expected).abs() <= bound, "order {order}: {found}, {expected}");
            }
        }
    }
}

#[test]
fn batches_and_an_arpa_file_give_the_scores_of_single_words() {
    for (order, text, other) in texts() {
        let (model, mut words, mut arpa) = (packed(&text, order), Vocabulary::default(), Vec::new());
        (0..=*text.items().iter().max().unwrap_or(&0))
            .for_each(|id| assert_eq!(words.intern(&id.to_string()), id));
        model.write_arpa(&words, &mut arpa, &Progress::default()).unwrap();
        let reread = LanguageModel::read_arpa(&arpa[..], &mut words, &Progress::default()).unwrap();
        let one_by_one = |model: &LanguageModel, words: &[WordId]| {
            words.iter().fold((0.0, model.start()), |(sum, state), &word| {
                let (score, next) = model.score(state, word);
                (sum + score, next)
            })
        };
        let extension = |ends: &[usize]| Extension {
            state: model.start(),
            start: ends[0] as u32,
            end: ends[1] as u32,
            score: 0.0,
        };
        let mut batch = Vec::from_iter(other.offsets().windows(2).map(extension));
        model.extend_all(&mut batch, |at| other.items()[at as usize]);
        for (found, words) in batch.iter().zip(other.iter()) {
            assert_eq!((found.score, found.state), one_by_one(&model, words));
            assert!((found.score - one_by_one(&reread, words).0).abs() < 1e-3);
        }
    }
}

#[test]
fn any_state_gets_an_answer() {
    let model = packed(&random_text(5, 50, 20), 3);
    for state in (0..3000).chain([u32::MAX]).map(State) {
        let mut batch = [Extension { state, start: 0, end: 1, score: 0.0 }];
        model.extend_all(&mut batch, |_| 3);
        assert!(batch[0].score.is_finite() && model.score(state, 3).0.is_finite());
    }
}

#[test]
fn impossible_widths_and_a_missing_root_are_refused() {
    let file = ModelFile::from_bytes(&stored(&packed(&random_text(6, 50, 20), 3))).unwrap();
    let (summary, entries) =
        (file.array("lm.summary", 3).unwrap(), file.array::<u8>("lm.entries", 1).unwrap());
    let read = |widths: &str, entries: &[u8]| {
        let summary = std::str::from_utf8(&summary).unwrap().replace(r#"6,"key_bits":16"#, widths);
        let mut writer = ModelWriter::new("test");
        writer.array("lm.summary", 3, summary.as_bytes());
        writer.array("lm.entries", 1, entries);
        restored(&writer.to_bytes())
    };
    assert!(read(r#"6,"key_bits":16"#, &entries).is_ok());
    assert!(matches!(read(r#"6,"key_bits":16"#, &entries[..30]), Err(Error::Model(_))));
    for widths in [r#"0,"key_bits":16"#, r#"9,"key_bits":16"#, r#"8,"key_bits":32"#] {
        assert!(matches!(read(widths, &entries), Err(Error::Model(_))));
    }
}
