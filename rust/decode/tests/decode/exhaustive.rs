//! The decoder against an enumeration of all derivations.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::WordId;
use ssmt_decode::{Decoder, Derivation, ExtraOption, Input, Model, Settings};

use crate::oracle::{Enumerated, Oracle};
use crate::random::{RULES, System, marked_input, plain_input};
use crate::{assert_well_formed, decode};

const WIDEST_BEAM: usize = 100_000;
const TOLERANCE: f64 = 1e-4;

struct Case {
    seed: u64,
    system: System,
    weights: Vec<f32>,
    settings: Settings,
    input: Input,
    derivations: BTreeMap<Vec<WordId>, Vec<Enumerated>>,
}

fn cases() -> impl Iterator<Item = Case> {
    (0..400).map(|seed| {
        let mut rng = Pcg64::seed_from_u64(seed);
        let system = System::random(&mut rng);
        let weights = system.weights(|| rng.random_range(-1.0..1.0));
        let distortion_limit = [0, 1, 2, 3, 4, 5, 6, 31][seed as usize % 8];
        let (table_limit, orientations) = (rng.random_range(1..5), RULES[seed as usize % RULES.len()]);
        let settings = Settings { beam: WIDEST_BEAM, distortion_limit, table_limit, orientations };
        let length =
            [0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5][rng.random_range(0..11)] + usize::from(distortion_limit < 3);
        let input = if rng.random() { marked_input(&mut rng, length) } else { plain_input(&mut rng, length) };
        let derivations = Oracle::new(&system, &weights, settings, &input).derivations();
        Case { seed, system, weights, settings, input, derivations }
    })
}

fn best_score<'a>(derivations: impl IntoIterator<Item = &'a Enumerated>) -> f64 {
    derivations.into_iter().map(|one| one.score).fold(f64::NEG_INFINITY, f64::max)
}

impl Case {
    /// Each translation found is checked to be a derivation of the model, with its features and links.
    fn decode(&self, beam: usize, count: usize) -> Vec<Derivation> {
        let decoder = self.system.decoder(&self.weights, Settings { beam, ..self.settings });
        let list = decode(&decoder, &self.input, count);
        assert_well_formed(&list, &self.weights, &self.input);
        for found in &list {
            let is_found = |one: &Enumerated| {
                let mut features = one.features.iter().zip(&found.features);
                (&one.links, &one.copies, &one.related) == (&found.links, &found.copies, &found.related)
                    && features.all(|(expected, &found)| (expected - f64::from(found)).abs() < TOLERANCE)
            };
            let same_words = self.derivations.get(&found.words);
            assert!(same_words.into_iter().flatten().any(is_found), "seed {}: {found:?}", self.seed);
        }
        list
    }
}

#[test]
fn the_cases_use_related_forms_omissions_and_word_scores() {
    let mut uses =
        ["related.unknown", "related.known", "related.name", "omitted", "word0"].map(|name| (name, 0));
    for case in cases() {
        let names = case.system.model().feature_names();
        for (name, count) in &mut uses {
            let Some(at) = names.iter().position(|known| known == name) else { continue };
            *count += usize::from(case.derivations.values().flatten().any(|one| one.features[at] != 0.0));
        }
    }
    assert!(uses.iter().all(|&(_, count)| count >= 10), "{uses:?}");
}

#[test]
fn the_widest_beam_finds_the_best_score() {
    for case in cases() {
        let list = case.decode(WIDEST_BEAM, 1);
        let (found, expected) = (list[0].score, best_score(case.derivations.values().flatten()));
        assert!(
            list.len() == 1 && (found - expected).abs() < TOLERANCE,
            "seed {}: {found}, {expected}",
            case.seed
        );
    }
}

#[test]
fn the_widest_beam_lists_every_translation_at_its_best_score() {
    for case in cases() {
        let list = case.decode(WIDEST_BEAM, usize::MAX);
        assert_eq!(list.len(), case.derivations.len(), "seed {}", case.seed);
        for found in &list {
            let expected = best_score(&case.derivations[&found.words]);
            assert!((found.score - expected).abs() < TOLERANCE, "seed {}: {found:?}, {expected}", case.seed);
        }
    }
}

#[test]
fn narrow_beams_give_true_derivations_and_shorter_lists_are_prefixes() {
    for case in cases() {
        for beam in [1, 2, 10] {
            let list = case.decode(beam, 50);
            for count in [1, 2, 7] {
                assert_eq!(case.decode(beam, count), list[..count.min(list.len())], "seed {}", case.seed);
            }
        }
    }
}

#[test]
fn short_translations_made_of_the_lowest_ids_stay_distinct() {
    let spell = |length, number: u32| (0..length).map(|place| number >> (2 * place) & 3).collect();
    let translations =
        (0..4).flat_map(|length| (0..1 << (2 * length)).map(move |number| spell(length, number)));
    let extra = |words| ExtraOption {
        span: 0..1,
        words: Some(words),
        score: 0.0,
        forced: true,
        ..ExtraOption::default()
    };
    let input = Input {
        words: vec![0],
        copies: vec![0],
        extras: translations.map(extra).collect(),
        ..Input::default()
    };
    let weights = vec![0.0; Model::default().feature_names().len()];
    let settings = Settings { beam: WIDEST_BEAM, ..Settings::default() };
    let decoder = Decoder::new(Model::default(), &weights, settings).unwrap();
    assert_eq!(decode(&decoder, &input, usize::MAX).len(), input.extras.len());
}
