//! The parts of self-training, on a language in which "a" is mostly "x" and sometimes "y".

use ssmt_adapt::{
    MonolingualText, NbestLists, changed_phrases, decode_packed, mixed, pack, reversed, with_language_model,
};
use ssmt_base::{Progress, Ragged};
use ssmt_phrase::Interpolation;
use ssmt_text::Tokenizer;
use ssmt_translate::{TrainingData, TrainingSettings, Translator};

fn text() -> MonolingualText {
    let mut data = TrainingData::new(Tokenizer::Whitespace);
    data.add_pairs([&["a b", "a b", "a b"], &["x z", "x z", "y z"]], vec![1.0; 3]).unwrap();
    let links: Ragged<_> = (0..3).map(|_| [[0, 0], [1, 1]]).collect();
    let settings = TrainingSettings {
        order: 2,
        phrase_length: 2,
        distortion_limit: 0,
        has_styles: false,
        is_basic: true,
    };
    let model = data.train(&links, &[], settings, &Progress::default()).unwrap();
    MonolingualText::new(&model, [&["a b", "a new"], &["y z", "z other"]])
}

fn lines(text: &MonolingualText, model: &Translator, side: usize, n: usize) -> Vec<String> {
    let lists = NbestLists::new(text, model, (side, vec![0, 1]), (n, None), &Progress::default()).unwrap();
    (0..lists.words.len()).map(|at| lists.text(text, model, at)).collect()
}

#[test]
fn lists_are_best_first_and_copy_out_of_vocabulary_words() {
    let text = text();
    assert_eq!(lines(&text, &text.model, 0, 2), ["x z", "y z", "x new", "y new"]);
    assert_eq!(text.out_of_vocabulary_rate(&[0, 1]), 0.25);
}

#[test]
fn lists_that_were_packed_in_batches_equal_those_decoded_at_once() {
    let (text, progress, search) = (text(), &Progress::default(), (2, None));
    let parts = [0, 1]
        .map(|row| decode_packed(&text.model, &pack(&text.inputs(0, &[row])), search, progress).unwrap());
    let join =
        |count| NbestLists::joined((0, vec![0, 1]), parts.iter().take(count).map(Vec::as_slice), progress);
    let whole = NbestLists::new(&text, &text.model, (0, vec![0, 1]), search, progress).unwrap();
    assert_eq!((join(2).unwrap().keys(), join(2).unwrap().scores), (whole.keys(), whole.scores));
    assert!(join(1).is_err());
}

#[test]
fn mixing_in_a_sample_changes_the_best_translation() {
    let (text, progress) = (text(), &Progress::default());
    let lists = NbestLists::new(&text, &text.model, (0, vec![0]), (2, None), progress).unwrap();
    let second_best = lists.phrases(&text, &[0.0, 50.0], &text.model, progress).unwrap();
    let model =
        mixed(&text.model, &second_best, Interpolation { share: 0.99, by_counts: 0.0, fill: 0.0 }, progress)
            .unwrap();
    assert_eq!(lines(&text, &model, 0, 1), ["y z", "y new"]);
    assert_eq!(changed_phrases(&text, &model, 5), [("a b".into(), 1, Some("x z".into()), "y z".into())]);
}

#[test]
fn a_reversed_model_translates_the_target_text_back() {
    let (text, progress) = (text(), &Progress::default());
    let model = reversed(&text.model, &text.sentences[1], progress).unwrap();
    let model = with_language_model(&model, "lm", &text.sentences[0], 2, progress).unwrap();
    assert!(text.shares_ids_with(&model, 1) && !text.shares_ids_with(&model, 0));
    assert_eq!(lines(&text, &model, 1, 1), ["a b", "b other"]);
}
