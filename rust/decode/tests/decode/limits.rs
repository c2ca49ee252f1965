//! Inputs, weights and settings at or past the limits.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::{Error, Progress, Result, WordId};
use ssmt_decode::{Decoder, ExtraOption, Input, Model, RelatedForm, Settings, StatefulFeature};

use crate::random::{RULES, System, marked_input, plain_input};
use crate::{assert_well_formed, decode};

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result.err();
    assert!(matches!(&error, Some(Error::Input(message)) if message.contains(words)), "{error:?}");
}

#[test]
fn the_narrowest_beam_and_any_weights_give_a_translation() {
    for seed in 0..640 {
        let mut rng = Pcg64::seed_from_u64(seed);
        let system = System::random(&mut rng);
        let scale = [0.0, 1.0, 1.0, 1e-20, 1e6][seed as usize % 5];
        let weights = system.weights(|| scale * rng.random_range(-1.0..1.0));
        let length = rng.random_range(0..80);
        let input = if rng.random() { marked_input(&mut rng, length) } else { plain_input(&mut rng, length) };
        for beam in [1, 4] {
            let settings = Settings {
                beam,
                distortion_limit: seed as usize % 32,
                table_limit: beam,
                orientations: RULES[seed as usize / 32 % RULES.len()],
            };
            assert_well_formed(&decode(&system.decoder(&weights, settings), &input, 3), &weights, &input);
        }
    }
}

#[test]
fn long_jumps_keep_to_the_limit_and_cover_each_word_once() {
    let model = Model::default();
    let weights: Vec<_> = model.feature_names().iter().map(|name| f32::from(name == "distortion")).collect();
    let words: Vec<WordId> = (0..100).collect();
    let input = Input { words: words.clone(), copies: words.clone(), walls: vec![70], ..Input::default() };
    for distortion_limit in 2..=31 {
        let settings = Settings { beam: 3, distortion_limit, table_limit: 1, ..Settings::default() };
        for mut found in decode(&Decoder::new(model.clone(), &weights, settings).unwrap(), &input, 5) {
            let longest = found.words.windows(2).map(|pair| pair[1].abs_diff(pair[0] + 1)).max();
            assert_eq!(longest, Some(distortion_limit as u32));
            found.words[..70].sort();
            found.words[70..].sort();
            assert_eq!(found.words, words);
        }
    }
}

#[test]
fn ten_thousand_words_give_a_hundred_best_on_a_small_stack() {
    let mut rng = Pcg64::seed_from_u64(1);
    let (system, input) = (System::random(&mut rng), plain_input(&mut rng, 10_000));
    for scale in [1.0, 0.0] {
        let weights = system.weights(|| scale * rng.random_range(-1.0..1.0));
        let decoder = system.decoder(&weights, Settings { beam: 5, ..Settings::default() });
        let list = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(64 << 10);
            thread.spawn_scoped(scope, || decode(&decoder, &input, 100)).unwrap().join().unwrap()
        });
        assert_eq!(list.len(), 100);
        assert_well_formed(&list, &weights, &input);
    }
}

#[test]
fn a_forced_span_may_be_longer_than_the_window() {
    let mut rng = Pcg64::seed_from_u64(2);
    let (system, mut input) = (System::random(&mut rng), plain_input(&mut rng, 120));
    input.extras.push(ExtraOption {
        span: 10..110,
        words: Some(vec![77, 78]),
        score: 0.0,
        forced: true,
        ..ExtraOption::default()
    });
    let weights = system.weights(|| rng.random_range(-1.0..1.0));
    let settings = Settings { distortion_limit: 31, ..Settings::default() };
    let list = decode(&system.decoder(&weights, settings), &input, 10);
    assert_well_formed(&list, &weights, &input);
    assert!(list.iter().all(|found| found.words.windows(2).filter(|words| words == &[77, 78]).count() == 1));
}

#[test]
fn bad_weights_and_settings_are_refused() {
    let system = System::random(&mut Pcg64::seed_from_u64(3));
    let (zeros, usual) = (system.weights(|| 0.0), Settings::default());
    assert_refused(Decoder::new(system.model(), &zeros[1..], usual), &format!("{} weights", zeros.len()));
    for weight in [f32::NAN, f32::NEG_INFINITY, 3e38] {
        assert_refused(Decoder::new(system.model(), &system.weights(|| weight), usual), "weights must be");
    }
    for (settings, words) in [
        (Settings { beam: 0, ..usual }, "beam"),
        (Settings { beam: usize::MAX, ..usual }, "beam"),
        (Settings { distortion_limit: 32, ..usual }, "distortion limit"),
        (Settings { table_limit: 0, ..usual }, "table limit"),
    ] {
        assert_refused(Decoder::new(system.model(), &zeros, settings), words);
    }
    let crowded = Model { stateful: vec![system.model().stateful[0]; 50], ..Model::default() };
    let zeros = vec![0.0; crowded.feature_names().len()];
    assert_refused(Decoder::new(crowded, &zeros, usual), "language and sequence models");
}

#[test]
fn bad_inputs_are_refused() {
    let mut rng = Pcg64::seed_from_u64(4);
    let (system, input) = (System::random(&mut rng), plain_input(&mut rng, 3));
    let decoder = system.decoder(&system.weights(|| 2.0), Settings::default());
    let try_decode = |input| decoder.workspace().decode(&input, 1, &Progress::default());
    for score in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e38] {
        let extras =
            vec![ExtraOption { span: 1..2, words: None, score, forced: true, ..ExtraOption::default() }];
        assert_refused(try_decode(Input { extras, ..input.clone() }), "score");
    }
    let form =
        RelatedForm { position: 1, word: 0, probability: 0.5, replaced_count: 0.0, is_capitalised: false };
    for related in [
        vec![RelatedForm { position: 3, ..form }],
        vec![RelatedForm { probability: 0.0, ..form }],
        vec![RelatedForm { replaced_count: f32::NAN, ..form }],
        vec![form, RelatedForm { position: 0, ..form }],
    ] {
        assert_refused(try_decode(Input { related, ..input.clone() }), "related forms");
    }
    assert_refused(try_decode(Input { words: vec![9; 4], ..input }), "4 words");
}

/// Cancels from inside the search, the first time that a sentence is finished.
struct Canceller<'a>(&'a Progress);

impl StatefulFeature for Canceller<'_> {
    fn start(&self) -> u32 {
        0
    }

    fn no_context(&self) -> u32 {
        0
    }

    fn extend(&self, state: u32, _: &[WordId]) -> (f32, u32) {
        (0.0, state)
    }

    fn finish(&self, _: u32) -> f32 {
        self.0.cancel();
        0.0
    }
}

#[test]
fn cancelling_stops_a_search_and_leaves_its_workspace_usable() {
    let mut rng = Pcg64::seed_from_u64(5);
    let (system, input) = (System::random(&mut rng), plain_input(&mut rng, 12));
    let progress = Progress::default();
    let canceller = Canceller(&progress);
    let mut model = system.model();
    model.stateful.push(("canceller", &canceller));
    let weights = vec![0.5; model.feature_names().len()];
    let decoder = Decoder::new(model, &weights, Settings::default()).unwrap();
    let mut workspace = decoder.workspace();
    for _during_and_before in 0..2 {
        assert!(matches!(workspace.decode(&input, 10, &progress), Err(Error::Cancelled)));
        assert_eq!(workspace.decode(&input, 10, &Progress::default()).unwrap(), decode(&decoder, &input, 10));
    }
    assert!(matches!(decoder.decode_all(&[input], 1, &progress, |_, _| ()), Err(Error::Cancelled)));
}
