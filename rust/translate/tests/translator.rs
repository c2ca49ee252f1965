//! A translator of a small invented language, from its training to its file.

use ssmt_align::Method;
use ssmt_base::{ModelFile, Progress};
use ssmt_text::Tokenizer;
use ssmt_translate::{
    LINK_THRESHOLD, Search, TrainingData, TrainingSettings, Translation, Translator, consensus,
};

const NOUNS: [(&str, &str); 4] = [("chat", "cat"), ("chien", "dog"), ("train", "train"), ("robot", "robot")];
const ADJECTIVES: [(&str, &str); 3] = [("noir", "black"), ("rouge", "red"), ("vert", "green")];

/// Each noun with each adjective, except "chat vert".
fn pairs() -> Vec<[String; 2]> {
    let pair = |(noun, adjective): ((&str, &str), (&str, &str))| {
        [format!("Le {} {} dort.", noun.0, adjective.0), format!("The {} {} sleeps.", adjective.1, noun.1)]
    };
    let all = NOUNS.into_iter().flat_map(|noun| ADJECTIVES.map(|adjective| (noun, adjective))).map(pair);
    all.filter(|pair| !pair[0].contains("chat vert")).cycle().take(66).collect()
}

fn trained(held_out: &[usize]) -> Translator {
    let (pairs, progress) = (pairs(), &Progress::default());
    let sides = [0, 1].map(|side| Vec::from_iter(pairs.iter().map(|pair| pair[side].as_str())));
    let mut data = TrainingData::new(Tokenizer::new(false));
    data.add_pairs([&sides[0], &sides[1]], vec![1.0; pairs.len()]).unwrap();
    let settings = TrainingSettings {
        order: 3,
        phrase_length: 3,
        distortion_limit: 4,
        has_styles: true,
        is_basic: false,
    };
    data.train(&data.align(Method::Joint, LINK_THRESHOLD, progress).unwrap(), held_out, settings, progress)
        .unwrap()
}

fn nbest(model: &Translator, line: &str, n: usize) -> Vec<Translation> {
    let search = Search { n, ..Search::default() };
    model.translate(&[line], search, &Progress::default(), |_, line| line.nbest).unwrap().remove(0)
}

#[test]
fn an_unseen_combination_is_reordered_and_cased_and_survives_saving() {
    let (model, mut bytes) = (trained(&[]), Vec::new());
    model.writer().write(|part| std::io::Write::write_all(&mut bytes, part)).unwrap();
    let loaded = Translator::read(&ModelFile::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!((&loaded.weights, loaded.context.is_some()), (&model.weights, true));
    for model in [model, loaded] {
        assert_eq!(nbest(&model, "Le chat vert dort.", 1)[0].text, "The green cat sleeps.");
    }
}

#[test]
fn held_out_pairs_teach_nothing() {
    let held_out = Vec::from_iter((0..pairs().len()).filter(|&index| pairs()[index][0].contains("chien")));
    for (model, is_known) in [(trained(&[]), true), (trained(&held_out), false)] {
        assert_eq!(model.translates(model.source_words.id("chien")), is_known);
    }
}

#[test]
fn the_list_of_two_sentences_holds_the_best_sums_of_their_own_lists() {
    let (model, sentences) = (trained(&[]), ["Le chat vert dort.", "Le robot noir dort."]);
    let [first, second] = sentences.map(|sentence| nbest(&model, sentence, 8));
    let mut sums = Vec::from_iter(first.iter().flat_map(|a| second.iter().map(|b| a.score + b.score)));
    sums.sort_by(|a, b| b.total_cmp(a));
    assert_eq!(
        Vec::from_iter(nbest(&model, &sentences.join(" "), 8).iter().map(|both| both.score)),
        sums[..8]
    );
}

#[test]
fn an_unknown_word_lowers_the_confidence() {
    let (lines, search) = (
        ["Le chat noir dort.", "Le zorg noir dort."],
        Search { n: 1, with_confidence: true, ..Search::default() },
    );
    let found = trained(&[])
        .translate(&lines, search, &Progress::default(), |_, line| line.confidence.unwrap())
        .unwrap();
    assert_eq!([found[0].predictors[1], found[1].predictors[1]], [0.0, 0.2]);
    assert!(found[1].estimate < found[0].estimate);
}

#[test]
fn leaving_out_models_keeps_the_language_models_total_weight() {
    let model = trained(&[]);
    let plain = model.with_moses_features();
    assert!(plain.sequence_models.is_empty() && plain.context.is_none());
    assert!((plain.language_model_weight() - model.language_model_weight()).abs() < 1e-6);
    assert_eq!(plain.weight("phrases.direct"), model.weight("phrases.direct"));
    assert_eq!(nbest(&plain, "Le chien rouge dort.", 1)[0].text, "The red dog sleeps.");
}

#[test]
fn the_consensus_is_the_candidate_that_shares_most_with_the_others() {
    let candidates: [&[u32]; 3] = [&[7, 8, 9, 10], &[1, 2, 3, 4], &[1, 2, 3, 5]];
    let scores = consensus(candidates.into_iter(), &[0.4, 0.35, 0.25]);
    assert!(scores[1] > scores[2] && scores[2] > scores[0]);
    assert_eq!(consensus(candidates[..1].iter().copied(), &[1.0]), [1.0]);
}
